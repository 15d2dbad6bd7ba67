"""The ways in which any pattern can be turned or mirrored, and still do the same under a rule.

Each is a matrix by which a row (x, y) is multiplied. The hexagonal neighbourhood is a sheared
picture of hexagons, so its turns by 60° are shears.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rules.rule import Rule

Matrices: TypeAlias = NDArray[np.int64]


def _turns_and_mirrors(turn: list[list[int]], count: int, mirror: list[list[int]]) -> Matrices:
    turns = np.array([np.linalg.matrix_power(turn, times) for times in range(count)], np.int64)
    return np.concatenate([turns, mirror @ turns])


# Entry `4 * flip + turns` does what `Cells.turned(turns, flip)` does.
SQUARE = _turns_and_mirrors([[0, 1], [-1, 0]], 4, [[-1, 0], [0, 1]])
HEXAGONAL = _turns_and_mirrors([[1, 1], [-1, 0]], 6, [[0, 1], [1, 0]])


@lru_cache(maxsize=64)
def symmetries(rule: Rule) -> Matrices:
    """Those of a rule with two states. Any grid's edges are ignored."""
    if rule.is_triangular:  # half of all triangles are upside down
        return SQUARE[:1]
    keeps = _keeps_weights if rule.ranged else _keeps_table
    groups = (group[[keeps(rule, matrix) for matrix in group]] for group in (SQUARE, HEXAGONAL))
    return max(groups, key=len)


def _keeps_weights(rule: Rule, matrix: Matrices) -> bool:
    assert rule.ranged
    weights = rule.ranged.neighbourhood.weights()
    y, x = np.nonzero(weights)
    places = (np.column_stack([x, y]) - rule.reach) @ matrix + rule.reach
    is_inside = ((places >= 0) & (places < len(weights))).all()
    return bool(is_inside and (weights[places[:, 1], places[:, 0]] == weights[y, x]).all())


def _keeps_table(rule: Rule, matrix: Matrices) -> bool:
    """A cell that a shear takes out of the 3×3 block counts as dead, so it must never matter."""
    blocks, images = np.arange(512), np.zeros(512, np.int64)
    for bit in range(9):
        x, y = (bit % 3 - 1, bit // 3 - 1) @ matrix + 1
        if 0 <= x < 3 and 0 <= y < 3:
            images |= (blocks >> bit & 1) << 3 * y + x
    if rule.file:
        table = rule.file.lookup.next_states(blocks[:, None] >> np.arange(9) & 1)
    else:
        table = np.frombuffer(rule.table, np.uint8).astype(np.intp)
    return np.array_equal(table, table[images])

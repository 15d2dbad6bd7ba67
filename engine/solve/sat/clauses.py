"""Clauses that say "this generation follows that one", and "at most so many of these".

No rule has clauses written for it. A *relation* is a table of which values a few literals may take
together, and its clauses are worked out from the table. In general the relation is between a 3×3
block and what its centre becomes. Where only the number of neighbours matters, each row of three is
counted once, for the cells above and below it to share, which takes a quarter of the clauses.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rules import Rule
from engine.rules.lifelike import CENTRE, MOORE
from engine.solve.sat.solver import FALSE, TRUE, Literals, Solver

# A row for each clause, and a column for each literal: 1 for it, -1 for its negative, or 0.
Signs: TypeAlias = NDArray[np.int32]

_EITHER = 2
_LITERALS_AT_ONCE = 2**18


def require_step(solver: Solver, rule: Rule, before: Literals, after: Literals) -> None:
    """Each cell of `after` follows from `before`, except along the edge, where anything goes."""
    height, width = before.shape
    if is_totalistic(rule):
        left, middle, right = before[:, :-2], before[:, 1:-1], before[:, 2:]
        threes, twos = (
            _counted(solver, left, middle, right),
            _counted(solver, left[1:-1], right[1:-1]),
        )
        causes = [*threes[:, :-2], *threes[:, 2:], *twos, middle[1:-1]]
    else:
        causes = [before[y : height - 2 + y, x : width - 2 + x] for y, x in np.ndindex(3, 3)]
    _require(solver, _law(rule), [*causes, after[1:-1, 1:-1]])


def tally(solver: Solver, literals: Literals, most: int) -> Literals:
    """Entry n is made to hold if more than n of the literals do, for each n up to `most`."""
    counts = literals.reshape(-1, 1)
    while len(counts) > 1:  # add them up in pairs
        counts = np.pad(counts, ((0, len(counts) % 2), (0, 0)), constant_values=FALSE)
        at_least = np.pad(counts, ((0, 0), (1, 0)), constant_values=TRUE)
        ones, others, width = at_least[0::2], at_least[1::2], counts.shape[1]
        counts = solver.variables(len(ones), min(2 * width, most + 1))
        sums = np.pad(counts, ((0, 0), (1, 0)), constant_values=TRUE)
        for n in range(width + 1):
            reached = sums[:, n : n + width + 1]
            parts = -ones[:, n, None], -others[:, : reached.shape[1]], reached
            solver.require(np.stack(np.broadcast_arrays(*parts), axis=-1))
    return counts[0]


@lru_cache(maxsize=16)
def is_totalistic(rule: Rule) -> bool:
    fates = {
        (block & CENTRE, (block & MOORE).bit_count(), rule.table[block]) for block in range(512)
    }
    return len(fates) == 2 * 9


def _counted(solver: Solver, *cells: Literals) -> Literals:
    """Layer n holds wherever more than n of the cells are alive."""
    alive = sum(layer == TRUE for layer in cells)
    unknown = sum(abs(layer) != TRUE for layer in cells)
    n = np.arange(len(cells)).reshape(-1, 1, 1)
    counts = np.where(alive > n, TRUE, FALSE).astype(np.int32)
    is_open = (alive <= n) & (alive + unknown > n)
    counts[is_open] = solver.variables(is_open.sum())
    _require(solver, _counting(len(cells)), [*cells, *counts])
    return counts


def _require(solver: Solver, signs: Signs, layers: list[Literals]) -> None:
    """A relation holds between the layers, at every place."""
    places = np.stack(layers, axis=-1).reshape(-1, 1, len(layers))
    for some in np.array_split(places, len(places) * signs.size // _LITERALS_AT_ONCE + 1):
        solver.require(np.where(signs, signs * some, FALSE))


@lru_cache(maxsize=2)
def _counting(size: int) -> Signs:
    values = np.indices((2,) * 2 * size)
    total = values[:size].sum(axis=0)
    return _clauses(np.any([values[size + n] != (total > n) for n in range(size)], axis=0))


@lru_cache(maxsize=16)
def _law(rule: Rule) -> Signs:
    """Between the nine causes that `require_step` lists, and their effect."""
    *causes, effect = np.indices((2,) * 10)
    table = np.frombuffer(rule.table, np.uint8)
    if not is_totalistic(rule):
        return _clauses(table[sum(cell << bit for bit, cell in enumerate(causes))] != effect)
    neighbours = np.array([0b0, 0b1, 0b11, 0b111, 0b1111, 0b101111, 0b1101111, 0b11101111, MOORE])
    block = neighbours[sum(causes[:8])] | CENTRE * causes[8]
    # A count cannot be over one without being over none, and so on.
    is_absurd = np.any([causes[n] < causes[n + 1] for n in (0, 1, 3, 4, 6)], axis=0)
    return _clauses((table[block] != effect) & ~is_absurd, is_absurd)


def _clauses(forbidden: NDArray[np.bool_], absurd: NDArray[np.bool_] | bool = False) -> Signs:
    """Few and short ones that rule out what is forbidden, and nothing else that could happen.

    Each rules out a *cube*, in which every literal is 0, 1 or either. We list the cubes that cannot
    be made larger, and keep taking whichever covers the most that is left.
    """
    is_cube = forbidden | absurd
    for axis in range(forbidden.ndim):
        is_cube = np.concatenate([is_cube, is_cube.all(axis, keepdims=True)], axis)
    is_largest = is_cube.copy()
    for axis in range(forbidden.ndim):
        np.moveaxis(is_largest, axis, 0)[:_EITHER] &= ~np.moveaxis(is_cube, axis, 0)[_EITHER]
    cubes = np.argwhere(is_largest)
    covers = (cubes[:, None] != 1 - np.argwhere(forbidden)).all(axis=-1)
    taken = []
    while covers.size:
        taken.append(best := covers.sum(axis=1).argmax())
        covers = covers[:, ~covers[best]]
    return np.array([1, -1, 0], np.int32)[cubes[taken]]

"""How a rule's cells lie, and which of them count for one another: what it takes to show a rule."""

from typing import Literal, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from engine.rules import lifelike
from engine.rules.rule import Rule

Lattice: TypeAlias = Literal["square", "hexagonal"]

_FURTHEST_COUNTED = 10
_HEXAGONAL_SHAPES = "HA3"  # of Larger than Life: the hexagon, the asterisk and the tripod


class Neighbours(NamedTuple):
    """A cell's count adds up, for each neighbour, its weight times the worth of its state."""

    lattice: Lattice
    weights: list[list[int]] | None  # around the cell; None if they reach too far to be shown
    worths: list[int]  # any later state is worth nothing
    is_triangular: bool = False  # then the weights are upside down for every other cell
    # Whether the centre of each 3×3 block is alive next, in even and in odd generations: bit
    # `block` of a hexadecimal number. None for a rule that is no such table.
    outcomes: list[str] | None = None


_known: WeakKeyDictionary[Rule, Neighbours] = WeakKeyDictionary()


def neighbours_of(rule: Rule) -> Neighbours:
    describe = _ranged if rule.ranged else _adjacent
    return _known.get(rule) or _known.setdefault(rule, describe(rule))


def _adjacent(rule: Rule) -> Neighbours:
    block = rule.neighbours
    if rule.file:
        block = sum(1 << place for place in rule.file.lookup.places) & ~lifelike.CENTRE
        worths = [0] + [1] * (rule.states - 1)
    else:
        worths = [state % 2 for state in range(rule.states if rule.marks else 2)]
    weights = [[block >> 3 * row + column & 1 for column in range(3)] for row in range(3)]
    tables = lifelike.without_b0(rule.table) if rule.table else ()
    outcomes = [f"{sum(alive << at for at, alive in enumerate(table)):x}" for table in tables]
    lattice: Lattice = "hexagonal" if block == lifelike.HEXAGONAL else "square"
    return Neighbours(lattice, weights, worths, outcomes=outcomes or None)


def _ranged(rule: Rule) -> Neighbours:
    assert rule.ranged
    shape, weights = rule.ranged.neighbourhood, None
    if rule.reach <= _FURTHEST_COUNTED:
        around = np.array(shape.weights())
        around[rule.reach, rule.reach] = 0
        weights = around.tolist()
    is_hexagonal = shape.letter in _HEXAGONAL_SHAPES or rule.name.endswith("H")
    lattice: Lattice = "hexagonal" if is_hexagonal else "square"
    return Neighbours(lattice, weights, [*shape.state_weights], shape.is_triangular)

"""The objects in a settled pattern.

Nearby cells are gathered into ever wider clusters, until each repeats when it is alone. How many
objects a cluster is, `parting` decides, as it does for a search.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.analysis.evolution import LONGEST_PERIOD, Evolution
from engine.analysis.nearness import clusters, groups, strays
from engine.analysis.parting import parted
from engine.analysis.things import (
    BYTES_A_POINT,
    Points,
    Species,
    Thing,
    cells_at,
    circumferences,
    with_states,
    wrapped,
)
from engine.cells.cells import Cells
from engine.pattern import Pattern
from engine.supervisor import Lease

MAX_CELLS = 200_000
_MAX_CELL_GENERATIONS = 2_000_000
# Pieces that cannot live alone are merged with neighbours up to this far away.
_REACH = 8
WIDEST_GAP = 24  # where more is worth the time: enough for a Cordership
_BYTES_A_MEMBER = 130  # of a set


class Sifted(NamedTuple):
    things: list[Thing]
    rest: Points


class Separator:
    """Remembers each shape that it has studied, since ash repeats a few shapes many times."""

    def __init__(self, evolution: Evolution, widest_gap: int = _REACH) -> None:
        self._evolution, self._rule = evolution, evolution.pattern.rule
        self._gaps = [*range(1, _REACH), *range(_REACH, widest_gap + 1, _REACH)]
        self._known: dict[tuple[bytes, int, int], list[Thing]] = {}

    def separate(self, age: int, period: int, longest: int) -> list[Thing] | None:
        """The objects at an age, of periods up to `longest`, if they explain the next period."""
        found = self.sift(age, period, longest)
        return found.things if found and not len(found.rest) else None

    def sift(self, age: int, period: int, longest: int) -> Sifted | None:
        """The same, with whatever they leave unexplained. None if there are too many cells."""
        span, population = math.lcm(period, 2), self._evolution.at(age).population
        if population > MAX_CELLS or population * span > _MAX_CELL_GENERATIONS:
            return None
        with Lease(population * (BYTES_A_POINT + span * _BYTES_A_MEMBER)):
            return self._sift(age, span, min(longest, LONGEST_PERIOD))

    def _sift(self, age: int, span: int, longest: int) -> Sifted:
        points, ages = with_states(self._mended(age)), range(age + 1, age + span + 1)
        future = {later: _as_set(with_states(self._evolution.at(later))) for later in ages}
        found: list[list[Thing]] = []
        pending = np.ones(len(points), np.bool_)
        owner = np.zeros(len(points), np.int64)
        for distance in self._gaps:
            labels = clusters(points[:, :2], distance, self._rule.reach)
            # Try the leftover pieces with each other first, and only then with sound neighbours.
            for chosen in (pending.copy(), np.isin(labels, labels[pending])):
                chosen &= np.isin(labels, labels[pending])
                for group in groups(labels, chosen):
                    self._evolution.deadline.check()
                    things = self._study(points[group], age, longest, is_one_piece=distance == 1)
                    if things and all(self._fits(thing, future) for thing in things):
                        pending[group], owner[group] = False, len(found)
                        found.append(things)
            if not pending.any():
                break
        things = [thing for index in np.unique(owner[~pending]) for thing in found[index]]
        return Sifted(things, points[pending])

    def _mended(self, age: int) -> Cells:
        """With each object whole that lies across the joined edges of a torus."""
        cells, grid = self._evolution.at(age), self._rule.grid
        if grid and any(circumferences(self._rule)):
            for move, part in strays(cells, grid, self._rule.reach).items():
                cells = cells.painted(part, False).painted(cells.within(part).moved(*move), True)
        return cells

    def _study(self, points: Points, age: int, longest: int, is_one_piece: bool) -> list[Thing]:
        corner, rule = points.min(axis=0) * (1, 1, 0), self._rule.on(None)
        if rule.is_triangular:  # each cell must stay the same way up
            corner[0] -= (int(corner.sum() % 2) - sum(self._rule.world[:2])) % 2
        shape = points - corner
        generation = (self._evolution.pattern.generation + age) % self._evolution.stride
        if (key := (shape.tobytes(), generation, longest)) not in self._known:
            alone = Evolution(Pattern(cells_at(shape), rule, generation), self._evolution.deadline)
            alone.extend(longest)
            cycle, things = alone.cycle, list[Thing]()
            if cycle and not is_one_piece:
                things = parted(rule, shape, cycle.period, generation)
            if cycle and not things:  # it is one object, or too large to part
                phases = [with_states(alone.at(later)) for later in range(cycle.period)]
                things = [Thing(Species(rule, generation, cycle, phases), 0 * corner)]
            self._known[key] = things
        return [thing.moved(corner, age) for thing in self._known[key]]

    def _fits(self, thing: Thing, future: dict[int, set[bytes]]) -> bool:
        return all(_as_set(wrapped(thing.points(age), self._rule)) <= future[age] for age in future)


def _as_set(points: Points) -> set[bytes]:
    return set(np.ascontiguousarray(points).view("V24").ravel().tolist())

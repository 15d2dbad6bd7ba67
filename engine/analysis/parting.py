"""Parting a cluster into as many objects as can each live alone, which is what apgsearch counts.

Live cells that are neighbours, in one generation or from one to the next, form an *island*. All
that islands can do to each other is to prevent births between them. So a group of islands that has
a birth when it is alone is joined to an island beside that birth, until no group has any.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from engine.analysis.square import Square, lowest, shifted
from engine.analysis.things import Cycle, Points, Species, Thing
from engine.rules import Rule
from engine.supervisor import report

Phases: TypeAlias = tuple[int, ...]  # a whole period, and then the first again, wherever it is

_SIDES = 32, 64, 128, 256, 512  # of the square that a cluster is run in
_LARGEST_VOLUME = 2**25  # that square's cells × the period
_MOST_GROUPINGS = 2000
_MOST_REMEMBERED = 2**15  # phases, in the smallest square


class _Room(Square):
    """A square for a cluster to run in, which remembers the species that it has seen."""

    def __init__(self, rule: Rule, side: int, generation: int) -> None:
        super().__init__(rule, side, generation)
        self._is_triangular = rule.is_triangular
        self._known: dict[tuple[int, int], tuple[Species, int]] = {}  # and which phase

    def phases(self, cells: int, longest: int) -> Phases | None:
        """None if the cells do not repeat, or need more room."""
        phases = [cells]
        for time in range(min(longest, _LARGEST_VOLUME // self.side**2)):
            if cells & self.border or not (cells := self.step(cells, time)):
                break
            phases.append(cells)
            if self._cycle(phases[0], cells, time + 1):
                return tuple(phases)
            if time % 256 == 255:
                report()
        return None

    def thing(self, group: Phases) -> Thing:
        """Each species is worked out once, and then known in any of its phases."""
        if not (known := self._known.get(self._shape(group[0]))):
            cycles = (self._cycle(group[0], group[time], time) for time in range(1, len(group)))
            cycle = next(filter(None, cycles))
            phases = [self.points(cells) for cells in group[: cycle.period]]
            species = Species(self.rule, self.generation, cycle, phases)
            if len(self._known) > _MOST_REMEMBERED * _SIDES[0] // self.side:
                self._known.clear()
            for time in reversed(range(0, cycle.period, 2 if self.rule.strobes else 1)):
                known = self._known[self._shape(group[time])] = species, time
        assert known
        species, time = known
        y, x = divmod(lowest(group[0]), self.side)
        return Thing(species, ((x, y, 0) - species.phases[time][0]) * (1, 1, 0), time)

    def _shape(self, cells: int) -> tuple[int, int]:
        """The same wherever they are, unless as triangles they are the other way up."""
        first = lowest(cells)
        return cells >> first, sum(divmod(first, self.side)) % 2 if self._is_triangular else 0

    def _cycle(self, first: int, later: int, time: int) -> Cycle | None:
        if first >> lowest(first) != later >> lowest(later):
            return None
        (y, x), (next_y, next_x) = (divmod(lowest(cells), self.side) for cells in (first, later))
        cycle = Cycle(time, next_x - x, next_y - y)
        return cycle if cycle.is_true_under(self.rule) else None


_room = lru_cache(maxsize=16)(_Room)


def parted(rule: Rule, points: Points, longest: int, generation: int = 0) -> list[Thing]:
    """The objects in some cells whose corner is (0, 0). There are none unless it all repeats."""
    size = points[:, :2].max(axis=0) + 1
    for side in _SIDES:
        if size.max() < side:
            # An even move leaves each triangle the same way up.
            square, origin = _room(rule, side, generation), np.append((side - size) // 4 * 2, 0)
            if phases := square.phases(square.packed(points + origin), longest):
                groups = _finest_grouping(square, list(_islands(square, phases)))
                return [square.thing(group).moved(-origin, 0) for group in groups]
    return []


def _islands(square: Square, phases: Phases) -> Iterator[Phases]:
    period, travel = len(phases) - 1, lowest(phases[-1]) - lowest(phases[0])
    left = list(phases)
    while left[0]:
        island, reached = [0] * len(phases), [(0, (left[0] & -left[0]) * square.planes)]
        while reached:
            time, cells = reached.pop()
            if 0 <= time <= period and (cells := cells & left[time]):
                left[time] ^= cells
                island[time] |= cells
                near = square.around(cells)
                reached += (time - 1, near), (time + 1, near), (time, near)
                if time in (0, period):
                    reached.append((period - time, shifted(cells, -travel if time else travel)))
        yield tuple(island)


def _finest_grouping(square: Square, islands: list[Phases]) -> list[Phases]:
    """Tries each way of joining, depth first, and keeps the one that leaves the most groups."""
    best, untried, seen = [_joined(islands)], [islands], set[frozenset[int]]()
    births: dict[Phases, tuple[int, int] | None] = {}
    while untried and len(seen) < _MOST_GROUPINGS:
        groups = untried.pop()
        if len(groups) <= len(best) or (key := frozenset(group[0] for group in groups)) in seen:
            continue
        seen.add(key)
        for group in groups:
            if group not in births:
                report()
                births[group] = _stray_birth(square, group)
            if birth := births[group]:
                time, near = birth
                for other in groups:
                    if other is not group and other[time] & near:
                        rest = [each for each in groups if each is not group and each is not other]
                        untried.append([_joined([group, other]), *rest])
                break
        else:
            best = groups
    return best


def _joined(groups: list[Phases]) -> Phases:
    return tuple(map(sum, zip(*groups, strict=True)))


def _stray_birth(square: Square, group: Phases) -> tuple[int, int] | None:
    """When the group would first go wrong by itself, and the cells around where."""
    for time in range(len(group) - 1):
        if wrong := square.step(group[time], time) ^ group[time + 1]:
            return time, square.around(1 << lowest(wrong) % square.side**2)
    return None

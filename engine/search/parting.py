"""Parting a cluster into as many objects as can each live alone, which is what apgsearch counts.

Live cells that touch, in one generation or from one to the next, form an *island*. All that
islands can do to each other is to prevent births between them. So a group of islands that has a
birth when it is alone is joined to an island beside that birth, until no group has any.

Here a picture is a Python integer, with bit `y * width + x` for each cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.analysis.evolution import Cycle
from engine.analysis.objects import Species
from engine.formats.apgcode import canonical
from engine.rules import Rule
from engine.search.limits import LONGEST_PERIOD
from engine.supervisor import report
from engine.universes.logic import multiplexers

Phases: TypeAlias = tuple[int, ...]  # a whole period, and then the first again, wherever it is

_SIDES = 32, 64, 128, 256, 512  # of the square that a cluster is run in
_LARGEST_VOLUME = 2**25  # that square's cells × the period
_MOST_GROUPINGS = 2000
_MOST_REMEMBERED = 2**15


def _lowest(cells: int) -> int:
    return (cells & -cells).bit_length() - 1


def _shifted(cells: int, bits: int) -> int:
    return cells << bits if bits >= 0 else cells >> -bits


class _Square:
    """Room for a cluster to run in."""

    def __init__(self, rule: Rule, side: int) -> None:
        self.side, self._gates = side, multiplexers(rule.table)
        inside = np.zeros((side, side), np.bool_)
        inside[2:-2, 2:-2] = True
        self.border = self.packed(~inside)
        self.codes: dict[int, str] = {}  # by picture, shifted down to its lowest bit

    def packed(self, picture: NDArray[np.bool_]) -> int:
        return int.from_bytes(np.packbits(picture, bitorder="little").tobytes(), "little")

    def points(self, cells: int) -> NDArray[np.int64]:
        data = np.frombuffer(cells.to_bytes(self.side**2 // 8, "little"), np.uint8)
        y, x = np.divmod(np.flatnonzero(np.unpackbits(data, bitorder="little")), self.side)
        return np.column_stack([x, y])

    def step(self, cells: int) -> int:
        wires = [0, -1]
        for row in (cells << self.side, cells, cells >> self.side):
            wires += row << 1, row, row >> 1
        for selector, if_dead, if_alive in self._gates:
            dead = wires[if_dead]
            wires.append(dead ^ wires[selector] & (dead ^ wires[if_alive]))
        return wires[-1]

    def around(self, cells: int) -> int:
        cells |= cells << 1 | cells >> 1
        return cells | cells << self.side | cells >> self.side

    def phases(self, cells: int) -> Phases | None:
        """None if the cells do not repeat, or need more room."""
        phases, shape = [cells], cells >> _lowest(cells)
        for generation in range(1, min(LONGEST_PERIOD, _LARGEST_VOLUME // self.side**2) + 1):
            if cells & self.border or not (cells := self.step(cells)):
                break
            phases.append(cells)
            if cells >> _lowest(cells) == shape:
                return tuple(phases)
            if generation % 256 == 0:
                report()
        return None


_square = lru_cache(maxsize=16)(_Square)


@dataclass(frozen=True)
class Part:
    """One object of a cluster."""

    _square: _Square
    _phases: Phases  # over the cluster's period
    _origin: tuple[int, int]  # where the cluster's corner is in the square

    def apgcode(self) -> str:
        codes, first = self._square.codes, self._phases[0]
        if code := codes.get(first >> _lowest(first)):
            return code
        period, dx, dy = self._cycle()
        kind = "xq" if dx or dy else "xp" if period > 1 else "xs"
        prefix = f"{kind}{first.bit_count() if kind == 'xs' else period}"
        code = canonical(prefix, map(self._picture, self._phases[:period]))
        if len(codes) > _MOST_REMEMBERED * _SIDES[0] // self._square.side:
            codes.clear()
        codes.update({cells >> _lowest(cells): code for cells in self._phases[:period]})
        return code

    def species(self) -> Species:
        cycle = self._cycle()
        phases = [self._square.points(cells) - self._origin for cells in self._phases[: cycle[0]]]
        alive = [np.pad(points, ((0, 0), (0, 1)), constant_values=1) for points in phases]
        return Species(cycle, alive, self.apgcode())

    def _cycle(self) -> Cycle:
        first, side = self._phases[0], self._square.side
        shape = first >> _lowest(first)
        period = 1 + [cells >> _lowest(cells) for cells in self._phases[1:]].index(shape)
        (y, x), (next_y, next_x) = (divmod(_lowest(self._phases[t]), side) for t in (0, period))
        return Cycle(period, next_x - x, next_y - y)

    def _picture(self, cells: int) -> NDArray[np.bool_]:
        report()
        x, y = self._square.points(cells).T
        x, y = x - x.min(), y - y[0]
        picture = np.zeros((y[-1] + 1, x.max() + 1), np.bool_)
        picture[y, x] = True
        return picture


def parted(rule: Rule, points: list[list[int]]) -> list[Part] | None:
    """The objects in some cells whose corner is (0, 0). None unless they repeat, within limits."""
    width, height = (max(axis) + 1 for axis in zip(*points, strict=True))
    for side in _SIDES:
        if max(width, height) < side:
            square, left, top = _square(rule, side), (side - width) // 2, (side - height) // 2
            if phases := square.phases(sum(1 << (top + y) * side + left + x for x, y in points)):
                groups = _finest_grouping(square, list(_islands(square, phases)))
                return [Part(square, group, (left, top)) for group in groups]
    return None


def _islands(square: _Square, phases: Phases) -> Iterator[Phases]:
    period, travel = len(phases) - 1, _lowest(phases[-1]) - _lowest(phases[0])
    left = list(phases)
    while left[0]:
        island, reached = [0] * len(phases), [(0, left[0] & -left[0])]
        while reached:
            time, cells = reached.pop()
            if 0 <= time <= period and (cells := cells & left[time]):
                left[time] ^= cells
                island[time] |= cells
                near = square.around(cells)
                reached += (time - 1, near), (time + 1, near), (time, near)
                if time in (0, period):
                    reached.append((period - time, _shifted(cells, -travel if time else travel)))
        yield tuple(island)


def _finest_grouping(square: _Square, islands: list[Phases]) -> list[Phases]:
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


def _stray_birth(square: _Square, group: Phases) -> tuple[int, int] | None:
    """When the group would first go wrong by itself, and the cells around where."""
    for time in range(len(group) - 1):
        if wrong := square.step(group[time]) ^ group[time + 1]:
            return time, square.around(wrong & -wrong)
    return None

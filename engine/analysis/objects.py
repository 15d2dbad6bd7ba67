"""Take a settled pattern apart into objects that each repeat by themselves."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.analysis.evolution import Cycle, Evolution
from engine.cells.cells import Cells
from engine.cells.states import from_listed
from engine.formats.apgcode import canonical
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease, report

Points: TypeAlias = NDArray[np.int64]

MAX_CELLS = 200_000
_MAX_CELL_GENERATIONS = 2_000_000
_LARGEST_CODE = 256  # cells a side
_LONGEST_PERIOD = 1024
# Pieces that cannot live alone are merged with neighbours up to this far away.
_REACH = 8
# What is made for each live cell while it is studied, for each member of a set, and for each link.
BYTES_A_POINT, _BYTES_A_MEMBER, _BYTES_A_LINK = 400, 130, 80


@dataclass(frozen=True)
class Species:
    cycle: Cycle
    phases: list[Points]  # with each cell's state as a third column
    label: str  # its apgcode, or as much of one as it can have


@dataclass(frozen=True)
class Thing:
    species: Species
    corner: Points

    def points(self, later: int) -> Points:
        """Its cells so many generations on, or back, if nothing disturbs it."""
        period, dx, dy = self.species.cycle
        laps, phase = divmod(later, period)
        return self.species.phases[phase] + self.corner + (laps * dx, laps * dy, 0)


def apgcode_of(evolution: Evolution, cycle: Cycle) -> str | None:
    bounds = evolution.pattern.bounds
    if (
        not bounds
        or not _has_apgcodes(evolution.pattern.rule)
        or max(bounds.width, bounds.height) > _LARGEST_CODE
    ):
        return None
    phases = (evolution.at(age) for age in range(cycle.period))
    pictures = (cells.to_array(cells.bounds) for cells in phases if cells.bounds)
    return canonical(_prefix(evolution, cycle), pictures)


def _has_apgcodes(rule: Rule) -> bool:
    """A code has no states, and stands for an object whichever way round it is."""
    return rule.states == 2 and (not rule.ranged or rule.ranged.neighbourhood.is_symmetric)


def _prefix(evolution: Evolution, cycle: Cycle) -> str:
    if cycle.dx or cycle.dy:
        return f"xq{cycle.period}"
    return f"xs{evolution.pattern.cells.population}" if cycle.period == 1 else f"xp{cycle.period}"


def with_states(cells: Cells) -> Points:
    states = np.ones(cells.population, np.uint8)
    if cells.planes:
        from engine.universes.states.listing import states_of

        states = states_of(cells, cells.words())
    return np.column_stack([cells.points(), states])


def _cells_at(points: Points) -> Cells:
    return from_listed(points[:, :2], points[:, 2].astype(np.uint8))


def clusters(points: Points, distance: int, reach: int = 1) -> NDArray[np.int64]:
    """A label for each point, shared by those that are linked by steps of at most `distance`.

    For a rule of longer reach, steps are counted in squares half as wide as that.
    """
    if reach > 2:
        squares, owners = np.unique(points // math.ceil(reach / 2), axis=0, return_inverse=True)
        return clusters(squares, distance)[owners.ravel()]
    keys = keys_of(points, distance)
    order = np.argsort(keys)
    links, lease = [], Lease()
    for dy in range(distance + 1):
        for dx in range(-distance if dy else 1, distance + 1):
            wanted = keys + (dy << 32) + dx
            found = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
            hit = np.flatnonzero(keys[found] == wanted)
            links.append(np.stack([hit, found[hit]]))
            lease.resize(_BYTES_A_LINK * sum(link.shape[1] for link in links))
            report()
    first, second = np.concatenate(links, axis=1)
    labels = np.arange(len(points))
    while (labels[first] != labels[second]).any():
        ends = labels[first], labels[second]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def keys_of(points: Points, distance: int) -> NDArray[np.int64]:
    """One number for each point. Wide gaps are closed up first, so that any spread fits."""
    packed = []
    for axis in points.T:
        values, positions = np.unique(axis, return_inverse=True)
        gaps = np.minimum(np.diff(values, prepend=values[0]).view(np.uint64), distance + 1)
        packed.append(np.cumsum(gaps, dtype=np.int64)[positions])
    return np.asarray(packed[1] << 32 | packed[0], np.int64)


class Separator:
    """Remembers each shape that it has studied, since ash repeats a few shapes many times."""

    def __init__(self, evolution: Evolution, widest_gap: int = _REACH) -> None:
        self._evolution = evolution
        self._gaps = [*range(1, _REACH), *range(_REACH, widest_gap + 1, _REACH)]
        self._known: dict[tuple[bytes, int], Species | None] = {}

    def separate(self, age: int, period: int, longest: int) -> list[Thing] | None:
        """The objects at an age, of periods up to `longest`, if they explain the next period."""
        span, population = math.lcm(period, 2), self._evolution.at(age).population
        if population > MAX_CELLS or population * span > _MAX_CELL_GENERATIONS:
            return None
        with Lease(population * (BYTES_A_POINT + span * _BYTES_A_MEMBER)):
            return self._separate(age, span, longest)

    def _separate(self, age: int, span: int, longest: int) -> list[Thing] | None:
        points = with_states(self._evolution.at(age))
        future = [
            _as_set(with_states(self._evolution.at(age + later))) for later in range(1, span + 1)
        ]
        things: list[Thing] = []
        pending = np.ones(len(points), np.bool_)
        owner = np.zeros(len(points), np.int64)
        for distance in self._gaps:
            labels = clusters(points[:, :2], distance, self._evolution.pattern.rule.reach)
            # Try the leftover pieces with each other first, and only then with sound neighbours.
            for chosen in (pending.copy(), np.isin(labels, labels[pending])):
                chosen &= np.isin(labels, labels[pending])
                for group in groups(labels, chosen):
                    self._evolution.deadline.check()
                    thing = self._study(points[group], age, min(longest, _LONGEST_PERIOD))
                    if thing and _fits(thing, future):
                        pending[group], owner[group] = False, len(things)
                        things.append(thing)
            if not pending.any():
                return [things[index] for index in np.unique(owner)]
        return None

    def _study(self, points: Points, age: int, longest: int) -> Thing | None:
        corner, whole = points.min(axis=0) * (1, 1, 0), self._evolution.pattern
        if whole.rule.is_triangular:  # each cell must stay the same way up
            corner[0] -= (int(corner.sum() % 2) - sum(whole.rule.world[:2])) % 2
        shape = points - corner
        key = shape.tobytes(), longest
        if key not in self._known:
            cells, generation = _cells_at(shape), whole.generation + age
            alone = Pattern(cells, whole.rule.on(None), generation % 2)
            evolution = Evolution(alone, self._evolution.deadline)
            evolution.extend(longest)
            self._known[key] = evolution.cycle and _species(evolution, evolution.cycle)
        species = self._known[key]
        return Thing(species, corner) if species else None


def _species(evolution: Evolution, cycle: Cycle) -> Species:
    phases = [with_states(evolution.at(age)) for age in range(cycle.period)]
    has_codes = _has_apgcodes(evolution.pattern.rule)
    fallback = f"ov_p{cycle.period}" if has_codes else _prefix(evolution, cycle)
    return Species(cycle, phases, apgcode_of(evolution, cycle) or fallback)


def groups(labels: NDArray[np.int64], chosen: NDArray[np.bool_]) -> list[NDArray[np.int64]]:
    members = np.flatnonzero(chosen)
    members = members[np.argsort(labels[members], kind="stable")]
    return np.split(members, np.flatnonzero(np.diff(labels[members])) + 1) if len(members) else []


def _as_set(points: Points) -> set[bytes]:
    return set(np.ascontiguousarray(points).view("V24").ravel().tolist())


def _fits(thing: Thing, future: list[set[bytes]]) -> bool:
    return all(_as_set(thing.points(later)) <= cells for later, cells in enumerate(future, 1))


def predict(things: list[Thing], later: int) -> Cells:
    return _cells_at(np.concatenate([thing.points(later) for thing in things]))

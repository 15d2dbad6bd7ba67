"""The objects in a settled pattern, and whether they will last.

Nearby cells are gathered into ever wider clusters, until each repeats when it is alone. How many
objects a cluster is, `parting` decides, as it does for a search.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.analysis.evolution import FAR_AHEAD, LONGEST_PERIOD, Evolution
from engine.analysis.nearness import clusters, groups, strays
from engine.analysis.parting import parted
from engine.analysis.things import (
    BYTES_A_POINT,
    Points,
    Species,
    Thing,
    cells_at,
    circumferences,
    predict,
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


def lasting_period(evolution: Evolution, things: list[Thing], age: int) -> int | None:
    """Their period together, if none ever disturbs another. On a torus it is the whole board's."""
    rule, bounds = evolution.pattern.rule, evolution.at(age).bounds
    assert bounds
    cycles, sides = {thing.species.cycle for thing in things}, circumferences(rule)
    period = math.lcm(*(cycle.period for cycle in cycles))
    moves = {(dx * period // own, dy * period // own) for own, dx, dy in cycles}
    ends = (rule.grid.width, rule.grid.height) if rule.grid and not any(sides) else (0, 0)
    if any((dx and ends[0]) or (dy and ends[1]) for dx, dy in moves):
        return None  # a ship will meet a wall, or come back changed
    # After so many periods each ship is back from going round, and has drifted only the other way.
    steps = [(side, move[axis]) for axis, side in enumerate(sides) if side for move in moves]
    laps = math.lcm(*(side // math.gcd(side, step) for side, step in steps))
    drifts = {(0 if sides[0] else dx * laps, 0 if sides[1] else dy * laps) for dx, dy in moves}
    # Those that drift apart are watched until they have passed each other. Others soon repeat.
    wobble = rule.reach * (max(cycle.period for cycle in cycles) + 1)
    spread = max(bounds.width, bounds.height) + 4 * wobble
    rates = (max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in combinations(drifts, 2))
    far = period * laps if len(moves) > 1 else period
    if len(drifts) > 1:
        far += min(far * spread // min(rates), far * FAR_AHEAD)
    # In stages, so as not to follow for long whatever a collision sets off.
    for halvings in reversed(range((far // age + 1).bit_length())):
        later = age + (far >> halvings)
        if evolution.at(later) != predict(things, later, rule):
            return None
    if drifts != {(0, 0)} or laps == 1:
        return period
    # Ships that are evenly spaced take each other's places, and so the board repeats sooner.
    period, start = period * laps, predict(things, age, rule)
    for factor in range(2, max(*sides, LONGEST_PERIOD) + 1):
        while period % (factor * evolution.stride) == 0:
            if predict(things, age + period // factor, rule) != start:
                break
            period //= factor
    return period


def settled_since(evolution: Evolution, things: list[Thing], last: int, *guesses: int) -> int:
    """The age from which there is nothing but these things."""

    def has_settled(cells: Cells, age: int) -> bool:
        is_as_many = cells.population == sum(thing.population(age) for thing in things)
        return is_as_many and cells == predict(things, age, evolution.pattern.rule)

    return evolution.first(has_settled, last, *guesses)


def coming_round(evolution: Evolution, age: int) -> tuple[int, int]:
    """An age from which a finite grid repeats, and its period, however its edges are joined.

    It notes a run of generations, and then leaps by that run's length until it lands on one of
    them, so that a period of a million takes a few thousand looks.
    """
    length, has_begun = 8 * evolution.stride, False
    while True:
        seen: dict[int, int] = {}
        run = range(age, age + length, evolution.stride)
        for age in (*run, *range(run[-1] + length, run[-1] + length**2, length)):
            if (digest := hash(evolution.at(age).to_bytes())) in seen:
                if has_begun or age in run:
                    return seen[digest], age - seen[digest]
                # If the repeats began during the run, some leaps may have missed: note it again.
                age, has_begun = seen[digest], True
                break
            if age in run:
                seen[digest] = age
        else:
            length *= 2

"""Every collision of two pieces that repeat, of which at least one moves.

One piece stays as it is. The other is tried in each phase, and at each place on a strip that lies
across their paths. Any other start is one of those, seen earlier or later.
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.evolution import Evolution
from engine.analysis.things import Cycle
from engine.cells.cells import Cells
from engine.errors import LifeError, LimitError
from engine.geometry import Rect, enclosing
from engine.pattern import Pattern
from engine.rules import Rule
from engine.solve.answers import searchable
from engine.solve.gliders.leftovers import census_of, is_ship, leftovers
from engine.solve.gliders.parts import Effect
from engine.words import t, tn

LARGEST_PIECE, LONGEST_PIECE_PERIOD, MOST_ENCOUNTERS = 128, 64, 20_000
_GAP = 3  # cells between the pieces at the start


class Start(NamedTuple):
    """The second piece is run alone for `age` generations, and then moved."""

    age: int
    dx: int
    dy: int


@dataclass
class Outcome:
    census: dict[str, int] | None  # None if it does not settle
    start: Start  # of one collision that has it
    both: Cells  # at that start
    left: Cells
    effect: Effect | None  # if a piece that stays put is unharmed, and nothing else stays
    ways: int = 0


class Encounters(NamedTuple):
    outcomes: list[Outcome]  # those with an effect first, and then the simplest
    is_complete: bool


class _Piece(NamedTuple):
    cycle: Cycle
    phases: list[Cells]
    box: Rect  # of a whole period

    @property
    def stays(self) -> bool:
        return not (self.cycle.dx or self.cycle.dy)

    def at(self, generation: int) -> Cells:
        laps, phase = divmod(generation, self.cycle.period)
        return self.phases[phase].moved(laps * self.cycle.dx, laps * self.cycle.dy)


def repeats(pattern: Pattern) -> bool:
    return _piece(pattern) is not None


def _piece(pattern: Pattern) -> _Piece | None:
    if not pattern.bounds or max(pattern.bounds[2:]) > LARGEST_PIECE:
        return None
    evolution = Evolution(Pattern(pattern.counted.occupied, searchable(pattern.rule.on(None))))
    evolution.extend(LONGEST_PIECE_PERIOD)
    if not evolution.cycle:
        return None
    phases = [evolution.at(age).compact() for age in range(evolution.cycle.period + 1)]
    box = enclosing(phase.bounds for phase in phases)
    assert box
    return _Piece(evolution.cycle, phases, box)


def every_collision(first: Pattern, second: Pattern, seconds: float) -> Encounters:
    """On the plane, whatever grid their rule has."""
    rule = searchable(first.rule.on(None))
    fixed, held = _piece(first), _piece(second)
    if not fixed or not held:
        raise LifeError(
            tn(
                "each piece must be a still life, an oscillator or a spaceship, of period up to "
                "{period} and at most {count} cell a side",
                "each piece must be a still life, an oscillator or a spaceship, of period up to "
                "{period} and at most {count} cells a side",
                LARGEST_PIECE,
                period=LONGEST_PIECE_PERIOD,
            )
        )
    period = math.lcm(fixed.cycle.period, held.cycle.period)
    (starts, passing), deadline = _starts(fixed, held, period), Deadline(seconds)
    outcomes: dict[object, Outcome] = {}
    is_complete = False
    with suppress(OutOfTimeError):
        for start in starts:
            both = fixed.at(0).painted(held.at(start.age).moved(*start[1:]), True)
            world = Evolution(Pattern(both, rule), deadline)
            passed = held.at(start.age + passing).moved(*start[1:])
            if world.at(passing) != fixed.at(passing).painted(passed, True):
                later = world.of(world.at(passing), passing)
                left, census = leftovers(later.at, rule, period)
                outcome = Outcome(census, start, both, left, None)
                if census and fixed.stays:
                    _credit(outcome, fixed.at(passing), held.at(0), rule)
                elif census and held.stays:
                    _credit(outcome, passed, fixed.at(0), rule)
                key = None if outcome.census is None else frozenset(outcome.census.items())
                outcomes.setdefault((key, outcome.effect), outcome).ways += 1
        is_complete = True
    return Encounters(sorted(outcomes.values(), key=_complexity), is_complete)


def _credit(outcome: Outcome, part: Cells, ship: Cells, rule: Rule) -> None:
    """A part that is left as it was is counted by itself, and may have worked on the ship."""
    if part.within(outcome.left) != part:
        return
    own, rest = census_of(part, rule), census_of(outcome.left.painted(part, False), rule)
    if own is None or rest is None:
        return
    outcome.census = dict(Counter(own) + Counter(rest))
    if not rest:
        outcome.effect = "eats"
    elif all(map(is_ship, rest)):
        outcome.effect = "reflects" if rest == census_of(ship, rule) else "converts"


def _complexity(outcome: Outcome) -> tuple[int, float, int, int]:
    # The eaters inside a reflector work too, but they are not what it is for.
    rank = ["reflects", "converts", "eats", None].index(outcome.effect)
    objects = math.inf if outcome.census is None else sum(outcome.census.values())
    return rank, objects, -outcome.ways, outcome.left.population


def _moved(cycle: Cycle, generations: int) -> tuple[int, int]:
    return cycle.dx * generations // cycle.period, cycle.dy * generations // cycle.period


def _starts(fixed: _Piece, held: _Piece, period: int) -> tuple[list[Start], int]:
    """And how many generations the pieces take to pass each other."""
    (x, y), (fixed_x, fixed_y) = _moved(held.cycle, period), _moved(fixed.cycle, period)
    closing = x - fixed_x, y - fixed_y
    if not any(closing):
        raise LifeError(
            t("these two never meet, since neither gains on the other: try turning one")
        )
    # The moves that would bring their boxes near each other, along each axis.
    near = [
        range(
            fixed.box[axis] - held.box[axis] - held.box[axis + 2] - _GAP,
            fixed.box[axis] + fixed.box[axis + 2] - held.box[axis] + _GAP + 1,
        )
        for axis in (0, 1)
    ]
    along = int(abs(closing[1]) > abs(closing[0]))
    speed, drift = closing[along], closing[1 - along]
    edge = near[along][0 if speed > 0 else -1]
    depths = range(edge, edge - speed, -1 if speed > 0 else 1)
    sideways = drift * (len(near[along]) + abs(speed)) // abs(speed)
    lanes = range(near[1 - along][0] - max(sideways, 0), near[1 - along].stop - min(sideways, 0))
    ages = range(math.gcd(fixed.cycle.period, held.cycle.period))
    if (count := len(ages) * len(depths) * len(lanes)) > MOST_ENCOUNTERS:
        raise LimitError(
            tn(
                "there is {count} way to try, and the limit is {most}",
                "there are {count} ways to try, and the limit is {most}",
                count,
                most=MOST_ENCOUNTERS,
            )
        )
    starts = [
        Start(age, *((lane, depth) if along else (depth, lane)))
        for depth, age, lane in product(depths, ages, lanes)
    ]
    return starts, period * (len(near[along]) // abs(speed) + 2)

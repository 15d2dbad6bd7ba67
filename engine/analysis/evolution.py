"""A pattern's generations, one at a time, and the repeats that show in them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.cells.cells import Cells
from engine.cells.states import in_odd_states, in_state, put_in_state
from engine.cells.view import View
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules.marks import WALL
from engine.supervisor import Lease, clock, report
from engine.universes.running import advance_in_slices
from engine.universes.universe import Universe, open_universe

# Conclusions are checked this many periods ahead, which HashLife does in a moment.
FAR_AHEAD = 2**20
_BYTES_A_GENERATION = 64  # for its population, and for looking for a trend in them


class OutOfTimeError(Exception):
    pass


class Deadline(NamedTuple):
    start: float
    seconds: float

    def check(self) -> None:
        spent = clock() - self.start
        if spent >= self.seconds:
            raise OutOfTimeError
        report(spent / self.seconds)


class Cycle(NamedTuple):
    period: int
    dx: int
    dy: int


class Evolution:
    """Generations are counted from the pattern as given."""

    def __init__(self, pattern: Pattern, deadline: Deadline) -> None:
        self.pattern, self.deadline = pattern, deadline
        self.populations = [pattern.cells.population]
        self.cycle: Cycle | None = None  # set once the first generation has come round again
        self.unsettled_after = 0  # as far as has been shown
        self._lease = Lease()
        self._walker = open_universe(pattern)
        self._seeker: Universe | None = None
        # Under a B0 rule the background flashes, so only even periods are true ones.
        self.stride = 2 if pattern.rule.strobes else 1

    def extend(self, last: int) -> None:
        """Walk on to a generation, stopping early at a cycle or when everything has died."""
        first = self.pattern
        self._lease.resize(_BYTES_A_GENERATION * last)
        while len(self.populations) <= last and self.populations[-1] and not self.cycle:
            age = len(self.populations)
            self._advance(self._walker, age)
            view = self._seen(self._walker)
            self.populations.append(view.population)
            if view.population == first.cells.population and age % self.stride == 0:
                offset = _offset(first.cells.bounds, view.bounds)
                is_upset = offset and first.rule.is_triangular and sum(offset) % 2
                if offset and not is_upset and view.cells() == first.cells.moved(*offset):
                    self.cycle = Cycle(age, *offset)

    def at(self, age: int) -> Cells:
        if self._seeker is None:
            self._seeker = open_universe(self.pattern)
        elif self._seeker.generation > self.pattern.generation + age:
            self._seeker.restore(self.pattern.cells, self.pattern.generation)
        self._advance(self._seeker, age)
        return self._seen(self._seeker).cells()

    def population_trend(self) -> tuple[int, int] | None:
        """The shortest period over which the population has lately gained evenly, and the gain.

        The gain may depend on the phase, as when a gun's ships all swell and shrink together.
        """
        recent = np.array(self.populations[len(self.populations) * 2 // 3 :], np.float64)
        for period in range(self.stride, len(recent) // 3 + 1, self.stride):
            gain = recent[-1] - recent[-1 - period]
            if recent[-1 - period] - recent[-1 - 2 * period] == gain:
                gains = recent[period:] - recent[:-period]
                if (gains[period:] == gains[:-period]).all():
                    return period, int(gain)
        self.unsettled_after = len(self.populations) - len(recent)
        return None

    def _seen(self, universe: Universe) -> View:
        view = universe.view()
        return _lives_and_walls(view.cells()) if self.pattern.rule.marks else view

    def _advance(self, universe: Universe, age: int) -> None:
        advance_in_slices(universe, self.pattern.generation + age, self.deadline.check)


def without_idle_marks(pattern: Pattern) -> Pattern:
    """Only walls have a say in what a pattern becomes."""
    if not pattern.rule.marks:
        return pattern
    cells = _lives_and_walls(pattern.cells)
    return replace(
        pattern, cells=cells, rule=pattern.rule if cells.planes else pattern.rule.unmarked()
    )


def _lives_and_walls(cells: Cells) -> Cells:
    return in_odd_states(cells).painted(put_in_state(in_state(cells, WALL), WALL), True)


def _offset(before: Rect | None, after: Rect | None) -> tuple[int, int] | None:
    if before and after and before[2:] == after[2:]:
        return after.x - before.x, after.y - before.y
    return None

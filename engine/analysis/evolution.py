"""A pattern's generations, one at a time, and the repeats that show in them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.analysis.deadline import Deadline
from engine.analysis.things import Cycle, Points, with_states
from engine.cells.cells import Cells
from engine.cells.states import in_odd_states, in_state, put_in_state
from engine.cells.view import View
from engine.geometry import Rect
from engine.lazy import lazy
from engine.pattern import Pattern
from engine.rules.marks import WALL
from engine.supervisor import Lease
from engine.universes.running import advance_in_slices, open_universe
from engine.universes.universe import Universe

LONGEST_PERIOD = 1024  # of an object in a census
# Conclusions are checked this many periods ahead, which HashLife does in a moment.
FAR_AHEAD = 2**20
_BYTES_A_GENERATION = 64  # for its population, and for looking for a trend in them


class Evolution:
    """An *age* is a generation, counted from the pattern as given.

    One universe walks on a generation at a time, for `extend`. Another seeks any age, for `at`.
    """

    def __init__(self, pattern: Pattern, deadline: Deadline | None = None) -> None:
        self.pattern, self.deadline = pattern, deadline or Deadline()
        self.populations = [pattern.cells.population]
        self.cycle: Cycle | None = None  # set once the first generation has come round again
        self.unsettled_after = 0  # as far as has been shown
        self._lease = Lease()
        self._landmark = 0, pattern.cells  # an age to seek from, which saves starting again
        # Under a B0 rule the background flashes, so only even periods are true ones.
        self.stride = 2 if pattern.rule.strobes else 1

    @lazy
    def _walker(self) -> Universe:
        return open_universe(self.pattern)

    @lazy
    def _seeker(self) -> Universe:
        return open_universe(self.pattern)

    def extend(self, last: int) -> None:
        """Walk on to a generation, stopping early at a cycle or when everything has died."""
        first = self.pattern
        self._lease.resize(_BYTES_A_GENERATION * last)
        while len(self.populations) <= last and self.populations[-1] and not self.cycle:
            age = len(self.populations)
            self._advance(self._walker, age)
            view = self._seen(self._walker)
            self.populations.append(view.population)
            if view.population == first.cells.population:
                cycle = _cycle(first.cells.bounds, view.bounds, age)
                if cycle and cycle.is_true_under(first.rule):
                    self.cycle = cycle if view.cells() == first.cells.moved(*cycle[1:]) else None

    def at(self, age: int) -> Cells:
        if self._seeker.generation > self.pattern.generation + age:
            start, cells = self._landmark if self._landmark[0] <= age else (0, self.pattern.cells)
            self._seeker.restore(cells, self.pattern.generation + start)
        self._advance(self._seeker, age)
        return self._seen(self._seeker).cells()

    def points_at(self, age: int) -> Points:
        return with_states(self.at(age) if age or self.pattern.rule.marks else self.pattern.cells)

    def of(self, cells: Cells, age: int) -> "Evolution":
        """That of some cells alone, from an age on."""
        later = replace(self.pattern, cells=cells, generation=self.pattern.generation + age)
        return Evolution(later, self.deadline)

    def first(self, holds: Callable[[Cells, int], bool], last: int, *guesses: int) -> int:
        """By bisection, an age at which something holds that did not just before, up to `last`."""
        before = -1
        while last - before > 1:
            middle = next((age for age in guesses if before < age < last), (before + last) // 2)
            if holds(cells := self.at(middle), middle):
                last = middle
            else:
                before, self._landmark = middle, (middle, cells)
        return last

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


def _cycle(before: Rect | None, after: Rect | None, age: int) -> Cycle | None:
    if before and after and before[2:] == after[2:]:
        return Cycle(age, after.x - before.x, after.y - before.y)
    return None

"""A run laid out on one line, along which both edits and generations take room.

A drawing that was made while the board was paused lies all in one tick, so ticks alone cannot say
how far through it a replay is.
"""

from bisect import bisect_right
from fractions import Fraction
from typing import NamedTuple

from app.history.log import Log

# An edit takes the room of so many generations, and more if the edits would otherwise have less
# than this much for each generation of the run.
_LEAST_FOR_AN_EDIT, _LEAST_FOR_EDITS = 10, Fraction(1, 3)


class Place(NamedTuple):
    tick: int
    applied: int  # entries of the line, the first of which is the run's start


class Course:
    def __init__(self, log: Log, last_tick: int) -> None:
        self._log = log
        self.end = Place(max(last_tick, log.at(-1).tick), len(log.line))
        self.edits = len(log.line) - 1
        share = _LEAST_FOR_EDITS * (self.end.tick - log.first_tick) // (self.edits or 1)
        self._edit_length = max(share, _LEAST_FOR_AN_EDIT)
        self._length = self._distance(self.end)

    def share_at(self, place: Place) -> Fraction:
        return Fraction(self._distance(place), self._length) if self._length else Fraction(1)

    def place_at(self, share: float) -> Place:
        """The last that is no further than this share of the way."""
        distance, line = round(Fraction(share) * self._length), range(self.end.applied)
        applied = bisect_right(line, distance, key=lambda at: self._distance(self._after(at)))
        last = self._after(applied - 1)
        tick = last.tick + distance - self._distance(last)
        return Place(min(tick, self.next_stop(applied)), applied)

    def next_stop(self, applied: int) -> int:
        """The tick of the next edit, or of the end."""
        return self._log.at(applied).tick if applied < self.end.applied else self.end.tick

    def applied_by(self, tick: int) -> int:
        """How many entries there are up to the end of a tick."""
        log = self._log
        return bisect_right(log.line, tick, key=lambda index: log.entries[index].tick)

    def _after(self, position: int) -> Place:
        return Place(self._log.at(position).tick, position + 1)

    def _distance(self, place: Place) -> int:
        return place.tick - self._log.first_tick + (place.applied - 1) * self._edit_length

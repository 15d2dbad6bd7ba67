"""Frames that are made ahead of time, for viewers who all have one state in one window."""

from collections import deque
from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import NamedTuple

from app.stream.frames import FrameSource, Picture, Window, framer
from engine.cells import Bitmap, View
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease
from engine.universes import open_universe
from engine.universes.foresight import HORIZON, Patch, foresee


class Mark(NamedTuple):
    """The board as it is after so many of a reel's frames."""

    shown: int
    patch: Patch


class Reel:
    """Its frames are made a batch at a time, by `refill`."""

    def __init__(
        self, start: FrameSource, patch: Patch, rule: Rule, window: Window, stride: int, length: int
    ) -> None:
        self.window = window
        self.frames: deque[bytes] = deque()  # that are made, and have still to be shown
        self.populations: list[int] = []  # of all that are made
        self.seconds = 0.0  # that it took
        self._start, self._rule, self._stride, self._length = start, rule, stride, length
        self._first = Mark(0, patch)
        self._marks = deque([self._first], 3)
        self._framed, self._lease = framer(window, start.lineage), Lease()

    @property
    def shown(self) -> int:
        return len(self.populations) - len(self.frames)

    def refill(self) -> None:
        """Make some more, unless the reel is at its end or the pattern has outgrown it."""
        made, stride, began = len(self.populations), self._stride, perf_counter()
        if made == self._length:
            return
        # The short batch comes first, so that reels that start together are refilled apart.
        wanted = (self._length - made - 1) % (HORIZON // stride) + 1
        glimpses, patch = foresee(self._marks[-1].patch, self.window.tiles, stride, wanted)
        revision, generation = self._start.revision, self._start.generation
        frames = [
            self._framed(revision + number, generation + number * stride, *glimpse)
            for number, glimpse in enumerate(glimpses, made + 1)
        ]
        self._lease.resize(sum(map(len, frames)) + 4 * patch.tiles.nbytes)
        self.frames += frames
        self.populations += [population for population, _, _ in glimpses]
        self._marks.append(Mark(len(self.populations), patch))
        self.seconds += perf_counter() - began

    def mark_before(self, shown: int) -> Mark:
        """The latest that is kept, and is no later than this."""
        return next((mark for mark in reversed(self._marks) if mark.shown <= shown), self._first)

    def past(self, most: int) -> list[Picture]:
        """The states before the last frame that was shown, latest first.

        Only a viewer who joins or pans needs them, so they are not worked out until one does.
        """
        numbers = range(max(self.shown - most, 0), self.shown)
        mark, rule, stride = self.mark_before(numbers.start), self._rule, self._stride

        @cache
        def views() -> dict[int, View]:
            universe, found = open_universe(Pattern(mark.patch.cells(), rule)), {}
            for number in numbers:
                universe.advance_to((number - mark.shown) * stride)
                found[number] = universe.view()
            return found

        return [*(_Recalled(views, one) for one in reversed(numbers)), *self._start.past][:most]


class _Recalled(NamedTuple):
    views: Callable[[], dict[int, View]]
    number: int

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        return self.views()[self.number].window(zoom, tiles)

"""Frames that are made ahead of time, for viewers who all have one state in one window."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from time import perf_counter
from typing import NamedTuple

from app.stream.frames import FrameSource, Picture, Window, framer
from engine.cells import Bitmap, View
from engine.errors import LimitError
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease, optional
from engine.universes import open_universe
from engine.universes.foresight import HORIZON, Patch, foresee


class Mark(NamedTuple):
    """The board as it is after so many of a reel's frames."""

    shown: int
    patch: Patch


class _Batch(NamedTuple):
    frames: list[bytes]
    populations: list[int]
    patch: Patch  # at the last of them
    seconds: float
    lease: Lease


class Reel:
    """Its frames are made a batch at a time, on another core if there is one to spare."""

    def __init__(
        self, start: FrameSource, patch: Patch, rule: Rule, window: Window, stride: int, length: int
    ) -> None:
        self.window = window
        self.frames: list[bytes] = []  # that are made, and have still to be shown
        self.largest = 0  # of those, in bytes
        self.is_spent = False
        self.populations: list[int] = []  # of all that are made
        self.seconds = 0.0  # that it took
        self._ordered: Future[_Batch | None] | None = None
        self._start, self._rule, self._stride, self._length = start, rule, stride, length
        self._first = Mark(0, patch)
        self._marks = deque([self._first], 3)
        self._framed, self._lease = framer(window, start.lineage), Lease()

    @property
    def shown(self) -> int:
        return len(self.populations) - len(self.frames)

    def order(self, makers: Executor) -> None:
        """Have the next batch made while the last frames of this one are shown."""
        if not self._ordered:
            with suppress(RuntimeError):  # the pool has shut down, and so are we about to
                make = partial(self._batch_after, self._marks[-1])
                self._ordered = makers.submit(copy_context().run, make)

    def refill(self) -> bool:
        """Take the batch that was ordered, or make it if nobody has begun to. Says if it could."""
        ordered, self._ordered = self._ordered, None
        is_begun = ordered and not ordered.cancel()
        batch = ordered.result() if ordered and is_begun else self._batch_after(self._marks[-1])
        if batch:
            self.frames, self.largest = batch.frames, max(map(len, batch.frames), default=0)
            self.populations += batch.populations
            self._marks.append(Mark(len(self.populations), batch.patch))
            self.seconds, self._lease = self.seconds + batch.seconds, batch.lease
        self.is_spent = not self.frames
        return not self.is_spent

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

    def _batch_after(self, mark: Mark) -> _Batch | None:
        """For any thread. None at the reel's end, or if the pattern or memory allows no more."""
        made, stride, began = mark.shown, self._stride, perf_counter()
        if made == self._length:
            return None
        # The short batch comes first, so that reels that start together are refilled apart.
        wanted = (self._length - made - 1) % (HORIZON // stride) + 1
        revision, generation, framed = self._start.revision, self._start.generation, self._framed
        with suppress(LimitError), optional():
            glimpses, patch = foresee(mark.patch, self.window.tiles, stride, wanted)
            frames = [
                framed(revision + number, generation + number * stride, *glimpse)
                for number, glimpse in enumerate(glimpses, made + 1)
            ]
            lease = Lease(sum(map(len, frames)) + 4 * patch.tiles.nbytes)
            populations = [population for population, _, _ in glimpses]
            return _Batch(frames, populations, patch, perf_counter() - began, lease)
        return None


class _Recalled(NamedTuple):
    views: Callable[[], dict[int, View]]
    number: int

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        return self.views()[self.number].window(zoom, tiles)

"""Plays a board from a reel, at a fraction of the cost of making each frame when it is due.

The present goes with the frames, while the board in memory stays where the reel began. It catches
up when the reel stops, which it must before anything else is done with the board.
"""

from concurrent.futures import Executor
from contextlib import suppress
from random import randint
from time import monotonic

from app.history.document import Document
from app.session.frames import Frames
from app.session.motion import Motion
from app.session.projector import Projector
from app.session.viewer import Viewer
from app.stream.reel import Reel
from engine.errors import LimitError
from engine.universes.foresight import HORIZON, patch_of

LONGEST_REEL = 2048  # generations
_CUE_SECONDS = 0.37  # by which the present may trail the frames, and saving be put off
# Seconds to go without reels after one that was cut short or could not be made, or a miniature.
_PAUSE = 1.0
# Beyond these, making frames is the lesser part of the cost, or a reel would save little of it.
_MOST_VIEWERS, _SLOWEST_RATE, _LONGEST_STRIDE = 16, 10, HORIZON // 4


class ReelPlayer:
    def __init__(
        self, document: Document, motion: Motion, frames: Frames, makers: Executor
    ) -> None:
        self.reel: Reel | None = None
        self._document, self._motion, self._frames = document, motion, frames
        self._clock, self._makers = motion.clock, makers
        self.projector = Projector(motion.clock)
        self._viewers: list[Viewer] = []
        self._allowed_at = 0.0
        self._is_rolling = False  # whether the last reel was played to its end

    @property
    def is_finished(self) -> bool:
        return self.reel is not None and self.reel.is_spent

    def load(self, viewers: list[Viewer]) -> None:
        """Make a reel, if the board only steps and the viewers all have its present."""
        if monotonic() < max(self._allowed_at, self._frames.miniatures.asked_at + _PAUSE):
            return
        if not (self._suits_board() and self._suits(viewers)):
            return
        state, window = self._frames.current, viewers[0].feed.window
        if not (state and window and all(one.feed.has(state, window) for one in viewers)):
            return
        rule, stride = self._document.timeline.universe.rule, self._clock.stride
        # A page that has heard that the server is busy hears nothing more until the reel's end.
        is_long = self._motion.only_steps_for(LONGEST_REEL) and not self._motion.was_held_up
        generations = LONGEST_REEL if is_long else HORIZON
        # Boards that start together must not all want their next reels at once.
        length = generations // stride
        length = length if self._is_rolling else randint(1, length)
        self._is_rolling, self._allowed_at = False, monotonic() + _PAUSE
        if not window.zoom and (patch := patch_of(state.view, rule, generations)):
            reel = Reel(state, patch, rule, window, stride, length)
            if reel.refill():
                self.reel, self._viewers = reel, viewers

    def is_for(self, viewers: list[Viewer]) -> bool:
        return self.reel is not None and viewers is self._viewers

    def play_on(self, until: float) -> bool:
        """Cue the frames that every viewer has room for, up to a time. Says if there are any."""
        reel, now = self.reel, monotonic()
        if not (reel and (reel.frames or reel.refill())):
            return False
        count = int(_CUE_SECONDS / self._clock.interval)
        for viewer in self._viewers:
            room = viewer.feed.room(now)
            count, until = min(count, room.frames_of(reel.largest, now)), min(until, room.until)
        if not count or any(viewer.is_held for viewer in self._viewers):
            return False
        sends = tuple(viewer.feed.send for viewer in self._viewers)
        self.projector.cue(reel.frames[:count], sends, until)
        self.projector.play(now)
        if len(reel.frames) <= count:
            reel.order(self._makers)
        return True

    def count_frames(self) -> None:
        """Stop the projector, and move the present and the viewers past what it has sent."""
        if (sent_at := self.projector.stop()) and self.reel:
            sizes = [*map(len, self.reel.frames[: len(sent_at)])]
            del self.reel.frames[: len(sent_at)]
            self._document.head.tick += len(sent_at) * self._clock.stride
            for viewer in self._viewers:
                viewer.feed.count(sizes, sent_at)

    def stop(self) -> None:
        if (reel := self.reel) is None:
            return
        self.count_frames()
        self._is_rolling = self.is_finished
        self._allowed_at = 0 if self._is_rolling else monotonic() + _PAUSE
        viewers, self.reel, self._viewers = self._viewers, None, []
        if not reel.shown:
            return
        timeline, stride = self._document.timeline, self._clock.stride
        ticks = range(timeline.tick + stride, self._document.head.tick + 1, stride)
        self._frames.skip(reel.shown)
        self._clock.pace.add(reel.shown * self._clock.interval)
        if (mark := reel.mark_before(reel.shown)).shown:
            with suppress(LimitError):  # then it is all worked out again
                timeline.leap(ticks[mark.shown - 1], mark.patch.cells(), reel.seconds)
        if self._motion.catch_up():
            samples = list(zip(ticks, reel.populations, strict=False))
            timeline.graph.record_all(samples, timeline.first_tick)
            self._frames.follow(reel, viewers)

    def _suits_board(self) -> bool:
        motion, clock = self._motion, self._clock
        has_beat = (clock.rate or 0) >= _SLOWEST_RATE and clock.stride <= _LONGEST_STRIDE
        return has_beat and motion.only_steps_for(HORIZON) and not self._document.notes.console

    @staticmethod
    def _suits(viewers: list[Viewer]) -> bool:
        return 0 < len(viewers) <= _MOST_VIEWERS and not any(one.is_held for one in viewers)

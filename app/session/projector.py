"""Sends a few frames, each on its beat, and does nothing else.

A full server comes back to a board only after hundreds of others, when its objects have left the
CPU's cache and reaching them costs more than the sending. So whatever can be checked before a few
frames, or counted after them, is left to whoever cues them.
"""

from collections.abc import Callable, Sequence

from app.session.clock import Clock


class Projector:
    __slots__ = ("_clock", "_frames", "_sends", "_sent_at", "_until")

    def __init__(self, clock: Clock) -> None:
        self._clock, self._until = clock, 0.0
        self._frames: list[bytes] = []  # the next one last
        self._sends: Sequence[Callable[[bytes], None]] = ()
        self._sent_at: list[float] = []

    def cue(
        self, frames: list[bytes], sends: Sequence[Callable[[bytes], None]], until: float
    ) -> None:
        self._frames, self._sends, self._until = frames[::-1], sends, until

    def play(self, now: float) -> float | None:
        """Send the next frame if it is due. Says when to come back, unless it needs a new cue."""
        if not self._frames or now > self._until:
            return None
        clock = self._clock
        if now >= clock.due:
            frame = self._frames.pop()
            self._sent_at.append(now)
            clock.keep_beat(now)
            for send in self._sends:
                send(frame)
        return clock.due

    def stop(self) -> list[float]:
        """Says when each frame was sent, since the cue."""
        sent_at, self._sent_at, self._frames, self._sends = self._sent_at, [], [], ()
        return sent_at

"""One viewer's supply of frames, paced by its acknowledgements."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from app.stream.frames import FrameSource, Shot, Window

# Enough in flight to keep 60 frames a second up through 300 ms of lag and batched acknowledgements.
_MAX_FRAMES = 40
_MAX_BYTES = 512 * 1024
_MAX_LAG = 0.8
_DEAD_AFTER = 30


class Room(NamedTuple):
    """What more may be sent before a viewer has to acknowledge some."""

    frames: int
    size: int  # which the last frame may overstep
    until: float

    def frames_of(self, size: int, now: float) -> int:
        return max(min(self.frames, self.size // size + 1), 0) if now <= self.until else 0


class Feed:
    """Any thread may set `window`, and call `acknowledge` or `is_dead`."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.window: Window | None = None
        self.send = send
        self._shot: Shot | None = None
        self._in_flight: deque[tuple[float, int]] = deque()  # when sent, and the bytes sent before
        self._frames_sent = self._bytes_sent = self._acknowledged = 0
        self._last_sent = 0.0
        self.starved = False

    def acknowledge(self, frames: int) -> None:
        """The viewer has taken in this many frames since it connected."""
        self._acknowledged = frames

    def is_dead(self, now: float) -> bool:
        return self._acknowledged < self._frames_sent and now - self._last_sent > _DEAD_AFTER

    def has(self, state: FrameSource, window: Window) -> bool:
        """Whether this is what the viewer was last sent, and still the window that it wants."""
        if (shot := self._shot) is None or shot.revision != state.revision:
            return False
        return shot.window == window == self.window

    def room(self, now: float) -> Room:
        in_flight = self._in_flight
        for _ in range(len(in_flight) - max(self._frames_sent - self._acknowledged, 0)):
            in_flight.popleft()
        sent_at, bytes_before = in_flight[0] if in_flight else (now, self._bytes_sent)
        size = _MAX_BYTES - (self._bytes_sent - bytes_before)
        return Room(_MAX_FRAMES - len(in_flight), size, sent_at + _MAX_LAG)

    def offer(self, state: FrameSource, now: float) -> None:
        """Send the state, unless the viewer has it already or has too much still on its way."""
        window = self.window
        if window is None or self.has(state, window):
            return
        self.starved = True  # first, so that an acknowledgement arriving now wakes the session
        if self.room(now).frames_of(1, now):
            self.starved = False
            frame, shot = state.frame(self._shot, window)
            self.count([len(frame)], [now])
            self.send(frame)
            self._shot = shot

    def count(self, sizes: list[int], sent_at: list[float]) -> None:
        """Frames that were given to `send`. The next is fresh, unless `assume` comes first."""
        for size, moment in zip(sizes, sent_at, strict=True):
            self._in_flight.append((moment, self._bytes_sent))
            self._bytes_sent += size
        self._shot, self._last_sent = None, sent_at[-1]
        self._frames_sent += len(sizes)

    def assume(self, shot: Shot) -> None:
        """This is what the frames that were counted add up to."""
        self._shot = shot

"""One viewer's supply of frames, paced by its acknowledgements."""

from collections import deque
from collections.abc import Callable

from app.stream.frames import FrameSource, Shot, Window

# Enough in flight to keep 60 frames a second up through 300 ms of lag and batched acknowledgements.
_MAX_FRAMES = 40
_MAX_BYTES = 512 * 1024
_MAX_LAG = 0.8
_DEAD_AFTER = 30


class Feed:
    """Any thread may set `window`, and call `acknowledge` or `is_dead`."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.window: Window | None = None
        self._send = send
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

    def has_room(self, now: float) -> bool:
        in_flight, unacknowledged = self._in_flight, self._frames_sent - self._acknowledged
        while in_flight and len(in_flight) > unacknowledged:
            in_flight.popleft()
        if not in_flight:
            return True
        sent_at, bytes_before = in_flight[0]
        is_small = len(in_flight) < _MAX_FRAMES and self._bytes_sent - bytes_before <= _MAX_BYTES
        return is_small and now - sent_at <= _MAX_LAG

    def offer(self, state: FrameSource, now: float) -> None:
        """Send the state, unless the viewer has it already or has too much still on its way."""
        window = self.window
        if window is None or self.has(state, window):
            return
        self.starved = True  # first, so that an acknowledgement arriving now wakes the session
        if self.has_room(now):
            self.starved = False
            frame, shot = state.frame(self._shot, window)
            self.relay(frame, now)
            self._shot = shot

    def relay(self, frame: bytes, now: float) -> None:
        """Send a frame that was made elsewhere. The next is fresh, unless `assume` comes first."""
        self._shot = None
        self._in_flight.append((now, self._bytes_sent))
        self._last_sent = now
        self._frames_sent += 1
        self._bytes_sent += len(frame)
        self._send(frame)

    def assume(self, shot: Shot) -> None:
        """This is what the frames that were relayed add up to."""
        self._shot = shot

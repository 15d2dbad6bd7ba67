"""One viewer's supply of frames, paced by its acknowledgements."""

from collections import deque
from collections.abc import Callable

from app.stream.frames import Shot, State, Window

# Enough in flight to keep 60 frames a second up through 300 ms of lag and batched acknowledgements.
_MAX_FRAMES = 40
_MAX_BYTES = 512 * 1024
_MAX_LAG = 0.8
_DEAD_AFTER = 30


class Feed:
    """Only the session's thread calls `offer`; the rest may be used from any."""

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

    def offer(self, state: State, now: float) -> None:
        """Send the state, unless the viewer has it already or has too much still on its way."""
        window, shot = self.window, self._shot
        if window is None or (shot and shot.revision == state.revision and shot.window == window):
            return
        self.starved = True  # first, so that an acknowledgement arriving now wakes the session
        while self._in_flight and len(self._in_flight) > self._frames_sent - self._acknowledged:
            self._in_flight.popleft()
        if self._in_flight:
            sent_at, bytes_before = self._in_flight[0]
            too_much = self._bytes_sent - bytes_before > _MAX_BYTES
            if too_much or len(self._in_flight) >= _MAX_FRAMES or now - sent_at > _MAX_LAG:
                return
        self.starved = False
        frame, self._shot = state.frame(shot, window)
        self._in_flight.append((now, self._bytes_sent))
        self._last_sent = now
        self._frames_sent += 1
        self._bytes_sent += len(frame)
        self._send(frame)

"""When a playing board takes its next stride, and how long a stride is."""

from app.protocol.limits import MAX_RATE
from app.session.portion import Portion

FRAME_RATE = 60
_LONGEST_STRIDE = MAX_RATE // FRAME_RATE
# At top speed, strides double while they are quicker than the first and halve past the second.
_QUICK, _SLOW = 0.04, 1.0
# Seconds of lateness that are made up for. On a crowded server every board stays that far behind,
# and so they go in turn. After a break, nobody wants strides hurried.
_CATCH_UP, _BREAK = 0.2, 1.0
_LONGEST_WAIT = 2.0  # seconds, for each of the strokes that are to land together


class Clock:
    __slots__ = ("_awaited", "due", "interval", "pace", "rate", "stride")

    def __init__(self, rate: int | None) -> None:
        self.due = 0.0
        self._awaited: str | None = None
        self.set_rate(rate)

    def set_rate(self, rate: int | None) -> None:
        """Above the frame rate, strides are powers of two, which HashLife takes in one step."""
        self.rate = rate
        self.stride = 1 << (-(-(rate or 1) // FRAME_RATE) - 1).bit_length()
        self.interval = self.stride / rate if rate else 1 / FRAME_RATE
        self.due = 0.0
        self.pace = Portion(1)  # of the rate that it keeps up

    def note_stroke(self, author: str, has_more: bool, now: float) -> None:
        """What was drawn on one picture, while cut off, has to land in one generation."""
        if has_more:
            self._awaited, self.due = author, now + _LONGEST_WAIT
        elif author == self._awaited:
            self._awaited, self.due = None, 0.0

    def keep_beat(self, started: float) -> None:
        lateness = started - self.due
        if lateness > _CATCH_UP:
            self.due = started - _CATCH_UP if lateness < _BREAK else started
        self.due += self.interval

    def finish_stride(self, started: float, now: float) -> None:
        self.pace.add(self.interval)
        self.keep_beat(started)
        if self.rate is None and now - started < _QUICK:
            self.stride = min(2 * self.stride, _LONGEST_STRIDE)
        elif self.rate is None and now - started > _SLOW:
            self.stride = max(self.stride // 2, 1)

import math
from time import monotonic

_SECONDS_REMEMBERED = 2.0


class Portion:
    """How much of the last few seconds has gone on something, from 0 to 1."""

    def __init__(self, value: float = 0) -> None:
        self._value, self._at = value, monotonic()

    @property
    def value(self) -> float:
        return self._value * math.exp((self._at - monotonic()) / _SECONDS_REMEMBERED)

    def add(self, seconds: float) -> None:
        self._value, self._at = min(self.value + seconds / _SECONDS_REMEMBERED, 1), monotonic()

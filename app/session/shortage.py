"""Waiting out a shortage of memory, while others give some back."""

from collections.abc import Callable
from time import monotonic, sleep

from engine.errors import ShortageError

PATIENCE = 3.0  # seconds
_PAUSE = 0.05


class Patience:
    """Spaces out the tries. A board does other work between them, and anyone else sleeps."""

    def __init__(self, seconds: float = PATIENCE) -> None:
        self.next_try = 0.0
        self._seconds = seconds
        self._since: float | None = None

    def postpone(self) -> bool:
        """After a shortage. Says whether it is worth trying again."""
        now = monotonic()
        if self._since is None or now > self.next_try + PATIENCE:
            self._since = now
        if now >= self._since + self._seconds:
            return False
        self.next_try = now + _PAUSE
        return True

    def renew(self) -> None:
        self._since = None

    def wait_for(self, claim: Callable[[], None]) -> None:
        while True:
            try:
                return claim()
            except ShortageError:
                if not self.postpone():
                    raise
            sleep(_PAUSE)

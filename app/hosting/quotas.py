"""Limits on scarce things, and on how often each visitor does something."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from limits import RateLimitItem
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from app.protocol.errors import RefusalError


class Quota:
    """So much of something, lent out in all or to each borrower."""

    def __init__(self, amount: int, refusal: RefusalError, patience: float = 0) -> None:
        self._amount, self._refusal, self._patience = amount, refusal, patience
        self._lent: Counter[str] = Counter()
        self._returned = threading.Condition()

    @contextmanager
    def borrow(self, amount: int = 1, borrower: str = "") -> Iterator[None]:
        with self._returned:
            if not self._returned.wait_for(
                lambda: self._lent[borrower] + amount <= self._amount, self._patience
            ):
                raise self._refusal.copy()
            self._lent[borrower] += amount
        try:
            yield
        finally:
            with self._returned:
                self._lent[borrower] -= amount
                if not self._lent[borrower]:
                    del self._lent[borrower]
                self._returned.notify_all()


class Shares:
    """So much of something, of which each holder has an amount that it may change."""

    def __init__(self, amount: int, refusal: RefusalError) -> None:
        self._left, self._refusal = amount, refusal
        self._held: dict[object, int] = {}
        self._lock = threading.Lock()

    def hold(self, holder: object, amount: int) -> None:
        with self._lock:
            more = amount - self._held.get(holder, 0)
            if more > self._left:
                raise self._refusal.copy()
            self._left -= more
            self._held[holder] = amount
            if not amount:
                del self._held[holder]


class Rates:
    """Counts what each visitor does against a limit, from any thread."""

    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        # MemoryStorage restarts its expiry timer without a lock, and raises if two threads do so.
        self._lock = threading.Lock()

    def hit(self, limit: RateLimitItem, visitor: str) -> bool:
        with self._lock:
            return self._limiter.hit(limit, visitor)

    def is_used_up(self, limit: RateLimitItem, visitor: str) -> bool:
        with self._lock:
            return not self._limiter.test(limit, visitor)

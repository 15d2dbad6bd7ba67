"""What the routes share: the hub, the library, and the server's stock of scarce things."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from app.config import MEGABYTE, Settings
from app.errors import UnavailableError
from app.library.shelves import Library
from app.sessions.hub import Hub
from app.sessions.janitor import Janitor
from app.storage.database import Database
from app.web.metrics import Metrics
from app.web.wire import Switchboard
from engine.quadtree.arena import memory_allowance

_QUEUE_SECONDS = 20


class Stock:
    """So much of something, lent out in all or to each borrower."""

    def __init__(self, amount: int, refusal: str, patience: float = 0) -> None:
        self._amount, self._refusal, self._patience = amount, refusal, patience
        self._lent: Counter[str] = Counter()
        self._returned = threading.Condition()

    @contextmanager
    def borrow(self, amount: int = 1, borrower: str = "") -> Iterator[None]:
        with self._returned:
            if not self._returned.wait_for(
                lambda: self._lent[borrower] + amount <= self._amount, self._patience
            ):
                raise UnavailableError(self._refusal)
            self._lent[borrower] += amount
        try:
            yield
        finally:
            with self._returned:
                self._lent[borrower] -= amount
                if not self._lent[borrower]:
                    del self._lent[borrower]
                self._returned.notify_all()


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.library = Library(settings.patterns)
        self.hub = Hub(settings, Database(settings.storage_url))
        self.metrics = Metrics(self.hub)
        self.rates = FixedWindowRateLimiter(MemoryStorage())
        self.progress: dict[str, float] = {}
        self.switchboard = Switchboard()
        self._janitor = Janitor(self.hub)

        full, busy = (
            "the server is full: try again in a little while",
            "the server is busy: try again",
        )
        self.sockets = Stock(settings.max_sockets, full)
        self.sockets_by_address = Stock(
            settings.sockets_per_address,
            "the server is full: too many pages are open at your address",
        )
        self.requests = Stock(settings.max_requests, busy)
        self.upload_bytes = Stock(4 * settings.upload_mb * MEGABYTE, busy, _QUEUE_SECONDS)
        self._quick_jobs = Stock(2, busy, _QUEUE_SECONDS)
        self._slow_jobs = Stock(2, busy, _QUEUE_SECONDS)

    @contextmanager
    def job(self, slow: bool = False) -> Iterator[None]:
        """A turn at work that takes real memory or time. Slow jobs have a queue of their own."""
        with (self._slow_jobs if slow else self._quick_jobs).borrow():
            token = memory_allowance.set(lambda: self.settings.session_memory_mb * MEGABYTE)
            try:
                yield
            finally:
                memory_allowance.reset(token)

    def close(self) -> None:
        self._janitor.stop()
        self.hub.close()


def services() -> Services:
    return current_app.extensions["lifecast"]

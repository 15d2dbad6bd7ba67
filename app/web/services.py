"""What the routes share: the hub, the library, and the server's scarce things."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app

from app.config import MEGABYTE, Settings
from app.library.shelves import Library
from app.sessions.hub import Hub
from app.sessions.janitor import Janitor
from app.storage.database import Database
from app.web.metrics import Metrics
from app.web.rates import Rates
from app.web.stock import Shares, Stock
from app.web.wire import Switchboard
from engine.quadtree.arena import memory_allowance

_QUEUE_SECONDS = 20


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.library = Library(settings.patterns)
        self.hub = Hub(settings, Database(settings.storage_url))
        self.metrics = Metrics(self.hub)
        self.rates = Rates()
        self.progress: dict[str, float] = {}
        self.switchboard = Switchboard()
        self._janitor = Janitor(self.hub)

        full = "the server is full: try again in a little while"
        busy = "the server is busy: try again"
        self.sockets = Stock(settings.max_sockets, full)
        self.sockets_by_address = Stock(
            settings.sockets_per_address,
            "the server is full: too many pages are open at your address",
        )
        self.window_tiles = Shares(
            settings.total_window_tiles, "the server is too full to show this much: zoom in"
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

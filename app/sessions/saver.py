"""Writes a session's changes in the background, a batch at a time, and says when they are safe."""

import logging
import math
import random
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from time import monotonic
from typing import TypeAlias

from app.errors import RefusalError, UnavailableError
from app.sessions.records import Change, Records
from app.storage.database import LostError, StorageError

logger = logging.getLogger(__name__)

Write: TypeAlias = Callable[[Mapping[str, bytes | None]], int]
Waiter: TypeAlias = Callable[[RefusalError | None], None]

# A crash may lose 5 s of play. The spread keeps a class that starts together from saving together.
_RUNNING_INTERVAL = 2.0, 4.0
_RETRY_INTERVAL = 1.0


class Saver:
    """Everything but `_write_batch` runs on the session's thread, which `post` reaches."""

    def __init__(
        self,
        records: Records,
        write: Write,
        size: int,
        pool: Executor,
        post: Callable[[Callable[[], None]], None],
    ) -> None:
        self.size = size
        self.failing = self.lost = False
        self._records, self._write, self._pool, self._post = records, write, pool, post
        self._waiters: list[Waiter] = []
        self._due = math.inf
        self.is_busy = False

    @property
    def next_due(self) -> float:
        return math.inf if self.is_busy else self._due

    @property
    def is_clean(self) -> bool:
        return not self.is_busy and self._due == math.inf

    def save_eventually(self) -> None:
        if self._due == math.inf:
            self._due = monotonic() + random.uniform(*_RUNNING_INTERVAL)

    def save_then(self, waiter: Waiter) -> None:
        """Calls back once all that has happened so far is stored, or has failed to be."""
        self._waiters.append(waiter)
        self._due = self._due if self.failing and not self.is_busy else 0

    def start(self) -> None:
        changes, waiters = dict(self._records.unsaved), self._waiters
        self._waiters, self._due, self.is_busy = [], math.inf, True
        self._pool.submit(self._write_batch, changes, waiters)

    def abandon(self, error: RefusalError) -> None:
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter(error)

    def _write_batch(self, changes: dict[str, Change], waiters: list[Waiter]) -> None:
        outcome: int | Exception
        try:
            outcome = self._write(changes)
        except Exception as error:
            outcome = error
        self._post(lambda: self._finish(changes, waiters, outcome))

    def _finish(
        self, changes: dict[str, Change], waiters: list[Waiter], outcome: int | Exception
    ) -> None:
        self.is_busy = False
        error: RefusalError | None = None
        if isinstance(outcome, int):
            self._records.mark_saved(changes)
            self.size, self.failing = outcome, False
        elif isinstance(outcome, LostError):
            self.lost, error = True, outcome
        else:
            if not self.failing:
                cause = outcome.cause if isinstance(outcome, StorageError) else repr(outcome)
                logger.error("Saving a session failed: %s", cause)
            self.failing, self._due = True, monotonic() + _RETRY_INTERVAL
            error = UnavailableError("changes are not being saved: the server's storage has failed")
        for waiter in waiters:
            waiter(error)

"""Writes a session's changes in the background, a batch at a time, and says when they are safe."""

import logging
import math
import random
from collections.abc import Callable
from concurrent.futures import Executor
from time import monotonic
from typing import TypeAlias

from app.history.records import Change, Records, Store
from app.protocol.errors import Code, RefusalError
from app.storage.database import LostError, StorageError

logger = logging.getLogger(__name__)

Waiter: TypeAlias = Callable[[RefusalError | None], None]

# A crash may lose 5 s of play. The spread keeps a class that starts together from saving together.
_RUNNING_INTERVAL = 3.5, 4.5
_RETRY_INTERVAL = 1.0


class Saver:
    """Everything but `_write_batch` runs on the session's thread, which `post` reaches."""

    def __init__(
        self,
        records: Records,
        store: Store,
        pool: Executor,
        post: Callable[[Callable[[], None]], object],
    ) -> None:
        self.failing = self.lost = False
        self._records, self._store, self._pool, self._post = records, store, pool, post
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
        if self._due == math.inf and not self._store.is_read_only:
            self._due = monotonic() + random.uniform(*_RUNNING_INTERVAL)

    def save_then(self, waiter: Waiter) -> None:
        """Calls back once all that has happened so far is stored, or has failed to be."""
        self._waiters.append(waiter)
        self._due = self._due if self.failing and not self.is_busy else 0

    def start(self, is_last: bool = False) -> None:
        changes = dict(self._records.unsaved) if is_last else self._records.next_batch()
        waiters = self._waiters
        self._pool.submit(self._write_batch, changes, waiters)
        self._waiters, self._due, self.is_busy = [], math.inf, True

    def _write_batch(self, changes: dict[str, Change], waiters: list[Waiter]) -> None:
        failure = None
        try:
            self._store.write(changes)
        except LostError as error:
            failure = error.copy()
        except Exception as error:
            if not self.failing:
                cause = error.cause if isinstance(error, StorageError) else repr(error)
                logger.error("Saving a session failed: %s", cause)
            problem = "changes are not being saved: the server's storage has failed"
            failure = RefusalError(problem, Code.NOT_SAVED)
        self._post(lambda: self._finish(changes, waiters, failure))

    def _finish(
        self, changes: dict[str, Change], waiters: list[Waiter], failure: RefusalError | None
    ) -> None:
        self.is_busy = False
        if failure is None:
            self._records.mark_saved(changes)
            self.failing = False
            if self._records.has_more_batches:
                self._due = 0
        elif failure.code is Code.NOT_SAVED:
            self.failing, self._due = True, monotonic() + _RETRY_INTERVAL
        else:
            self.lost = True
        for waiter in waiters:
            waiter(failure)

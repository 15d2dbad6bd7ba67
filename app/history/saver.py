"""Writes a session's changes in the background, a batch at a time, and says when they are safe."""

import logging
import math
import random
from collections.abc import Callable
from concurrent.futures import Executor
from time import monotonic
from typing import TypeAlias

from app.history.document import Document
from app.history.records import Change
from app.protocol.errors import Code, RefusalError
from app.storage.database import LostError, StorageError
from engine.words import t

logger = logging.getLogger(__name__)

Waiter: TypeAlias = Callable[[RefusalError | None], None]
Post: TypeAlias = Callable[[Callable[[], None]], object]

# A crash may lose 5 s of play. The spread keeps a class that starts together from saving together.
_RUNNING_INTERVAL = 3.5, 4.5
_RETRY_INTERVAL = 1.0


class Saver:
    """Everything but `_write` runs on the session's thread, which `post` reaches.

    For a scratch board, which has no store, there is never anything to do.
    """

    def __init__(self, document: Document, pool: Executor, post: Post) -> None:
        self.failing = self.lost = self.is_busy = False
        self._document, self._records, self._store = (
            document,
            document.records,
            document.records.store,
        )
        self._pool, self._post = pool, post
        self._waiters: list[Waiter] = []
        self._due, self._noted = math.inf, self._progress()

    @property
    def next_due(self) -> float:
        return math.inf if self.is_busy else self._due

    @property
    def is_clean(self) -> bool:
        return not self.is_busy and self._due == math.inf

    def save_then(self, waiter: Waiter) -> None:
        """Calls back once all that has happened so far is stored, or has failed to be."""
        if not self._store:
            waiter(None)
            return
        self._waiters.append(waiter)
        self._due = self._due if self.failing and not self.is_busy else 0

    def work(self) -> None:
        """Plan to save a board that has played on, and start any saving that is due."""
        if self._due == math.inf and (progress := self._progress()) != self._noted:
            self._noted = progress
            if self._store and not self._store.is_read_only:
                self._due = monotonic() + random.uniform(*_RUNNING_INTERVAL)
        if self.next_due <= monotonic() and not self.lost:
            batch = self._begin(self._records.next_batch)
            try:
                self._pool.submit(lambda: self._post(self._write(*batch)))
            except RuntimeError:  # the pool has shut down, as it does when the program ends
                self._write(*batch)()

    def save_last(self) -> None:
        """All that is left, on this thread. No other write may be under way."""
        is_behind = self._due < math.inf or self._progress() != self._noted
        if is_behind and self._store and not (self._store.is_read_only or self.lost):
            self._write(*self._begin(self._records.unsaved.copy))()

    def _progress(self) -> object:
        head = self._document.head
        return head.tick, head.playing, head.checkpoints[-1:]

    def _begin(
        self, batch: Callable[[], dict[str, Change]]
    ) -> tuple[dict[str, Change], list[Waiter]]:
        self._document.store_head()
        waiters, self._waiters, self._noted = self._waiters, [], self._progress()
        self._due, self.is_busy = math.inf, True
        return batch(), waiters

    def _write(self, changes: dict[str, Change], waiters: list[Waiter]) -> Callable[[], None]:
        """Gives what is then to be done on the session's thread."""
        assert self._store
        failure = None
        try:
            self._store.write(changes)
        except LostError as error:
            failure = error.copy()
        except Exception as error:
            if not self.failing:
                cause = error.cause if isinstance(error, StorageError) else repr(error)
                logger.error("Saving a session failed: %s", cause)
            problem = t("changes are not being saved: the server's storage has failed")
            failure = RefusalError(problem, Code.NOT_SAVED)
        return lambda: self._finish(changes, waiters, failure)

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

"""This server's hold on one stored session. Anyone may read it, but writing takes a claim."""

import threading
from collections.abc import Collection, Mapping
from contextlib import suppress

from app.history.document import HEAD
from app.history.records import Change
from app.storage.database import Database, LostError, StorageError
from app.storage.schema import Row


class SessionStore:
    """A session's `Store`."""

    def __init__(self, database: Database, row: Row) -> None:
        self.size, self.is_read_only = row.size, True
        self._database, self._key = database, row.key
        self._epoch: int | None = None  # once we have claimed it
        self._head: bytes | None = None  # as we first read it, which every write changes
        self._is_lost = False
        self._claiming = threading.Lock()

    def read(self, names: Collection[str]) -> dict[str, bytes]:
        found = self._database.read(self._key, names)
        self._head = self._head or found.get(HEAD)
        return found

    def sizes(self, names: Collection[str]) -> dict[str, int]:
        return self._database.sizes(self._key, names)

    def write(self, changes: Mapping[str, Change]) -> None:
        self.size = self._database.write(self._key, self._claim(), changes)

    def take_over(self) -> None:
        """Become the session's writer: now, or with the first write that storage accepts."""
        self.is_read_only = False
        with suppress(StorageError, LostError):
            self._claim()

    def is_lost(self, row: Row) -> bool:
        """Whether we did claim the session, and another server has had it since we read it."""
        return self._is_lost or (self._epoch is not None and row.epoch > self._epoch)

    def is_stale(self, row: Row) -> bool:
        """Whether what we have read may no longer be what is stored."""
        with self._claiming, suppress(StorageError):
            if self._epoch is None and self._has_changed():
                return True
        return self.is_lost(row)

    def _claim(self) -> int:
        with self._claiming:
            if self._epoch is None and not self._is_lost:
                row = self._database.claim(self._key)
                self._is_lost = self._has_changed()
                self._epoch, self.size = row.epoch, row.size
        if self._is_lost or self._epoch is None:
            raise LostError
        return self._epoch

    def _has_changed(self) -> bool:
        return bool(self._head) and self._database.read(self._key, [HEAD]).get(HEAD) != self._head

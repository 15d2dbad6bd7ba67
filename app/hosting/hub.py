"""All of this server's sessions: creating them, opening them on demand, and letting them go."""

import gc
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import TypeVar
from weakref import WeakSet

from app.config import Settings
from app.history.records import Records
from app.hosting import access as ids
from app.hosting.access import Access
from app.hosting.cpu_queue import CpuQueue
from app.hosting.hosts import Hosts
from app.hosting.memory import Budget
from app.hosting.store import SessionStore
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MEGABYTE
from app.session.session import Session
from app.session.shortage import Patience
from app.session.viewer import Farewell
from app.storage.database import Database, StorageError
from app.storage.schema import Row
from engine.words import t, tc

logger = logging.getLogger(__name__)

S = TypeVar("S", bound=Session)

_SCRATCH_BYTES = 4 * MEGABYTE
_CLOSING_SECONDS = 4
TOUCH_AFTER = 3600  # seconds, within which another use is not worth noting


@dataclass
class _Slot:
    session: Session
    store: SessionStore
    row: Row
    users: int = 1
    used_at: float = field(default_factory=monotonic)

    @property
    def is_idle(self) -> bool:
        return not self.users and self.session.is_idle


class Hub:
    def __init__(
        self, settings: Settings, database: Database, budget: Budget, cpu: CpuQueue
    ) -> None:
        self.settings, self.database, self._budget = settings, database, budget
        self.stored_bytes = database.total_size()
        self._slots: dict[str, _Slot] = {}
        self._scratch: set[Session] = set()
        self._lock, self._relinking = threading.Lock(), threading.Lock()
        self._opening = [threading.Lock() for _ in range(64)]
        self._hosts = Hosts(budget, cpu)
        self._started: WeakSet[Session] = WeakSet()  # also those that are saving for the last time
        self._closed = False

    def sessions(self) -> list[Session]:
        with self._lock:
            return [*(slot.session for slot in self._slots.values()), *self._scratch]

    def create(self, records: Records, token: str | None = None) -> Access:
        """Store a new session without opening it: another instance may be the one to run it."""
        access = ids.new_access(token)
        with self._lock_for(access.row.key):
            if token and access.owner_id and (made := self.database.find(access.row.key)):
                return ids.access_to(made, access.owner_id)
            self.require_storage()
            self.database.create(access.row, records.get_many(records.unsaved))
        self.stored_bytes += records.unsaved_bytes
        logger.info("Created session %s", access.row.key)
        return access

    def require_storage(self) -> None:
        if self._storage_is_full():
            problem = t("the server's storage is full, so no new board can be kept")
            raise RefusalError(problem, Code.SERVER_FULL)

    def find(self, identifier: str) -> Access:
        key = ids.key_of(identifier)
        try:
            access = ids.access_to(self.database.find(key), identifier)
        except StorageError:
            if slot := self._slots.get(key):  # an open board stays reachable meanwhile
                return ids.access_to(slot.row, identifier)
            raise
        if time.time() > access.row.used_at + TOUCH_AFTER:
            with suppress(StorageError):
                self.database.touch(key)
        return access

    @contextmanager
    def opened(self, access: Access, to_run: bool = False) -> Iterator[Session]:
        """The session, kept in memory meanwhile. Only running it takes it from another server."""
        with self._noticing_deletion(access.row.key):
            with self._lock_for(access.row.key):
                slot = self._reuse(access.row, to_run) or self._open(access.row, to_run)
            try:
                yield slot.session
            finally:
                with self._lock:
                    slot.users, slot.used_at = slot.users - 1, monotonic()

    @contextmanager
    def scratch(self, records: Records, kind: type[S]) -> Iterator[S]:
        """A board that is never stored."""
        self._require_space()
        records.allowed_size = lambda: _SCRATCH_BYTES
        session = self._start(records, kind)
        with self._lock:
            self._scratch.add(session)
        try:
            yield session
        finally:
            session.close()
            with self._lock:
                self._scratch.discard(session)

    def replace_edit_link(self, access: Access, secret: str | None) -> Access:
        access.require_outside_class()
        fresh = ids.with_edit_secret(access, secret)
        with self._relinking:
            old_digest = None if access.owner_id else access.row.edit_digest
            if not self.database.replace_secrets(fresh.row, old_digest):
                raise ids.unknown()
            if slot := self._slots.get(access.row.key):
                _enforce_link(slot, fresh.row)
        return fresh

    def delete(self, access: Access) -> None:
        access.require_outside_class()
        self.database.delete(access.row.key)
        with self._lock:
            self.stored_bytes -= access.row.size
        self.close_deleted([access.row.key])
        logger.info("Deleted session %s", access.row.key)

    def close_deleted(self, keys: Iterable[str]) -> None:
        with self._lock:
            slots = [self._slots.pop(key) for key in keys if key in self._slots]
        for slot in slots:
            _close_deleted(slot)
        self.database.purge()

    def tidy(self) -> None:
        """Let go of sessions that are idle, or that another server has claimed."""
        self._release(idle_for=self.settings.idle_seconds)
        with self._lock:
            slots = dict(self._slots)
        with self._relinking:
            rows = self.database.find_many(slots) if slots else {}
            for key, slot in slots.items():
                if key not in rows:
                    _close_deleted(slot)
                elif slot.store.is_lost(rows[key]):
                    logger.info("Lost session %s to another server", key)
                    slot.session.close()
                else:  # catches a link replaced through another server, or during a join
                    _enforce_link(slot, rows[key])

    def relieve_shortage(self) -> None:
        """While anyone is short of memory, boards give back all that they can do without."""
        self._hosts.tidy()
        if self._budget.is_short:
            self._release(idle_for=0)
            for session in self.sessions():
                session.rest()
            gc.collect()
        self._budget.settle()

    def take_stock(self) -> None:
        days = self.settings.retention_days
        if days and (expired := self.database.expire(days * 86_400, list(self._slots))):
            logger.info("Deleted %d sessions unused for %d days", expired, days)
        self.stored_bytes = self.database.total_size()
        self.database.purge(again=True)

    def close(self) -> None:
        """Save everything and send the viewers away, in a bounded time."""
        self._closed, deadline = True, monotonic() + _CLOSING_SECONDS
        with self._lock:
            sessions = list(self._started)
        for session in sessions:
            session.close()
        for session in sessions:
            session.wait_until_closed(max(deadline - monotonic(), 0))
        self._hosts.close()
        self.database.close()

    @contextmanager
    def _noticing_deletion(self, key: str) -> Iterator[None]:
        """From the inside, a session that has just been deleted looks damaged, or taken away."""
        try:
            yield
        except RefusalError as error:
            if error.code in (Code.DAMAGED, Code.RESTARTING) and not self._closed:
                with suppress(StorageError):
                    if self.database.find(key) is None:
                        raise ids.unknown() from None
            raise

    def _lock_for(self, key: str) -> AbstractContextManager[object]:
        return self._opening[hash(key) % len(self._opening)]

    def _reuse(self, row: Row, to_run: bool) -> _Slot | None:
        if (slot := self._slots.get(row.key)) is None:
            return None
        if to_run and slot.store.is_read_only:
            slot.store.take_over()
        is_sound = not (slot.session.is_ending or slot.store.is_stale(row))
        with self._lock:
            if is_sound and row.key in self._slots:
                slot.users += 1
                return slot
            self._slots.pop(row.key, None)
        slot.session.close()
        slot.session.wait_until_closed(_CLOSING_SECONDS)
        return None

    def _open(self, row: Row, to_run: bool) -> _Slot:
        self._require_space()
        store = SessionStore(self.database, row)
        if to_run:
            store.take_over()
        slot = _Slot(self._start(Records(store, self._allowed_size), Session), store, row)
        with self._lock:
            self._slots[row.key] = slot
        return slot

    def _start(self, records: Records, kind: type[S]) -> S:
        session = kind(self._hosts.new_host(), records)
        with self._lock:
            self._started.add(session)
        return session

    def _release(self, idle_for: float) -> None:
        now = monotonic()
        with self._lock:
            for key, slot in list(self._slots.items()):
                if not slot.is_idle:
                    slot.used_at = now
                if now - slot.used_at > idle_for or slot.session.is_ending:
                    self._slots.pop(key).session.close()

    def _require_space(self) -> None:
        if self._closed:
            raise RefusalError(
                tc("In 120 bytes", "the server is restarting: try again"), Code.RESTARTING
            )
        Patience().wait_for(self._budget.require_room_for_a_board)
        with self._lock:
            if len(self._slots) + len(self._scratch) >= self.settings.max_sessions:
                idle = [(slot.used_at, key) for key, slot in self._slots.items() if slot.is_idle]
                if not idle:
                    problem = tc("In 120 bytes", "the server is full: try again in a little while")
                    raise RefusalError(problem, Code.SERVER_FULL)
                self._slots.pop(min(idle)[1]).session.close()

    def _storage_is_full(self) -> bool:
        return self.stored_bytes > self.settings.total_storage_mb * MEGABYTE

    def _allowed_size(self) -> int:
        """On a full server, boards may still take small edits but not large ones."""
        limit = self.settings.session_storage_mb * MEGABYTE
        return min(limit, _SCRATCH_BYTES) if self._storage_is_full() else limit


def _enforce_link(slot: _Slot, row: Row) -> None:
    slot.row = row
    for viewer in slot.session.viewers:
        if viewer.can_edit and viewer.edit_digest != row.edit_digest:
            viewer.can_edit = bool(viewer.owners_link)
            # An owner reconnects, and so learns the new link.
            farewell = Farewell.RESTARTING if viewer.owners_link else Farewell.LINK_REPLACED
            viewer.link.close(farewell, t("this editing link has been replaced"))


def _close_deleted(slot: _Slot) -> None:
    for viewer in slot.session.viewers:
        viewer.tell({"type": "deleted"})
        viewer.link.close(Farewell.UNKNOWN, t("this board has been deleted"))
    slot.session.close()

"""All of this server's sessions: creating them, opening them on demand, and letting them go."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from app.config import MEGABYTE, Settings, usable_cores
from app.errors import UnavailableError
from app.sessions import links
from app.sessions.document import FORMAT, Head, contents, new_records
from app.sessions.links import Access
from app.sessions.records import Records
from app.sessions.seats import Seats
from app.sessions.session import Home, Host, Session
from app.sessions.ticker import Ticker
from app.sessions.viewer import Farewell
from app.storage.database import Database, Row, StorageError
from engine.pattern import Pattern

logger = logging.getLogger(__name__)

_SCRATCH_BYTES = 4 * MEGABYTE
_SMALLEST_ALLOWANCE = 4 * MEGABYTE
_EVICTABLE_AFTER = 2
_CLOSING_SECONDS = 4
# Sessions that compute at once: enough to fill the cores while some wait for the interpreter.
_SEATS = min(usable_cores() + 2, 16)


@dataclass
class _Slot:
    session: Session
    row: Row
    used_at: float = field(default_factory=monotonic)


class Hub:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.stored_bytes = database.total_size()
        self._slots: dict[str, _Slot] = {}
        self._scratch: set[Session] = set()
        self._lock = threading.Lock()
        self._relinking = threading.Lock()
        self._opening = [threading.Lock() for _ in range(64)]
        pools = ThreadPoolExecutor(4, "writer"), ThreadPoolExecutor(2, "encoder")
        self._host = Host(*pools, Ticker(), Seats(_SEATS), self._allowed_memory)
        self._closed = False

    def sessions(self) -> list[Session]:
        with self._lock:
            return [*(slot.session for slot in self._slots.values()), *self._scratch]

    def create(self, pattern: Pattern, head: Head | None = None) -> Access:
        """Store a new session without opening it: another instance may be the one to run it."""
        if self._storage_is_full():
            raise UnavailableError("the server's storage is full, so no new board can be kept")
        access, stored = links.new_access(), contents(new_records(pattern, head or Head(FORMAT)))
        self.database.create(access.row, stored)
        self.stored_bytes += sum(map(len, stored.values()))
        logger.info("Created session %s", access.row.key)
        return access

    def find(self, identifier: str) -> Access:
        key = links.key_of(identifier)
        try:
            return links.access_to(self.database.find(key), identifier)
        except StorageError:
            if slot := self._slots.get(key):  # an open board stays reachable meanwhile
                return links.access_to(slot.row, identifier)
            raise

    def open(self, access: Access) -> Session:
        key = access.row.key
        with self._opening[hash(key) % len(self._opening)]:
            with self._lock:
                if slot := self._slots.get(key):
                    slot.used_at = monotonic()
            if slot and slot.row.epoch >= access.row.epoch and not slot.session.is_ending:
                return slot.session
            if slot:
                slot.session.close()
                slot.session.thread.join(_CLOSING_SECONDS)
            self._require_space()
            row = self.database.claim(key)
            records = Records(partial(self.database.read, key))
            write = partial(self.database.write, key, row.epoch)
            session = Session(self._host, Home(records, self._allowed_size, write, row.size))
            session.opened.result()
            with self._lock:
                self._slots[key] = _Slot(session, row)
            return session

    def open_scratch(self, pattern: Pattern, head: Head) -> Session:
        """A board that is never stored. Give it back to `close_scratch`."""
        self._require_space()
        session = Session(self._host, Home(new_records(pattern, head), lambda: _SCRATCH_BYTES))
        session.opened.result()
        with self._lock:
            self._scratch.add(session)
        return session

    def close_scratch(self, session: Session) -> None:
        session.close()
        with self._lock:
            self._scratch.discard(session)

    def replace_edit_link(self, access: Access) -> Access:
        fresh, key = links.with_new_edit_secret(access.row), access.row.key
        old, new = access.row.edit_digest, fresh.row.edit_digest
        with self._relinking:
            if not self.database.replace_edit_digest(key, old, new):
                raise links.unknown()
            if slot := self._slots.get(key):
                self._enforce_link(slot, new)
        return fresh

    def tidy(self) -> None:
        """Let go of sessions that are idle, or that another server has claimed."""
        self._release(idle_for=self.settings.idle_seconds)
        with self._lock:
            slots = dict(self._slots)
        with self._relinking:
            rows = self.database.find_many(slots) if slots else {}
            for key, slot in slots.items():
                if key not in rows or rows[key].epoch > slot.row.epoch:
                    logger.info("Lost session %s to another server", key)
                    slot.session.close()
                else:  # catches a link replaced through another server, or during a join
                    self._enforce_link(slot, rows[key].edit_digest)

    def take_stock(self) -> None:
        days = self.settings.retention_days
        if days and (expired := self.database.expire(days * 86_400, list(self._slots))):
            logger.info("Deleted %d sessions unused for %d days", expired, days)
        self.stored_bytes = self.database.total_size()

    def close(self) -> None:
        """Save everything and send the viewers away, in a bounded time."""
        self._closed, deadline = True, monotonic() + _CLOSING_SECONDS
        sessions = self.sessions()
        for session in sessions:
            session.close()
        for session in sessions:
            session.thread.join(max(deadline - monotonic(), 0))
        self._host.ticker.stop()
        for pool in (self._host.writers, self._host.encoders):
            pool.shutdown(wait=False)
        self.database.close()

    def _enforce_link(self, slot: _Slot, edit_digest: str) -> None:
        slot.row = slot.row._replace(edit_digest=edit_digest)
        for viewer in slot.session.presence.viewers:
            if viewer.can_edit and viewer.edit_digest != edit_digest:
                viewer.can_edit = False
                viewer.link.close(Farewell.LINK_REPLACED, "this editing link has been replaced")

    def _release(self, idle_for: float) -> None:
        now = monotonic()
        with self._lock:
            for key, slot in list(self._slots.items()):
                if slot.session.presence.viewers or not slot.session.is_idle:
                    slot.used_at = now
                if now - slot.used_at > idle_for or not slot.session.thread.is_alive():
                    self._slots.pop(key).session.close()

    def _memory_left(self) -> int:
        used = sum(session.memory for session in self.sessions())
        return self.settings.total_memory_mb * MEGABYTE - used

    def _has_space(self) -> bool:
        count = len(self._slots) + len(self._scratch)
        return count < self.settings.max_sessions and self._memory_left() > 0

    def _require_space(self) -> None:
        if self._closed:
            raise UnavailableError("the server is restarting: try again")
        if not self._has_space():
            self._release(idle_for=_EVICTABLE_AFTER)
        if not self._has_space():
            raise UnavailableError("the server is full: try again in a little while")

    def _allowed_memory(self, held: int) -> int:
        """No board may take over half of what is free, so there is always some for the next."""
        share = held + max(self._memory_left() // 2, 0)
        return min(max(share, _SMALLEST_ALLOWANCE), self.settings.session_memory_mb * MEGABYTE)

    def _storage_is_full(self) -> bool:
        return self.stored_bytes > self.settings.total_storage_mb * MEGABYTE

    def _allowed_size(self) -> int:
        """On a full server, boards may still take small edits but not large ones."""
        limit = self.settings.session_storage_mb * MEGABYTE
        return min(limit, _SCRATCH_BYTES) if self._storage_is_full() else limit

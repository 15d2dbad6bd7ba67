"""A session is a row that says who may open it and who runs it, plus named records of bytes.

Whoever last claimed a session holds its *epoch*. Every write checks the epoch in the same
transaction, so a server that has lost a session can never change it.
"""

import logging
import secrets
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import sqlalchemy as sql
from sqlalchemy.exc import SQLAlchemyError

from app.protocol.errors import Code, DamagedError, RefusalError
from app.storage.classes import ClassStore
from app.storage.connect import connect
from app.storage.lessons import LessonStore
from app.storage.schema import Row, answers, lessons, migrate, now, plans, records, sessions
from engine.words import t, tc

logger = logging.getLogger(__name__)

_CHECKSUM_BYTES = 4
_SMALLEST_PROBE, _LARGEST_PROBE = 2**14, 2**22
_PROBE_INTERVAL = 5
_WITH_REMAINS = "3", "4"  # revisions that had pupils, and left what they deleted in the file
_THESE_RECORDS = (records.c.key == sql.bindparam("session")) & records.c.name.in_(
    sql.bindparam("names", expanding=True)
)
_FIND = sql.select(sessions).where(sessions.c.key == sql.bindparam("session"))
_READ = sql.select(records.c.name, records.c.data).where(_THESE_RECORDS)
_SIZES = sql.select(records.c.name, sql.func.length(records.c.data)).where(_THESE_RECORDS)
_DELETE = records.delete().where(_THESE_RECORDS)
_REPLACED = sql.select(sql.func.coalesce(sql.func.sum(sql.func.length(records.c.data)), 0))
_ACCOUNT = (
    sessions.update()
    .where(sessions.c.key == sql.bindparam("session"), sessions.c.epoch == sql.bindparam("held"))
    .values(
        size=sessions.c.size
        + sql.bindparam("added")
        - _REPLACED.where(_THESE_RECORDS).scalar_subquery(),
        used_at=sql.bindparam("now"),
    )
    .returning(sessions.c.size)
)
# An owner that freezes in the middle of a write keeps the row locked, and no timeout covers every
# such moment. Its write is about to lose anyway, and has not been acknowledged.
_END_WRITE_IN_PROGRESS = sql.text(
    "SELECT pg_terminate_backend(pid) FROM lifecast_sessions "
    "JOIN pg_stat_activity ON backend_xid = lifecast_sessions.xmax WHERE key = :session"
)


class LostError(RefusalError):
    """Another server has claimed the session, or it has been deleted."""

    def __init__(self) -> None:
        super().__init__(
            tc("In 120 bytes", "the board has moved to another server: try again"), Code.RESTARTING
        )


class Database:
    def __init__(self, url: str) -> None:
        self._engine = connect(url)
        self._refused_bytes = 0  # the size of a write that failed, until one as large succeeds
        self._trusted_until = 0.0
        is_sqlite = self._engine.dialect.name == "sqlite"
        # SQLite makes a second writer sleep and poll; a lock hands over at once.
        self._one_writer: AbstractContextManager[object]
        self._one_writer = threading.Lock() if is_sqlite else nullcontext()
        self.classes = ClassStore(self.reading, self.writing)
        self.lessons = LessonStore(self.reading, self.writing)
        with self.writing() as connection:
            found = migrate(connection)
        self._is_sqlite, self._has_remains = is_sqlite, False
        if is_sqlite:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            if found in _WITH_REMAINS:
                self._vacuum()
            self.purge()

    def close(self) -> None:
        self._engine.dispose()

    def create(self, row: Row, contents: Mapping[str, bytes]) -> None:
        with self.writing(_size_of(contents)) as connection:
            insert_session(connection, row, contents)

    def find(self, key: str) -> Row | None:
        with self.reading() as connection:
            row = connection.execute(_FIND, {"session": key}).first()
        return Row._make(row) if row else None

    def claim(self, key: str) -> Row:
        """Become the session's only writer."""
        claim = sessions.update().where(sessions.c.key == key).returning(sessions)
        with self.writing() as connection:
            if connection.dialect.name == "postgresql":
                connection.execute(_END_WRITE_IN_PROGRESS, {"session": key})
            row = connection.execute(
                claim.values(epoch=sessions.c.epoch + 1, used_at=now())
            ).first()
        if row is None:
            raise LostError
        return Row._make(row)

    def read(self, key: str, names: Collection[str]) -> dict[str, bytes]:
        with self.reading() as connection:
            found = connection.execute(_READ, {"session": key, "names": list(names)}).all()
        return {name: _verified(name, data) for name, data in found}

    def sizes(self, key: str, names: Collection[str]) -> dict[str, int]:
        with self.reading() as connection:
            found = connection.execute(_SIZES, {"session": key, "names": list(names)})
            return {name: size - _CHECKSUM_BYTES for name, size in found}

    def checksums(self, keys: Collection[str], name: str) -> dict[str, bytes]:
        """Of one record in each of many sessions, to tell cheaply which have changed."""
        query = sql.select(records.c.key, sql.func.substr(records.c.data, 1, _CHECKSUM_BYTES))
        query = query.where(records.c.name == name, records.c.key.in_(keys))
        with self.reading() as connection:
            return {key: bytes(checksum) for key, checksum in connection.execute(query)}

    def touch(self, key: str) -> None:
        """Note that the session is in use, without claiming it."""
        with self.writing() as connection:
            connection.execute(sessions.update().where(sessions.c.key == key).values(used_at=now()))

    def check(self) -> None:
        """Raise `StorageError` unless a write works that is as large as the last one to fail."""
        if not self._refused_bytes and time.monotonic() < self._trusted_until:
            self.find("")
            return
        key, size = f"probe {secrets.token_hex()}", max(self._refused_bytes, _SMALLEST_PROBE)
        with self.writing(size) as connection:
            connection.execute(sessions.insert(), Row(key, "", "")._asdict())
            connection.execute(records.insert(), _record_rows(key, {"": secrets.token_bytes(size)}))
            connection.execute(sessions.delete().where(sessions.c.key == key))
        self._trusted_until = time.monotonic() + _PROBE_INTERVAL

    def write(self, key: str, epoch: int, changes: Mapping[str, bytes | None]) -> int:
        """Store records, or delete those given as None, all or nothing. Returns the new size."""
        kept = {name: data for name, data in changes.items() if data is not None}
        added = _size_of(kept)
        these, rows = {"session": key, "names": list(changes)}, _record_rows(key, kept)
        with self.writing(added) as connection:
            size = connection.scalar(
                _ACCOUNT, {"held": epoch, "added": added, "now": now()} | these
            )
            if size is None:
                raise LostError
            connection.execute(_DELETE, these)
            if rows:
                connection.execute(records.insert(), rows)
        return int(size)

    def replace_secrets(self, new: Row, old_digest: str | None = None) -> bool:
        """All but the watch secret. Given a digest, only if that is still the editing link's."""
        this = sessions.update().where(sessions.c.key == new.key)
        this = this.where(sessions.c.edit_digest == old_digest) if old_digest else this
        names = "owner_digest", "edit_digest", "sealed_key", "sealed_edit"
        with self.writing() as connection:
            changed = connection.execute(this.values({name: getattr(new, name) for name in names}))
            return changed.rowcount == 1

    def delete(self, key: str) -> None:
        with self.writing() as connection:
            connection.execute(sessions.delete().where(sessions.c.key == key))

    def purge(self, again: bool = False) -> None:
        """Empty SQLite's journal of what has been deleted. If a reader prevents it, try `again`."""
        if self._is_sqlite and (self._has_remains or not again):
            self._has_remains = True
            with suppress(StorageError), self._one_writer, self.reading() as connection:
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                self._has_remains = bool(is_busy)

    def _vacuum(self) -> None:
        try:
            with self.reading() as connection:
                connection.detach()  # so that its setting goes with it
                connection.exec_driver_sql("PRAGMA temp_store = FILE")  # it copies the whole store
                connection.exec_driver_sql("VACUUM")
        except StorageError as error:
            logger.warning("Names that were deleted before may remain in the file: %s", error.cause)

    def find_many(self, keys: Collection[str]) -> dict[str, Row]:
        query = sql.select(sessions).where(sessions.c.key.in_(list(keys)))
        with self.reading() as connection:
            return {row.key: Row._make(row) for row in connection.execute(query)}

    def total_size(self) -> int:
        texts = lessons.c.document, plans.c.document, answers.c.answer
        sizes = [sessions.c.size, *map(sql.func.length, texts)]
        with self.reading() as connection:
            return sum(int(connection.scalar(sql.select(sql.func.sum(one))) or 0) for one in sizes)

    def expire(self, unused_for: float, open_now: Collection[str]) -> int:
        """Delete sessions that nobody has opened for so many seconds, and count them.

        Those of a class go with it instead.
        """
        in_use = sessions.update().where(sessions.c.key.in_(open_now))
        with self.writing() as connection:
            connection.execute(in_use.values(used_at=now()))
            old = sessions.delete().where(sessions.c.used_at < now() - unused_for)
            return connection.execute(old.filter_by(class_key="")).rowcount

    @contextmanager
    def reading(self) -> Iterator[sql.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            cause = str(getattr(error, "orig", None) or error).partition("\n")[0]
            raise StorageError(cause) from error

    @contextmanager
    def writing(self, size: int = 1) -> Iterator[sql.Connection]:
        try:
            with self._one_writer, self.reading() as connection, connection.begin():
                yield connection
        except StorageError:
            self._refused_bytes = min(max(size, self._refused_bytes), _LARGEST_PROBE)
            raise
        if size >= self._refused_bytes:
            self._refused_bytes = 0


class StorageError(RefusalError):
    """Visitors hear only that storage failed: the cause may name hosts and paths."""

    def __init__(self, cause: str) -> None:
        super().__init__(t("the server's storage is not working"), Code.STORAGE_FAILED)
        self.cause = cause


def insert_session(connection: sql.Connection, row: Row, contents: Mapping[str, bytes]) -> None:
    stamped = row._replace(size=_size_of(contents), used_at=now())
    connection.execute(sessions.insert(), stamped._asdict())
    connection.execute(records.insert(), _record_rows(row.key, contents))


def _size_of(contents: Mapping[str, bytes]) -> int:
    return sum(len(data) + _CHECKSUM_BYTES for data in contents.values())


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def _record_rows(key: str, contents: Mapping[str, bytes]) -> list[dict[str, str | bytes]]:
    return [
        {"key": key, "name": name, "data": _checksum(data) + data}
        for name, data in contents.items()
    ]


def _verified(name: str, stored: bytes) -> bytes:
    data = stored[_CHECKSUM_BYTES:]
    if not isinstance(data, bytes) or stored[:_CHECKSUM_BYTES] != _checksum(data):
        raise DamagedError(t("this board's stored data is damaged (record {name})", name=name))
    return data

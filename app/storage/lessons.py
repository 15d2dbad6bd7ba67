"""A lesson is one row, which each save replaces whole."""

from collections.abc import Sequence

import sqlalchemy as sql

from app.storage.classes import Connect
from app.storage.schema import LessonRow, lessons, now


class LessonStore:
    def __init__(self, reading: Connect, writing: Connect) -> None:
        self._reading, self._writing = reading, writing

    def create(self, row: LessonRow) -> None:
        with self._writing() as connection:
            connection.execute(lessons.insert(), row._replace(used_at=now())._asdict())

    def find(self, key: str) -> LessonRow | None:
        with self._reading() as connection:
            found = connection.execute(lessons.select().filter_by(key=key)).first()
        return LessonRow._make(found) if found else None

    def digests(self, keys: Sequence[str]) -> dict[str, str]:
        asked = sql.select(lessons.c.key, lessons.c.digest).where(lessons.c.key.in_(keys))
        with self._reading() as connection:
            return {row.key: row.digest for row in connection.execute(asked)}

    def replace(self, key: str, document: bytes, version: int | None) -> int | None:
        """Gives the new version, unless it has gone or is not at the `version` given."""
        this = lessons.update().filter_by(key=key)
        this = this if version is None else this.filter_by(version=version)
        this = this.values(document=document, version=lessons.c.version + 1, used_at=now())
        with self._writing() as connection:
            return connection.scalar(this.returning(lessons.c.version))

    def replace_digest(self, key: str, digest: str) -> None:
        with self._writing() as connection:
            connection.execute(lessons.update().filter_by(key=key).values(digest=digest))

    def all_keys(self) -> list[str]:
        """The one that was used last comes last."""
        with self._reading() as connection:
            return list(connection.scalars(sql.select(lessons.c.key).order_by(lessons.c.used_at)))

    def touch(self, key: str) -> None:
        with self._writing() as connection:
            connection.execute(lessons.update().filter_by(key=key).values(used_at=now()))

    def delete(self, key: str) -> None:
        with self._writing() as connection:
            connection.execute(lessons.delete().filter_by(key=key))

    def expire(self, unused_for: int) -> None:
        with self._writing() as connection:
            connection.execute(lessons.delete().where(lessons.c.used_at < now() - unused_for))

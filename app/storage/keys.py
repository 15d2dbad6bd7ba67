"""The keys that browsers have left with us. A *holder* is the digest of one's cookie."""

from collections.abc import Sequence

import sqlalchemy as sql

from app.protocol.limits import MAX_KEY_HOLDERS
from app.storage.database import Database
from app.storage.schema import KeyRow, keys, lesson_keys, lessons, sessions

# A key is deleted with what it opens, so each kind has a table of its own.
_OPENED = {keys: sessions, lesson_keys: lessons}


def keys_of(database: Database, holder: str) -> list[KeyRow]:
    held = sql.union_all(*(table.select().filter_by(holder=holder) for table in _OPENED))
    with database.reading() as connection:
        return list(map(KeyRow._make, connection.execute(held)))


def replace_keys(database: Database, holder: str, rows: Sequence[KeyRow]) -> None:
    with database.writing() as connection:
        for table, opened in _OPENED.items():
            connection.execute(table.delete().filter_by(holder=holder))
            holders = sql.select(sql.func.count()).where(table.c.key == opened.c.key)
            has_room = holders.scalar_subquery() < MAX_KEY_HOLDERS
            is_wanted = opened.c.key.in_([row.key for row in rows])
            taken = set(connection.scalars(sql.select(opened.c.key).where(is_wanted, has_room)))
            if kept := [row._asdict() for row in rows if row.key in taken]:
                connection.execute(table.insert(), kept)

"""The keys that browsers have left with us. A *holder* is the digest of one's cookie."""

from collections.abc import Sequence

import sqlalchemy as sql

from app.protocol.limits import MAX_KEY_HOLDERS
from app.storage.database import Database
from app.storage.schema import KeyRow, keys


def keys_of(database: Database, holder: str) -> list[KeyRow]:
    with database.reading() as connection:
        return list(map(KeyRow._make, connection.execute(keys.select().filter_by(holder=holder))))


def replace_keys(database: Database, holder: str, rows: Sequence[KeyRow]) -> None:
    crowded = sql.select(keys.c.key).where(keys.c.key.in_([row.key for row in rows]))
    crowded = crowded.group_by(keys.c.key).having(sql.func.count() >= MAX_KEY_HOLDERS)
    with database.writing() as connection:
        connection.execute(keys.delete().filter_by(holder=holder))
        full = set(connection.scalars(crowded))
        if kept := [row._asdict() for row in rows if row.key not in full]:
            connection.execute(keys.insert(), kept)

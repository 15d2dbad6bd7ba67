"""Copying one store into another. What has been copied once is never copied again."""

from collections.abc import Mapping

import sqlalchemy as sql

from app.storage import schema
from app.storage.database import Database

# A row of the first table goes in one transaction with those that name it in these columns.
_SESSION = {schema.sessions: "key", schema.records: "key", schema.keys: "key"}
_LESSON = {schema.lessons: "key", schema.lesson_keys: "key"}
_CLASS = {
    schema.classes: "key",
    **dict.fromkeys(
        [schema.plans, schema.pupils, schema.handouts, schema.work, schema.answers], "class_key"
    ),
}


def copy_store(source: Database, target: Database) -> int:
    """Counts the sessions that it has copied."""
    sessions = _copy(_SESSION, source, target)
    _copy(_CLASS, source, target)
    _copy(_LESSON, source, target)
    return sessions


def _copy(tables: Mapping[sql.Table, str], source: Database, target: Database) -> int:
    keys = sql.select(next(iter(tables)).c.key)
    with source.reading() as reading, target.reading() as checking:
        done = set(checking.scalars(sql.select(schema.copied.c.key)))
        waiting, present = set(reading.scalars(keys)) - done, set(checking.scalars(keys))
    for key in waiting:
        with source.reading() as reading:
            rows = {
                table: reading.execute(table.select().filter_by(**{column: key})).mappings().all()
                for table, column in tables.items()
                if key not in present
            }
        with target.writing() as writing:
            writing.execute(schema.copied.insert(), {"key": key})
            for table in filter(rows.get, rows):
                writing.execute(table.insert(), [dict(row) for row in rows[table]])
    return len(waiting - present)

"""The tables and their rows, and bringing a database up to date with them.

Other apps may share the database.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

import sqlalchemy as sql
from sqlalchemy.schema import SchemaItem

from app.protocol.errors import DamagedError
from app.storage import unprefixed

# Every revision in migrations/versions, oldest first. Listing them spares start-up from Alembic.
REVISIONS = ("1", "2", "3", "4", "5", "6")
VERSION_TABLE = "lifecast_version"
_MIGRATION_LOCK = int.from_bytes(b"Life")

_TYPES = {str: sql.Text, int: sql.BigInteger, bool: sql.Boolean, bytes: sql.LargeBinary}

metadata = sql.MetaData()


class Row(NamedTuple):
    key: str
    edit_digest: str
    watch_secret: str
    epoch: int = 0
    size: int = 0
    used_at: int = 0
    owner_digest: str = ""
    sealed_key: str = ""
    sealed_edit: str = ""
    class_key: str = ""


class ClassRow(NamedTuple):
    key: str
    digest: str  # of the teacher's secret
    title: str
    board: str  # the teacher's
    code: str
    code_until: int
    is_open: bool = True
    attention_until: int = 0
    joined: int = 0  # pupils ever, so that no number is given twice
    version: int = 0
    used_at: int = 0
    pace: str = "teacher"
    due_at: int | None = None


class PlanRow(NamedTuple):
    """A class's own copy of its lesson. A class that has none follows the first ready one."""

    class_key: str
    document: bytes


class PupilRow(NamedTuple):
    class_key: str
    number: int
    digest: str  # of the editing secret of all their boards
    name: str
    code: str | None = None  # for moving to another device
    code_until: int = 0
    here_until: int = 0
    is_idle: bool = False
    at_handout: int = 0
    return_code: str | None = None  # for any device, until it is replaced
    sealed: str = ""  # their editing secret, with that code


class HandoutRow(NamedTuple):
    class_key: str
    number: int
    board: str  # which nobody can edit, and pupils get copies of
    brief: str


class WorkRow(NamedTuple):
    class_key: str
    pupil: int
    handout: int
    board: str
    checks: int = 0
    solved: bool = False
    score: int | None = None
    seed: str | None = None  # what earned the score, as RLE
    answer: str = ""  # the latest, if the task is a question
    solved_at: int | None = None
    comment: str = ""
    edition: int = 0  # of the handout's board, when this one last started from it


class AnswerRow(NamedTuple):
    class_key: str
    pupil: int
    handout: int
    number: int
    given_at: int
    answer: str
    solved: bool
    score: int | None


class LessonRow(NamedTuple):
    key: str
    digest: str  # of the secret that changes it
    share_secret: str
    play_secret: str
    document: bytes
    version: int = 0
    used_at: int = 0


class KeyRow(NamedTuple):
    holder: str
    key: str  # of the session, a class's own session or the lesson, with which it is deleted
    sealed: str
    title: str


def _table(name: str, fields: dict[str, Any], key: str, *constraints: SchemaItem) -> sql.Table:
    columns: Iterator[sql.Column[Any]] = (
        sql.Column(field, _TYPES[(get_args(kind) or [kind])[0]], nullable=bool(get_args(kind)))
        for field, kind in fields.items()
    )
    primary = sql.PrimaryKeyConstraint(*key.split())
    return sql.Table(f"lifecast_{name}", metadata, *columns, primary, *constraints)


def _part_of(whole: sql.Table, *columns: str) -> sql.ForeignKeyConstraint:
    return sql.ForeignKeyConstraint(columns, [*whole.primary_key], ondelete="CASCADE")


_indexes = sql.Index(None, "used_at"), sql.Index(None, "class_key")
sessions = _table("sessions", Row.__annotations__, "key", *_indexes)
records = _table(
    "records", {"key": str, "name": str, "data": bytes}, "key name", _part_of(sessions, "key")
)
keys = _table(
    "keys", KeyRow.__annotations__, "holder key", _part_of(sessions, "key"), sql.Index(None, "key")
)
copied = _table("copied", {"key": str}, "key")
classes = _table("classes", ClassRow.__annotations__, "key", sql.UniqueConstraint("code"))
pupils = _table(
    "pupils",
    PupilRow.__annotations__,
    "class_key number",
    _part_of(classes, "class_key"),
    sql.UniqueConstraint("code"),
    sql.Index(None, "return_code", unique=True),
)
plans = _table("plans", PlanRow.__annotations__, "class_key", _part_of(classes, "class_key"))
handouts = _table(
    "handouts", HandoutRow.__annotations__, "class_key number", _part_of(classes, "class_key")
)
work = _table(
    "work",
    WorkRow.__annotations__,
    "class_key pupil handout",
    _part_of(pupils, "class_key", "pupil"),
)
answers = _table(
    "answers",
    AnswerRow.__annotations__,
    "class_key pupil handout number",
    _part_of(work, "class_key", "pupil", "handout"),
)
lessons = _table("lessons", LessonRow.__annotations__, "key")
lesson_keys = _table(
    "lesson_keys",
    KeyRow.__annotations__,
    "holder key",
    _part_of(lessons, "key"),
    sql.Index(None, "key"),
)


def now() -> int:
    """As every time in the tables is: whole seconds since 1970."""
    return int(time.time())


def migrate(connection: sql.Connection) -> str | None:
    """Gives the revision that it found, if any."""
    if connection.dialect.name == "postgresql":
        connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    revision = None
    if sql.inspect(connection).has_table(VERSION_TABLE):
        revision = connection.scalar(sql.text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision == REVISIONS[-1]:
        return revision
    if revision and revision not in REVISIONS:
        raise DamagedError(
            f"the database was written by a newer Lifecast (schema {revision}): upgrade to use it"
        )
    from alembic import command, config

    if connection.dialect.name == "sqlite":
        # Python's driver would otherwise commit each table by itself, and a crash leave half.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    settings = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).parent / "migrations")
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    if revision is None and (adopted := unprefixed.adopt(connection)):
        command.stamp(settings, adopted)
    command.upgrade(settings, "head")
    if connection.dialect.name == "sqlite":
        unprefixed.turn_older_releases_away(connection)
    return revision

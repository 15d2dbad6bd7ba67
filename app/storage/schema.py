"""The tables, and bringing a database up to date with them. Other apps may share it."""

import time
from pathlib import Path

import sqlalchemy as sql

from app.protocol.errors import DamagedError
from app.storage import unprefixed

# Every revision in migrations/versions, oldest first. Listing them spares start-up from Alembic.
REVISIONS = ("1", "2", "3", "4", "5")
VERSION_TABLE = "lifecast_version"
_MIGRATION_LOCK = int.from_bytes(b"Life")

metadata = sql.MetaData()
sessions = sql.Table(
    "lifecast_sessions",
    metadata,
    sql.Column("key", sql.Text, primary_key=True),
    sql.Column("edit_digest", sql.Text, nullable=False),
    sql.Column("watch_secret", sql.Text, nullable=False),
    sql.Column("epoch", sql.BigInteger, nullable=False),
    sql.Column("size", sql.BigInteger, nullable=False),
    sql.Column("used_at", sql.BigInteger, nullable=False, index=True),
    sql.Column("owner_digest", sql.Text, nullable=False, server_default=""),
    sql.Column("sealed_key", sql.Text, nullable=False, server_default=""),
    sql.Column("sealed_edit", sql.Text, nullable=False, server_default=""),
    sql.Column("class_key", sql.Text, nullable=False, server_default="", index=True),
)
records = sql.Table(
    "lifecast_records",
    metadata,
    sql.Column("key", sql.ForeignKey(sessions.c.key, ondelete="CASCADE"), primary_key=True),
    sql.Column("name", sql.Text, primary_key=True),
    sql.Column("data", sql.LargeBinary, nullable=False),
)
classes = sql.Table(
    "lifecast_classes",
    metadata,
    sql.Column("key", sql.Text, primary_key=True),
    sql.Column("digest", sql.Text, nullable=False),
    sql.Column("title", sql.Text, nullable=False),
    sql.Column("board", sql.Text, nullable=False),
    sql.Column("code", sql.Text, nullable=False, unique=True),
    sql.Column("code_until", sql.BigInteger, nullable=False),
    sql.Column("is_open", sql.Boolean, nullable=False),
    sql.Column("attention_until", sql.BigInteger, nullable=False),
    sql.Column("joined", sql.BigInteger, nullable=False),
    sql.Column("version", sql.BigInteger, nullable=False),
    sql.Column("used_at", sql.BigInteger, nullable=False),
)
pupils = sql.Table(
    "lifecast_pupils",
    metadata,
    sql.Column("class_key", sql.ForeignKey(classes.c.key, ondelete="CASCADE"), primary_key=True),
    sql.Column("number", sql.BigInteger, primary_key=True),
    sql.Column("digest", sql.Text, nullable=False),
    sql.Column("name", sql.Text, nullable=False),
    sql.Column("code", sql.Text, unique=True),
    sql.Column("code_until", sql.BigInteger, nullable=False),
    sql.Column("here_until", sql.BigInteger, nullable=False),
    sql.Column("is_idle", sql.Boolean, nullable=False),
    sql.Column("at_handout", sql.BigInteger, nullable=False),
)
handouts = sql.Table(
    "lifecast_handouts",
    metadata,
    sql.Column("class_key", sql.ForeignKey(classes.c.key, ondelete="CASCADE"), primary_key=True),
    sql.Column("number", sql.BigInteger, primary_key=True),
    sql.Column("board", sql.Text, nullable=False),
    sql.Column("brief", sql.Text, nullable=False),
)
work = sql.Table(
    "lifecast_work",
    metadata,
    sql.Column("class_key", sql.Text, primary_key=True),
    sql.Column("pupil", sql.BigInteger, primary_key=True),
    sql.Column("handout", sql.BigInteger, primary_key=True),
    sql.Column("board", sql.Text, nullable=False),
    sql.Column("checks", sql.BigInteger, nullable=False),
    sql.Column("solved", sql.Boolean, nullable=False),
    sql.Column("score", sql.BigInteger),
    sql.Column("seed", sql.Text),
    sql.ForeignKeyConstraint(
        ["class_key", "pupil"], [pupils.c.class_key, pupils.c.number], ondelete="CASCADE"
    ),
)
keys = sql.Table(
    "lifecast_keys",
    metadata,
    sql.Column("holder", sql.Text, primary_key=True),
    sql.Column(
        "key", sql.ForeignKey(sessions.c.key, ondelete="CASCADE"), primary_key=True, index=True
    ),
    sql.Column("sealed", sql.Text, nullable=False),
    sql.Column("title", sql.Text, nullable=False),
)
copied = sql.Table("lifecast_copied", metadata, sql.Column("key", sql.Text, primary_key=True))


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

"""Open a database by URL, set up so that a commit survives a crash and no wait is endless."""

import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from app.protocol.errors import RefusalError

_OLDEST_SQLITE = 3, 35  # the first with RETURNING
_URL_DEFAULTS = {"connect_timeout": "3", "tcp_user_timeout": "10000"}
# A frozen instance must not keep its locks.
_TIMEOUTS = (
    "SET LOCAL idle_in_transaction_session_timeout = 3000; SET LOCAL statement_timeout = 30000"
)
_POOL: dict[str, Any] = {
    "pool_size": 8,
    "max_overflow": 8,
    "pool_timeout": 10,
    "hide_parameters": True,
}


def connect(address: str) -> sql.Engine:
    scheme, _, rest = address.partition("://")
    if scheme == "sqlite":
        return _sqlite(Path(rest[1:]))
    if scheme.partition("+")[0] not in ("postgres", "postgresql"):
        raise RefusalError("DATABASE_URL must start with postgresql://")
    try:
        return _postgresql(sql.make_url(f"postgresql+psycopg://{rest}"))
    except ImportError:
        raise RefusalError('PostgreSQL needs its driver: pip install ".[postgres]"') from None
    except ValueError:
        raise RefusalError("DATABASE_URL is not a valid URL") from None


def _postgresql(url: sql.URL) -> sql.Engine:
    """A pooler may give each transaction another connection, so nothing may outlast one:
    neither a setting nor a prepared statement."""
    engine = sql.create_engine(
        url.set(query={**_URL_DEFAULTS, **url.query}),
        connect_args={"prepare_threshold": None},
        pool_pre_ping=True,
        **_POOL,
    )

    @sql.event.listens_for(engine, "begin")
    def set_timeouts(connection: sql.Connection) -> None:
        connection.exec_driver_sql(_TIMEOUTS)

    return engine


def _sqlite(path: Path) -> sql.Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise RefusalError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Lifecast needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later: use a newer one, or set DATABASE_URL"
        )
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    url = sql.URL.create("sqlite", database=str(path))
    engine = sql.create_engine(url, connect_args={"timeout": 3}, **_POOL)

    @sql.event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # which builds differ in
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA temp_store = MEMORY")  # a read-only root has no /tmp to write to

    return engine

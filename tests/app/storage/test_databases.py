"""The databases that hosts provide: shared, pooled, old, or on a read-only root."""

import os
import sqlite3
import subprocess
import sys

import psycopg
import pytest

from app.protocol.errors import DamagedError, RefusalError
from app.storage.database import Database
from app.storage.schema import Row
from tests.support.programs import missing, program
from tests.support.server import ROOT
from tests.support.stores import STORES, check_stored_fixture, execute, install

THEIRS = {
    "sessions": ("key", "a login"),
    "records": ("key", "a song"),
    "alembic_version": ("version_num", "1"),
}
IN_SCHEMA = "?options=-c%20search_path%3Dlife"


def install_another_app(url):
    for table, (column, value) in THEIRS.items():
        execute(url, f"CREATE TABLE {table} ({column} text CONSTRAINT {table}_pkey PRIMARY KEY)")
        execute(url, f"INSERT INTO {table} VALUES ('{value}')")
    execute(url, "CREATE INDEX ix_sessions_used_at ON sessions (key)")


def check_the_other_app(url):
    for table, (_, value) in THEIRS.items():
        assert execute(url, f"SELECT * FROM {table}") == [(value,)]


def check_it_stores(url):
    store = Database(url)
    store.create(Row("key", "digest", "secret"), {"a": b"1"})
    store.write("key", store.claim("key").epoch, {"a": b"2"})
    assert store.read("key", "a") == {"a": b"2"}
    store.close()


@pytest.mark.parametrize("order", [1, -1], ids=["they came first", "we came first"])
def test_another_app_can_share_the_database(postgresql, order):
    url = postgresql.new_database()
    for set_up in (install_another_app, check_it_stores)[::order]:
        set_up(url)
    Database(url).close()
    check_the_other_app(url)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_an_unprefixed_postgresql_store_opens_whole_and_frees_its_names(start, postgresql, name):
    install(STORES / name, url := postgresql.new_database())
    check_stored_fixture(start(database_url=url), STORES / name)
    execute(url, "DROP TABLE alembic_version")
    install_another_app(url)


def test_an_upgraded_store_has_a_revision_that_older_releases_refuse(database_url):
    install(STORES / "format-1", database_url)
    Database(database_url).close()
    assert execute(database_url, "SELECT * FROM alembic_version") == [("in lifecast_version",)]


def test_so_has_a_new_sqlite_store(tmp_path):
    Database(url := f"sqlite:///{tmp_path}/lifecast.db").close()
    assert execute(url, "SELECT * FROM alembic_version") == [("in lifecast_version",)]


def test_an_unprefixed_store_of_an_unknown_revision_is_refused_untouched(database_url):
    install(STORES / "format-1", database_url)
    execute(database_url, "UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(DamagedError, match="newer Lifecast"):
        Database(database_url)
    assert execute(database_url, "SELECT * FROM alembic_version") == [("99",)]
    assert execute(database_url, "SELECT count(*) FROM sessions") == [(2,)]


def test_the_options_in_the_url_are_used(postgresql):
    execute(url := postgresql.new_database(), "CREATE SCHEMA life")
    check_it_stores(url + IN_SCHEMA)
    assert execute(url, "SELECT key FROM life.lifecast_sessions") == [("key",)]


def test_a_store_made_while_the_search_path_was_ignored_moves_to_it(start, postgresql):
    install(STORES / "format-1", url := postgresql.new_database())
    with pytest.raises(DamagedError, match="names no schema"):
        Database(url + IN_SCHEMA)
    execute(url, "CREATE SCHEMA life")
    install_another_app(url + IN_SCHEMA)
    check_stored_fixture(start(database_url=url + IN_SCHEMA), STORES / "format-1")
    check_the_other_app(url + IN_SCHEMA)


def test_two_servers_share_a_transaction_pooler(start, postgresql):
    with postgresql.pooled(postgresql.new_database()) as url:
        servers = [start(database_url=url) for _ in range(2)]
        session = servers[0].create()
        for x in range(4):
            assert servers[x % 2].command(session, "set", cells=[[x, 0]])["population"] == x + 1
        for server in servers:
            server.close()
        for store in [Database(url), Database(url)]:
            for _ in range(8):  # psycopg would prepare the sixth, under one name for both stores
                store.touch("key")
            store.close()
        assert execute(url, "SHOW idle_in_transaction_session_timeout") == [("3s",)]
        with psycopg.connect(url) as neighbour:
            assert neighbour.execute("SHOW statement_timeout").fetchall() == [("0",)]


def test_an_old_sqlite_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(RefusalError, match=r"needs 3\.35 or later"):
        Database(f"sqlite:///{tmp_path}/lifecast.db")


def test_sqlite_needs_no_temporary_folder(tmp_path):
    """Marking many sessions as in use outgrows the journal that SQLite keeps in memory."""
    isolated = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*isolated, "true"], check=False).returncode:
        missing("a mount namespace")
    read_only = f"""
        mount --bind {tmp_path} {tmp_path}
        for folder in /tmp /var/tmp; do
            mount --rbind $folder $folder; mount -o remount,bind,ro $folder
        done
        cd /proc; exec "$@"
    """
    script = f"""if True:
        from app.storage.database import Database
        from app.storage.schema import Row, sessions
        store, keys = Database("sqlite:///{tmp_path}/lifecast.db"), list(map(str, range(500)))
        with store.writing() as connection:
            connection.execute(sessions.insert(), [Row(k, "x" * 300, "")._asdict() for k in keys])
        assert store.expire(1000, keys) == 0
    """
    command = [*isolated, "sh", "-ec", read_only, "sh", sys.executable, "-c", script]
    subprocess.run(command, env={"PATH": os.environ["PATH"], "PYTHONPATH": ROOT}, check=True)

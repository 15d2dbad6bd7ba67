"""Tests that take `database_url` run on SQLite and on PostgreSQL."""

import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psycopg
import pytest
import sqlalchemy as sql
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.history import checkpoints
from app.protocol.errors import DamagedError
from app.storage import database
from app.storage.connect import connect
from app.storage.database import Database, LostError
from app.storage.schema import REVISIONS, VERSION_TABLE, Row, metadata
from tests.support.reference import GLIDER, run
from tests.support.server import LIFECAST, clean_environment, eventually
from tests.support.stores import STORES, check_stored_fixture, execute, install


def is_not_the_signpost(name, *_):
    return name != "alembic_version"


@pytest.mark.parametrize("before", [None, "format-1", "format-2"])
def test_the_migrations_build_the_schema(database_url, before):
    if before:
        install(STORES / before, database_url)
    Database(database_url).close()
    engine = connect(database_url)
    with engine.connect() as connection:
        options = {"version_table": VERSION_TABLE, "include_name": is_not_the_signpost}
        context = MigrationContext.configure(connection, opts=options)
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (
            REVISIONS[-1],
            [],
        )
    engine.dispose()


def test_only_the_latest_claim_may_write(database_url):
    store = Database(database_url)
    store.create(Row("key", "digest", "secret"), {"a": b"1", "b": b"22"})
    stale, current = store.claim("key"), store.claim("key")
    with pytest.raises(LostError):
        store.write("key", stale.epoch, {"a": b"stale"})
    size = store.write("key", current.epoch, {"a": b"333", "b": None, "c": b""})
    assert store.read("key", "abc") == {"a": b"333", "c": b""}
    assert [(size,)] == execute(database_url, "SELECT sum(length(data)) FROM lifecast_records")
    store.close()


def test_a_claim_does_not_wait_for_an_owner_that_froze_in_the_middle_of_a_write(postgresql):
    url = postgresql.new_database()
    store, engine = Database(url), connect(url)
    store.create(Row("key", "digest", "secret"), {"a": b"1"})
    frozen = engine.raw_connection().driver_connection
    with ThreadPoolExecutor() as pool, suppress(psycopg.OperationalError), frozen.pipeline():
        frozen.execute("UPDATE lifecast_sessions SET size = 99 RETURNING size").fetchall()
        claiming = pool.submit(store.claim, "key")
        claimed_in_time = not wait([claiming], timeout=8).not_done
    frozen.close()
    assert claimed_in_time
    assert (claiming.result().epoch, claiming.result().size) == (1, 5)
    store.close()


def test_a_database_from_a_newer_release_is_refused_untouched(database_url, tmp_path):
    Database(database_url).close()
    execute(database_url, "UPDATE lifecast_version SET version_num = '99'")
    before = [path.read_bytes() for path in tmp_path.glob("*.db")]
    with pytest.raises(DamagedError, match="newer Lifecast"):
        Database(database_url)
    assert execute(database_url, "SELECT version_num FROM lifecast_version") == [("99",)]
    assert [path.read_bytes() for path in tmp_path.glob("*.db")] == before


def test_a_second_server_takes_a_session_over_and_the_first_cannot_spoil_it(start, database_url):
    servers = [start(database_url=database_url) for _ in range(2)]
    session = servers[0].create()
    for x in range(6):
        assert servers[x % 2].command(session, "set", cells=[[x, 0]])["population"] == x + 1
    eventually(lambda: not servers[0].hub.sessions())


def test_an_idle_session_leaves_memory_and_comes_back(start, database_url):
    site = start(database_url=database_url, idle_seconds=0.05)
    session = site.create(b"bo$2bo$3o!")
    state = site.command(session, "goto", generation=30)
    eventually(lambda: not site.hub.sessions())
    assert (site.state(session), site.cells(session)) == (state, run(GLIDER, 30))


def test_sessions_expire_only_when_retention_is_set(start, database_url, monkeypatch):
    keeping, expiring = (start(database_url=database_url, retention_days=days) for days in (0, 30))
    old = keeping.create()
    later = int(time.time()) + 31 * 86_400
    monkeypatch.setattr(database, "now", lambda: later)
    new = keeping.create()
    keeping.hub.take_stock()
    assert keeping.hub.database.find(old["id"][:10])
    expiring.hub.take_stock()
    assert [expiring.request(f"/s/{one['id']}")[0] for one in (old, new)] == [404, 200]
    assert execute(database_url, "SELECT DISTINCT key FROM lifecast_records") == [(new["id"][:10],)]
    assert b"for 30 days" in expiring.request("/")[1]


@pytest.mark.parametrize("record", ["head", "log/0", "edit/0"])
def test_a_damaged_session_does_not_stop_the_others(start, database_url, record):
    site = start(database_url=database_url)
    damaged, sound = site.create(b"3o!"), site.create(b"3o!")
    spoil = "UPDATE lifecast_records SET data = :junk WHERE key = :key AND name = :name"
    execute(database_url, spoil, junk=b"junk data", key=damaged["id"][:10], name=record)
    status, refusal = site.request(f"/api/sessions/{damaged['id']}")
    assert (status, "damaged" in refusal["error"]) == (503, True)
    assert site.command(sound, "step")["population"] == 3


def test_a_damaged_checkpoint_is_replayed_around(start, database_url, monkeypatch):
    monkeypatch.setattr(checkpoints, "_STORED_INTERVAL", 0)
    first = start(database_url=database_url)
    session = first.create(b"bo$2bo$3o!")
    first.command(session, "goto", generation=40)
    first.close()
    spoil = "UPDATE lifecast_records SET data = :junk WHERE name LIKE 'checkpoint/%' RETURNING name"
    assert execute(database_url, spoil, junk=b"junk data")
    assert start(database_url=database_url).cells(session) == run(GLIDER, 40)


def test_a_large_checkpoint_is_stored_in_pieces_and_goes_as_a_whole(
    start, database_url, monkeypatch
):
    for name, value in {"_STORED_INTERVAL": 0, "_PIECE_BYTES": 16, "MAX_STORED": 1}.items():
        monkeypatch.setattr(checkpoints, name, value)
    site = start(database_url=database_url)
    session = site.create(b"bo$2bo$3o!")
    listing = "SELECT name FROM lifecast_records WHERE name LIKE 'checkpoint/%'"

    def stored_ticks():
        site.command(session, "pause")
        return {int(name.split("/")[2]) for [name] in execute(database_url, listing)}

    for generation in (40, 80):
        site.command(session, "goto", generation=generation)
        eventually(lambda generation=generation: stored_ticks() == {generation})
    site.close()
    assert len(execute(database_url, listing)) > 3
    execute(database_url, "DELETE FROM lifecast_records WHERE name = 'edit/0'")
    assert start(database_url=database_url).cells(session) == run(GLIDER, 80)


def test_a_full_disk_is_reported_harms_nothing_and_heals(start):
    site = start()
    session = site.create(b"3o!")
    site.state(session)
    engine, most_pages = site.hub.database._engine, [1]

    @sql.event.listens_for(engine, "checkout")
    def limit_size(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {most_pages[0]}")

    stroke = {"type": "set", "cells": [[x, 9] for x in range(20_000)], "id": "big"}
    path = f"/api/sessions/{session['id']}/commands"
    status, refusal = site.request(path, stroke)
    assert (status, "not being saved" in refusal["error"]) == (503, True)
    assert site.hub.database.read(session["id"][:10], ["edit/0", "edit/1"]).keys() == {"edit/0"}
    most_pages[0] = 10**6
    eventually(lambda: site.request(path, stroke)[0] == 200)
    site.close()
    assert start().state(session)["population"] == 20_003


@pytest.mark.parametrize("folder", sorted(STORES.iterdir()), ids=lambda folder: folder.name)
def test_a_store_from_every_release_opens_whole(start, tmp_path, folder):
    shutil.copy(folder / "lifecast.db", tmp_path)
    check_stored_fixture(start(), folder)


def test_a_sqlite_store_is_copied_into_postgresql(start, tmp_path, postgresql):
    shutil.copy(STORES / "format-1/lifecast.db", tmp_path)
    url = postgresql.new_database()
    command, environment = (
        [*LIFECAST, "copy-store", "--data", tmp_path],
        clean_environment(DATABASE_URL=url),
    )
    outputs = [subprocess.check_output(command, env=environment, text=True) for _ in range(2)]
    assert outputs == ["Copied 2 sessions.\n", "Copied 0 sessions.\n"]
    check_stored_fixture(start(database_url=url), STORES / "format-1")

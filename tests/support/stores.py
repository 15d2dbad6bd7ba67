"""Databases as they lie on disk."""

import json
import re
import shutil
from pathlib import Path

import sqlalchemy as sql

from app.storage.connect import connect

STORES = Path(__file__).parents[1] / "app/stores"


def execute(url, statement, **values):
    engine = connect(url)
    with engine.begin() as connection:
        result = connection.execute(sql.text(statement), values)
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def install(folder, url):
    """Puts a stored fixture at the URL, with its tables as they are."""
    if url.startswith("sqlite"):
        shutil.copy(folder / "lifecast.db", sql.make_url(url).database)
        return
    source = sql.create_engine(f"sqlite:///file:{folder}/lifecast.db?immutable=1&uri=true")
    target, tables = connect(url), sql.MetaData()

    @sql.event.listens_for(tables, "column_reflect")
    def make_portable(_inspector, _table, column):
        column["type"] = column["type"].as_generic()

    with source.connect() as reading, target.begin() as writing:
        # Beside prefixed tables, `alembic_version` is only a signpost, and has no type.
        is_prefixed = sql.inspect(reading).has_table("lifecast_version")
        tables.reflect(reading, only=lambda name, _: not is_prefixed or "lifecast_" in name)
        tables.create_all(writing)
        for table in tables.sorted_tables:
            if rows := reading.execute(table.select()).mappings().all():
                writing.execute(table.insert(), rows)
    source.dispose()
    target.dispose()


def check_stored_fixture(site, folder):
    for session in json.loads((folder / "expected.json").read_text()):
        state = site.state(session)
        assert {name: state[name] for name in session["state"]} == session["state"]
        if "labels" in session:
            notes = site.request(f"/api/sessions/{session['id']}/notes")[1]
            switches = notes["console"]["switches"] if notes["console"] else []
            assert [[n["text"], n["x"], n["y"]] for n in notes["labels"]] == session["labels"]
            assert [[n["name"], n["x"], n["y"]] for n in switches] == session["switches"]
        for command, author, cells in session["script"]:
            path = f"/api/sessions/{session['id']}/commands"
            assert site.request(path, command, headers={"Lifecast-Author": author})[0] == 200
            if isinstance(cells, str):  # an RLE, for a board with states
                text = site.request(path.replace("commands", "pattern.rle"))[1].decode()
                assert (
                    re.sub(r"(?m)^#[CNO] .*\n", "", text) if "labels" in session else text
                ) == cells
            else:
                assert sorted(map(list, site.cells(session))) == cells, command

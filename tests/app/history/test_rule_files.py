"""Boards that hold a rule file."""

import json

from click.testing import CliRunner

import lifecast
from app.cli import lifecast as command_line
from app.storage.database import Database, StorageError
from tests.support.patterns import states_of
from tests.support.tables import DRIFT, DRIFTERS, WESTWARD, table


def file_of(site, session, name="pattern.rle"):
    return site.request(f"/api/sessions/{session['id']}/{name}")


def states(site, session):
    return states_of(lifecast.parse(file_of(site, session)[1]))


def test_a_board_outlives_the_folder_that_its_rule_came_from(start, tmp_path, eager_checkpoints):
    (tmp_path / "Drift.rule").write_text(DRIFT)
    site = start(rules=str(tmp_path))
    session = site.create(DRIFTERS.encode())
    for _ in range(3):
        site.command(session, "step", generations=2)
    site.close()
    (tmp_path / "Drift.rule").write_text(WESTWARD)
    site = start(rules=str(tmp_path))
    site.command(session, "rule", rule="Drift:T40,40")
    site.command(session, "paste", pattern=DRIFTERS, x=0, y=1)
    site.command(session, "step")
    copy = site.request(f"/api/sessions/{session['id']}/fork", b"")[1]
    site.close()
    site = start()
    assert (
        states(site, session) == states(site, copy) == {(7, 0): 1, (8, 0): 2, (1, 1): 1, (2, 1): 2}
    )
    site.command(session, "goto", generation=1)
    assert states(site, session) == {(1, 0): 1, (2, 0): 2}


def test_two_files_of_one_name_keep_their_own_places_in_the_past(start):
    site = start()
    session = site.create((DRIFTERS + DRIFT).encode())
    site.command(session, "step", generations=5)
    site.command(session, "rule", rule=WESTWARD)
    site.command(session, "step", generations=2)
    site.close()
    site = start()
    assert states(site, session) == {(3, 0): 1, (4, 0): 2}
    site.command(session, "undo")
    site.command(session, "goto", generation=7)
    assert states(site, session) == {(7, 0): 1, (8, 0): 2}


def test_a_rule_file_opened_first_serves_the_patterns_that_name_it(site):
    session, stranger = site.create(DRIFT.encode()), site.create()
    assert site.request(f"/api/previews?session={session['watch_id']}", DRIFTERS)[1]["width"] == 2
    assert site.request(f"/api/sessions/{session['id']}/pattern", DRIFTERS, "PUT")[0] == 200
    status, refusal = site.request(f"/api/sessions/{stranger['id']}/pattern", DRIFTERS, "PUT")
    assert (status, "@RULE" in refusal["error"]) == (400, True)
    assert [file_of(site, one, "icons.png")[0] for one in (session, stranger)] == [200, 404]
    assert [file_of(site, one, "pattern.rule")[0] for one in (session, stranger)] == [200, 400]


def test_a_file_is_stored_once_and_a_bad_one_not_at_all(start):
    site = start(session_storage_mb=1)
    session = site.create((DRIFTERS + DRIFT.replace("east.", "east." * 60_000)).encode())
    bad = {"type": "rule", "rule": table("nonsense")}
    assert "line 6" in site.request(f"/api/sessions/{session['id']}/commands", bad)[1]["error"]
    assert states(site, session) == {(0, 0): 1, (1, 0): 2}
    for _ in range(8):
        assert site.command(session, "random")["rule"] == "Drift"


def test_each_pattern_of_a_post_opens_with_the_posts_rule(site):
    post = site.request("/api/choices", f"{DRIFTERS}\n{DRIFTERS.replace('AB', 'B')}\n{DRIFT}")[1]
    assert [choice["preview"]["width"] for choice in post["choices"]] == [2, 1]
    assert site.create((post["choices"][1]["text"] + post["rules"]).encode())["population"] == 1


def test_the_gallery_and_its_surprise_can_be_loaded(site):
    session, first = site.create(), site.request("/api/rules")[1]["rules"][1]
    assert (
        site.command(session, "load", library=first["id"])["rule"] == first["rule"] == "WireWorld"
    )
    found = site.request("/api/rules/surprise")[1]
    assert site.command(session, "load", pattern=found["pattern"])["rule"].startswith(found["rule"])


def test_the_command_line_takes_a_folder_of_rules(tmp_path):
    (tmp_path / "Drift.rule").write_text(DRIFT)
    arguments = ["-", "--json", "--rules", str(tmp_path)]
    ran = CliRunner().invoke(command_line, ["run", "-g", "9", *arguments], DRIFTERS)
    assert json.loads(ran.stdout)["bounds"] == [9, 0, 2, 1]
    found = json.loads(CliRunner().invoke(command_line, ["identify", *arguments], DRIFTERS).stdout)
    assert (found["kind"], found["dx"]) == ("spaceship", 1)


def test_a_rule_file_that_comes_while_storage_is_down_changes_nothing(site, monkeypatch):
    def fail(*_):
        raise StorageError("the database has gone")

    session = site.create(b"3o!")
    site.command(session, "set", cells=[[9, 9]])
    before, load = site.cells(session), {"type": "load", "pattern": DRIFTERS + "\n" + DRIFT}
    with monkeypatch.context() as outage:
        outage.setattr(Database, "sizes", fail)
        assert site.request(f"/api/sessions/{session['id']}/commands", load)[0] == 503
    assert (site.state(session)["rule"], site.cells(session)) == ("B3/S23", before)


def test_a_rule_named_in_any_alphabet_can_be_exported(server):
    session = server.create(f"{DRIFTERS}\n{DRIFT}".replace("Drift", "Дрейф").encode())
    status, text = file_of(server, session, "pattern.mc")
    assert (status, lifecast.parse(text).rule.name) == (200, "Дрейф")

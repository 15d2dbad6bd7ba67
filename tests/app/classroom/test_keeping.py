"""A class is kept for as long as it is wanted, and what is deleted from it is gone."""

import csv
import random
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from click.testing import CliRunner

from app.cli import lifecast
from app.storage.copying import copy_store
from app.storage.database import Database
from tests.support.classes import Teacher, Wall, write_lesson
from tests.support.stores import STORES

DAY = 86_400


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("lifecast.db*"))


def recover(folder, *arguments):
    return CliRunner().invoke(lifecast, ["recover", "--data", folder, *arguments])


@pytest.mark.parametrize("use", ["class", "results", "board", "command"])
def test_any_use_keeps_a_class_for_another_400_days(site, wait, use):
    teacher = Teacher(site)
    ada, school = teacher.join("Ada"), site.flask.extensions["lifecast"].school
    wait(399 * DAY)
    school.expire()
    {
        "class": lambda: teacher.ask("GET"),
        "results": lambda: teacher.ask("GET", "/results.csv"),
        "board": lambda: site.state({"id": ada["watch_id"]}),
        "command": lambda: site.command(ada, "step"),
    }[use]()
    wait(399 * DAY)
    school.expire()
    assert teacher.ask("GET")[1]["expires_at"] == pytest.approx(time.time() + 400 * DAY, abs=60)
    wait(401 * DAY)
    school.expire()
    assert teacher.ask("GET")[0] == 404


def test_a_name_that_is_deleted_is_in_none_of_the_stores_files(site, tmp_path):
    dice, staying, going = random.Random(1), Teacher(site), Teacher(site)
    store = site.hub.database.classes
    for number in range(60):
        staying.join(f"Staying{number}")
        going.join(f"Quentin{number}" + "z" * dice.randrange(40))
    for _ in range(60):  # as presence does, which moves rows about
        with store.changing(dice.choice([staying, going]).id[:10]) as change:
            change.update_pupils(dice.sample(range(1, 61), 9), here_until=2 ** dice.randrange(40))
    going.ask("DELETE", "/pupils/1")
    going.ask("PATCH", "/pupils/60", name="Other")
    found = [name in on_disk(tmp_path) for name in (b"Quentin0", b"Quentin59", b"Quentin58")]
    assert found == [False, False, True]
    going.ask("DELETE")
    assert (b"Quentin" in on_disk(tmp_path), b"Staying7" in on_disk(tmp_path)) == (False, True)


def test_names_that_an_earlier_release_deleted_go_when_its_store_is_upgraded(start, tmp_path):
    shutil.copy(STORES / "format-2-classes/lifecast.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "lifecast.db")) as database:
        database.executescript(
            "PRAGMA secure_delete = OFF; UPDATE lifecast_pupils SET name = 'Quentin' || name;"
            "DELETE FROM lifecast_work; DELETE FROM lifecast_pupils"
        )
    assert b"Quentin" in on_disk(tmp_path)
    start()
    assert b"Quentin" not in on_disk(tmp_path)


def test_copying_a_store_again_brings_back_nothing_that_was_deleted(start, postgresql):
    old, url = start(), postgresql.new_database()
    deleted, kept, (board, owner) = Teacher(old), Teacher(old), old.create_owned()
    ada = kept.join("Ada")
    with closing(Database(url)) as target:
        copy_store(old.hub.database, target)
        deleted.site = kept.site = new = start(database_url=url)
        deleted.ask("DELETE")
        kept.ask("DELETE", "/pupils/1")
        new.request(f"/api/sessions/{owner['id']}", method="DELETE")
        later = old.create()
        assert copy_store(old.hub.database, target) == 1
    assert (deleted.ask("GET")[0], kept.pupils) == (404, [])
    statuses = [new.request(f"/api/sessions/{one['id']}")[0] for one in (board, ada, later)]
    assert statuses == [404, 404, 200]


def test_every_pupil_has_a_name_of_their_own_in_the_results(site):
    teacher = Teacher(site)
    for token, name in enumerate(["Sam", "sam", "Sam (2)", "Sam"]):
        teacher.join(name, token=f"{token}")
    rows = csv.reader(teacher.ask("GET", "/results.csv")[1].decode("utf-8-sig").splitlines())
    assert [row[0] for row in rows][1:] == ["Sam", "sam (2)", "Sam (2) (2)", "Sam (3)"]


def test_a_pupil_returns_under_the_name_that_the_class_shows_but_only_on_their_device(site):
    teacher = Teacher(site)
    first, second = teacher.join("Sam", "one"), teacher.join("Sam", "two")

    def join(name, *earlier):
        asked = {"code": teacher.code, "name": name, "token": f"new {name}", "earlier": earlier}
        return site.request("/api/classes/join", asked)[1]["id"]

    assert join("sam(2)", first["id"], second["id"]) == second["id"]
    teacher.ask("PATCH", "/pupils/1", name="Samuel")
    assert join("Sam (2)", second["id"]) == second["id"]
    assert join("Samuel", first["id"]) == first["id"]
    assert len(teacher.pupils) == 2
    assert join("Samuel", second["id"], first["watch_id"]) != first["id"]


@pytest.mark.parametrize("by", ["code", "wall", "pupil"])
def test_whoever_runs_the_server_can_recover_a_class(site, tmp_path, by):
    teacher = Teacher(site)
    ada, lost = teacher.join("Ada"), teacher.id
    assert teacher.code in recover(tmp_path).stdout
    which = {"code": teacher.code.lower(), "wall": teacher.made["url"][:-20], "pupil": ada["url"]}
    teacher.id = recover(tmp_path, which[by]).stdout.split("/class/")[1].strip()
    assert [pupil["name"] for pupil in teacher.pupils] == ["Ada"]
    site.command({"id": ada["id"][:10] + teacher.id[10:]}, "step")
    assert site.command(ada, "step")["generation"] == 2
    for path in (f"classes/{lost}", f"sessions/{ada['id'][:10]}{lost[10:]}"):
        assert site.request(f"/api/{path}")[0] == 404


def test_whoever_runs_the_server_can_recover_a_lesson(site, tmp_path):
    lesson = write_lesson(site, {"title": "One"})
    assert f"{lesson['id'][:10]}  (lesson)" in recover(tmp_path).stdout
    for which in (lesson["id"][:10], lesson["share_url"], lesson["play_url"]):
        path = "/api/lessons/" + recover(tmp_path, which).stdout.split("/")[-1].strip()
        assert site.request(path, {"title": "Mine"}, "PATCH")[1]["share_id"] == lesson["share_id"]
    assert site.request(f"/api/lessons/{lesson['id']}")[0] == 404


def test_whoever_runs_the_server_can_recover_a_board(site, tmp_path):
    board, lost = site.create_owned(b"3o!")
    link = recover(tmp_path, board["watch_url"]).stdout.split()[-1]
    assert link.startswith(board["url"][:-20])
    found = site.state({"id": link[-30:]})
    assert (found["owner_id"], found["watch_id"]) == (link[-30:], board["watch_id"])
    assert site.command(found, "step")["population"] == 3
    assert site.state(lost)["code"] == "not_found"
    assert "no class, lesson or board" in str(recover(tmp_path, "nothing").exception)


def test_recovering_a_class_closes_a_wall_that_has_the_old_link(server):
    teacher = Teacher(server)
    with Wall(server, teacher.id) as wall:
        wall.until(lambda: wall.latest("class"))
        recover(server.folder, teacher.code)
        assert wall.closing()[0] == 4403

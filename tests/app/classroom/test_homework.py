"""Homework, ways back, corrections, comments and the record of answers."""

import csv
import io
import time

from app.classroom import answers
from tests.support.classes import Teacher, Wall, check, turn_to, write_lesson
from tests.support.forking import ForkedServer
from tests.support.reference import GLIDER
from tests.support.viewer import Viewer

NUMBER = {"title": "=Sum", "notes": "Only for me", "task": {"type": "number", "answer": 424242}}
WORDS = {"title": "Why", "task": {"type": "words", "answer": ["swordfish"]}}
EXPLORE = {"title": "Look", "pattern": "bo$2bo$3o!"}


def teach(site, *steps):
    teacher = Teacher(site, lesson=write_lesson(site, *steps)["id"])
    for number in range(2, len(steps) + 1):
        teacher.hand_out(step=number)
    return teacher


def rows_of(teacher, name):
    return list(csv.reader(io.StringIO(teacher.ask("GET", name)[1].decode("utf-8-sig"))))


def back_by(site, url):
    response = site.client.get(url)
    return {"id": response.location[3:]} if response.location else response.status_code


def test_at_their_own_pace_pupils_start_at_the_beginning_and_return_to_where_they_were(site):
    teacher = Teacher(site, lesson=write_lesson(site, EXPLORE, NUMBER, WORDS)["id"])
    teacher.change(pace="pupil")
    teacher.hand_out(step=2)
    first = teacher.join("Ada")
    assert site.cells(first) == GLIDER
    assert site.request(f"/api/sessions/{first['id']}/handouts/3", b"")[0] == 404
    second = turn_to(site, first, 2)
    teacher.hand_out(step=3)
    assert back_by(site, first["return_url"])["id"] == teacher.join("Ada")["id"] == second["id"]
    assert teacher.pupils[0]["place"] == 2
    teacher.change(pace="teacher")
    assert teacher.join("Ada")["title"] == "Why"


def test_a_pupil_comes_back_on_any_device_until_the_slip_is_replaced(start, database_url, wait):
    teacher = teach(site := start(database_url=database_url), EXPLORE)
    maria, bo = teacher.join("María José"), teacher.join("Bo")
    site.command(maria, "set", cells=[[9, 9]])
    teacher.change(open=False, code="replace")
    wait(30 * 86_400)
    slips = teacher.ask("POST", "/slips")[1]
    assert [one["return_url"] for one in slips] == [maria["return_url"], bo["return_url"]]
    assert back_by(site, maria["return_url"])["id"] == maria["id"]
    assert teacher.join("", "at home", maria["return_code"].lower())["id"] == maria["id"]
    assert teacher.ask("GET", "/pupils/1/qr.svg")[0] == 200

    new = teacher.ask("POST", "/pupils/1/slip")[1]
    assert (back_by(site, maria["return_url"]), site.state(maria)["code"]) == (404, "not_found")
    assert site.cells(back_by(site, new["return_url"])) == GLIDER | {(9, 9)}
    moved = teacher.join("Bo", "phone", teacher.ask("POST", "/pupils/2/reconnect")[1]["code"])
    assert back_by(site, bo["return_url"])["id"] == moved["id"] != bo["id"]
    assert [one["shown_name"] for one in teacher.pupils] == ["María José", "Bo"]
    teacher.ask("DELETE", "/pupils/1")
    assert back_by(site, new["return_url"]) == 404


def test_a_correction_keeps_pupils_work_and_credits_those_who_were_right(start, database_url):
    teacher = teach(site := start(database_url=database_url), NUMBER | {"pattern": "3o!"})
    ada, bo = teacher.join("Ada"), teacher.join("Bo")
    site.command(ada, "set", cells=[[9, 9]])
    assert not check(site, ada, "4")["solved"] and not check(site, bo, "5")["solved"]
    teacher.ask("PATCH", "/handouts/1", title="Mended", task={"type": "number", "answer": 4})
    work = [pupil["work"][0] for pupil in teacher.pupils]
    assert [(one["solved"], one["is_outdated"]) for one in work] == [(True, False), (False, False)]

    assert teacher.ask("PATCH", "/handouts/1", title="No", pattern="nonsense")[0] == 400
    assert teacher.ask("PATCH", "/handouts/1", pattern=EXPLORE["pattern"])[0] == 204
    written = teacher.ask("GET", "/handouts/1")[1]
    assert (written["title"], written["notes"]) == ("Mended", "Only for me")
    assert (len(site.cells(ada)), site.cells(teacher.join("Cy"))) == (4, GLIDER)
    site.request(f"/api/sessions/{ada['id']}/restart", b"")
    assert site.cells(ada) == GLIDER
    assert [one["work"][0]["is_outdated"] for one in teacher.pupils] == [False, True, False]


def test_a_corrected_answer_marks_every_answer_again_as_of_when_it_was_given(site, wait):
    choice = {"type": "choice", "choices": ["Block", "Glidr"], "answer": 2}
    teacher = teach(site, {"task": choice}, {"task": {"type": "number", "answer": 4}})
    ada, bo = teacher.join("Ada"), teacher.join("Bo")
    for pupil, answer in [(ada, "4"), (bo, "4"), (bo, "5"), (turn_to(site, ada, 1), "Glidr")]:
        check(site, pupil, answer)
        wait(60)
    before = teacher.ask("GET", "/pupils/2/handouts/2/answers")[1]
    teacher.ask("PATCH", "/handouts/1", task=choice | {"choices": ["Block", "Glider"]})
    teacher.ask("PATCH", "/handouts/2", task={"type": "number", "answer": 5})
    work = [pupil["work"][-1] for pupil in teacher.pupils]
    marks = [(one["solved"], one["solved_at"]) for one in work]
    assert marks == [(False, None), (True, before[1]["given_at"])]
    assert [row[6] for row in rows_of(teacher, "/answers.csv")[1:]] == ["yes", "no", "no", "yes"]
    assert [row[1] for row in rows_of(teacher, "/results.csv")[1:]] == ["1", "1"]


def test_a_withdrawn_handout_is_closed_to_pupils_and_can_be_put_back(site):
    teacher = teach(site, EXPLORE, NUMBER)
    check(site, second := teacher.join("Ada"), "424242")
    assert teacher.ask("PATCH", "/handouts/2", withdrawn=True)[0] == 204
    assert site.cells(teacher.join("Ada")) == GLIDER
    assert site.request(f"/api/sessions/{second['id']}/handouts/2", b"")[0] == 404
    assert site.request(f"/api/sessions/{second['id']}/check", {"answer": "1"})[0] == 403
    results = [row[1:3] for row in rows_of(teacher, "/results.csv")]
    assert results == [["Tasks solved", "2. =Sum (withdrawn)"], ["0", "solved"]]
    assert [teacher.ask("PATCH", f"/handouts/{n}", withdrawn=True)[0] for n in (1, 3)] == [400, 404]
    teacher.ask("PATCH", "/handouts/2", withdrawn=False)
    assert teacher.join("Ada")["id"] == second["id"]


def test_results_have_every_answer_as_text_with_its_time(site, monkeypatch):
    clock = [2_000_000_000]  # which is 2033-05-18 03:33:20 UTC
    monkeypatch.setattr(time, "time", lambda: clock[0])
    teacher = teach(site, {"task": {"type": "still-life", "cells": 4}}, WORDS | {"title": "@Why"})
    teacher.change(due_at=clock[0] + 30)
    site.command(first := turn_to(site, ada := teacher.join("Ada"), 1), "load", pattern="2o$2o!")
    check(site, first)
    check(site, ada, '=HYPERLINK("x"),\n1')
    clock[0] += 60
    check(site, ada, "Swordfish")
    teacher.ask("PUT", "/pupils/1/handouts/2/comment", text="+1, good")

    early, late = "2033-05-18 03:33:20 UTC", "2033-05-18 03:34:20 UTC"
    _, board, *typed = rows_of(teacher, "/answers.csv")
    assert board[3] == early and "2o$2o!" in board[5]
    assert typed == [
        ["Ada", "2", "'@Why", early, "no", '\'=HYPERLINK("x"), 1', "no", "", "'+1, good"],
        ["Ada", "2", "'@Why", late, "yes", "Swordfish", "yes", "", "'+1, good"],
    ]
    both = f'\'=HYPERLINK("x"), 1 ({early})\nSwordfish ({late})'
    assert rows_of(teacher, "/results.csv")[1] == [
        "Ada",
        "2",
        "solved",
        "1",
        "solved late",
        "2",
        both,
    ]
    teacher.change(due_at=None)
    assert "solved late" not in rows_of(teacher, "/results.csv")[1]

    monkeypatch.setattr(answers, "MAX_ANSWERS", 2)
    assert (
        site.request(f"/api/sessions/{ada['id']}/check", {"answer": "a"})[1]["code"] == "over_limit"
    )
    teacher.ask("DELETE", "/pupils/1")
    assert site.hub.database.classes.answers(teacher.id[:10]) == []


def test_a_pupil_is_sent_their_own_comment_but_no_answer_or_note_and_a_kill_loses_nothing(tmp_path):
    with ForkedServer(tmp_path) as server:
        lesson = write_lesson(server, NUMBER, WORDS)
        teacher = Teacher(server, lesson=lesson["id"])
        teacher.change(pace="pupil")
        teacher.hand_out(step=2)
        ada, bo = teacher.join("Ada"), turn_to(server, teacher.join("Bo"), 2)
        with Viewer(server, ada["id"]) as page, Wall(server, teacher.id, handout=-1) as wall:
            wall.until(lambda: set(wall.miniatures) == {ada["watch_id"], bo["watch_id"]})
            teacher.ask("PUT", "/pupils/2/handouts/1/comment", text="For Bo")
            teacher.ask("PUT", "/pupils/1/handouts/1/comment", text="For Ada")
            page.until(lambda: "For Ada" in str(page.latest("class")))
        paths = [f"/s/{ada['id']}", f"/api/sessions/{ada['id']}/brief"]
        told = str([page.messages, ada, check(server, ada, "7"), *map(server.request, paths)])
        secrets = "424242", "swordfish", "Only for me", "For Bo", lesson["id"][:10]
        assert [one for one in secrets if one in told] == []

        saved = server.request(f"/api/lessons/{lesson['id']}", {"steps": [EXPLORE]}, "PUT")
        server.kill()
        server.start()
        assert server.request(f"/api/lessons/{lesson['id']}") == saved
        assert [one["answer"] for one in teacher.ask("GET", "/pupils/1/handouts/1/answers")[1]] == [
            "7"
        ]

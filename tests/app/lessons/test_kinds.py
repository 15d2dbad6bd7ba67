"""Each kind of task against the plain reference, through the API that checks a puzzle."""

import itertools
import random

import pytest

from app.lessons.documents import built_in
from app.lessons.tasks import fate
from app.lessons.tasks.fate import fate_of, leaves_a_ship
from app.protocol.limits import MAX_CHECKED_CELLS, MAX_GIVEN_CELLS, MAX_LAMP
from app.web.routes import checking
from engine import supervisor
from engine.analysis import Identity, identify
from engine.formats import parse
from engine.universes import advance
from tests.support.classes import Teacher, rle, write_lesson
from tests.support.reference import ACORN, DIEHARD, GLIDER, R_PENTOMINO, picture, run

BLOCK, BLINKER = picture("OO OO"), picture("OOO")


@pytest.fixture
def judge_of(site):
    def for_task(task, given=()):
        lesson = write_lesson(site, {"task": task, "pattern": rle(given)})

        def judge(attempt):
            body = {"answer": attempt} if isinstance(attempt, str) else {"pattern": rle(attempt)}
            status, verdict = site.request(f"/api/puzzles/{lesson['play_id']}-1/check", body)
            assert status == 200, verdict
            return verdict["solved"], verdict["text"]

        return judge

    return for_task


def soup(dice, side=4):
    return {(x, y) for x in range(side) for y in range(side) if dice.random() < 0.45}


@pytest.mark.parametrize("count", [25, pytest.param(1500, marks=pytest.mark.long)])
def test_the_quick_way_to_a_fate_agrees_with_identify(count):
    dice = random.Random(count)
    for cells, published in [(R_PENTOMINO, 1103), (ACORN, 5206), (DIEHARD, 130)]:
        assert fate_of(parse(rle(cells)), 60).settles_at == published
    for board in (parse(rle(soup(dice, 5) | {(0, 0)})) for _ in range(count)):
        quick, full = fate_of(board, 60), identify(board, 60)
        told = [(one.kind, one.settles_at, leaves_a_ship(one)) for one in (quick, full)]
        assert told[0] == told[1], board.to_points()


def test_a_gun_grows_for_ever_unless_its_stream_is_to_meet_something(monkeypatch):
    gun = parse(built_in("ready", "computing").steps[0].pattern)
    monkeypatch.setattr(fate, "identify", lambda *_: Identity("unknown"))
    assert fate_of(gun, 60).kind == "growing"
    [(x, y), *_] = [cell for cell in advance(gun, 2000).to_points().tolist() if cell[1] > 400]
    assert fate_of(gun | parse("2o$2o!").at(x, y), 60).kind == "unknown"


def test_two_still_lifes_are_never_one_wherever_time_runs_out(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(supervisor.Supervisor, "clock", lambda _: next(ticks))
    fates = [fate_of(parse("2o4b2o$2o4b2o!"), seconds) for seconds in range(1, 400, 3)]
    assert {(one.kind, str(one.census)) for one in fates} == {
        ("unknown", "None"),
        ("still-life", "{'xs4_33': 2}"),
    }


def test_switch_engines_and_long_lives_are_told_without_identify(monkeypatch):
    monkeypatch.setattr(fate, "identify", lambda *_: Identity("unknown"))
    for endless in ("6bo$4bob2o$4bobo$4bo$2bo$obo!", "8ob5o3b3o6b7ob5o!"):
        assert fate_of(parse(endless), 60).kind == "growing"
    rabbits, lone_engine = "o3b3o$3o2bo$bo!", "bobo$o$bo2bo$3b3o!"
    assert [fate_of(parse(one), 60).settles_at for one in (rabbits, lone_engine)] == [17331, 3911]


def test_a_lamp_with_no_box_is_shown_with_its_rule_and_room_to_aim(site):
    task = {"type": "lamp", "lamp": [0, 0, 6, 6], "parts": {"glider": 1}}
    guide = site.request("/api/lessons/reviews", {"task": task})[1]["guide"]
    assert "two empty cells" in guide["rules"][0] and guide["view"] == [-8, -8, 22, 22]


def test_a_prediction_must_be_the_next_generation(judge_of):
    dice = random.Random(2)
    for generations in (1, 1, 3):
        judge = judge_of({"type": "predict", "generations": generations}, given := soup(dice))
        assert judge(truth := run(given, generations))[0]
        assert "1 cell too many" in judge(truth | {(9, 9)})[1]
        assert not judge(given)[0]
    assert judge_of({"type": "predict"}, {(0, 0)})(set())[0]


def test_a_parent_is_another_shape_that_turns_into_just_the_given_cells(judge_of):
    judge, dice, found = judge_of({"type": "parent"}, BLOCK), random.Random(3), set()
    for cells in (soup(dice, 3) - {(2, 2), (2, 1), (1, 2)} for _ in range(40)):
        found.add(is_parent := run(cells, 1) == BLOCK and cells != BLOCK)
        assert judge(cells)[0] == is_parent
    assert found == {True, False}
    assert "different shape" in judge(BLOCK)[1]
    assert "another place" in judge(picture("OO O.", 5))[1]


def test_the_author_is_told_whether_a_parent_can_be_found(site):
    def remark_on(pattern):
        step = {"task": {"type": "parent"}, "pattern": pattern}
        return site.request("/api/lessons/reviews", step)[1]["remark"]

    assert remark_on("2o$2o!") == "Lifecast found a solution of 3 cells."
    # Where nothing is born, and a cell needs eight neighbours, a ring would leave its middle too.
    assert "unable" in remark_on("x = 3, y = 3, rule = B/S8\n3o$obo$3o!")
    assert remark_on("x = 3, y = 1, rule = B3/S23:T9,9\n3o!") == ""


@pytest.mark.parametrize("goal", ["dies", "survives", "target"])
def test_a_change_is_judged_as_the_reference_runs_it(judge_of, goal):
    given, target, outcomes = picture("OO. O.O .O."), picture(".O. O.O .O."), set()
    task = {"type": "change", "cells": 1, "goal": goal, "generations": 8, "target": rle(target)}
    judge = judge_of(task | {"area": [-1, -1, 5, 5]}, given)
    for cells in (given ^ {(x, y)} for x in range(-1, 4) for y in range(-1, 4)):
        future = [run(cells, generations) for generations in range(9)]
        met = {"dies": not future[8], "survives": bool(future[8]), "target": target in future}
        assert judge(cells)[0] == met[goal]
        outcomes.add(met[goal])
    assert outcomes == {True, False}
    assert "changed 5 cells, and may change 1" in judge(set())[1]
    assert "outside the box" in judge(given | {(9, 9)})[1]


def test_a_lamp_is_lit_only_with_the_given_parts_in_their_box(judge_of):
    task = {"type": "lamp", "lamp": [10, 10, 2, 1], "area": [-6, -4, 12, 9], "generations": 36}
    wall = picture("OO OO", -20, 0)
    judge, outcomes = judge_of(task | {"parts": {"glider": 1}}, wall), set()
    for dx, phase in ((dx, phase) for dx in range(-3, 3) for phase in range(4)):
        glider = run({(x + dx, y) for x, y in GLIDER}, phase)
        outcomes.add(is_lit := any({(10, 10), (11, 10)} & run(glider, age) for age in range(37)))
        assert judge(wall | glider)[0] == is_lit
    assert outcomes == {True, False}
    for cells, advice in [
        (GLIDER, "has been erased"),
        (wall | picture("OO OO", 10, 10), "4 cells outside the box"),
        (wall | BLOCK, "1 block, and were given none"),
        (wall | GLIDER | picture(".O. ..O OOO", -5), "2 gliders, and were given 1"),
        (wall | GLIDER | {(3, 3)}, "not a whole part"),
    ]:
        assert advice in judge(cells)[1]
    assert "too close" in judge_of(task | {"area": None, "parts": {"block": 1}})({(10, 10)})[1]


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ({"type": "words", "answer": ["Still life", "block"]}, [" still  LIFE.", "Block"], ["a"]),
        ({"type": "words", "answer": ["أَلْوان", "方块"]}, ["الوان", "方块。"], ["لوان"]),
        ({"type": "number", "answer": 1103.5}, ["1.103,5", "1 103,5", "١٬١٠٣٫٥"], ["1.1035"]),  # noqa: RUF001
        ({"type": "words"}, ["=anything <b>"], []),
        ({"type": "number", "answer": 1103}, ["1103", "1,103", "1 103.0"], ["1.103", "nan", "1e3"]),
        ({"type": "number", "answer": 0.3, "within": 0.1}, ["0,4", ".2", "0,250"], ["0.41", "-.3"]),
        ({"type": "choice", "choices": ["2", "1"], "answer": 1}, ["2"], ["1", "3"]),
        ({"type": "choice", "choices": ["Yes", "No"]}, ["Yes", "No"], ["Perhaps"]),
    ],
)
def test_a_question_is_marked(judge_of, task, right, wrong):
    judge = judge_of(task)
    assert [one for one in right + wrong if judge(one)[0]] == right


def test_a_board_that_has_been_run_is_not_taken_for_what_was_drawn(site):
    teacher = Teacher(site)
    teacher.hand_out(task={"type": "change", "cells": 4}, pattern=rle(BLINKER | {(9, 9)}))
    site.command(ada := teacher.join("Ada"), "step")
    assert "generation 0" in site.request(f"/api/sessions/{ada['id']}/check", b"")[1]["text"]


def test_a_board_that_is_too_large_or_too_slow_is_refused(site, monkeypatch):
    teacher = Teacher(site)
    crowded = {"task": {"type": "predict"}, "pattern": f"{MAX_GIVEN_CELLS + 1}o!"}
    assert "2,000 cells" in teacher.ask("POST", "/handouts", **crowded)[1]["error"]
    wide = {"type": "lamp", "lamp": [0, 0, MAX_LAMP + 1, 1], "parts": {"glider": 1}}
    assert "100 cells a side" in teacher.ask("POST", "/handouts", task=wide)[1]["error"]
    teacher.hand_out(task={"type": "spaceship"})
    path = f"/api/sessions/{(ada := teacher.join('Ada'))['id']}/check"
    site.command(ada, "load", pattern=f"{MAX_CHECKED_CELLS + 1}o!")
    assert site.request(path, b"")[1]["code"] == "over_limit"
    site.command(ada, "random", area=[0, 0, 190, 190], seed=1)
    monkeypatch.setattr(checking, "CHECK_SECONDS", 0)
    assert site.request(path, b"")[1]["code"] == "timed_out"
    assert teacher.pupils[0]["work"][0]["checks"] == 0

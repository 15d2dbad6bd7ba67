"""A class's tasks: how answers are judged, and the results that the teacher takes away."""

import csv
import io
import re

import pytest

from tests.support.classes import IN_THE_BOX, SEED, Teacher, check, rle, turn_to
from tests.support.reference import run

STILL = {"type": "still-life", "cells": 8}


@pytest.mark.parametrize(
    ("task", "answers"),
    [
        (
            STILL,
            [
                ("b2o$o2bo$o2bo$b2o!", True, "pond"),
                ("2o4b2o$2o4b2o!", False, "2 separate"),
                ("2o$2o!", False, "4 cells"),
                ("8o!", False, "still changing"),
                ("x = 4, y = 2, rule = B/S012345678\n4o$4o!", False, "rule B3/S23"),
            ],
        ),
        (
            {"type": "oscillator", "period": 15},
            [("2bo4bo$2ob4ob2o$2bo4bo!", True, "period 15"), ("3o!", False, "period 2")],
        ),
        (
            {"type": "still-life", "cells": 12},
            [
                ("2o$o$2bo$b2o2$b2o$bo$3bo$2b2o!", False, "2 separate"),  # aircraft carriers
                ("o2bo$4o2$4o$o2bo!", True, "12 cells"),  # each table holds the other up
            ],
        ),
        ({"type": "spaceship"}, [("bo$2bo$3o!", True, "glider"), ("o!", False, "dies")]),
        (
            SEED,
            [
                ("b2o$2o$bo!", True, "1,103 generations"),  # the R-pentomino's published lifespan
                ("3o$bo!", False, "9 generations"),
                ("bo$3bo$2o2b3o!", False, "4 cells outside"),
                ("9$b2o$2o$bo!", False, "5 cells outside"),
            ],
        ),
    ],
)
def test_the_engine_checks_a_task(site, task, answers):
    teacher = Teacher(site)
    teacher.hand_out(task=task)
    ada = teacher.join("Ada")
    assert "empty" in check(site, ada)["text"]
    for pattern, solved, words in answers:
        site.command(ada, "load", pattern=IN_THE_BOX + pattern)
        verdict = check(site, ada)
        assert (verdict["solved"], words.lower() in verdict["text"].lower()) == (solved, True)
    [work] = teacher.pupils[0]["work"]
    assert (work["solved"], work["checks"]) == (True, len(answers) + 1)
    assert work["score"] == (1103 if task is SEED else None)


def test_an_answer_that_has_yet_to_settle_is_told_from_a_wrong_one(site):
    teacher = Teacher(site)
    teacher.hand_out(step=5)
    ada = teacher.join("Ada")
    for pattern, words in [("10o!", "Nearly! .* 2 generations"), ("4o!", "Not"), ("3o!", "Not")]:
        site.command(ada, "load", pattern=pattern)
        verdict = check(site, ada)
        assert re.match(words, verdict["text"]) and not verdict["solved"]
        assert ("Play it" in verdict["text"]) == (pattern == "10o!")


def test_the_best_seed_outlasts_worse_tries(start, database_url):
    teacher = Teacher(site := start(database_url=database_url))
    teacher.hand_out(task=SEED)
    ada = teacher.join("Ada")
    assert site.request(f"/api/sessions/{ada['id']}/best", b"")[0] == 404
    drawn = []
    for pattern in ("3o$bo!", "b2o$2o$bo!", "2o$o!", "9o!"):
        site.command(ada, "load", pattern=IN_THE_BOX + pattern)
        drawn.append(site.cells(ada))
        check(site, ada)
    assert site.request(f"/api/sessions/{ada['watch_id']}/best", b"")[0] == 403
    assert site.request(f"/api/sessions/{ada['id']}/best", b"")[0] == 200
    assert site.cells(ada) == drawn[1]
    site.command(ada, "undo")
    assert site.cells(ada) == drawn[-1]


def test_a_glider_counts_as_stopped_just_when_the_reference_says_so(site):
    teacher = Teacher(site)
    teacher.hand_out(task={"type": "stop-glider"})
    ada, outcomes = teacher.join("Ada"), set()
    glider = site.cells(ada)
    for shift, waited in [(0, 0), (1, 4), (-1, 0), (2, 0), (9, 8)]:
        site.request(f"/api/sessions/{ada['id']}/restart", b"")
        site.command(ada, "goto", generation=waited)
        block = {(shift + x, y) for x in (2, 3) for y in (2, 3)}
        site.command(ada, "set", cells=sorted(block))
        ending = run(run(glider, waited) | block, 300)
        outcomes.add(is_stopped := run(ending, 2) == ending)
        assert check(site, ada)["solved"] == is_stopped, shift
    assert outcomes == {True, False}
    site.command(ada, "load", pattern="2o$2o!")
    assert "has been erased" in check(site, ada)["text"]
    site.command(ada, "load", pattern=rle(glider | {(-3, -5)}))
    assert "1 cell too close" in check(site, ada)["text"]
    site.command(ada, "load", pattern=rle(glider | {(2, 2), (2, 3), (3, 2), (3, 3)}))
    site.command(ada, "goto", generation=60)
    assert "no longer in flight" in check(site, ada)["text"]


def test_a_pupil_who_switches_on_history_is_judged_by_the_live_cells(site):
    teacher = Teacher(site)
    teacher.hand_out(task={"type": "stop-glider"})
    ada = teacher.join("Ada")
    site.command(ada, "goto", generation=4)
    site.command(ada, "rule", rule="LifeHistory")
    assert "Nothing stops the glider yet" in check(site, ada)["text"]

    teacher.hand_out(task=SEED)
    ada = turn_to(site, ada, 3)
    marked = "x = 0, y = 0, rule = LifeHistory\n.2A$2A$.A9$5000B!"
    site.command(ada, "load", pattern=IN_THE_BOX + marked)
    assert check(site, ada)["score"] == 1103
    site.request(f"/api/sessions/{ada['id']}/best", b"")
    assert site.request(f"/api/sessions/{ada['id']}/pattern.rle")[1].endswith(b"\nb2o$2o$bo!\n")


def test_the_lesson_takes_45_minutes_and_its_notes_answer_its_tasks(site):
    steps, teacher = site.request("/api/lesson")[1], Teacher(site)
    assert sum(step["minutes"] for step in steps) == 45
    answers = {2: ("bo$obo$bo!", 0), 3: ("4o!", 2), 4: ("b3o$3o!", 0), 5: ("10o!", 2)}
    answers |= {6: ("bo$2bo$3o!", 0), 7: ("2o$2o!", 0), 8: ("b2o$2o$bo!", 0)}
    teacher.hand_out(step=1)
    assert len(run(site.cells(teacher.join("Ada")), 20)) == 3 + 4 + 0 + 4 * 3
    for number, (pattern, generations) in answers.items():
        teacher.hand_out(step=number)
        corner = -1 if number == 8 else 2
        site.command(ada := teacher.join("Ada"), "paste", pattern=pattern, x=corner, y=corner)
        site.command(ada, "goto", generation=generations)
        assert check(site, ada)["solved"], number
    assert len(steps) == number


def test_results_keep_names_as_text(site):
    teacher = Teacher(site)
    names = ["Zoë", 'Bo "B", jr', "=1+1", "+1", "-1", "@A1", "007", "true"]
    boards = list(map(teacher.join, names))
    teacher.hand_out(task=SEED, title="=Seeds")
    site.command(board := turn_to(site, boards[0], 2), "load", pattern=IN_THE_BOX + "b2o$2o$bo!")
    check(site, board)
    turn_to(site, boards[1], 2)
    rows = list(csv.reader(io.StringIO(teacher.ask("GET", "/results.csv")[1].decode("utf-8-sig"))))
    assert rows[:3] == [
        ["Name", "Tasks solved", "2. =Seeds", "2. Checks", "2. Best (generations)"],
        ["Zoë", "1", "solved", "1", "1103"],
        ['Bo "B", jr', "0", "not solved", "0", ""],
    ]
    assert rows[3:] == [[f"'{name}", "0", "not opened", "0", ""] for name in names[2:]]
    teacher.change(title='7b "Zoë"')
    headers = site.client.get(f"/api/classes/{teacher.id}/results.csv").headers
    assert headers["Content-Disposition"] == "attachment; filename=7b_Zoe_results.csv"

"""Every puzzle and ready lesson can be solved. solutions.json follows each one's last hint."""

import json
from itertools import product
from pathlib import Path

import pytest

from engine.formats import parse
from engine.solve import find_parent
from tests.support.classes import Teacher, check, rle
from tests.support.reference import GLIDER, normalised, picture, run, step

SOLUTIONS = json.loads(Path(__file__).with_name("solutions.json").read_text())


def cells_in(text):
    return set(map(tuple, parse(text).to_points().tolist()))


def inside(area, cells):
    x, y, width, height = area
    return {(a, b) for a, b in cells if x <= a < x + width and y <= b < y + height}


def future_of(cells, generations):
    for _ in range(generations + 1):
        yield cells
        cells = step(cells)


def test_every_puzzle_has_hints_and_is_solved_at_par_but_not_as_it_comes(site):
    puzzles = site.request("/api/puzzles")[1]["puzzles"]
    assert len(puzzles) >= 40 and [one["id"] for one in puzzles] == list(SOLUTIONS)
    page = site.request("/puzzles")[1].decode()
    for puzzle in puzzles:
        path, boards = (
            f"/api/puzzles/{puzzle['id']}/check",
            [puzzle["pattern"], SOLUTIONS[puzzle["id"]]],
        )
        untouched, solved = (site.request(path, {"pattern": one})[1] for one in boards)
        assert (untouched["solved"], solved["solved"]) == (False, True), puzzle["id"]
        assert solved["cost"] == puzzle["par"] and len(puzzle["hints"]) >= 2
        assert f'href="/puzzles/{puzzle["id"]}"' in page


@pytest.mark.long
def test_the_solver_finds_no_parent_below_par(site):
    for puzzle in site.request("/api/puzzles")[1]["puzzles"]:
        if puzzle["task"]["type"] == "parent":
            given = parse(rle(set(map(tuple, puzzle["guide"]["marks"]))))
            found = find_parent(given, puzzle["task"]["generations"]).pattern
            assert found.same_cells(given) or found.population >= puzzle["par"], puzzle["id"]


def test_the_reference_agrees_that_each_lamp_lights_just_when_it_should(site):
    for puzzle in site.request("/api/puzzles")[1]["puzzles"]:
        if (task := puzzle["task"])["type"] == "lamp":
            given, lit = cells_in(puzzle["pattern"]), []
            for case in product("10", repeat=len(task["inputs"])):
                off = [area for area, bit in zip(task["inputs"], case, strict=True) if bit == "0"]
                cells = cells_in(SOLUTIONS[puzzle["id"]]).difference(
                    *(inside(a, given) for a in off)
                )
                if any(inside(task["lamp"], one) for one in future_of(cells, task["generations"])):
                    lit.append("".join(case))
            assert lit == (task["lit"] or [""]), puzzle["id"]


def test_the_other_ready_lessons_take_45_minutes_and_their_answers_are_true(site):
    gliders, computing = (
        site.request(f"/api/lessons/{n}")[1]["steps"] for n in ("gliders", "computing")
    )
    assert [sum(one["minutes"] for one in steps) for steps in (gliders, computing)] == [45, 45]
    shapes = [normalised(cells) for cells in future_of(GLIDER, 9)]
    assert gliders[0]["task"]["answer"] == shapes.index(GLIDER, 1)
    assert gliders[2]["task"]["answer"] == min(x for x, _ in run(GLIDER, 100))
    for crash, name, left in [(gliders[4], "A block", "OO OO"), (computing[1], "Nothing", "")]:
        assert normalised(run(cells_in(crash["pattern"]), 80)) == picture(left)
        assert crash["task"]["choices"][crash["task"]["answer"] - 1] == name
    gun = cells_in(computing[0]["pattern"])
    periods = [age for age, cells in enumerate(future_of(gun, 40)) if gun < cells]
    assert periods == [computing[0]["task"]["answer"]]

    for lesson, solutions in {
        "gliders": {4: "about-turn", 6: "stop-the-glider", 7: "round-the-corner"},
        "computing": {3: "not", 4: "nor", 6: "and"},
    }.items():
        teacher = Teacher(site, lesson=lesson)
        for number, name in solutions.items():
            teacher.hand_out(step=number)
            site.command(ada := teacher.join("Ada"), "load", pattern=SOLUTIONS[name])
            assert check(site, ada)["solved"], name

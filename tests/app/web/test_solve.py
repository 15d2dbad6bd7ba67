"""The four questions over HTTP."""

import json

import pytest

import lifecast
from tests.support.forking import ForkedServer
from tests.support.patterns import points_of, soup
from tests.support.reference import picture, run, step
from tests.support.server import eventually

BLOCK = picture("OO OO")
HARD = {"pattern": lifecast.encode(soup(30, 30)).decode(), "generations": 4, "seconds": 60}


def ask(site, question, **body):
    status, answer = site.request(f"/api/solve/{question}", body)
    assert status == 200, answer
    return answer


def cells_of(answer):
    assert answer["result"] == "found" and answer["preview"]["width"] == answer["box"][2]
    return points_of(lifecast.parse(answer["pattern"]))


def test_each_question_has_a_route(site):
    block = "#CXRLE Pos=0,0\nx = 2, y = 2\n2o$2o!"
    assert run(cells_of(ask(site, "parent", pattern=block, generations=2)), 2) == BLOCK
    gliders = ask(site, "synthesis", pattern=block, gliders=2)
    assert run(cells_of(gliders), gliders["generations"]) == BLOCK
    ship = cells_of(ask(site, "ship", period=4, move=[2, 0], width=5))
    assert run(ship, 4) == {(x + 2, y) for x, y in ship}
    whole = cells_of(ask(site, "complete", pattern="OO.\nO.O\n..O", margin=2))
    assert step(whole) == whole and len(whole) == 7


def test_only_free_cells_change(site):
    half = {"pattern": "#Life 1.06\n0 0\n1 0", "margin": 0}
    assert cells_of(ask(site, "complete", **half, free="#Life 1.06\n0 1\n1 1\n2 2")) == BLOCK
    assert ask(site, "complete", **half, free="#Life 1.06\n0 1\n2 2") == {
        "result": "none",
        "bounds": "still life that differs from the pattern only at the 2 free cells",
        "proof": "Proved: there is no still life that differs from the pattern only at the 2 free "
        "cells.",
    }


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"pattern": "x = 1, y = 1, rule = WireWorld\nA!"}, "4 states"),
        ({"pattern": "o!", "seconds": 61}, "at most 60"),
        ({"pattern": "o!", "generations": 13}, "at most 12"),
        ({"pattern": "o!", "generation": 2}, "unknown field"),
    ],
)
def test_refusals_name_their_cause(site, body, cause):
    status, answer = site.request("/api/solve/parent", body)
    assert status == 400 and cause in answer["error"]


def test_searches_take_turns_under_the_budget_and_end_when_their_callers_hang_up(tmp_path):
    with ForkedServer(tmp_path, LIFECAST_METRICS="true") as server:

        def gauge(name):
            text = server.request("/metrics")[1].decode()
            return float(text.split(f"\nlifecast_{name} ")[1].split()[0])

        with server.begin_request("/api/solve/parent?job=j", json.dumps(HARD)):
            done = eventually(lambda: server.request("/api/progress?job=j")[1]["done"])
            assert done < 1 / 3  # of a minute, and `eventually` waits no longer than that
            assert gauge("board_bytes") > 2**24
            assert ask(server, "parent", pattern="o!")["result"] == "found"
        eventually(lambda: gauge("jobs") == 0 and gauge("board_bytes") < 2**24, seconds=5)


def test_a_paste_may_replace_an_area_as_one_edit(site):
    session = site.create(b"#Life 1.06\n0 0\n3 3\n9 9")
    site.command(session, "paste", pattern="2o$2o!", x=2, y=2, replacing=[0, 0, 4, 4])
    assert site.cells(session) == picture("OO OO", 2, 2) | {(9, 9)}
    site.command(session, "undo")
    assert site.cells(session) == {(0, 0), (3, 3), (9, 9)}

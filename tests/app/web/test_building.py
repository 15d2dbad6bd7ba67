"""Lanes, verdicts and every collision, checked by placing the piece and running the reference."""

import random

import pytest

import lifecast
from engine.formats import encode, parse
from engine.library import CLASSICS
from engine.pattern import Pattern
from engine.solve.gliders.glider import drawn, gliders_among
from tests.support.parts import BUCKAROO, EATER, SNARK, SYRINGE
from tests.support.patterns import points_of
from tests.support.reference import GLIDER, normalised, run
from tests.support.thinning import long

GLIDER_RLE, BLOCK = "bo$2bo$3o!", "2o$2o!"
AROUND = "lanes?area=-20,-20,70,70"


def ask(site, session, route, command):
    return site.request(f"/api/sessions/{session['id']}/{route}", command)[1]


def paste(pattern, x=0, y=0, **more):
    return {"type": "paste", "pattern": pattern, "x": x, "y": y, **more}


def cells_of(rle):
    return set(map(tuple, parse(rle).to_points().tolist()))


def bare(rle):
    part = parse(rle)
    return encode(part - Pattern(drawn(gliders_among(part.cells), 0).cells)).decode()


def put_at(site, session, rle, answer, place):
    """As a selection of the same size would land, since `x` and `y` are those of its frame."""
    phase, (_, _, width, height) = answer["phases"][place["age"]], parse(rle).bounds
    shape = normalised(run(cells_of(answer["pattern"] or rle), place["age"]))
    cells = [[x + 900 + phase["corner"][0], y + phase["corner"][1]] for x, y in shape]
    site.command(session, "set", cells=cells, alive=True)
    turning = {key: place[key] for key in ("turns", "flip")}
    area = [900 - 8, -8, width + 16, height + 16]
    site.command(session, "move", area=area, x=place["x"] - 8, y=place["y"] - 8, **turning)
    return site.cells(session)


@pytest.mark.parametrize(
    ("rle", "effect", "left"),
    [
        (EATER, "eats", 0),
        long(SNARK, "reflects", 5),
        (bare(SNARK), "reflects", 5),
        (BUCKAROO, "reflects", 5),
    ],
    ids=["eater", "Snark", "bare Snark", "buckaroo"],
)
def test_a_part_works_at_the_places_that_are_offered(site, rle, effect, left):
    session = site.create(GLIDER_RLE.encode())
    answer = ask(site, session, AROUND, paste(rle))
    [lane] = answer["lanes"]
    assert lane["glider"] == {"x": 1, "y": 1, "heading": [1, 1]}
    assert (answer["pattern"] is None) == (not gliders_among(parse(rle).cells))
    near = [place for place in lane["places"] if place["x"] + place["y"] < 20]
    assert {place["effect"] for place in near} == {effect}
    for flip in (False, True):
        place = random.Random(1).choice([one for one in near if one["flip"] == flip])
        both = put_at(site, site.create(GLIDER_RLE.encode()), rle, answer, place)
        part, after = run(both - GLIDER, 240), run(both, 240)
        assert (part <= after, len(after - part)) == (True, left)
        assert after - part != run(GLIDER, 240)


def test_an_eater_is_offered_every_place_at_which_it_works(site):
    session = site.create(GLIDER_RLE.encode())
    [lane] = ask(site, session, AROUND, paste(EATER))["lanes"]
    offered = {
        (one["x"], one["y"]) for one in lane["places"] if not one["turns"] and not one["flip"]
    }
    offered |= {(one["x"], one["y"]) for one in lane["places"] if one["turns"] == 3 and one["flip"]}
    for x in range(4, 17):
        works = False
        for way in (lambda i, j: (i, j), lambda i, j: (j, i)):
            eater = {(x + i, 10 + j) for i, j in (way(*cell) for cell in cells_of(EATER))}
            works |= run(GLIDER | eater, 60) == eater
        assert works == ((x, 10) in offered)


def test_a_conduit_is_a_part_and_a_block_is_not(site):
    session = site.create(GLIDER_RLE.encode())
    [lane] = ask(site, session, AROUND, paste(SYRINGE))["lanes"]
    assert {place["effect"] for place in lane["places"]} == {"converts"}
    assert ask(site, session, AROUND, paste(BLOCK))["lanes"] == []


def test_a_lane_ends_where_something_is_in_the_way(site):
    session = site.create(GLIDER_RLE.encode())
    site.command(session, "paste", pattern=BLOCK, x=20, y=20)
    [lane] = ask(site, session, AROUND, paste(EATER))["lanes"]
    assert lane["length"] == 17
    assert 10 < max(place["x"] for place in lane["places"]) < 20


@pytest.mark.parametrize(
    ("piece", "kind", "census"),
    [
        (paste(BLOCK, 40, 0), "misses", None),
        (paste(BLOCK, 10, 10), "leaves", {}),
        (paste(BLOCK, 6, 10), "leaves", {"block": 6, "blinker": 5, "pond": 2}),
        (paste(GLIDER_RLE, 10, 10, turns=2), "leaves", {}),
    ],
)
def test_verdicts_say_what_is_left(site, piece, kind, census):
    session = site.create(GLIDER_RLE.encode())
    site.command(session, "paste", pattern=BLOCK, x=-60, y=60)
    verdict = ask(site, session, "verdict", piece)
    left = verdict["census"] and {one["name"]: one["count"] for one in verdict["census"]}
    assert (verdict["kind"], left or None) == (kind, census or None)
    assert (verdict["census"] is None) == (census is None)


def test_a_verdict_says_when_a_glider_is_eaten_or_where_it_is_reflected_to(site):
    for part in (SNARK, BUCKAROO):
        [glider] = gliders_among(parse(part).cells)
        body = parse(part) - Pattern(drawn([glider], 0).cells)
        session = site.create(
            b"#CXRLE Pos=%d,%d\n" % body.bounds[:2] + bare(part).encode().split(b"\n", 1)[1]
        )
        incoming = drawn([glider], 0)
        verdict = ask(
            site,
            session,
            "verdict",
            paste(encode(incoming.at(0, 0)).decode(), *incoming.bounds[:2]),
        )
        [out], time = verdict["gliders"], verdict["generations"]
        still = run(site.cells(session), time)
        flying = run(site.cells(session) | set(glider.points(0)), time) - still
        (dx, dy), middle = out["heading"], (out["x"], out["y"])
        assert (verdict["kind"], len(flying)) == ("reflected", 5)
        assert run(flying, 4) == {(x + dx, y + dy) for x, y in flying}
        assert all(max(abs(x - middle[0]), abs(y - middle[1])) <= 2 for x, y in flying)
    session = site.create(GLIDER_RLE.encode())
    [lane] = ask(site, session, AROUND, paste(EATER))["lanes"]
    place = {key: lane["places"][5][key] for key in ("x", "y", "turns", "flip")}
    verdict = ask(site, session, "verdict", paste(EATER, **place))
    site.command(session, "paste", pattern=EATER, **place)
    eater, time = site.cells(session) - GLIDER, verdict["generations"]
    assert verdict["kind"] == "eaten"
    assert run(eater | GLIDER, time) == eater != run(eater | GLIDER, time - 1)


def test_a_glider_and_a_block_collide_as_is_published(site):
    session = site.create(BLOCK.encode())
    answer = ask(site, session, "collisions", paste(GLIDER_RLE, -30, -9))
    found = {
        tuple((one["name"], one["count"]) for one in outcome["census"]): outcome["ways"]
        for outcome in answer["outcomes"]
    }
    pi = ("block", 6), ("blinker", 5), ("pond", 2)
    assert (found, answer["complete"]) == (
        {(): 6, (("block", 1),): 2, (("honey farm", 1),): 2, pi: 2},
        True,
    )
    for outcome, population in zip(answer["outcomes"], [0, 4, 24, 55], strict=True):
        dx, dy = outcome["shift"]
        glider = {(x - 30 + dx, y - 9 + dy) for x, y in run(GLIDER, outcome["age"])}
        assert len(run(glider | site.cells(session), 240)) == population


def test_the_collision_in_which_a_part_works_comes_first(site):
    session, snark = site.create(GLIDER_RLE.encode()), CLASSICS["snark"].at_rest().at(0, 0)
    held = paste(lifecast.encode(snark).decode(), 20, 20)
    first, *others = ask(site, session, "collisions", held)["outcomes"]
    assert [one["name"] for one in first["census"]] == ["Snark", "glider"]
    assert first["effect"] == "reflects" not in [one["effect"] for one in others]
    part = points_of(snark.moved(20, 20).moved(*first["shift"]))
    later, missed = run(part | GLIDER, 160), run(GLIDER, 160)
    assert part < later and len(later - part) == 5 and later - part != missed


def test_a_selection_of_two_gliders_is_collided_in_every_way(site):
    session = site.create(GLIDER_RLE.encode())
    site.command(session, "paste", pattern=GLIDER_RLE, x=20, y=0, turns=1)
    answer = ask(
        site, session, "collisions", {"type": "move", "area": [0, 0, 30, 9], "x": 0, "y": 0}
    )
    singles = {
        one["census"][0]["name"]: one["pair"]["pattern"]
        for one in answer["outcomes"]
        if [count["count"] for count in one["census"]] == [1]
    }
    assert {"block", "blinker", "beehive", "pond", "eater", "glider"} <= set(singles)
    assert {"honey farm", "traffic light"} <= set(singles)
    assert len(run(cells_of(singles["eater"]), 60)) == 7


@pytest.mark.parametrize(
    ("board", "piece", "cause"),
    [
        (BLOCK, paste(BLOCK, 9, 9), "never meet"),
        (BLOCK, paste(GLIDER_RLE, 900, 0), "near something"),
        ("b2o$2o$bo!", paste(GLIDER_RLE, 9, 9), "still life, an oscillator or a spaceship"),
        (f"x = 0, y = 0, rule = /2/3\n{BLOCK}", paste(BLOCK, 9, 9), "3 states"),
    ],
)
def test_collisions_that_cannot_be_tried_say_why(site, board, piece, cause):
    assert cause in ask(site, site.create(board.encode()), "collisions", piece)["error"]

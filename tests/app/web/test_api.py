import gzip
import io
import threading

import numpy as np
import pytest
from PIL import Image

import lifecast
from app.protocol.limits import MAX_CELLS_PER_COMMAND
from tests.support import reference
from tests.support.patterns import points_of, soup
from tests.support.reference import GLIDER, normalised, picture
from tests.support.server import eventually

GLIDER_RLE = b"#N Glider\n#C A note\nx = 3, y = 3\nbo$2bo$3o!"
ENDLESS = lifecast.encode(soup(300, 300, "Life:T300,300"))


def route(session, name, link="id"):
    return f"/api/sessions/{session[link]}/{name}"


def test_a_session_is_created_paused_run_and_exported(site):
    session = site.create(gzip.compress(GLIDER_RLE))
    assert session["url"].endswith(f"/s/{session['id']}")
    assert session["watch_url"].endswith(f"/s/{session['watch_id']}")
    assert (session["population"], session["rule"], session["playing"]) == (5, "B3/S23", False)
    assert site.state(session) == session
    assert site.command(session, "step", generations=7)["generation"] == 7
    exported = lifecast.parse(site.request(route(session, "pattern.rle"))[1])
    assert points_of(exported) == reference.run(GLIDER, 7)
    assert (exported.generation, exported.name, exported.comments) == (7, "Glider", ("A note",))


def test_a_body_is_a_file_whatever_its_content_type(site):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert site.request("/api/sessions", GLIDER_RLE, headers=form)[1]["population"] == 5


def test_numbers_pass_two_to_the_fifty_three(site):
    session, far = site.create(GLIDER_RLE), 2**60 - 4
    assert site.command(session, "goto", generation=str(far))["generation"] == far
    site.command(session, "set", cells=[[2**62, str(-(2**62))]], alive=True)
    moved = {(x + far // 4, y + far // 4) for x, y in GLIDER}
    assert site.cells(session) == moved | {(2**62, -(2**62))}


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        (b"{", 400, "truncated"),
        (b"[" * 100_000, 400, "object"),
        ({"type": "explode"}, 400, "explode"),
        ({"type": "set"}, 400, "cells"),
        ({"type": "set", "cells": [[0.5, 0]]}, 400, "integer"),
        ({"type": "set", "cells": [[True, 0]]}, 400, "integer"),
        ({"type": "set", "cells": [[0, 0], [4, 0]]}, 400, "(4, 0) is outside"),
        ({"type": "set", "cells": [[0, 0]] * (MAX_CELLS_PER_COMMAND + 1)}, 400, "100,000"),
        ({"type": "clear", "id": "x" * 5_000_000}, 413, "4 MB"),
        ({"type": "step", "generation": 2}, 400, "unknown field"),
        ({"type": "step", "generations": -1}, 400, "starts at generation 0"),
        ({"type": "goto", "generation": 2**60 + 1}, 400, "2^60"),
        ({"type": "random", "density": 2}, 400, "density"),
        ({"type": "speed", "rate": 0}, 400, "rate"),
        ({"type": "rule", "rule": "NoSuchRule"}, 400, "NoSuchRule"),
        ({"type": "rule", "rule": "Life:T2,2"}, 409, "crop"),
        ({"type": "load", "pattern": "hello"}, 400, "no pattern format"),
        ({"type": "load", "library": "../secrets"}, 404, "no pattern"),
        ({"type": "paste", "pattern": "3o!", "x": 2, "y": 0}, 400, "outside the board"),
        ({"type": "erase", "area": [0, 0, 0, 1]}, 400, "at least 1"),
        ({"type": "title", "title": "x" * 101}, 400, "100"),
        ({"type": "undo"}, 409, "nothing to undo"),
        ({"type": "redo"}, 409, "nothing to redo"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(site, command, status, cause):
    session = site.create(b"x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!")
    before = site.cells(session)
    refusal = site.request(route(session, "commands"), command)
    assert (refusal[0], cause in refusal[1]["error"]) == (status, True), refusal
    assert (site.state(session), site.cells(session)) == (session, before)


def test_the_largest_stroke_lands_whole(site):
    cells = [[x, x % 7] for x in range(MAX_CELLS_PER_COMMAND)]
    assert site.command(site.create(), "set", cells=cells)["population"] == len(cells)


def test_a_command_with_a_pattern_may_be_larger_than_others(site):
    pattern = "o!".ljust(5_000_000)
    assert site.command(site.create(), "paste", pattern=pattern, x=0, y=0)["population"] == 1


def test_a_command_sent_again_is_applied_once_even_after_a_restart(start):
    first = start()
    session = first.create(GLIDER_RLE)
    for _ in range(2):
        assert first.command(session, "step", id="once")["generation"] == 1
    first.close()
    assert start().command(session, "step", id="once")["generation"] == 1


def test_random_fills_its_area_at_its_density_and_starts_a_run(site):
    session = site.create(GLIDER_RLE)
    site.command(session, "step")
    state = site.command(session, "random", density=0.25)
    assert (state["generation"], state["population"]) == (0, pytest.approx(256**2 / 4, rel=0.04))
    assert {x for x, _ in site.cells(session)} == set(range(-128, 128))
    assert (
        site.command(session, "random", density=1, area=[5, 5, 4096, 4096])["population"] == 2**24
    )
    too_wide = {"type": "random", "area": [0, 0, 4097, 4096]}
    assert "4,096" in site.request(route(session, "commands"), too_wide)[1]["error"]


def test_editing_an_area(site):
    session = site.create(b"3o$o5bo!")
    site.command(session, "move", area=[0, 0, 3, 2], x=10, y=10, turns=1)
    assert site.cells(session) == {(6, 1)} | picture("OO .O .O", 10, 10)
    site.command(session, "erase", area=[10, 10, 2, 3], outside=True)
    site.command(session, "paste", library="glider", x=-9, y=0, flip=True)
    site.command(session, "fill", area=[11, 11, 2, 2], density=1)
    site.command(session, "erase", area=[10, 10, 1, 1])
    ship = points_of(lifecast.parse(site.request(route(session, "pattern.rle?area=-9,0,3,3"))[1]))
    assert site.cells(session) - ship == picture(".O. .OO .OO", 10, 10)
    assert min(ship)[0] == -9
    assert len(ship) == 5


def test_changing_the_world_keeps_the_pattern_and_crops_only_when_told(site):
    session = site.create(b"#CXRLE Pos=1000,1000\nbo$2bo$3o!")
    assert site.command(session, "rule", rule="b36s23:t8,8")["rule"] == "B36/S23:T8,8"
    assert normalised(site.cells(session)) == GLIDER
    assert site.command(session, "rule", rule="Life:P2,2", crop=True)["population"] < 5
    site.command(session, "undo")
    site.command(session, "undo")
    assert site.cells(session) == {(x + 1000, y + 1000) for x, y in GLIDER}


def test_a_jump_that_takes_too_long_gets_409_with_the_generation_reached(start):
    site = start(jump_seconds=0.2)
    session = site.create(ENDLESS)
    status, refusal = site.request(
        route(session, "commands"), {"type": "goto", "generation": 2**60}
    )
    assert status == 409
    assert 0 < refusal["generation"] == site.state(session)["generation"]
    assert site.cells(session) == points_of(
        lifecast.advance(lifecast.parse(ENDLESS), refusal["generation"])
    )


def test_a_later_command_ends_a_jump_and_then_applies(site):
    session, answers = site.create(ENDLESS), []
    jump = {"type": "goto", "generation": 2**60}
    jumper = threading.Thread(
        target=lambda: answers.append(site.request(route(session, "commands"), jump))
    )
    jumper.start()
    eventually(lambda: site.state(session)["generation"])
    state = site.command(session, "set", cells=[[0, 0]])
    jumper.join()
    assert (answers[0][0], answers[0][1]["generation"]) == (409, state["generation"])
    assert (0, 0) in site.cells(session)


def test_a_pattern_that_outgrows_its_memory_stops_and_says_so(start):
    site = start(session_memory_mb=1)
    session = site.create(lifecast.encode(soup(30, 30, "B2/S")))
    status, refusal = site.request(
        route(session, "commands"), {"type": "goto", "generation": 10**6}
    )
    assert (status, "1 MB of memory" in refusal["error"]) == (409, True)
    assert site.command(session, "clear")["population"] == 0


def test_a_watcher_can_look_and_copy_but_never_change_or_learn_the_editing_link(site):
    session = site.create(GLIDER_RLE)
    secret, watching = session["id"][10:].encode(), {"id": session["watch_id"]}
    assert site.state(watching)["id"] == session["watch_id"]
    for name, method in [("commands", "POST"), ("pattern", "PUT"), ("relink", "POST")]:
        assert site.request(route(watching, name), {"type": "clear"}, method)[0] == 403
    api = ["pattern.rle", "pattern.png", "qr.svg", "history", "notes", "identity"]
    pages = [f"/s/{watching['id']}", f"/s/{watching['id']}/embed", f"/s/{session['id']}/embed"]
    for path in [
        *pages,
        f"/api/sessions/{watching['id']}",
        *(route(watching, name) for name in api),
    ]:
        response = site.client.get(path)
        assert (response.status_code, secret in response.data) == (200, False), path
    status, copy = site.request(route(watching, "fork"), b"")
    assert (status, copy["source"], site.cells(copy)) == (201, session["watch_id"], GLIDER)
    site.command(copy, "clear")
    assert site.cells(session) == GLIDER
    assert site.request(route(session, "fork"), b"")[1]["source"] == session["watch_id"]


def test_replacing_the_editing_link_keeps_the_watch_link(site):
    session = site.create(GLIDER_RLE)
    fresh = site.request(route(session, "relink"), b"")[1]
    assert site.request(f"/api/sessions/{session['id']}")[0] == 404
    assert (fresh["watch_id"], site.cells(fresh)) == (session["watch_id"], GLIDER)


def test_an_unknown_link_gets_a_helpful_page(site):
    real = site.create()["id"]
    for link in (real[:-1], real[:10] + "x" * 20, "é" * 30):
        status, page = site.request(f"/s/{link}")
        assert (status, b"Start a new board" in page) == (404, True)


def test_a_link_unfurls_with_its_title_as_text_and_a_picture(site):
    session = site.create(GLIDER_RLE)
    site.command(session, "title", title='"><b>Mine')
    page = site.request(f"/s/{session['id']}")[1].decode()
    assert 'og:title" content="&#34;&gt;&lt;b&gt;Mine"' in page
    assert f'og:image" content="http://localhost{route(session, "cover.png", "watch_id")}"' in page
    assert Image.open(io.BytesIO(site.request(route(session, "pattern.png"))[1])).size == (
        1200,
        630,
    )


def test_a_png_of_an_area_shows_its_cells(site):
    png = site.request(
        route(site.create(GLIDER_RLE), "pattern.png?area=0,0,4,4&width=64&height=64")
    )[1]
    lit = np.argwhere(np.array(Image.open(io.BytesIO(png)))[8::16, 8::16])
    assert {(x, y) for y, x in lit.tolist()} == GLIDER


@pytest.mark.parametrize(
    ("code", "query", "frames"), [(b"xp15_4r4z4r4", "", 15), (b"xq4_153", "?frames=9", 9)]
)
def test_a_gif_has_one_period_or_the_frames_asked_for(site, code, query, frames):
    film = Image.open(io.BytesIO(site.request(route(site.create(code), f"pattern.gif{query}"))[1]))
    assert (film.n_frames, film.info["loop"]) == (frames, 0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pattern.gif?frames=301", "300"),
        ("pattern.png?width=2049", "2,048"),
        ("pattern.png?area=1,2", "4 whole numbers"),
        ("pattern.png?area=99999999999999999999,0,1,1", "edge of the plane"),
        ("pattern.doc", "unknown format"),
        ("identity?at=99999999999999999999,0", "nothing alive"),
    ],
)
def test_a_bad_export_names_its_cause(site, name, cause):
    assert cause in site.request(route(site.create(GLIDER_RLE), name))[1]["error"]


def test_identifying_the_board_an_area_and_an_object(site):
    session = site.create(b"bo8b2o$2bo7b2o$3o!")
    assert site.request(route(session, "identity?at=1,1"))[1]["name"] == "glider"
    assert site.request(route(session, "identity?area=9,0,4,4"))[1]["name"] == "block"
    whole = site.request(route(session, "identity"))[1]
    assert (whole["census"], whole["places"]["xs4_33"]) == (
        {"xq4_153": 1, "xs4_33": 1},
        [[10, 0, 2, 2]],
    )


def test_when_an_object_first_appears(site):
    session = site.create(b"b2o$2o$bo!")
    assert site.request(route(session, "appearance?of=xq4_153"))[1]["generation"] == 69
    too_soon = site.request(route(session, "appearance?of=glider&generations=68"))[1]
    assert too_soon == {"generation": None, "area": None, "until": 68}
    assert site.request(route(session, "appearance?of=no-such-thing"))[0] == 404


def test_an_identity_says_what_is_emitted_and_how_cells_change(site):
    session = site.create()
    site.command(session, "load", library="blinker-puffer")
    site.command(session, "goto", generation=80)
    puffer = site.request(route(session, "identity"))[1]
    assert (puffer["period"], puffer["dx"], puffer["speed"]) == (8, -4, "c/2 orthogonal")
    assert puffer["emits"] == [
        {"apgcode": "xp2_7", "direction": None, "count": 1, "name": "blinker"}
    ]
    blinker = site.request(route(site.create(b"3o!"), "identity?at=1,0"))[1]
    assert (blinker["heat"], blinker["period_map"]["rows"]) == (4, [".b.", "bab", ".b."])
    assert blinker["links"]["catagolue"] == "https://catagolue.hatsya.com/object/xp2_7/b3s23"

"""Timing and laying down pieces, and a board's notes."""

import io

import numpy as np
import pytest
from PIL import Image

import lifecast
from app.commands import advance
from tests.support.reference import GLIDER, normalised, run
from tests.support.viewer import Viewer

GLIDER_RLE = "bo$2bo$3o!"
LABELLED = b'#C [[ AUTOSTART LABEL 1 0 8 "top" ]]\nbo$2bo$3o!'


def ask(site, session, route, body=None):
    return site.request(f"/api/sessions/{session['id']}/{route}", body)[1]


def labels(site, session):
    return [(one["text"], one["x"], one["y"]) for one in ask(site, session, "notes")["labels"]]


def shifted(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


@pytest.mark.parametrize(
    ("mode", "result"),
    [("or", {0, 1, 2, 3, 9}), ("xor", {1, 2, 3, 9}), ("copy", {0, 2, 3, 9}), ("and", {0, 9})],
)
def test_a_piece_meets_the_board_as_its_mode_says(start, mode, result):
    site = start()
    pasted, moved = site.create(b"2o7bo!"), site.create(b"2o7bo5$ob2o!")
    site.command(pasted, "paste", pattern="ob2o!", x=0, y=0, mode=mode)
    site.command(moved, "move", area=[0, 5, 4, 1], x=0, y=0, mode=mode)
    site.close()
    site = start()
    assert site.cells(pasted) == site.cells(moved) == {(x, 0) for x in result}
    site.command(pasted, "undo")
    assert site.cells(pasted) == {(0, 0), (1, 0), (9, 0)}


def test_marks_are_not_in_the_way_of_xor(site):
    session = site.create(b"x = 2, y = 1, rule = LifeHistory\nAB!")
    site.command(session, "paste", pattern="2o!", x=0, y=0, mode="xor")
    assert site.cells(session) == {(1, 0)}


def test_a_paste_is_advanced_alone_under_the_boards_rule(site):
    session = site.create(b"x = 0, y = 0, rule = B36/S23:T16,16\n!")
    seed = {(x, y) for x in range(3) for y in (0, 2)}
    site.command(session, "paste", pattern="3o2$3o!", x=-8, y=-8, generations=3)
    assert site.cells(session) == shifted(normalised(run(seed, 3, birth=(3, 6))), -8, -8)
    assert run(seed, 3, birth=(3, 6)) != run(seed, 3)
    site.command(session, "clear")
    site.command(session, "paste", pattern=GLIDER_RLE, x=2, y=3, generations=4 * 10**15)
    assert (site.cells(session), site.state(session)["generation"]) == (shifted(GLIDER, 2, 3), 0)


def test_only_a_selection_or_only_the_rest_advances(site):
    session, blinker = site.create(b"bo$2bo$3o8$3o!"), {(0, 10), (1, 10), (2, 10)}
    site.command(session, "advance", area=[0, 0, 3, 3], generations=5)
    assert site.cells(session) == run(GLIDER, 5) | blinker
    site.command(session, "advance", area=[0, 0, 6, 6], outside=True)
    assert site.cells(session) == run(GLIDER, 5) | run(blinker, 1)
    site.command(session, "move", area=[0, 0, 6, 6], x=20, y=0, generations=2)
    assert site.cells(session) == shifted(run(GLIDER, 7), 20, 0) | run(blinker, 1)


def test_advancing_that_takes_too_long_changes_nothing(site, monkeypatch):
    monkeypatch.setattr(advance, "TRIAL_SECONDS", 0.05)
    session = site.create(b"x = 0, y = 0, rule = B2/S\n2o$o!")
    command = {"type": "advance", "area": [0, 0, 2, 2], "generations": 10**9}
    assert "too long" in ask(site, session, "commands", command)["error"]
    assert site.state(session)["population"] == 3


def test_a_spaceship_steps_back_before_its_start_and_a_methuselah_does_not(site):
    session, paste = site.create(), {"type": "paste", "pattern": GLIDER_RLE, "x": 0, "y": 0}
    piece = ask(site, session, "piece?generations=-7", paste)
    x, y = piece["corner"]
    site.command(session, "paste", pattern=GLIDER_RLE, x=x, y=y, generations=piece["generations"])
    assert run(site.cells(session), 7) == GLIDER
    refusal = ask(site, session, "piece?generations=-1", paste | {"pattern": "3o$o!"})
    assert "only an oscillator or a spaceship" in refusal["error"]


@pytest.mark.parametrize("grid", ["", ":T200,200"])
def test_a_preview_is_the_true_future_and_leaves_the_board_alone(site, grid):
    session = site.create(
        f"#CXRLE Pos=-12,-12\nx = 3, y = 3, rule = B3/S23{grid}\n{GLIDER_RLE}".encode()
    )
    before, paste = site.cells(session), {"type": "paste", "pattern": "2o$2o!", "x": 0, "y": 0}
    strip = ask(site, session, "trial.png?area=-6,-6,20,16&frames=30&every=2", paste)
    frames = np.array(Image.open(io.BytesIO(strip))).reshape(30, 16, 20)
    cells = before | {(0, 0), (1, 0), (0, 1), (1, 1)}
    for frame in frames:
        inside = {(x, y) for x, y in cells if -6 <= x < 14 and -6 <= y < 10}
        assert {(x - 6, y - 6) for y, x in np.argwhere(frame)} == inside
        cells = run(cells, 2)
    assert site.cells(session) == before
    for query in ("area=0,0,257,1", "area=0,0,9,9&frames=101", "area=0,0,9,9&every=17"):
        assert "error" in ask(site, session, f"trial.png?{query}", paste)


def test_notes_are_stored_copied_exported_and_undone_without_moving_the_board(start):
    site = start()
    session = site.create(LABELLED)
    assert not session["playing"]
    site.command(session, "step", generations=8)
    site.command(session, "set", cells=[[30, 30], [30, 31], [31, 30]])
    site.command(session, "goto", generation=4)
    site.command(session, "label", text="ship", x=2, y=2, track=[0.25, 0.25], colour="#ff0000")
    site.command(session, "viewpoint", name="Here", x=str(2**61), y=0, zoom=4)
    site.command(session, "notes", author="Me", comments=["one\ntwo"])
    assert site.command(session, "goto", generation=12)["population"] == 9
    site.close()
    site = start()
    copy, exported = ask(site, session, "fork", b""), ask(site, session, "pattern.rle")
    for board in (copy, site.create(exported)):
        notes = ask(site, board, "notes")
        assert (notes["author"], notes["comments"]) == ("Me", ["one", "two"])
        assert [(view["name"], view["x"]) for view in notes["viewpoints"]] == [("Here", 2**61)]
        ship = lifecast.parse(ask(site, board, "pattern.rle")).annotations.labels[1]
        assert (ship.x, ship.y, ship.colour) == (4, 4, "#ff0000")
    for _ in range(3):
        assert site.command(session, "undo")["generation"] == 12
    assert labels(site, session) == [("top", 1, 0)]
    site.command(session, "goto", generation=0)
    site.command(session, "redo")
    assert [text for text, *_ in labels(site, session)] == ["top", "ship"]
    assert site.command(session, "goto", generation=12)["population"] == 9


def test_labels_go_with_their_cells(site):
    session = site.create(LABELLED)
    site.command(session, "move", area=[0, 0, 3, 3], x=10, y=10, turns=1)
    assert labels(site, session) == [("top", 12, 11)]
    clip = ask(site, session, "pattern.rle?area=10,10,3,3").decode()
    site.command(session, "paste", pattern=clip, x=20, y=20, flip=True)
    assert labels(site, session) == [("top", 12, 11), ("top", 20, 21)]
    assert {(12, 11), (20, 21)} <= site.cells(session)
    site.command(session, "erase", area=[10, 10, 3, 3])
    site.command(session, "clear")
    assert labels(site, session) == []
    for expected in ([(20, 21)], [(12, 11), (20, 21)], [(12, 11)], [(1, 0)]):
        site.command(session, "undo")
        assert [label[1:] for label in labels(site, session)] == expected


def test_people_see_each_others_labels_and_undo_only_their_own(server):
    session = server.create()
    with Viewer(server, session["id"]) as one, Viewer(server, session["id"]) as other:
        other.send("hello", author="other")
        one.ask("label", text="mine", x=str(2**60 + 1), y=0)
        other.until(lambda: other.latest("labels"))
        [seen] = other.latest("labels")["labels"]
        assert seen["x"] == str(2**60 + 1)
        other.ask("label", key=seen["key"], text="reworded")
        other.ask("label", text="theirs", x=0, y=0)
        one.ask("undo")
        assert labels(server, session) == [("theirs", 0, 0)]
        assert other.ask("remove", key=seen["key"])["code"] == "not_found"


@pytest.mark.parametrize(
    ("labelled", "command", "cause"),
    [
        ((2000, 1), {"type": "label", "text": "a", "x": 0, "y": 0}, "2,000 labels"),
        ((200, 500), {"type": "label", "text": "a", "x": 0, "y": 0}, "100,000 characters"),
        ((2000, 1), {"type": "paste", "pattern": LABELLED.decode(), "x": 9, "y": 9}, "2,000"),
        ((0, 0), {"type": "label", "text": "a" * 501, "x": 0, "y": 0}, "500"),
        ((0, 0), {"type": "label", "text": "a"}, "Give `text`, `x` and `y`"),
        ((0, 0), {"type": "label", "text": "a", "x": 2**63, "y": 0}, "outside the board"),
        ((0, 0), {"type": "notes", "comments": ["a" * 300_001]}, "300,000"),
    ],
    ids=range(7),
)
def test_a_limit_on_notes_leaves_the_board_as_it_was(site, labelled, command, cause):
    count, length = labelled
    session = site.create((f'#C [[ LABEL 0 0 1 "{"a" * length}" ]]\n' * count + "3o!").encode())
    assert cause in ask(site, session, "commands", command)["error"]
    assert (len(labels(site, session)), site.state(session)["population"]) == (count, 3)

"""Edits, time travel and undo: by example. test_mishaps.py tries them at random."""

import pytest

import lifecast
from app.history.graph import MAX_SAMPLES, Graph
from app.session import graph_filler
from tests.support import reference
from tests.support.patterns import cells_of, points_of, soup
from tests.support.reference import GLIDER, picture, run
from tests.support.server import eventually
from tests.support.thinning import thinned

BLOCK, OTHER_BLOCK = picture("OO OO", -20, 0), picture("OO OO", -30, 0)


class Board:
    def __init__(self, site, pattern=b"bo$2bo$3o!"):
        self.site, self.session = site, site.create(pattern)

    def do(self, author, kind, **fields):
        if "cells" in fields:
            fields["cells"] = list(fields["cells"])
        path, headers = f"/api/sessions/{self.session['id']}/commands", {"Lifecast-Author": author}
        return self.site.request(path, {"type": kind, **fields}, headers=headers)[0]

    def now(self):
        return self.site.state(self.session)["generation"], self.site.cells(self.session)


def test_going_forward_after_a_rewind_replays_edits_until_someone_edits(site):
    board = Board(site)
    board.do("a", "goto", generation=8)
    board.do("a", "set", cells=BLOCK)
    board.do("a", "goto", generation=7)
    assert board.now() == (7, run(GLIDER, 7))
    board.do("a", "step")
    assert board.now() == (8, run(GLIDER, 8) | BLOCK)
    board.do("b", "goto", generation=4)
    board.do("b", "set", cells=OTHER_BLOCK)
    board.do("b", "goto", generation=12)
    assert board.now() == (12, run(GLIDER, 12) | OTHER_BLOCK)
    board.do("b", "undo")
    board.do("b", "goto", generation=12)
    assert board.now() == (12, run(GLIDER, 12) | BLOCK)


def test_undo_returns_to_the_edit_and_redo_to_where_it_left(site):
    board = Board(site)
    board.do("a", "goto", generation=3)
    board.do("a", "set", cells=BLOCK)
    board.do("a", "goto", generation=50)
    board.do("a", "play")
    board.do("a", "undo")
    assert board.now() == (3, run(GLIDER, 3))
    assert not site.state(board.session)["playing"]
    board.do("a", "redo")
    assert board.now() == (50, run(GLIDER, 50) | BLOCK)


def test_undo_keeps_the_present_and_other_peoples_later_edits(site):
    board = Board(site)
    board.do("a", "set", cells=BLOCK)
    board.do("b", "goto", generation=9)
    board.do("b", "set", cells=OTHER_BLOCK)
    board.do("b", "step")
    board.do("a", "undo")
    assert board.now() == (10, run(GLIDER, 10) | OTHER_BLOCK)
    assert board.do("a", "undo") == 409


def test_anyone_can_undo_a_clear_and_what_was_drawn_since_is_kept(site):
    board = Board(site)
    board.do("a", "goto", generation=5)
    board.do("a", "play")
    board.do("a", "clear")
    assert (board.now(), site.state(board.session)["playing"]) == ((0, set()), False)
    board.do("a", "set", cells=BLOCK)
    board.do("b", "undo")
    assert board.now() == (5, run(GLIDER, 5) | BLOCK)


def test_a_run_starts_at_its_files_generation(site):
    board = Board(site, b"#CXRLE Gen=100\nbo$2bo$3o!")
    board.do("a", "step", generations=4)
    board.do("a", "set", cells=BLOCK)
    assert board.do("a", "goto", generation=99) == 400
    history = site.request(f"/api/sessions/{board.session['id']}/history")[1]
    assert (history["start"], history["end"], history["edits"]) == (100, 104, [104])


def test_history_is_bounded_yet_every_generation_stays_exact(site, eager_checkpoints):
    start = soup(64, 64, "Life:T64,64")
    board = Board(site, lifecast.encode(start))
    sizes = []
    for _ in range(60):
        board.do("a", "step", generations=10)
        sizes.append(site.hub.database.total_size())
    assert max(sizes) < 8 * sizes[0]
    for generation in (599, 301, 17, 0):
        board.do("a", "goto", generation=generation)
        assert board.now()[1] == points_of(lifecast.advance(start, generation))


def test_the_population_graph_is_bounded_and_spans_the_run():
    graph = Graph([])
    for tick in range(20_000):
        graph.record(tick, tick, run_start=0)
        assert len(graph.samples) <= MAX_SAMPLES
    assert (graph.samples[0], graph.samples[-1]) == ((0, 0), (19_999, 19_999))
    assert sum(5000 < tick < 15_000 for tick, _ in graph.samples) > 50


def filled_history(board):
    path = f"/api/sessions/{board.session['id']}/history"
    return eventually(lambda: not (history := board.site.request(path)[1])["filling"] and history)


def test_the_graph_of_a_jump_is_filled_in_with_true_values_and_the_true_peak(site):
    board = Board(site, b"b2o$2o$bo!")
    board.do("a", "goto", generation=1103)
    history = filled_history(board)
    assert (history["gaps"], max(history["populations"], key=lambda pair: pair[1])) == (
        [],
        [821, 319],
    )
    assert len(history["populations"]) > 130
    cells, at = reference.R_PENTOMINO, 0
    for generation, population in history["populations"][:40]:
        cells, at = run(cells, generation - at), generation
        assert population == len(cells)


def test_what_would_cost_too_much_to_fill_in_stays_a_gap(site, monkeypatch):
    monkeypatch.setattr(graph_filler, "_ALLOWANCE", 1e-9)
    board = Board(site, b"b2o$2o$bo!")
    board.do("a", "goto", generation=2**40)
    history = filled_history(board)
    known = [generation for generation, _ in history["populations"]]
    assert history["gaps"][-1] == known[-2:]


def test_undoing_an_edit_of_the_past_brings_back_the_range_and_the_graph(start, monkeypatch):
    board = Board(start(), b"b2o$2o$bo!")
    board.do("a", "goto", generation=900)
    before = filled_history(board)
    monkeypatch.setattr(graph_filler, "_ALLOWANCE", 0)
    board.do("a", "goto", generation=96)
    for cells in (BLOCK, OTHER_BLOCK):
        board.do("a", "set", cells=cells)
    assert filled_history(board)["end"] == 96
    board.site.close()
    board.site = start()
    for _ in range(2):
        board.do("a", "undo")
    after = filled_history(board)
    assert (after["end"], after["gaps"]) == (900, [])
    assert [821, 319] in after["populations"]
    assert after["populations"][-50:] == before["populations"][-50:]


def test_restore_undoes_just_the_edits_that_displaced_a_drawing(site):
    board, far = Board(site), picture("OO OO", -40, 0)
    board.do("b", "goto", generation=20)
    board.do("b", "set", cells=BLOCK)
    assert board.do("b", "restore", edit=1) == 409
    for generation, cells in [(5, OTHER_BLOCK), (9, picture("OO OO", -50, 0)), (25, far)]:
        board.do("a", "goto", generation=generation)
        board.do("a", "set", cells=cells)
    assert board.do("b", "restore", edit=1) == 200
    assert board.now() == (20, run(GLIDER, 20) | BLOCK)
    board.do("b", "goto", generation=25)
    assert board.now() == (25, run(GLIDER, 25) | BLOCK | far)
    assert [board.do("b", "restore", edit=edit) for edit in (1, 2, 99)] == [409] * 3


@pytest.mark.parametrize("rule", ["Life:T30,30", "Life:T21,20", "Life:T20,40", "Life:T9,9", "Life"])
@pytest.mark.parametrize("start_at", thinned([(7, 7), (7, 0), (0, 7), (-1, -1)], 4))
def test_leaving_a_torus_keeps_whole_a_glider_that_lies_across_its_edge(site, rule, start_at):
    for turns in range(4):
        glider = lifecast.Pattern(cells_of(GLIDER).at(*start_at).turned(turns)).with_rule(
            "Life:T20,20"
        )
        board = Board(site, lifecast.encode(glider))
        board.do("a", "goto", generation=6)
        assert board.do("a", "rule", rule=rule) == 200
        board.do("a", "goto", generation=46)
        assert len(board.now()[1]) == 5
        board.do("a", "undo")
        assert board.now() == (6, points_of(lifecast.advance(glider, 6)))


def test_enlarging_a_torus_leaves_in_place_what_is_not_on_its_edge(site):
    split = {(-10, 3), (-10, 4), (9, 3), (9, 4)}
    inner = picture("OO OO", -7, 3)
    board = Board(site, b"x = 0, y = 0, rule = Life:T20,20\n!")
    board.do("a", "set", cells=split | inner)
    board.do("a", "rule", rule="Life:T40,40")
    assert board.now()[1] == picture("OO OO", 9, 3) | inner

"""Edits, time travel and undo: first by example, then at random against a plain model."""

import tempfile
from dataclasses import dataclass

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import engine
from app import Settings
from app.sessions import checkpoints
from app.sessions.graph import MAX_SAMPLES, Graph
from tests.support import reference
from tests.support.patterns import points_of, soup
from tests.support.reference import GLIDER, picture, run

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


@pytest.fixture
def eager_checkpoints(monkeypatch):
    for name, value in {"_RECENT_EFFORT": 0.0005, "_STORED_INTERVAL": 0, "MAX_STORED": 4}.items():
        monkeypatch.setattr(checkpoints, name, value)


def test_history_is_bounded_yet_every_generation_stays_exact(site, eager_checkpoints):
    start = soup(64, 64, "Life:T64,64")
    board = Board(site, engine.encode(start))
    sizes = []
    for _ in range(60):
        board.do("a", "step", generations=10)
        sizes.append(site.hub.database.total_size())
    assert max(sizes) < 8 * sizes[0]
    for generation in (599, 301, 17, 0):
        board.do("a", "goto", generation=generation)
        assert board.now()[1] == points_of(engine.advance(start, generation))


def test_the_population_graph_is_bounded_and_spans_the_run():
    graph = Graph([])
    for tick in range(20_000):
        graph.record(tick, tick, run_start=0)
        assert len(graph.samples) <= MAX_SAMPLES
    assert (graph.samples[0], graph.samples[-1]) == ((0, 0), (19_999, 19_999))
    assert sum(5000 < tick < 15_000 for tick, _ in graph.samples) > 50


@dataclass
class Act:
    time: int
    author: str
    kind: str
    value: object = None
    undone: bool = False


authors = st.sampled_from("ab")
clumps = st.sets(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=12)


class TwoPeople(RuleBasedStateMachine):
    """The model keeps no checkpoints and no runs: it replays all of history every time."""

    def __init__(self, open_site):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.open_site = lambda: open_site(Settings(data=self.folder.name))
        self.board = Board(self.open_site(), b"")
        self.acts, self.time, self.redoable = [], 0, {"a": [], "b": []}

    def teardown(self):
        self.board.site.close()
        self.folder.cleanup()

    def history(self):
        kept = []
        for act in self.acts:
            if not act.undone:
                kept = [*(earlier for earlier in kept if earlier.time <= act.time), act]
        return kept

    def this_run(self):
        history = self.history()
        return history[
            max((i for i, act in enumerate(history) if act.kind == "clear"), default=0) :
        ]

    def run_start(self):
        return max((act.time for act in self.history() if act.kind == "clear"), default=0)

    def act(self, author, kind, value=None, **fields):
        assert self.board.do(author, kind, **fields) == 200
        self.acts.append(Act(self.time, author, kind, value))
        self.redoable[author].clear()

    @rule(author=authors, cells=clumps, alive=st.booleans())
    def draw(self, author, cells, alive):
        self.act(author, "set", (cells, alive), cells=cells, alive=alive)

    @rule(author=authors)
    def clear(self, author):
        # A clear keeps the rule that it found, whatever later happens to the past.
        self.act(author, "clear", self.replay()[1])

    @rule(author=authors, highlife=st.booleans(), torus=st.booleans())
    def change_rule(self, author, highlife, torus):
        name = f"B3{'6' * highlife}/S23{':T400,400' * torus}"
        self.act(author, "rule", (3, 6) if highlife else (3,), rule=name)

    @rule(author=authors, generations=st.integers(-6, 6))
    def travel(self, author, generations):
        allowed = self.time + generations >= self.run_start()
        assert self.board.do(author, "step", generations=generations) == (200 if allowed else 400)
        self.time += generations * allowed

    def others_later(self, time, author):
        return any(act.time > time and act.author != author for act in self.this_run())

    @rule(author=authors)
    def undo(self, author):
        mine = [act for act in self.this_run() if act.author == author or act.kind != "set"]
        assert self.board.do(author, "undo") == (200 if mine else 409)
        if mine:
            returns = not self.others_later(mine[-1].time, author)
            self.redoable[author].append((mine[-1], self.time if returns else None))
            mine[-1].undone = True
            self.time = mine[-1].time if returns else self.time

    @rule(author=authors)
    def redo(self, author):
        if not self.redoable[author]:
            assert self.board.do(author, "redo") == 409
            return
        act, left = self.redoable[author][-1]
        returns = left is not None and not self.others_later(left, author)
        act.undone = False
        act.undone = not any(other is act for other in self.this_run())
        assert self.board.do(author, "redo") == (409 if act.undone else 200)
        if not act.undone:
            self.redoable[author].pop()
            self.time = max(left if returns else self.time, self.run_start())

    @rule()
    def restart(self):
        self.board.site.close()
        self.board.site = self.open_site()

    def replay(self):
        cells, birth, time = set(), (3,), 0
        for act in [*self.history(), Act(self.time, "", "end")]:
            if act.time > self.time:
                continue
            cells, time = reference.run(cells, act.time - time, birth=birth), act.time
            if act.kind == "set":
                cells = cells | act.value[0] if act.value[1] else cells - act.value[0]
            elif act.kind != "end":
                cells, birth = set() if act.kind == "clear" else cells, act.value
        return cells, birth

    @invariant()
    def agrees(self):
        assert self.board.now() == (self.time - self.run_start(), self.replay()[0])


def test_two_people_at_random_agree_with_the_model(site, eager_checkpoints):
    run_state_machine_as_test(
        lambda: TwoPeople(type(site)), settings=settings(max_examples=30, stateful_step_count=40)
    )

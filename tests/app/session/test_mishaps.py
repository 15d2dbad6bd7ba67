"""Three authors at random against a plain model, while all that can go wrong does.

A command that is answered 200 must be on the board, and any other must not.
"""

import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from app import Settings
from app.history import saver
from app.session import motion, player
from engine.errors import LimitError
from tests.support.mishaps import Mishaps
from tests.support.model import BOAT, MACHINE, Model, cells_in, is_on
from tests.support.server import eventually

LARGE_GRID, MEGABYTES_TOO_FEW_FOR_IT = "T1400,1400", 1


def commands(kind, **fields):
    return st.fixed_dictionaries({"type": st.just(kind), **fields})


authors = st.sampled_from("abc")
near = st.integers(-4, 4)
blocks = st.builds(lambda x, y: [(x + i, y + j) for i in (0, 1) for j in (0, 1)], near, near)
strokes = commands("set", cells=blocks, alive=st.just(True)) | commands(
    "set", cells=st.lists(st.tuples(near, near), min_size=1, max_size=9), alive=st.booleans()
)
fills = commands(
    "fill", area=st.tuples(near, near, st.just(5), st.just(4)), density=st.sampled_from([1, 0])
)
rules = commands("rule", rule=st.sampled_from([f"B3/S23:{LARGE_GRID}", "B36/S23", "B3/S23"]))
steps = commands("step", generations=st.sampled_from([5, -3, 2, -6, 1, -1]))
travels = st.one_of(commands("undo"), steps, commands("redo"))
turning = {"turns": st.integers(0, 3), "flip": st.booleans()}
far = {"x": st.sampled_from([300, 320]), "y": st.just(0), **turning}
pieces = st.one_of(
    commands("paste", pattern=st.just(BOAT), x=near, y=near, **turning),
    commands("move", area=st.tuples(near, near, st.just(6), st.just(5)), x=near, y=near, **turning),
    commands("label", text=st.sampled_from("xy"), x=near, y=near),
)
machines = commands("paste", pattern=st.just(MACHINE), **far)
switches = commands("switch", switches=st.fixed_dictionaries({"s": st.booleans()}))
removals = commands("move", area=st.sampled_from([(300, 0, 4, 4), (320, 0, 4, 4)]), **far)
anything = st.one_of(
    strokes, steps, fills, rules, commands("undo"), travels, commands("clear"), pieces, switches
)
interrupters = st.sampled_from([{"type": "pause"}, {"type": "goto", "generation": -1}])
errors = st.sampled_from([LimitError, RuntimeError, MemoryError])


class Authors(RuleBasedStateMachine):
    def __init__(self, site_class, mishaps):
        super().__init__()
        self.mishaps, self.model, self.ids = mishaps, Model(), count()
        self.folder, self.background = tempfile.TemporaryDirectory(), ThreadPoolExecutor(3)
        self.open_site = lambda **limits: site_class(Settings(data=self.folder.name, **limits))
        self.site = self.open_site()
        self.session = self.site.create()

    def teardown(self):
        self.site.close()
        self.background.shutdown(wait=False)
        self.folder.cleanup()

    def numbered(self, command):
        return command | {"id": next(self.ids)}

    def send(self, author, command):
        path, headers = f"/api/sessions/{self.session['id']}/commands", {"Lifecast-Author": author}
        return self.site.request(path, command, headers=headers)

    def begin(self, author, command):
        """Sends a command, and waits only until it has reached the session."""
        while self.mishaps.submitted.acquire(blocking=False):
            pass
        answer = self.background.submit(self.send, author, command)
        assert self.mishaps.submitted.acquire(timeout=20)
        return answer

    def begin_slowly(self, author, command):
        answer = self.begin(author, command)
        eventually(lambda: answer.done() or self.mishaps.is_stuck.is_set())
        return answer

    def follow(self, author, command, answer, may_fail=False):
        """Does to the model what the answer says was done."""
        (status, body), model = answer, self.model
        allowed = model.allows(author, command)
        assert may_fail or status in ((200,) if allowed else (400, 404, 409)), answer
        if status == 200:
            assert allowed
            model.apply(author, command)
        elif command["type"] == "step" and "generation" in body:
            travelled = body["generation"] - model.generation
            assert 0 <= travelled <= max(command["generations"], 0), "a past that nobody asked for"
            model.time += travelled

    def reopen(self):
        self.site.close()
        self.site = self.open_site()

    def crash(self):
        with self.mishaps.full_disk():
            self.site.close()

    @initialize(script=st.lists(st.tuples(authors, strokes | rules), min_size=2, max_size=4))
    def have_a_past(self, script):
        for author, edit in script:
            self.do(author, edit)
            self.do(author, {"type": "step", "generations": 3})

    @rule(author=authors, command=anything, times=st.integers(1, 2))
    def do(self, author, command, times=1):
        command = self.numbered(command)
        self.follow(author, command, [self.send(author, command) for _ in range(times)][-1])

    @rule(author=authors, command=fills | anything, error=errors, after_calls=st.integers(0, 2))
    def do_while_the_engine_fails(self, author, command, error, after_calls):
        with self.mishaps.engine_raising(error("injected"), after_calls) as has_raised:
            answer = self.begin(author, command).result(20)
            self.follow(author, command, answer, may_fail=has_raised())

    @rule(author=authors, command=anything, crashes=st.booleans())
    def do_on_a_full_disk_and_again(self, author, command, crashes):
        command = self.numbered(command)
        with self.mishaps.full_disk():
            assert self.send(author, command)[0] != 200
            if crashes:
                self.reopen()
        self.follow(author, command, self.send(author, command))

    @rule(edits=st.lists(st.tuples(authors, strokes | anything), min_size=1, max_size=3))
    def do_without_checkpoints_or_much_memory(self, edits):
        self.site.close()
        with closing(sqlite3.connect(f"{self.folder.name}/lifecast.db")) as database, database:
            database.execute("DELETE FROM lifecast_records WHERE name LIKE 'checkpoint/%'")
        self.site = self.open_site(session_memory_mb=MEGABYTES_TOO_FEW_FOR_IT)
        for author, command in edits:
            self.follow(author, command, self.send(author, command), may_fail=True)
        self.reopen()

    @rule(
        author=authors, slow=travels, stroke=strokes, interrupter=interrupters, at=st.integers(0, 7)
    )
    def draw_behind_something_slow_and_interrupt_it(self, author, slow, stroke, interrupter, at):
        model = self.model
        with self.mishaps.engine_stuck_at(at):
            travel = self.begin_slowly(author, slow)
            drawing = self.begin("d", stroke)
            interruption = self.begin("e", interrupter)
            time.sleep(0.03)
        arrival = model.time + slow.get("generations", 0)
        may_end = interrupter["type"] == "pause" or arrival > model.time
        self.follow(author, slow, travel.result(20), may_fail=may_end)
        if slow["type"] == "step":
            assert not any(model.time < act.time <= arrival for act in model.history())
        self.follow("d", stroke, drawing.result(20))
        assert interruption.result(20)[0] == (200 if interrupter["type"] == "pause" else 400)

    @rule(author=authors, slow=travels, ahead=st.integers(-3, 2))
    def crash_during_something_slow_and_send_it_again(self, author, slow, ahead):
        slow = self.numbered(slow)
        with self.mishaps.engine_stuck_at(self.model.generation + ahead):
            travel = self.begin_slowly(author, slow)
            self.begin("d", {"type": "title", "title": "Saved on the way"})
            time.sleep(0.05)
            self.crash()
            travel.result(20)
        self.site = self.open_site()
        self.follow(author, slow, self.send(author, slow))

    @rule()
    def restart(self):
        self.reopen()

    @invariant()
    def agrees(self):
        state = self.site.state(self.session)
        found = state.get("generation"), self.site.cells(self.session), state["rule"]
        cells, rule = self.model.board()
        assert found == (self.model.generation, cells, rule)
        here, (labels, eater) = f"/api/sessions/{self.session['id']}", self.model.notes()
        notes = self.site.request(f"{here}/notes")[1]
        assert tuple((one["text"], one["x"], one["y"]) for one in notes["labels"]) == labels
        assert bool(notes["console"]) == bool(eater)
        if eater:
            [switch] = notes["console"]["switches"]
            assert eater <= cells_in(switch["x"], switch["y"], 4, 4)
            assert self.site.request(f"{here}/readings")[1]["switches"] == {
                "s": is_on(cells, eater)
            }


@pytest.mark.parametrize("stories", [6, pytest.param(50, marks=pytest.mark.long)])
def test_every_acknowledged_edit_stays_and_no_refused_one_does(
    site, eager_checkpoints, monkeypatch, stories
):
    monkeypatch.setattr(player, "_PROTECTED_FOR", 0)
    monkeypatch.setattr(motion, "_RETRY_STALLED", 0)
    monkeypatch.setattr(saver, "_RETRY_INTERVAL", 0.01)
    mishaps = Mishaps(monkeypatch)
    run_state_machine_as_test(
        lambda: Authors(type(site), mishaps),
        settings=settings(max_examples=stories, stateful_step_count=20),
    )


@pytest.mark.parametrize("stories", [6, pytest.param(100, marks=pytest.mark.long)])
def test_labels_and_switches_go_with_their_cells_whoever_undoes_what(site, stories):
    moves = st.one_of(pieces, machines, switches, removals, travels, commands("undo"))

    @settings(max_examples=stories, phases=[Phase.generate])
    @given(machines, st.lists(st.tuples(authors, moves), min_size=25, max_size=25))
    def tell(machine, story):
        people = Authors(type(site), None)
        try:
            for author, command in [("d", machine), *story]:
                people.do(author, command)
                people.agrees()
        finally:
            people.teardown()

    tell()

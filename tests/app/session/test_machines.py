"""Circuits on the command line, and machines on live boards."""

import json
import subprocess
from unittest.mock import Mock

import pytest

import lifecast
from app.session.viewer import Viewer as Watcher
from engine.library.machines import MACHINES
from tests.support.server import LIFECAST, ROOT, eventually
from tests.support.thinning import long
from tests.support.viewer import Viewer


def command_line(*arguments):
    return subprocess.run([*LIFECAST, *arguments], capture_output=True, text=True, cwd=ROOT)


def readings(site, session):
    status, found = site.request(f"/api/sessions/{session['id']}/readings")
    assert status == 200, found
    return found


def loaded(site, **source):
    session = site.create()
    site.command(session, "load", **source)
    return session, site.request(f"/api/sessions/{session['id']}/notes")[1]["console"]


def test_the_command_line_writes_a_circuit_and_says_where_to_look(tmp_path):
    settings = ["--set", "a=1", "--set", "b=0", "--set", "c=0", "--json", "-o"]
    done = command_line("circuit", "(a xor b) and not c", *settings, tmp_path / "out.mc")
    told = json.loads(done.stdout)
    settled = lifecast.advance(lifecast.read(tmp_path / "out.mc"), told["settles_at"])
    assert list(told["outputs"]) == ["out"]
    assert settled.to_array(told["outputs"]["out"]).any()
    refused = command_line("circuit", "a and and b")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("lifecast: character 7: expected a name")


def test_readings_follow_the_cells_through_switches_undo_and_damage(site):
    session, console = loaded(site, formula="a and not b")
    site.command(session, "goto", generation=1001)
    first = site.command(session, "switch", switches={"a": True}) and readings(site, session)
    assert (first["switches"], first["settled"]) == ({"a": True, "b": False}, False)
    site.command(session, "step", generations=console["settles_at"])
    assert readings(site, session) == first | {"lamps": {"out": True}, "settled": True}
    site.command(session, "undo")
    site.command(session, "goto", generation=9000)
    assert readings(site, session) == first | {
        "switches": {"a": False, "b": False},
        "settled": True,
    }
    site.command(session, "redo")
    [lamp] = console["lamps"]
    site.command(session, "erase", area=[lamp["x"] - 110, lamp["y"] - 85, 110, 85])
    site.command(session, "step", generations=console["settles_at"])
    broken = readings(site, session)
    assert (broken["lamps"], broken["settled"]) == ({"out": False}, True)
    assert broken["wiring"] != first["wiring"]


def test_a_machine_outlasts_a_restart_and_a_copy(start):
    site = start()
    session, console = loaded(site, library="adder")
    site.command(session, "switch", switches={"a3": True})
    site.close()
    site = start()
    copy = site.request(f"/api/sessions/{session['id']}/fork", b"")[1]
    site.command(copy, "step", generations=console["settles_at"])
    assert [name for name, lit in readings(site, copy)["lamps"].items() if lit] == ["sum4"]


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ({"type": "switch", "switches": {"a": True, "z": True}}, 404, "no switch 'z'"),
        ({"type": "switch", "switches": {}}, 400, "switches"),
        ({"type": "load", "formula": "a or"}, 400, "character 5"),
        ({"type": "load", "formula": "a", "library": "adder"}, 400, "either"),
    ],
)
def test_a_bad_command_changes_nothing(site, command, status, words):
    session, _ = loaded(site, formula="a")
    cells = site.cells(session)
    answer = site.request(f"/api/sessions/{session['id']}/commands", command)
    assert (answer[0], words in answer[1]["error"]) == (status, True)
    assert site.cells(session) == cells


def test_a_plain_board_has_no_readings(site):
    assert site.request(f"/api/sessions/{site.create()['id']}/readings")[0] == 404


def test_the_machines_are_in_the_library(site):
    listed = {one["id"] for one in site.request("/api/library")[1]["patterns"]}
    names = ["computer", "adder", "memory", "digital-clock", "prime-sieve", "turing-machine"]
    names += ["replicator", "linear-propagator", "metapixel-galaxy"]
    assert list(MACHINES) == names
    assert listed >= set(names)
    for name in names:
        assert site.request(f"/api/library/{name}/thumbnail.png")[1].startswith(b"\x89PNG")


def test_a_watcher_hears_the_lamps_change(server):
    session, console = loaded(server, formula="not a")
    with Viewer(server, session["watch_id"]) as watcher:
        assert watcher.until(lambda: watcher.latest("readings"))["settled"] is False
        server.command(session, "goto", generation=console["settles_at"])
        watcher.until(lambda: watcher.latest("readings")["settled"])
        assert watcher.latest("readings")["lamps"] == {"out": True}
        assert watcher.ask("switch", switches={"a": True})["code"] == "watch_only"


def sum_on(site, session, console):
    site.command(session, "step", generations=console["settles_at"])
    found = readings(site, session)
    assert found["settled"]
    return [
        sum(on << int(name[-1]) for name, on in found[part].items() if name.startswith(letter))
        for part, letter in [("switches", "a"), ("switches", "b"), ("lamps", "sum")]
    ]


def labels_on(site, session):
    labels = site.request(f"/api/sessions/{session['id']}/notes")[1]["labels"]
    return [(label["text"], label["x"], label["y"]) for label in labels]


def on_board(site, session):
    return lifecast.parse(site.request(f"/api/sessions/{session['id']}/pattern.mc")[1])


@pytest.mark.parametrize(
    "how", [long({}), {"turns": 1}, {"turns": 2, "flip": True, "generations": "7"}]
)
def test_the_adder_adds_wherever_it_is_moved(site, how):
    session, console = loaded(site, library="adder")
    site.command(session, "move", area=lifecast.pattern("adder").bounds, x=100, y=-9, **how)
    site.command(session, "switch", switches={"b2": True})
    assert sum_on(site, session, console) == [5, 7, 12]
    site.command(session, "switch", switches={"a0": False})
    assert sum_on(site, session, console) == [4, 7, 11]


def test_a_grid_that_centres_the_adder_takes_its_labels_and_console_along(site):
    session, console = loaded(site, library="adder")
    labels, switches = labels_on(site, session), readings(site, session)["switches"]
    before = on_board(site, session).bounds
    site.command(session, "rule", rule="B3/S23:P8000,8000")
    after = on_board(site, session)
    dx, dy = after.bounds.x - before.x, after.bounds.y - before.y
    assert (dx, dy) != (0, 0)
    assert labels_on(site, session) == [(text, x + dx, y + dy) for text, x, y in labels]
    assert readings(site, session)["switches"] == switches
    lamps = [(lamp.x - dx, lamp.y - dy) for lamp in after.annotations.console.lamps]
    assert lamps == [(lamp["x"], lamp["y"]) for lamp in console["lamps"]]


def test_before_a_move_a_machine_is_read_where_it_was(site):
    session, console = loaded(site, formula="not a")
    site.command(session, "goto", generation=console["settles_at"] + 1)
    site.command(session, "move", area=on_board(site, session).bounds, x=5000, y=0)
    site.command(session, "step", generations=-1)
    assert site.request(f"/api/sessions/{session['id']}/notes")[1]["console"] == console
    assert readings(site, session)["lamps"] == {"out": True}


def test_a_switch_stays_as_it_was_last_set_when_someone_else_undoes(site):
    session, _ = loaded(site, formula="a")
    for author, command in [
        ("A", {"type": "switch", "switches": {"a": True}}),
        ("B", {"type": "switch", "switches": {"a": False}}),
        ("A", {"type": "undo"}),
    ]:
        path = f"/api/sessions/{session['id']}/commands"
        assert site.request(path, command, headers={"Lifecast-Author": author})[0] == 200
    assert readings(site, session)["switches"] == {"a": False}


@pytest.mark.parametrize("how", ["loaded", long("copied"), "pasted"])
def test_the_server_waits_for_a_quiet_moment_to_throw_a_switch(site, how):
    formula = "next q = w and d or not w and q"
    session, console = loaded(site, formula=formula)
    site.command(session, "switch", switches={"d": True})
    site.command(session, "goto", generation=30_180)
    if how == "copied":
        session = site.request(f"/api/sessions/{session['id']}/fork", b"")[1]
    elif how == "pasted":
        text, session = lifecast.encode(on_board(site, session), "mc").decode(), site.create()
        site.command(session, "goto", generation=77)
        site.command(session, "paste", pattern=text, x=0, y=0, turns=3, generations=5)
    start = {"pasted": 77 - 5 - 30_180}.get(how, 0)
    for on in (True, False):
        generation = site.command(session, "switch", switches={"w": on})["generation"]
        assert (generation - start - console["settles_at"]) % console["period"] == 0
        site.command(session, "step", generations=600)
    site.command(session, "step", generations=console["period"])
    circuit = on_board(site, session)
    [lamp] = circuit.annotations.console.lamps
    for _ in range(40):
        circuit = lifecast.advance(circuit, 256)
        assert circuit.cropped(lamp.area).population


def test_a_refused_switch_leaves_a_clocked_machine_where_it_was(site):
    session, _ = loaded(site, formula="next q = a")
    site.command(session, "step")
    command = {"type": "switch", "switches": {"z": True}}
    assert site.request(f"/api/sessions/{session['id']}/commands", command)[0] == 404
    assert site.state(session)["generation"] == 1


@pytest.mark.long
def test_between_ticks_the_turing_machine_is_read_as_at_the_last(start):
    def heads():
        return [
            name for name, lit in readings(site, session)["lamps"].items() if lit and "head" in name
        ]

    site = start()
    session, console = loaded(site, library="turing-machine")
    site.command(session, "goto", generation=console["settles_at"] - 1)
    early = readings(site, session)
    assert (set(early["lamps"].values()), early["settled"]) == ({None}, False)
    path = ["head5", "head6", "head5", "head4"]  # the busy beaver's
    for generation in (483_328, 770_048, 483_329):
        site.command(session, "goto", generation=generation)
        tick = (generation + console["rest"] - console["settles_at"]) // console["period"]
        assert heads() == [path[tick]]
    site.close()
    site = start()
    assert heads() == [path[tick]]


def test_a_file_that_starts_between_ticks_has_no_reading_until_the_next(site):
    circuit = lifecast.compile_circuit("next q = not q")
    later = lifecast.advance(circuit.pattern, circuit.settles_at + 1)
    session, _ = loaded(site, pattern=lifecast.encode(later, "mc").decode())
    assert readings(site, session)["lamps"] == {"q": None}
    site.command(session, "step", generations=circuit.period)
    assert readings(site, session)["lamps"] == {"q": True}


def test_play_until_outlasts_an_edit_and_a_restart(start):
    site = start()
    session = site.create(b"3o!")
    site.command(session, "speed", rate=None)
    site.command(session, "play", until=1000)
    site.command(session, "set", cells=[[50, 50]])
    site.close()
    site = start()
    with site.hub.opened(site.hub.find(session["id"]), to_run=True) as board:
        board.join(Watcher(Mock(), can_edit=False))
        eventually(lambda: not site.state(session)["playing"])
    assert site.state(session)["generation"] == 1000


def test_a_copy_keeps_a_machines_speed(server):
    session, _ = loaded(server, formula="a")
    server.command(session, "speed", rate=20_000)
    copy = server.request(f"/api/sessions/{session['id']}/fork", b"")[1]
    with Viewer(server, copy["id"]) as viewer:
        assert viewer.until(lambda: viewer.latest("status"))["rate"] == 20_000

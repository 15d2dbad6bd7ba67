"""Circuits on the command line, and machines on live boards."""

import json
import subprocess

import pytest

import lifecast
from engine.circuits.machines import MACHINES
from tests.support.server import LIFECAST, ROOT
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
    names = ["adder", "memory", "digital-clock", "prime-sieve", "turing-machine", "replicator"]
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

"""The interface that release 1.0's manual promised, used as a program of that time would use it.

Answers may gain fields. Otherwise a test here changes only by an upgrade step in CHANGELOG.md.
"""

import json
import subprocess

import numpy as np
import pytest
from click.testing import CliRunner

import app
import lifecast
from app.cli import lifecast as command_line
from tests.support.reference import GLIDER, run
from tests.support.server import LIFECAST
from tests.support.viewer import Viewer

A_GLIDER = "bo$2bo$3o!"
STATE = "id url watch_id watch_url generation population rule playing title source"
LIMITS = """max_sessions max_sockets total_window_tiles max_requests sockets_per_address
    new_sessions_per_hour requests_per_minute commands_per_second upload_mb session_storage_mb
    total_storage_mb session_memory_mb total_memory_mb jump_seconds job_seconds idle_seconds
    retention_days trusted_proxies"""


def assert_has(answer, fields):
    assert set(fields.split()) <= answer.keys()


def test_the_python_names(tmp_path):
    seed = lifecast.parse(b"#N R\n#O Someone\n#C A note\nx = 3, y = 3\nb2o$2o$bo!")
    assert (seed.name, seed.author, *seed.comments, *seed.notices) == ("R", "Someone", "A note")
    assert (seed.bounds, str(seed.rule), seed.generation) == ((0, 0, 3, 3), "B3/S23", 0)
    assert lifecast.advance(seed, generations=1103).population == 116
    assert lifecast.identify(seed, seconds=60).census["xq4_153"] == 6
    assert isinstance(lifecast.identify(lifecast.parse("3o!")), lifecast.Identity)
    for extension in ("rle", "mc", "lif", "life", "cells", "rle.gz"):
        lifecast.write(seed, path := tmp_path / f"seed.{extension}")
        assert path.read_bytes() == lifecast.encode(seed, extension)
        assert lifecast.read(path).to_points().tolist() == seed.to_points().tolist()

    line = lifecast.Pattern.from_array(np.full((1, 3), 7), rule="23/3", origin=(1, 1))
    assert line.to_array((0, 1, 5, 1)).tolist() == [[False, True, True, True, False]]
    assert line.with_rule("Life:T64,48").to_array().shape == (48, 64)
    assert line._repr_png_().startswith(b"\x89PNG")
    marked = lifecast.parse("x = 3, y = 1, rule = LifeHistory\nABC!")
    assert (str(marked.rule), marked.to_points().tolist()) == ("B3/S23", [[0, 0], [2, 0]])
    with pytest.raises(ValueError) as refusal:
        lifecast.parse("no pattern")
    assert isinstance(refusal.value, lifecast.LifeError)


def test_the_settings(tmp_path):
    numbers = dict.fromkeys(LIMITS.split(), 77)
    texts = dict.fromkeys(["host", "data", "patterns"], str(tmp_path))
    environment = {f"LIFECAST_{name.upper()}": str(v) for name, v in (numbers | texts).items()}
    environment |= {"PORT": "9", "DATABASE_URL": "postgresql://", "LIFECAST_METRICS": "true"}
    others = {"port": 9, "database_url": "postgresql://", "metrics": True}
    assert app.Settings.from_environment(environment) == app.Settings(**numbers, **texts, **others)
    assert callable(app.create_app)


def test_the_command_line(tmp_path):
    def invoke(words):
        return (
            CliRunner().invoke(command_line, words.split(), A_GLIDER, catch_exceptions=False).stdout
        )

    options = f"-g 8 --rule B3/S23:T64,64 -o {tmp_path}/a.gif --frames 2 --memory 99 --threads 1"
    ran = json.loads(invoke(f"run - {options} --json"))
    assert (ran["generation"], ran["population"], ran["bounds"]) == (8, 5, [2, 2, 3, 3])
    assert_has(ran, "rule seconds")
    found = json.loads(invoke("identify - --seconds 60 --json"))
    assert_has(found, "kind period dx dy speed apgcode name")
    for command, flags in {
        "serve": "--host --port --data --patterns",
        "copy-store": "--data",
    }.items():
        usage = subprocess.check_output([*LIFECAST, command, "--help"], text=True)
        assert set(flags.split()) <= set(usage.split())


def test_the_commands(server):
    board, block, far = server.create(), {"pattern": "2o$2o!"}, str(2**60)
    for command, generation, population in [
        ({"type": "load", "library": "glider"}, 0, 5),
        ({"type": "load", "pattern": A_GLIDER}, 0, 5),
        ({"type": "step"}, 1, 5),
        ({"type": "step", "generations": 9, "id": "once"}, 10, 5),
        ({"type": "step", "generations": 9, "id": "once"}, 10, 5),
        ({"type": "goto", "generation": "4"}, 4, 5),
        ({"type": "set", "cells": [[far, far], [30, 30]]}, 4, 7),
        ({"type": "set", "cells": [[far, far]], "alive": False}, 4, 6),
        ({"type": "paste", **block, "x": 20, "y": 0, "turns": 1, "flip": True}, 4, 10),
        ({"type": "paste", "library": "block", "x": 20, "y": 0}, 4, 10),
        ({"type": "move", "area": [20, 0, 2, 2], "x": 30, "y": 30, "turns": 2, "flip": True}, 4, 9),
        ({"type": "erase", "area": [30, 30, 1, 1]}, 4, 8),
        ({"type": "erase", "area": [0, 0, 9, 9], "outside": True}, 4, 5),
        ({"type": "undo"}, 4, 8),
        ({"type": "redo"}, 4, 5),
        ({"type": "fill", "area": [0, 0, 9, 9], "density": 1, "seed": 1}, 4, 81),
        ({"type": "rule", "rule": "B36/S23:P4,4", "crop": True}, 4, 16),
        ({"type": "random", "area": [0, 0, 2, 1], "density": 1, "seed": 1}, 0, 2),
        ({"type": "speed", "rate": None}, 0, 2),
        ({"type": "play", "until": 9}, 0, 2),
        ({"type": "pause"}, 0, 2),
        ({"type": "title", "title": "Mine"}, 0, 2),
        ({"type": "clear"}, 0, 0),
    ]:
        state = server.command(board, command.pop("type"), **command)
        assert (state["generation"], state["population"]) == (generation, population), command


def test_the_routes(server):
    board = server.create(A_GLIDER.encode())
    assert_has(board, STATE)
    here, watching = (f"/api/sessions/{board[name]}" for name in ("id", "watch_id"))
    below = """pattern.rle?area=0,0,2,2 pattern.mc pattern.cells pattern.lif pattern.rle.gz history
        pattern.png?area=0,0,9,9&width=99&height=99 pattern.gif?frames=2&job=j progress?job=j notes
        identity identity?area=0,0,9,9 identity?at=1,0 qr.svg"""
    beside = """/api/openapi.json /api/library/glider/thumbnail.png /api/library/glider/preview
        /healthz"""
    pages = f"/s/{board['id']}", f"/s/{board['watch_id']}/embed"
    for path in [*(f"{watching}/{route}" for route in below.split()), *beside.split(), *pages]:
        assert server.request(path)[0] == 200, path
    assert_has(server.request("/api/previews", b"3o!")[1], "width height")
    assert server.request(f"{here}/pattern", b"3o!", "PUT")[1]["population"] == 3
    status, copy = server.request(f"{watching}/fork", b"")
    assert (status, copy["source"]) == (201, board["watch_id"])
    for path, command, status in [
        (watching, {"type": "clear"}, 403),
        (here, {"type": "redo"}, 409),
        (here, {"type": "rule", "rule": "Life:T2,2"}, 409),
        (here, {"type": "unheard of"}, 400),
    ]:
        answer = server.request(f"{path}/commands", command, headers={"Lifecast-Author": "me"})
        assert answer[0] == status and answer[1]["error"]
    assert server.request(f"{here}/relink", b"")[1]["id"] != board["id"]
    assert server.request(here)[0] == 404


def test_the_socket(server):
    board = server.create(A_GLIDER.encode())
    with Viewer(server, board["id"]) as ours, Viewer(server, board["watch_id"]) as theirs:
        ours.send("hello", name="Ada", author="token")
        ours.send("lead", on=True)
        assert_has(ours.ask("step", generations=4), "id revision notices")
        theirs.until(lambda: theirs.cells == run(GLIDER, 4))
        assert_has(theirs.frames[-1][0], "revision generation population bounds zoom tiles fresh")
        assert_has(theirs.ask("clear"), "id status error")
        ours.send("point", trail=[["1", "1"]], ink=None, camera=["0", "0", "9", "9"])
        ours.send("clear")
        for kind, fields in {
            "welcome": "who edits",
            "status": "title rule playing rate run start jump saving source",
            "event": "event who name left",
            "people": "people count leader calls",
            "pointers": "pointers",
        }.items():
            assert_has(theirs.until(lambda kind=kind: theirs.latest(kind)), fields)
        server.request(f"/api/sessions/{board['id']}/relink", b"")
        assert ours.closing()[0] == 4403
    with Viewer(server) as scratch:
        scratch.send("keep", pause=True)
        assert_has(scratch.until(lambda: scratch.latest("kept")), "id watch_id")
    with Viewer(server, "A" * 30) as lost:
        assert lost.closing()[0] == 4404

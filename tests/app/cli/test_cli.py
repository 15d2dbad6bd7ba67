import json
import os
import pty
import signal
import socket
import subprocess
import termios
from functools import partial

import pytest
from click.testing import CliRunner
from PIL import Image

import lifecast
from app.cli import lifecast as command_line
from engine.library.catalogue import CLASSICS
from tests.support.patterns import points_of, soup
from tests.support.reference import GLIDER, run
from tests.support.server import LIFECAST, clean_environment
from tests.support.thinning import long

GLIDER_RLE = "bo$2bo$3o!"


def invoke(*arguments, given=GLIDER_RLE):
    result = CliRunner().invoke(
        command_line, list(map(str, arguments)), given, catch_exceptions=False
    )
    return result.stdout


def test_run_reports_and_writes(tmp_path):
    report = json.loads(invoke("run", "-", "-g", 8, "-o", tmp_path / "out.mc.gz", "--json"))
    assert report.pop("seconds") >= 0
    assert report == {"generation": 8, "population": 5, "rule": "B3/S23", "bounds": [2, 2, 3, 3]}
    assert points_of(lifecast.read(tmp_path / "out.mc.gz")) == run(GLIDER, 8)


def test_run_says_when_golly_would_misread_its_file(tmp_path):
    arguments = ["run", "-", "-g", str(2**34), "-o", str(tmp_path / "far.rle")]
    assert "Golly will misplace" in CliRunner().invoke(command_line, arguments, GLIDER_RLE).stderr


def test_run_takes_another_rule():
    report = json.loads(invoke("run", "-", "-g", 2, "--rule", "s/b:t64", "--json"))
    assert (report["rule"], report["bounds"]) == ("B/S:T64,64", None)


@pytest.mark.parametrize(("name", "frames"), [("out.png", 1), ("out.gif", 2)])
def test_run_writes_pictures(tmp_path, name, frames):
    invoke("run", "-", "-o", tmp_path / name, given="3o!")
    assert getattr(Image.open(tmp_path / name), "n_frames", 1) == frames


def test_identify_reports():
    assert json.loads(invoke("identify", "-", "--json"))["apgcode"] == "xq4_153"
    assert "8 block" in invoke("identify", "-", given="b2o$2o$bo!")
    blinker = invoke("identify", "-", given="3o!")
    assert "heat: 4.0\nvolatility: 0.8\n" in blinker
    assert "lifewiki: https://conwaylife.com/wiki/Blinker" in blinker
    assert blinker.endswith("a = 1, b = 2\n  .b.\n  bab\n  .b.\n")
    gun = CLASSICS["gosper-glider-gun"].rle
    assert "1 glider, flying SE" in invoke("identify", "-", given=gun)
    assert json.loads(invoke("identify", "-", "--json", given=gun))["emits"][0]["direction"] == "SE"


def test_identify_gives_the_finer_points_and_finds_an_object():
    assert "life-like rules: B3/S23 to B3678/S0235678" in invoke("identify", "-")
    assert "strictness: pseudo" in invoke("identify", "https://life.example/?pattern=xs8_rr")
    eaten = invoke("identify", "-", given="bo$2bo$3o2$4b2o$4bobo$6bo$6b2o!")
    assert "role: eater\ndelay: 4\nrepeat time: 14\ninput: glider, flying SE" in eaten
    find = "identify", "-", "--find", "glider"
    assert "generation 69" in invoke(*find, given="b2o$2o$bo!")
    assert json.loads(invoke(*find, "--json")) == {
        "generation": 0,
        "area": [0, 0, 3, 3],
        "until": 0,
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "absent.rle"], "absent.rle: No such file"),
        long(["run", "-", "--rule", "NoSuchRule"], "NoSuchRule"),
        (["run", "-", "-g", "-1"], "generations"),
        long(["run", "-", "-o", "out.doc"], "unknown format"),
        (["serve", "--data", os.devnull], os.devnull),
        (["serve", "--patterns", "absent"], "absent does not exist"),
        (["serve"], "Address already in use"),
        (["copy-store"], "DATABASE_URL"),
    ],
)
def test_a_refusal_is_one_line(tmp_path, arguments, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        environment = clean_environment(PORT=taken.getsockname()[1], LIFECAST_DATA=tmp_path)
        result = subprocess.run(
            [*LIFECAST, *arguments],
            input=GLIDER_RLE,
            env=environment,
            capture_output=True,
            text=True,
        )
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout, cause in line) == (1, "", True), line


def test_a_missing_folder_of_rules_is_refused(tmp_path):
    environment = clean_environment(PORT=0, LIFECAST_DATA=tmp_path, LIFECAST_RULES="absent")
    result = subprocess.run(LIFECAST, env=environment, capture_output=True, text=True, timeout=20)
    assert result.stderr == "lifecast: the rules folder absent does not exist\n"


def test_a_long_run_shows_progress_and_obeys_ctrl_c(tmp_path):
    lifecast.write(soup(512, 512, "Life:T512,512"), tmp_path / "soup.rle")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [*LIFECAST, "run", tmp_path / "soup.rle", "-g", str(10**8)]
    # A shell makes what it runs in the background ignore Ctrl-C, and children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=terminal, preexec_fn=heed) as process:
        os.close(terminal)
        shown = b""
        while b"generations/s" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    os.close(screen)


@pytest.mark.parametrize(("name", "cautions"), [("a.png", 0), ("a.gif", 0), ("a.mc", 1)])
def test_only_a_pattern_file_comes_with_cautions_about_golly(tmp_path, name, cautions):
    not_for_golly = "x = 0, y = 0, rule = W30History\nA!"
    arguments = ["run", "-", "--frames", "2", "-o", str(tmp_path / name)]
    result = CliRunner().invoke(command_line, arguments, not_for_golly)
    assert (result.exit_code, result.stderr.count("Golly")) == (0, cautions)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_formula_is_read_as_windows_saves_it(encoding):
    saved = invoke("circuit", "-", "--json", given="a and b\r\n".encode(encoding))
    assert saved == invoke("circuit", "a and b", "--json")

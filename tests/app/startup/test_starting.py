"""The first start, which compiles the kernels."""

import os
import pty
import re
import shutil
import signal
import subprocess
import termios
import time
import urllib.error
import urllib.request
from functools import partial

import pytest

from engine.kernels import cache
from tests.support.server import LIFECAST, Server, clean_environment, eventually
from tests.support.starting import compiling


def test_programs_are_told_to_come_back_and_the_log_shows_progress(tmp_path):
    with compiling(tmp_path) as server:
        for path, body in [("/healthz", None), ("/api/library", None), ("/api/sessions", b"3o!")]:
            with pytest.raises(urllib.error.HTTPError) as refusal:
                urllib.request.urlopen(server.url + path, body)
            assert (refusal.value.status, refusal.value.headers["Retry-After"]) == (503, "5")
            assert server.request(path, body)[1]["code"] == "starting"
        ready, total = eventually(lambda: re.findall(r"(\d+) of (\d+)", server.log.read_text()))[0]
        assert int(total) - int(ready) == 2, "it has counted every kernel"
        assert "Lifecast is at" not in server.log.read_text()
        for name in ("second", "finish"):
            (tmp_path / name).touch()
        eventually(lambda: "Lifecast is at" in server.log.read_text())
        assert server.is_healthy()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_the_server_stops_at_once_while_it_compiles(tmp_path, number):
    with Server(tmp_path, awaited=503, LIFECAST_CACHE=tmp_path) as server:
        started = time.monotonic()
        server.signal(number)
        assert server.process.wait(20) == 0
        assert time.monotonic() - started < 4, "gunicorn kills a worker after 5"


def test_a_server_that_cannot_load_says_why_and_stops(tmp_path):
    script = "from app import server; server.create_app = lambda _: 1 / 0; " + LIFECAST[-1]
    environment = clean_environment(PORT=0, LIFECAST_DATA=tmp_path)
    result = subprocess.run(
        [*LIFECAST[:-1], script], env=environment, capture_output=True, text=True, timeout=30
    )
    assert (result.returncode, result.stderr.count("ZeroDivisionError")) == (3, 1)


def test_a_command_shows_a_bar_while_it_compiles_and_obeys_ctrl_c(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [*LIFECAST, "run", os.devnull],
        env=clean_environment(LIFECAST_CACHE=tmp_path),
        stderr=terminal,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"Compiling.*\| 1 of \d+ kernels", shown, re.DOTALL):
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert process.wait(3) == -signal.SIGINT
    os.close(screen)


def test_a_command_repairs_a_damaged_cache_without_a_word(tmp_path):
    shutil.copytree(cache._FOLDER / "kernels", tmp_path / "kernels")
    damaged = list(tmp_path.glob("kernels/*.rehash-*"))
    for file in damaged:
        file.write_bytes(b"")
    environment = clean_environment(LIFECAST_CACHE=tmp_path)
    command = [*LIFECAST, "run", "-", "-g", "1103"]
    result = subprocess.run(command, input=b"b2o$2o$bo!", env=environment, capture_output=True)
    assert (b"116 cells" in result.stdout, result.stderr) == (True, b"")
    assert any(file.stat().st_size for file in damaged)

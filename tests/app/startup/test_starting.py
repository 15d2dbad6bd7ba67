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
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from app.process import compiler_processes, usable_cores
from engine.kernels import cache, tasks
from tests.support.server import LIFECAST, Server, clean_environment, eventually
from tests.support.starting import compiling
from tests.support.viewer import Viewer

IDLE_WORKERS = """
import subprocess; from app.process import compiler_processes, usable_cores
from engine.kernels import workers
workers._start = lambda _: subprocess.Popen(["sleep", "60"])
"""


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


def compilers_in(group):
    """The command lines of those that are alive in a process group."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(process.name)) == group:
                found.append((process / "cmdline").read_text())
    return [command for command in found if "engine.kernels.worker" in command]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_the_server_and_its_compilers_stop_at_once(tmp_path, number):
    with Server(tmp_path, awaited=503, LIFECAST_CACHE=tmp_path) as server:
        eventually(lambda: compilers_in(server.process.pid))
        started = time.monotonic()
        # A terminal sends Ctrl+C to every process, and `kill` sends to one.
        (server.signal if number == signal.SIGINT else server.process.send_signal)(number)
        assert server.process.wait(20) == 0
        assert time.monotonic() - started < 4, "gunicorn kills a worker after 5"
        eventually(lambda: not compilers_in(server.process.pid), 5)


def test_the_first_board_plays_and_takes_a_stroke_before_the_later_kernels_come(tmp_path):
    """Its workers compile nothing, and the later kernels are put in its cache from ours."""
    (tmp_path / "kernels").mkdir()
    later = []
    for file in cache._FOLDER.glob("kernels/engine.*"):
        if tasks.task_of(file.name) in (tasks.STEPPING, tasks.BASICS):
            shutil.copy(file, tmp_path / "kernels")
        else:
            later.append(file)
    command = [*LIFECAST[:-1], IDLE_WORKERS + LIFECAST[-1]]
    with (
        ThreadPoolExecutor() as threads,
        Server(tmp_path, command, LIFECAST_CACHE=tmp_path) as server,
        Viewer(server) as viewer,
    ):
        assert server.request("/")[0] == 200
        viewer.until(lambda: viewer.generation > 0)
        other = server.create(b"3o!")["id"]
        export = threads.submit(server.request, f"/api/sessions/{other}/pattern.rle")
        block = [[-60, -60], [-59, -60], [-60, -59], [-59, -59]]
        assert viewer.ask("set", cells=block)["type"] == "ack"
        drawn = viewer.generation
        viewer.until(lambda: viewer.generation > drawn + 20)
        assert viewer.cells >= set(map(tuple, block))
        assert not export.done()
        for file in later:
            shutil.copy(file, tmp_path / "kernels")
        assert export.result(20)[0] == 200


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
        start_new_session=True,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"Compiling.*\| [1-9] of \d+ kernels", shown, re.DOTALL):
            shown += os.read(screen, 1024)
        assert compilers_in(process.pid)
        process.send_signal(signal.SIGINT)
        assert process.wait(3) == -signal.SIGINT
        eventually(lambda: not compilers_in(process.pid), 5)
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


@pytest.mark.parametrize(("megabytes", "processes"), [(400, 0), (512, 1), (1024, 2)])
def test_compilers_leave_half_of_a_containers_memory(tmp_path, megabytes, processes):
    files = {"proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.max": str(megabytes * 2**20)}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    assert compiler_processes(tmp_path) == min(processes, usable_cores(tmp_path))

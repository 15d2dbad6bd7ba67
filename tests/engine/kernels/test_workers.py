"""Real worker processes, on three tiny kernels."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from signal import SIGKILL

import numpy as np
import pytest
from numba import int64

from engine.kernels import cache, loading, sources, tasks
from engine.kernels.workers import Workers
from engine.supervisor import clock, telling
from tests.support.server import eventually

# In a worker, each module notes the process, and then waits for as long as it is held.
MODULE = """
import os, pathlib, sys, time
from numba import int64
from engine.kernels.compiler import kernel

if f"{{__name__}}.run" in sys.argv:
    pathlib.Path(__file__).with_suffix(".pid").write_text(str(os.getpid()))
    while pathlib.Path(__file__).with_suffix(".held").exists():
        time.sleep(0.02)
{imports}

@kernel(int64(int64))
def run(number):
    return {result}
"""
KERNELS = {
    "tiny_stepping": ("", "number + 1"),
    "tiny_basics": ("", "2 * run(number - 1) if number > 0 else 1"),
    "tiny_later": ("from tiny_stepping import run as step", "10 * step(number)"),
}


class Tiny:
    def __init__(self, folder):
        self._folder = folder

    def hold(self, *modules):
        for module in modules:
            (self._folder / f"{module}.held").touch()

    def release(self, *modules):
        for module in modules:
            (self._folder / f"{module}.held").unlink()

    def worker_of(self, module):
        file = self._folder / f"{module}.pid"
        return file.exists() and int(file.read_text() or 0)

    def kernels(self):
        return [import_module(module).run for module in KERNELS]


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    for module, (imports, result) in KERNELS.items():
        (tmp_path / f"{module}.py").write_text(MODULE.format(imports=imports, result=result))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("LIFECAST_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_FOLDER", tmp_path / "cache")
    monkeypatch.setattr(cache.KernelCache, "_has_warned", False)
    monkeypatch.setattr(loading, "_ready", loading._ready)
    monkeypatch.setattr(loading, "deferred", set())
    monkeypatch.setattr(sources, "kernel_names", lambda _: [f"{name}.run" for name in KERNELS])
    monkeypatch.setattr(tasks, "STEPPING", ("tiny_stepping",))
    monkeypatch.setattr(tasks, "BASICS", ("tiny_basics",))
    monkeypatch.setattr(tasks, "TASKS", [(module,) for module in KERNELS])
    yield Tiny(tmp_path)
    for module in KERNELS:
        sys.modules.pop(module, None)


def test_the_first_kernels_compile_side_by_side_and_a_call_waits_for_a_later_one(tiny):
    def start():
        with workers.first_board_first():
            return tiny.kernels()

    def call_later():
        with telling(told.append):
            started = clock()
            return later(4), clock() - started

    told = []
    tiny.hold(*KERNELS)
    with ThreadPoolExecutor() as threads, Workers(2) as workers:
        starting = threads.submit(start)
        eventually(lambda: tiny.worker_of("tiny_stepping") and tiny.worker_of("tiny_basics"))
        assert not tiny.worker_of("tiny_later")
        tiny.release("tiny_basics")
        eventually(lambda: tiny.worker_of("tiny_later"))
        assert not starting.done()
        tiny.release("tiny_stepping")
        stepping, basics, later = starting.result(20)

        calling = threads.submit(call_later)
        eventually(lambda: told)
        time.sleep(0.2)
        assert (stepping(4), basics(4), calling.done()) == (5, 16, False)
        tiny.release("tiny_later")
        assert calling.result(20) == (50, pytest.approx(0, abs=0.1)), "no deadline counts the wait"
        workers.finish()
    assert not loading.deferred
    assert [bool(kernel.stats.cache_hits) for kernel in tiny.kernels()] == [True] * 3


def test_a_wanted_task_goes_first_and_is_done_here_if_its_worker_dies(tiny):
    tiny.hold(*KERNELS)
    with ThreadPoolExecutor() as threads, Workers(1):
        importing = threads.submit(import_module, "tiny_basics")
        worker = eventually(lambda: tiny.worker_of("tiny_basics"))
        assert not tiny.worker_of("tiny_stepping")
        os.kill(worker, SIGKILL)
        assert importing.result(20).run(3) == 8
        unfinished = eventually(lambda: tiny.worker_of("tiny_stepping"))
    with pytest.raises(ProcessLookupError):
        os.kill(unfinished, 0)


@pytest.mark.parametrize("lack", ["memory", "a cache", "an interpreter"])
def test_with_no_workers_a_deferred_kernel_compiles_here_for_its_own_types(tiny, monkeypatch, lack):
    if lack == "a cache":
        cache._FOLDER.write_text("a file, since root may write to any folder")
    if lack == "an interpreter":
        monkeypatch.setattr(sys, "executable", str(cache._FOLDER / "python"))
    with Workers(0 if lack == "memory" else 2) as workers, workers.first_board_first():
        stepping, _, later = tiny.kernels()
        assert loading.deferred == {stepping, later}
        assert later(np.int8(127)) == 1280
        assert not loading.deferred, "its callee is ready too"
    with pytest.raises(TypeError, match="No matching definition"):
        later("text")
    assert stepping.signatures == later.signatures == [(int64,)]
    assert not any(map(tiny.worker_of, KERNELS))


def test_no_worker_starts_for_kernels_that_are_in_the_cache(tiny):
    tiny.kernels()
    for module in KERNELS:
        del sys.modules[module]
    with Workers(2) as workers:
        with workers.first_board_first():
            assert all(kernel.signatures for kernel in tiny.kernels())
        workers.finish()
    assert not any(map(tiny.worker_of, KERNELS))


def test_the_tasks_name_real_kernels_and_leave_none_out():
    names = sources.kernel_names("engine")
    modules = sources.modules_with_kernels("engine")
    assert len(names) == sum(sources._text(module).count("@kernel(") for module in modules)
    assert sorted(name for task in tasks.TASKS for name in tasks.kernels_of(task)) == sorted(names)
    for task in tasks.TASKS:
        for start in task:
            assert any(name.startswith(start) for name in tasks.kernels_of(task)), start

"""Compiling on every core, with what a first board needs ahead of the rest.

numba compiles one function at a time, so the work is shared among processes, one for each task.
All that they do is fill the cache. If one fails, for whatever reason, its kernels are compiled here
instead, where any error shows.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen

from engine.kernels import cache, compiler, loading, tasks
from engine.kernels.compiler import Kernel, Schedule
from engine.kernels.tasks import Task

_SECONDS_BETWEEN_LOOKS = 0.05


class Workers(Schedule):
    """The schedule inside a `with` block. None starts until a kernel is missing from the cache."""

    def __init__(self, count: int) -> None:
        self._count, self._queue = count, tasks.TASKS.copy()
        self._ended = {task: threading.Event() for task in self._queue}
        self._threads: list[threading.Thread] = []
        self._processes: list[Popen[bytes]] = []
        self._lock = threading.Lock()
        self._is_deferring = False

    def __enter__(self) -> "Workers":
        self._usual, compiler.schedule = compiler.schedule, self
        return self

    def __exit__(self, *_: object) -> None:
        compiler.schedule = self._usual
        with self._lock:
            self._queue.clear()
            for process in self._processes:
                process.kill()
        self._join()
        for ended in self._ended.values():
            ended.set()

    @contextmanager
    def first_board_first(self) -> Iterator[None]:
        """On leaving, a first board has all its kernels. The others may be left to `finish`."""
        self._is_deferring = True
        try:
            yield
        finally:
            self._is_deferring = False
        for kernel in _deferred_in(tasks.STEPPING):
            loading.report_compiling(kernel.py_func.__module__)
            kernel.make_ready()

    def finish(self) -> None:
        """Make the deferred kernels ready as they come, and see every task out."""
        for task in tasks.TASKS:
            for kernel in _deferred_in(task):
                kernel.make_ready()
        self._join()

    def defers(self, kernel: Kernel) -> bool:
        """Even the stepping, which takes longest, so that the imports go on meanwhile."""
        can_wait = self._is_deferring and tasks.task_of(kernel.name) not in (tasks.BASICS, None)
        return can_wait and not kernel.is_cached()

    def wait_for(self, kernel: Kernel) -> None:
        task = tasks.task_of(kernel.name)
        if task and self._count and cache.is_writable():
            self._hurry(task)
            while not (kernel.is_cached() or self._ended[task].wait(_SECONDS_BETWEEN_LOOKS)):
                pass

    def _hurry(self, task: Task) -> None:
        with self._lock:
            self._queue.sort(key=lambda other: other != task)
            while len(self._threads) < min(self._count, len(self._ended)):
                thread = threading.Thread(target=self._take_tasks, name="compile", daemon=True)
                thread.start()
                self._threads.append(thread)

    def _take_tasks(self) -> None:
        while True:
            with suppress(OSError):
                with self._lock:
                    if not self._queue:
                        return
                    task = self._queue.pop(0)
                    self._processes.append(process := _start(task))
                with process:
                    process.wait()
            self._ended[task].set()

    def _join(self) -> None:
        for thread in self._threads:
            thread.join()


def _deferred_in(task: Task) -> list[Kernel]:
    return [kernel for kernel in loading.deferred.copy() if tasks.task_of(kernel.name) == task]


def _start(task: Task) -> Popen[bytes]:
    """Not with multiprocessing, which would import the user's script again."""
    command = [sys.executable, "-P", "-m", "engine.kernels.worker", *tasks.kernels_of(task)]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",
    }
    return Popen(command, env=environment, stdin=PIPE, stderr=DEVNULL)

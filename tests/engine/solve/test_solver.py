"""The solver's process: that it ends, and that its memory is counted."""

import os
import signal
import subprocess

import pytest

from engine.errors import LimitError
from engine.solve import find_parent
from engine.supervisor import Supervisor, supervised
from tests.support.patterns import soup


@pytest.fixture
def processes(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    return started


class Counting(Supervisor):
    held = most = reports = 0

    def __init__(self, interfere):
        super().__init__()
        self._interfere = interfere

    def take(self, size, optional):
        self.held += size
        self.most = max(self.most, self.held)

    def give_back(self, size):
        self.held -= size

    def report(self, done):
        self.reports += 1
        if self.reports == 12:
            self._interfere()


def test_ctrl_c_ends_the_process_and_gives_its_memory_back(processes):
    # Python's own handler is called, since a shell has background jobs ignore the signal.
    counting = Counting(lambda: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(KeyboardInterrupt), supervised(counting):
        find_parent(soup(30, 30), 4)
    assert [process.returncode for process in processes] == [-signal.SIGKILL]
    assert counting.held < 2**20 < counting.most


def test_a_process_that_dies_gives_an_error_and_no_answer(processes):
    counting = Counting(lambda: os.kill(processes[0].pid, signal.SIGKILL))
    with pytest.raises(LimitError, match="process was ended"), supervised(counting):
        find_parent(soup(30, 30), 4)

"""Things that go wrong inside a server that runs in the test's own process."""

import threading
import time
from contextlib import contextmanager

from app.session.session import Session
from app.storage.database import Database, StorageError
from engine.universes.dense.board import DenseBoard
from engine.universes.hashlife.plane import Plane


class Mishaps:
    def __init__(self, monkeypatch):
        self.disk_is_full = False
        self.submitted = threading.Semaphore(0)  # counts commands that have reached a session
        self.is_stuck = threading.Event()
        self._error, self._calls_left, self._last_generation = None, 0, None
        for universe in (Plane, DenseBoard):
            for name in ("paint", "restore"):
                monkeypatch.setattr(universe, name, self._fallible(getattr(universe, name)))
            monkeypatch.setattr(
                universe, "advance_to", self._fallible(self._slow(universe.advance_to))
            )
        monkeypatch.setattr(Database, "write", self._writing(Database.write))
        monkeypatch.setattr(Session, "submit", self._counted(Session.submit))

    @contextmanager
    def engine_raising(self, error, after_calls):
        """The engine raises once. Gives a function that says whether it has."""
        self._error, self._calls_left = error, after_calls
        try:
            yield lambda: self._error is None
        finally:
            self._error = None

    @contextmanager
    def engine_stuck_at(self, generation):
        """Boards work on without getting past a generation, as if the next one were very costly."""
        self.is_stuck.clear()
        self._last_generation = generation
        try:
            yield
        finally:
            self._last_generation = None

    @contextmanager
    def full_disk(self):
        self.disk_is_full = True
        try:
            yield
        finally:
            self.disk_is_full = False

    def _fallible(self, method):
        def call(*arguments, **keywords):
            self._calls_left -= 1
            if self._error and self._calls_left < 0:
                error, self._error = self._error, None
                raise error
            return method(*arguments, **keywords)

        return call

    def _slow(self, advance_to):
        def call(universe, generation, *seconds):
            last = self._last_generation
            if last is None or universe.generation < last:
                advance_to(
                    universe, generation if last is None else min(generation, last), *seconds
                )
            else:
                self.is_stuck.set()
                time.sleep(0.002)

        return call

    def _writing(self, write):
        def call(*arguments):
            if self.disk_is_full:
                raise StorageError("the disk is full")
            return write(*arguments)

        return call

    def _counted(self, submit):
        def call(*arguments):
            try:
                return submit(*arguments)
            finally:
                self.submitted.release()

        return call

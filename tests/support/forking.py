"""Servers that are forked from a process that has done their imports, which take over a second."""

import multiprocessing
import os
import subprocess
import sys

from tests.support.server import Server

# Reading its collection takes a server several seconds.
WITHOUT_GOLLY = "from engine.library import sources; sources.GOLLY_FOLDERS = ()\n"
WITHOUT_GUNICORN = "from app import server; server._run_gunicorn = server._run_werkzeug\n"

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["app.cli", "app.server", "app.web", "gunicorn.arbiter", __name__])


class ForkedServer(Server):
    """It first runs the code in `setup`. Use `Server` to test starting, or what imports read."""

    def __init__(self, folder, setup=WITHOUT_GOLLY, **environment):
        super().__init__(folder, **environment)
        self._setup = setup

    def _launch(self):
        self.log.touch()
        return _Fork(self._setup, self._environment, self.log)


class _Fork:
    """It leads a process group of its own, and has the methods of `Popen` that `Server` uses."""

    def __init__(self, setup, environment, log):
        self._process = _CONTEXT.Process(target=_serve, args=(setup, environment, log), daemon=True)
        self._process.start()
        self.pid, self.terminate = self._process.pid, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("lifecast", timeout)
        return self.poll()


def _serve(setup, environment, log):
    from app.cli import main

    os.setsid()
    with log.open("ab") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["lifecast"]
    exec(setup, {})
    main()

"""The real server as a process on loopback, and plain HTTP calls to it."""

import contextlib
import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

LIFECAST = [sys.executable, "-c", "from app.cli import main; main()"]
ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=20):
    started = time.monotonic()
    while not (result := check()):
        waited = time.monotonic() - started
        assert waited < seconds, "timed out waiting"
        time.sleep(min(0.02 + waited / 20, 0.1))  # asking takes CPU from what is waited for
    return result


def clean_environment(**extra):
    ours = ("LIFECAST_", "DATABASE_URL", "PORT")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(ours) or k == "LIFECAST_CACHE"}
    return kept | {name: str(value) for name, value in extra.items()}


class Site:
    def __init__(self, url):
        self.url = url

    def request(self, path, body=None, method=None, headers=(), timeout=60):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = urllib.request.Request(self.url + path, data, dict(headers), method=method)
        try:
            response = urllib.request.urlopen(request, timeout=timeout)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            content = response.read()
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.loads(content) if is_json else content

    @contextlib.contextmanager
    def begin_request(self, path, body=None):
        """Sends a request, and hangs up at the end without having read the answer."""
        with contextlib.closing(http.client.HTTPConnection(self.url.split("/")[2])) as connection:
            connection.request("POST" if body else "GET", path, body)
            yield

    def is_healthy(self):
        return self.health() == 200

    def health(self):
        with contextlib.suppress(OSError, http.client.HTTPException):
            return self.request("/healthz", timeout=2)[0]
        return None

    def create(self, pattern=b""):
        """The state as an editor sees it."""
        return self.create_owned(pattern)[0]

    def create_owned(self, pattern=b""):
        status, state = self.request("/api/sessions", pattern)
        assert status == 201, state
        return state, {"id": state.pop("owner_id")}

    def command(self, session, kind, **fields):
        status, state = self.request(
            f"/api/sessions/{session['id']}/commands", {"type": kind, **fields}
        )
        assert status == 200, state
        return state

    def state(self, session):
        return self.request(f"/api/sessions/{session['id']}")[1]

    def cells(self, session):
        status, text = self.request(f"/api/sessions/{session['id']}/pattern.lif")
        assert status == 200, text
        return {tuple(map(int, line.split())) for line in text.splitlines() if line[:1] != b"#"}


class Server(Site):
    def __init__(self, folder, command=LIFECAST, cwd=ROOT, awaited=200, **environment):
        """Starting waits until the health check gives the status that is `awaited`."""
        self.port, self._awaited = free_port(), awaited
        super().__init__(f"http://127.0.0.1:{self.port}")
        self.folder, self._command, self._cwd = Path(folder), command, cwd
        self.log = self.folder / f"server-{self.port}.log"
        self._environment = clean_environment(PORT=self.port, LIFECAST_DATA=folder, **environment)

    def _launch(self):
        with self.log.open("ab") as log:
            return subprocess.Popen(
                self._command,
                env=self._environment,
                cwd=self._cwd,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start(self):
        self.process = self._launch()
        eventually(lambda: self.process.poll() is not None or self.health() == self._awaited, 240)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def signal(self, number):
        """To the process group that `start` made: the supervisor and its worker."""
        os.killpg(self.process.pid, number)

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            self.signal(signal.SIGKILL)
        self.process.wait()
        eventually(self._port_is_free)

    def stop(self):
        self.process.terminate()
        return self.process.wait(20)

    def _port_is_free(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) != 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in (log := self.log.read_text()), log

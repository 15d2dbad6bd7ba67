"""The system's WebKit and Firefox, each driven by the dialect of WebDriver that it speaks."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tests.support.programs import program
from tests.support.server import Site, eventually, free_port
from tests.support.viewer import Client


@contextmanager
def _listening(command, port, folder):
    settings = {"HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # there is no GPU
    with (folder / "browser.log").open("wb") as log:
        process = subprocess.Popen(
            command, env=os.environ | settings, stdout=log, stderr=log, start_new_session=True
        )

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(is_listening, 60)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class WebKit:
    def __init__(self, port, blocks_storage):
        self._driver, self._path = Site(f"http://127.0.0.1:{port}"), ""
        binary = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        arguments = ["--automation"] + ["--enable-html5-local-storage=false"] * blocks_storage
        options = {"webkitgtk:browserOptions": {"binary": binary, "args": arguments}}
        started = self._call("session", capabilities={"alwaysMatch": options})
        self._path = f"/session/{started['sessionId']}"

    def go(self, url):
        self._call("url", url=url)

    def evaluate(self, expression):
        return self._call("execute/sync", script=f"return (async () => {expression})()", args=[])

    def perform(self, *sources):
        self._call("actions", actions=sources)

    def _call(self, route, **body):
        status, answer = self._driver.request(f"{self._path}/{route}", body)
        assert status == 200, answer
        return answer["value"]


class Firefox:
    def __init__(self, port):
        self._socket, self._ids = Client.connect(f"ws://127.0.0.1:{port}/session"), count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def go(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        code = f"(async () => JSON.stringify([await ({expression})]))()"
        answer = self._call(
            "script.evaluate", expression=code, target={"context": self._tab}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])[0]

    def perform(self, *sources):
        self._call("input.performActions", context=self._tab, actions=sources)

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.receive(60))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def webkit(folder, blocks_storage=False):
    port = free_port()
    command = [
        program("xvfb-run"),
        "--auto-servernum",
        program("WebKitWebDriver"),
        f"--port={port}",
    ]
    with _listening(command, port, folder):
        yield WebKit(port, blocks_storage)


@contextmanager
def firefox(folder, blocks_storage=False):
    if blocks_storage:
        (folder / "user.js").write_text('user_pref("network.cookie.cookieBehavior", 2);')
    port, binary = free_port(), program("firefox-esr", "firefox")
    command = [binary, "--headless", "--profile", folder, f"--remote-debugging-port={port}"]
    with _listening(command, port, folder):
        yield Firefox(port)

"""The real server among terminals, networks, TLS and containers."""

import fcntl
import http.client
import json
import os
import pty
import re
import signal
import socket
import ssl
import subprocess
import sys
import termios
import time
from contextlib import ExitStack, closing, suppress

import pytest
from wsproto import ConnectionType, WSConnection, events

import lifecast
from tests.support.forking import ForkedServer
from tests.support.patterns import soup
from tests.support.programs import missing
from tests.support.server import (
    LIFECAST,
    ROOT,
    Server,
    Site,
    clean_environment,
    eventually,
    free_port,
)
from tests.support.services import certificate, listening
from tests.support.thinning import long
from tests.support.viewer import Viewer

AS_ON_WINDOWS = """
import select, selectors

def at_most_512(readers, writers, errors, timeout):
    if max(len(readers), len(writers)) > 512:
        raise ValueError("too many file descriptors in select()")
    return select.select(readers, writers, errors, timeout)

selectors.SelectSelector._select = staticmethod(at_most_512)
selectors.DefaultSelector = selectors.SelectSelector
from app import server
server._run_gunicorn = server._run_werkzeug
"""


class Talker:
    """A WebSocket client without a thread, on any kind of socket."""

    def __init__(self, real, path):
        self.real, self.protocol = real, WSConnection(ConnectionType.CLIENT)
        real.sendall(self.protocol.send(events.Request("127.0.0.1", path)))
        self.until(lambda event: isinstance(event, events.AcceptConnection))

    def until(self, check):
        deadline = time.monotonic() + 10
        while not any(map(check, self.protocol.events())):
            assert time.monotonic() < deadline, "timed out"
            self.protocol.receive_data(self.real.recv(2**16) or None)

    def ask(self, **command):
        self.real.sendall(self.protocol.send(events.TextMessage(json.dumps(command | {"id": 1}))))
        self.until(lambda event: '"ack"' in str(getattr(event, "data", "")))


def test_closing_the_terminal_saves_and_stops(tmp_path, start):
    (screen, terminal), port = pty.openpty(), free_port()
    process = subprocess.Popen(
        LIFECAST,
        env=clean_environment(PORT=port, LIFECAST_DATA=tmp_path),
        **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    os.close(terminal)
    try:
        eventually((site := Site(f"http://127.0.0.1:{port}")).is_healthy, 240)
        session = site.create(b"bo$2bo$3o!")
        viewer = Viewer(site, session["id"])
        viewer.ask("play")
        viewer.until(lambda: viewer.generation > 5)
        os.close(screen)
        assert (process.wait(20), viewer.closing()[0]) == (0, 1012)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    socket.create_server(("127.0.0.1", port)).close()
    assert start().state(session)["generation"] >= viewer.generation


@pytest.mark.parametrize("whom", [long(os.kill), os.killpg], ids=["the parent", "the group"])
def test_a_hangup_stops_the_server(tmp_path, whom):
    with Server(tmp_path) as server, Viewer(server) as viewer:
        viewer.until(lambda: viewer.frames)
        whom(server.process.pid, signal.SIGHUP)
        assert (server.process.wait(20), viewer.closing()[0]) == (0, 1012)


def test_under_nohup_a_hangup_disturbs_nothing_and_an_idle_connection_stays_open(tmp_path):
    with (
        Server(tmp_path, ["nohup", *LIFECAST]) as server,
        closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection,
    ):
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        server.signal(signal.SIGHUP)
        time.sleep(3.2)  # gunicorn's own limit is 2, and it looks each second
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200


def test_every_address_means_ipv4_too_and_its_visitors_are_told_apart(tmp_path):
    if not socket.has_dualstack_ipv6() or sys.platform != "linux":
        missing("Linux with IPv6")

    def create(host, source):
        connection = http.client.HTTPConnection(host, server.port, source_address=(source, 0))
        with closing(connection):
            connection.request("POST", "/api/sessions")
            return connection.getresponse().status

    visitors = [("::1", "::1"), ("127.0.0.1", "127.0.0.1"), ("127.0.0.1", "127.0.0.2")]
    with ForkedServer(tmp_path, LIFECAST_HOST="::", LIFECAST_NEW_SESSIONS_PER_HOUR=1) as server:
        assert [create(*visitor) for visitor in visitors * 2] == [201] * 3 + [429] * 3


def test_the_containers_health_check_takes_no_proxy(server):
    [check] = re.findall(r"(?m)^  CMD (.*)", (ROOT / "Dockerfile").read_text())

    def passes(port):
        environment = {"PORT": str(port), "http_proxy": f"http://127.0.0.1:{free_port()}"}
        command = [sys.executable, *json.loads(check)[1:]]
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0

    assert (passes(server.port), passes(free_port())) == (True, False)


def test_windows_serves_more_sockets_than_its_select_takes(tmp_path):
    command = [*LIFECAST[:-1], AS_ON_WINDOWS + LIFECAST[-1]]
    with Server(tmp_path, command, LIFECAST_SOCKETS_PER_ADDRESS=600) as server, ExitStack() as held:
        paths = [f"/s/{server.create()['id']}/socket" for _ in range(20)]
        address = "127.0.0.1", server.port
        talkers = [
            Talker(held.enter_context(socket.create_connection(address, 10)), path)
            for path in paths * 26
        ]
        for talker in (talkers[0], talkers[-1]):
            talker.ask(type="step")


@pytest.mark.parametrize(
    "system", ["", pytest.param(AS_ON_WINDOWS, marks=pytest.mark.long)], ids=len
)
def test_with_a_certificate_it_serves_sockets_jobs_and_long_links(tmp_path, system):
    (public, key), port = certificate(tmp_path), free_port()
    command = [*LIFECAST[:-1], system + LIFECAST[-1], "serve", f"--port={port}"]
    command += [f"--certfile={public}", f"--keyfile={key}"]
    environment = clean_environment(LIFECAST_DATA=tmp_path, LIFECAST_JOB_SECONDS=600)
    trusting = ssl.create_default_context(cafile=public)

    def connect():
        real = socket.create_connection(("127.0.0.1", port), 60)
        return trusting.wrap_socket(real, server_hostname="lifecast.test")

    def request(method, path, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1")) as connection:
            connection.sock = connect()
            connection.request(method, path, body)
            return json.load(connection.getresponse())

    with listening(command, port, env=environment, cwd=ROOT):
        link = "/api/link/icons.png?rle=" + "o" * 7900 + "b" * 9000
        assert request("GET", link)["code"] == "over_limit"
        board = request("POST", "/api/sessions", lifecast.encode(soup(1000, 1000)))["id"]
        with connect() as real:
            talker = Talker(real, f"/s/{board}/socket")
            for count in (1000, 20_000):  # within one TLS record, and across many
                talker.ask(type="set", cells=[[x, 0] for x in range(count)])

        def progress():
            return request("GET", f"/api/sessions/{board}/progress?job=j")["done"]

        with connect() as real:
            real.sendall(b"GET /api/sessions/%s/identity?job=j HTTP/1.1\r\n" % board.encode())
            real.sendall(b"Host: 127.0.0.1\r\n\r\n")
            eventually(lambda: progress() is not None)
            real.sendall(b"GET /healthz")  # the start of another request is no hang-up
            time.sleep(0.5)
            assert progress() is not None
        eventually(lambda: progress() is None, 5)


def test_a_certificate_that_cannot_be_read_stops_the_start(tmp_path):
    public, _ = certificate(tmp_path)
    command = [*LIFECAST, "serve", "--data", tmp_path, f"--certfile={public}"]
    ended = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert (ended.returncode, "a certificate and its key" in ended.stderr) == (1, True)


def test_creating_the_app_changes_nothing_in_the_process(tmp_path):
    script = (
        "import gc, sys, app; look = lambda: (sys.getswitchinterval(), gc.get_freeze_count());"
        "before = look(); app.create_app(); assert look() == before"
    )
    environment = clean_environment(LIFECAST_DATA=tmp_path)
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=ROOT, check=True)

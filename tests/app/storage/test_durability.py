"""The real server, stopped politely and otherwise."""

import random
import signal
import time

import pytest

from tests.support.forking import ForkedServer
from tests.support.reference import GLIDER, run
from tests.support.scribe import Scribe
from tests.support.server import Server, eventually
from tests.support.viewer import Viewer


def test_every_acknowledged_edit_survives_being_killed_at_random_moments(tmp_path):
    chance = random.Random(5)
    with ForkedServer(tmp_path) as server:
        session, stepped = server.create(), server.create(b"bo$2bo$3o!")
        with Scribe(server, session, 0) as first, Scribe(server, session, 2) as second:
            for lives in range(1, 5):
                first.wait_for_more()
                time.sleep(chance.random() * 0.4)
                assert server.command(stepped, "step", generations=3)["generation"] == 3 * lives
                server.kill()
                server.start()
        found = server.cells(session)
        assert first.acknowledged | second.acknowledged <= found <= first.sent | second.sent
        assert server.cells(stepped) == run(GLIDER, 12)


@pytest.mark.long
def test_a_running_session_comes_back_at_most_five_seconds_behind(tmp_path):
    with ForkedServer(tmp_path) as server:
        session = server.create(b"bo$2bo$3o!")
        with Viewer(server, session["id"]) as viewer:
            viewer.ask("play")
            viewer.until(lambda: viewer.generation > 6 * 30, 60)
            server.kill()
        state = server.start().state(session)
        assert state["playing"]
        assert state["generation"] >= viewer.generation - 5 * 30
        assert server.cells(session) == run(GLIDER, state["generation"])


def test_sigterm_saves_everything_and_tells_viewers_to_come_back(tmp_path):
    with ForkedServer(tmp_path) as server:
        session = server.create(b"bo$2bo$3o!")
        viewer = Viewer(server, session["id"])
        viewer.ask("play")
        viewer.until(lambda: viewer.generation > 10)
        assert server.stop() == 0
        assert viewer.closing()[0] == 1012
        assert server.start().state(session)["generation"] >= viewer.generation


def test_the_worker_does_not_outlive_a_killed_supervisor(tmp_path):
    with Server(tmp_path) as server:
        server.process.send_signal(signal.SIGKILL)
        eventually(lambda: not server.is_healthy())

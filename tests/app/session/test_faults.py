"""Particular ways in which work could be lost. test_mishaps.py looks for others at random."""

import logging
import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest

from app import commands
from app.history import checkpoints
from app.session import board, descriptions, player
from app.session.states import BoardState, Handling, handlings_of
from engine.cells import Cells
from tests.support.forking import WITHOUT_GUNICORN, ForkedServer
from tests.support.mishaps import Mishaps
from tests.support.reference import GLIDER, picture, run
from tests.support.server import eventually
from tests.support.viewer import Viewer

BLOCK, OTHER_BLOCK, THIRD_BLOCK = (picture("OO OO", x, -30) for x in (0, 10, 20))


@pytest.fixture
def mishaps(monkeypatch):
    return Mishaps(monkeypatch)


@pytest.fixture
def background():
    with ThreadPoolExecutor() as pool:
        yield pool


def send(site, session, author="", **command):
    path = f"/api/sessions/{session['id']}/commands"
    return site.request(path, command, headers={"Lifecast-Author": author})


def draw(site, session, author, cells):
    return send(site, session, author, type="set", cells=list(cells))


def test_no_edit_lands_on_a_board_that_is_behind():
    only_when_ready = {
        command.__name__.lower()
        for command in get_args(commands.Command)
        if [state for state, does in handlings_of(command).items() if does is Handling.APPLY]
        == [BoardState.READY]
    }
    assert only_when_ready >= {"set", "paste", "move", "erase", "fill", "rule", "advance", "switch"}


def test_a_board_too_large_for_a_smaller_server_takes_no_edits_there_and_loses_none(start):
    site = start()
    session = site.create(b"2o$2o!")
    site.command(session, "goto", generation=5)
    site.command(session, "rule", rule="B3/S23:T8000,8000")
    draw(site, session, "", BLOCK)
    before = site.cells(session)
    site.close()
    small = start(total_memory_mb=10)
    for x in range(53):
        status, refusal = draw(small, session, "", [(x, 100)])
        assert (status, refusal["code"]) == (503, "not_caught_up")
        assert "MB of memory" in refusal["error"]
    small.close()
    site = start()
    assert (site.state(session)["rule"], site.cells(session)) == ("B3/S23:T8000,8000", before)


@pytest.mark.parametrize(
    ("interrupter", "undo_status"),
    [({"type": "pause"}, 409), ({"type": "goto", "generation": -1}, 200)],
)
def test_a_stroke_behind_an_interrupted_undo_displaces_nothing(
    site, mishaps, background, monkeypatch, interrupter, undo_status
):
    monkeypatch.setattr(player, "_PROTECTED_FOR", 0)
    session = site.create()
    draw(site, session, "a", BLOCK)
    site.command(session, "goto", generation=50)
    draw(site, session, "b", OTHER_BLOCK)
    with mishaps.engine_stuck_at(10):
        undo = background.submit(send, site, session, "a", type="undo")
        assert mishaps.is_stuck.wait(20)
        stroke = background.submit(draw, site, session, "b", THIRD_BLOCK)
        time.sleep(0.1)
        interruption = background.submit(send, site, session, "c", **interrupter)
        time.sleep(0.1)
    interruption.result()
    assert (undo.result()[0], stroke.result()[0]) == (undo_status, 200)
    assert site.state(session)["generation"] == 50
    assert site.cells(session) == OTHER_BLOCK | THIRD_BLOCK | (
        set() if undo_status == 200 else BLOCK
    )


@pytest.mark.parametrize(
    "number", [b"9" * 4300, b'"%s"' % (b"9" * 4300), b"9" * 100, b"-" + b"9" * 100]
)
def test_a_huge_step_is_refused(site, number):
    session = site.create(b"3o!")
    command = b'{"type": "step", "generations": %s}' % number
    assert site.request(f"/api/sessions/{session['id']}/commands", command)[0] == 400
    assert site.command(session, "step")["generation"] == 1


@pytest.mark.parametrize(
    ("owner", "name"),
    [(player, "require_generation"), (descriptions, "status"), (board.OpenBoard, "next_due")],
)
def test_an_unexpected_exception_hangs_nobody_and_leaks_no_slot(start, monkeypatch, owner, name):
    site = start(max_sessions=1)
    session, other = site.create(b"3o!"), site.create()
    with monkeypatch.context() as broken:
        broken.setattr(owner, name, lambda *_: 1 / 0)
        status, answer = send(site, session, type="step", id="once")
        assert "division" not in str(answer)
        assert status in (200, 500, 503)
    eventually(lambda: site.request(f"/api/sessions/{other['id']}")[0] == 200)
    eventually(lambda: send(site, session, type="step", id="once")[1].get("generation") == 1)


def test_a_refused_fill_erases_nothing(start):
    site = start(session_memory_mb=1)
    session = site.create(b"bo$2bo$3o!")
    status, refusal = send(site, session, type="fill", area=[0, 0, 4096, 4096])
    assert (status, refusal["code"], site.cells(session)) == (400, "over_limit", GLIDER)


def test_a_jump_cut_short_by_a_crash_arrives_when_it_is_sent_again(start, mishaps, background):
    site = start()
    session, jump = site.create(b"bo$2bo$3o!"), {"type": "goto", "generation": 90, "id": 1}
    with mishaps.engine_stuck_at(40):
        background.submit(send, site, session, **jump)
        assert mishaps.is_stuck.wait(20)
        site.command(session, "title", title="Saved on the way")
        with mishaps.full_disk():
            site.close()
    site = start()
    assert site.state(session)["generation"] == 40
    assert (send(site, session, **jump)[1]["generation"], site.cells(session)) == (
        90,
        run(GLIDER, 90),
    )


def test_a_jump_that_was_overtaken_is_refused_when_it_is_sent_again(site, mishaps, background):
    session, jump = site.create(b"bo$2bo$3o!"), {"type": "goto", "generation": 90, "id": 1}
    with mishaps.engine_stuck_at(40):
        first = background.submit(send, site, session, **jump)
        assert mishaps.is_stuck.wait(20)
        site.command(session, "pause")
    for status, refusal in (first.result(), send(site, session, **jump)):
        assert (status, refusal["code"], refusal["generation"]) == (409, "interrupted", 40)


def test_undo_beneath_many_strokes_keeps_each_cells_last_stroke(site):
    session, expected = site.create(), set()
    draw(site, session, "a", BLOCK)
    for index in range(300):
        cells, alive = {(index * 7 % 11, 0), (index % 13, 1)}, index % 3 > 0
        send(site, session, "b", type="set", cells=list(cells), alive=alive)
        expected = expected | cells if alive else expected - cells
    assert (send(site, session, "a", type="undo")[0], site.cells(session)) == (200, expected)


def test_new_authors_do_not_grow_a_board_past_its_storage_limit(start, monkeypatch):
    site = start()
    session = site.create()
    monkeypatch.setattr(type(site.hub), "_allowed_size", lambda _: 2000)
    for author in range(100):
        assert send(site, session, str(author), type="pause", id="x" * 64)[0] == 200
    assert site.hub.database.total_size() < 2300


def test_a_checkpoint_that_cannot_be_encoded_is_logged(site, monkeypatch, caplog):
    monkeypatch.setattr(checkpoints, "_STORED_INTERVAL", 0)
    session = site.create(b"3o!")
    monkeypatch.setattr(Cells, "to_bytes", lambda _: 1 / 0)
    with caplog.at_level(logging.WARNING):
        site.command(session, "step")
        eventually(lambda: "A checkpoint was not stored" in caplog.text)


def test_reading_a_board_leaves_it_with_its_owner_and_sees_its_changes(start, database_url):
    owner, reader = (start(database_url=database_url) for _ in range(2))
    session = owner.create()
    for x in range(3):
        owner.command(session, "set", cells=[[x, 0]])
        assert reader.cells(session) == {(x, 0) for x in range(x + 1)}
        assert reader.request(f"/s/{session['watch_id']}")[0] == 200
    assert owner.hub.database.find(session["id"][:10]).epoch == 1
    owner.command(session, "clear")
    assert reader.command(session, "set", cells=[[9, 9]])["population"] == 1, "not its stale copy"


def test_on_a_full_disk_the_server_is_unhealthy_yet_boards_can_be_read_and_watched(tmp_path):
    with ForkedServer(tmp_path, WITHOUT_GUNICORN) as server:
        session = server.create(b"bo$2bo$3o!")
        size = (tmp_path / "lifecast.db-wal").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        eventually(lambda: not server.is_healthy())
        assert server.cells(session) == GLIDER
        with Viewer(server, session["watch_id"]) as viewer:
            assert viewer.until(lambda: viewer.cells) == GLIDER
        assert send(server, session, type="step", id=1)[1]["code"] == "not_saved"
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        eventually(server.is_healthy)
        eventually(lambda: send(server, session, type="step", id=1)[1].get("generation") == 1)


@pytest.mark.parametrize(
    "header", ["Sec-WebSocket-Version: 99", "Sec-WebSocket-Version: x", "A: b"]
)
def test_a_bad_websocket_handshake_gets_400(server, header):
    lines = [
        f"GET /socket HTTP/1.1\r\nHost: 127.0.0.1:{server.port}",
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
    ]
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall("\r\n".join([*lines, header, "\r\n"]).encode())
        assert raw.recv(4096).startswith(b"HTTP/1.1 400")


def test_a_board_is_saved_even_once_the_writers_have_shut_down(start, caplog):
    site = start()
    session = site.create(b"3o!")
    site.command(session, "step")
    site.hub._hosts._writers.shutdown()
    site.command(session, "step")
    site.close()
    assert (start().state(session)["generation"], caplog.text) == (2, "")

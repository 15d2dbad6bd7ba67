"""A watcher's replay, through a real socket."""

import sqlite3
from contextlib import closing, suppress
from itertools import groupby

import pytest
from simple_websocket import ConnectionClosed

from tests.support.forking import ForkedServer
from tests.support.reference import GLIDER, run
from tests.support.server import eventually
from tests.support.viewer import Viewer

ROW = [(x, 9) for x in range(4, -1, -1)]
BLOCK = [(20, 20), (21, 20), (20, 21), (21, 21)]


def drawn(server, generations=12):
    """Two strokes and an erasure while paused, and a block added at generation 5."""
    session = server.create()
    server.command(session, "set", cells=sorted(GLIDER))
    server.command(session, "set", cells=[[-30, -30]])
    server.command(session, "undo")
    server.command(session, "set", cells=ROW)
    server.command(session, "set", cells=ROW[:2], alive=False)
    server.command(session, "goto", generation=5)
    server.command(session, "set", cells=BLOCK)
    server.command(session, "goto", generation=generations)
    return session


def boards(generations=12):
    """Each board of that run with its generation, by the plain reference."""
    start = GLIDER | set(ROW[2:])
    later = run(start, 5) | set(BLOCK)
    return [
        *((0, cells) for cells in (set(), GLIDER, GLIDER | set(ROW))),
        *((n, run(start, n)) for n in range(6)),
        *((5 + n, run(later, n)) for n in range(generations - 4)),
    ]


def replay_of(server, identifier):
    return Viewer(server, identifier, query="?replay")


def seek(viewer, at):
    """Gives the board there. The first frame of a new window is the one to trust."""
    viewer.send("seek", at=at)
    viewer.until(lambda: viewer.latest("replay").get("at") == at)
    viewer.until(lambda: viewer.latest("status")["jump"] is None)
    columns = 5 - viewer.frames[-1][0]["tiles"][2]
    viewer.send("view", zoom=0, tiles=[-1, -1, columns, 2])
    viewer.until(lambda: viewer.frames[-1][0]["tiles"][2] == columns)
    return viewer.generation, viewer.cells


def stored(server):
    with closing(sqlite3.connect(server.folder / "lifecast.db")) as database:
        return list(database.iterdump())


def test_it_plays_stroke_by_stroke_and_then_each_generation(server):
    with replay_of(server, drawn(server)["watch_id"]) as viewer:
        viewer.until(lambda: viewer.frames)
        seen = [(viewer.generation, viewer.cells)]
        viewer.send("seek", playing=True)

        def has_ended():
            seen.append((viewer.generation, viewer.cells))
            return viewer.latest("replay")["at"] == 1 and not viewer.latest("replay")["playing"]

        viewer.until(has_ended)
        viewer.until(lambda: has_ended() and viewer.generation == 12)
    shown = [board for board, _ in groupby(seen)]
    assert shown == [board for board in boards() if board in shown], "a busy server may skip some"
    assert (shown[:4], shown[-1]) == (boards()[:4], boards()[-1])
    strokes = [message for message in viewer.messages if message["type"] == "stroke"]
    assert [([tuple(map(int, c)) for c in one["cells"]], one["state"]) for one in strokes] == [
        (sorted(GLIDER), 1),
        (ROW, 1),
        (ROW[:2], 0),
        (BLOCK, 1),
    ]
    assert viewer.latest("replay")["bounds"] == ["0", "0", "3", "10"]


def test_the_scrubber_reaches_every_board_in_either_direction(server):
    with replay_of(server, drawn(server)["watch_id"]) as viewer:
        viewer.until(lambda: viewer.frames)
        forward = [seek(viewer, stop / 52) for stop in range(53)]
        assert [board for board, _ in groupby(forward)] == boards()
        assert [seek(viewer, stop / 52) for stop in range(51, -1, -3)] == forward[51::-3]


def test_it_starts_at_the_last_clear_and_goes_as_far_as_the_run_has(server):
    session = drawn(server)
    server.command(session, "clear")
    server.command(session, "set", cells=BLOCK)
    server.command(session, "goto", generation=2**50)
    server.command(session, "goto", generation=3)
    with replay_of(server, session["watch_id"]) as viewer:
        viewer.until(lambda: viewer.frames)
        assert seek(viewer, 1) == (2**50, set(BLOCK))
        assert seek(viewer, 0) == (0, set())


def test_it_pauses(server):
    with replay_of(server, drawn(server, 5000)["watch_id"]) as viewer:
        viewer.send("seek", at=0.5, playing=True)
        viewer.until(lambda: viewer.latest("replay").get("at", 0) > 0.5)
        viewer.send("seek", playing=False)
        viewer.until(lambda: not viewer.latest("replay")["playing"])
        viewer.until(lambda: viewer.latest("status")["playing"] is False)
        before = viewer.generation
        for _ in range(8):
            viewer.take()
        assert 1000 < before <= viewer.generation < before + 10


def test_it_stores_nothing_tells_nobody_and_gives_no_key_away(tmp_path):
    with ForkedServer(tmp_path) as server:
        session, owner = server.create_owned()
        for x in range(60):  # enough for a checkpoint, in the replay too
            server.command(session, "set", cells=[[x, 0]])
        with Viewer(server, session["id"]) as editor:
            editor.until(lambda: editor.frames)
            editor.ask("title", title="Ana")
            before, frames = stored(server), len(editor.frames)
            with replay_of(server, owner["id"]) as viewer:
                viewer.until(lambda: viewer.frames)
                assert [len(seek(viewer, at)[1]) for at in (1, 0.5, 0.95)] == [60, 30, 57]
                for kind in ("clear", "play", "keep", "freeze", "lead"):
                    viewer.messages.clear()
                    viewer.send(kind)
                    assert viewer.until(lambda: viewer.latest("error"))["code"] == "watch_only"
                editor.until(lambda: editor.latest("people").get("count") == 2)
            editor.until(lambda: editor.latest("people")["count"] == 1)
            assert (stored(server), len(editor.frames)) == (before, frames)
        said = "".join(message for message in viewer.raw if isinstance(message, str))
        assert '"title":"Ana"' in said
        assert session["id"][10:] not in said and owner["id"][10:] not in said


def test_it_ends_when_the_board_is_deleted(server):
    session, owner = server.create_owned(b"3o!")
    with replay_of(server, session["watch_id"]) as viewer:
        viewer.until(lambda: viewer.frames)
        server.request(f"/api/sessions/{owner['id']}", method="DELETE")
        assert viewer.closing() == (4404, "this board has been deleted")


@pytest.mark.parametrize(
    ("limit", "refusal"),
    [
        ({"LIFECAST_MAX_SESSIONS": 2}, "the server is full"),
        pytest.param({"LIFECAST_SOCKETS_PER_ADDRESS": 1}, "too many", marks=pytest.mark.long),
    ],
)
def test_it_counts_against_the_limits_until_it_is_left(tmp_path, limit, refusal):
    with ForkedServer(tmp_path, **limit) as server:
        watch_id = server.create(b"3o!")["watch_id"]
        with replay_of(server, watch_id) as first:
            first.until(lambda: first.frames)
            with replay_of(server, watch_id) as second:
                code, reason = second.closing()
            assert code == 1013 and refusal in reason
        eventually(lambda: is_let_in(server, watch_id))


def is_let_in(server, watch_id):
    with replay_of(server, watch_id) as viewer, suppress(ConnectionClosed):
        return viewer.until(lambda: viewer.frames)

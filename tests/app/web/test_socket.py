import json
import socket
import threading
import time

import pytest
import simple_websocket
from wsproto.connection import Connection, ConnectionType
from wsproto.events import Message

import lifecast
from app.web.websocket.switchboard import Switchboard
from app.web.websocket.wire import MAX_BACKLOG, MAX_MESSAGE, Wire
from tests.support import reference
from tests.support.forking import WITHOUT_GUNICORN, ForkedServer
from tests.support.patterns import points_of, soup
from tests.support.reference import GLIDER, picture
from tests.support.viewer import Viewer

SOUP = soup(128, 128, "Life:T128,128")


def test_every_frame_of_a_playing_board_is_that_generation_exactly(server):
    session = server.create(lifecast.encode(SOUP))
    with Viewer(server, session["id"]) as viewer:
        viewer.send("play")
        while viewer.generation < 20:
            count = len(viewer.frames)
            viewer.until(lambda count=count: len(viewer.frames) > count)
            assert viewer.cells == points_of(lifecast.advance(SOUP, viewer.generation))


def test_only_changed_tiles_are_sent_and_everyone_gets_the_same_bytes(server):
    session = server.create(b"#CXRLE Pos=-9,-9\n2o$2o!")
    with Viewer(server, session["id"]) as editor, Viewer(server, session["watch_id"]) as watcher:
        for viewer in (editor, watcher):
            viewer.until(lambda viewer=viewer: viewer.frames)
        ack = editor.ask("set", cells=[[5, 6]])
        for viewer in (editor, watcher):
            viewer.until(lambda viewer=viewer: viewer.frames[-1][0]["revision"] >= ack["revision"])
        assert editor.frames[-1][1] == [(3, 0, {(5, 6)})]
        last = [
            [data for data in one.raw if isinstance(data, bytes)][-1] for one in (editor, watcher)
        ]
        assert last[0] == last[1]


def test_a_tile_that_enters_the_view_brings_its_past(server):
    session = server.create(b"#CXRLE Pos=200,10\n2o8b3o$2o!")
    with Viewer(server, session["id"]) as viewer:
        for generation in range(1, 9):
            viewer.ask("step")
            viewer.until(lambda generation=generation: viewer.generation == generation)
        viewer.send("view", zoom=0, tiles=[3, 0, 1, 1])
        records = viewer.until(lambda: viewer.frames[-1][1])
        phases = [
            picture("OO........OOO OO", 8, 10),
            picture("...........O OO.........O OO.........O", 8, 9),
        ]
        assert records == [(0, ago, phases[ago % 2]) for ago in range(7)]


def test_a_glider_stays_visible_from_any_distance(server):
    with Viewer(server, server.create(b"bo$2bo$3o!")["id"]) as viewer:
        viewer.send("view", zoom=57, tiles=["-1", "-1", 2, 2])
        viewer.until(lambda: viewer.frames and viewer.frames[-1][0]["zoom"] == 57)
        assert viewer.cells == {(0, 0)}


def test_a_viewer_that_falls_behind_skips_frames_and_slows_nobody(server):
    session = server.create(lifecast.encode(SOUP))
    with Viewer(server, session["id"]) as slow, Viewer(server, session["id"]) as quick:
        slow.acknowledges = False
        quick.send("speed", rate=60)
        quick.send("play")
        quick.until(lambda: quick.generation > 100)
        quick.ask("pause")
        slow.until(lambda: not slow.latest("status").get("playing", True) and slow.generation > 0)
        assert len(slow.frames) <= 40
        slow.acknowledges = True
        slow.send("seen", frames=len(slow.frames))
        slow.until(lambda: slow.generation == server.state(session)["generation"])
        assert slow.cells == server.cells(session)


def test_play_advances_only_while_someone_watches(server):
    session = server.create(b"bo$2bo$3o!")
    assert server.command(session, "play", until=12)["playing"]
    time.sleep(0.3)
    assert server.state(session)["generation"] == 0
    with Viewer(server, session["watch_id"]) as viewer:
        viewer.until(lambda: viewer.generation == 12 and not viewer.latest("status")["playing"])
        assert viewer.cells == reference.run(GLIDER, 12)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("nonsense", "malformed"),
        (b"\xff\x00", "malformed"),
        ('{"type": "view", "zoom": 0, "tiles": [0, 0, 65, 64]}', "4,096 tiles"),
        ('{"type": "view", "zoom": 58, "tiles": [0, 0, 1, 1]}', "zoom"),
        ('{"type": "hello", "name": "%s"}' % ("x" * 25), "24"),
        ('{"type": "set", "cells": [["1e3", 0]], "id": 7}', "decimal"),
        ('{"type": "title", "title": "%s"}' % ("x" * 5_000_000), "4 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_message_gets_an_error_and_the_socket_goes_on(server, message, cause):
    with Viewer(server, server.create()["id"]) as viewer:
        viewer.socket.send(message)
        assert cause in viewer.until(lambda: viewer.latest("error"))["error"]
        assert viewer.ask("step")["type"] == "ack"


def test_a_flood_of_commands_is_slowed_down_but_none_is_lost(server):
    session = server.create()
    with Viewer(server, session["id"]) as viewer:
        for x in range(250):
            viewer.send("set", cells=[[x, 0]], id=x)
        viewer.until(lambda: viewer.latest("ack").get("id") == 249, 60)
    assert server.cells(session) == {(x, 0) for x in range(250)}


def test_a_watchers_forged_messages_change_nothing(server):
    session = server.create(b"bo$2bo$3o!")
    with Viewer(server, session["watch_id"]) as watcher, Viewer(server, session["id"]) as editor:
        for kind in ("clear", "play", "undo", "step"):
            assert watcher.ask(kind)["status"] == 403
        for kind in ("lead", "keep", "point"):
            watcher.send(kind)
        editor.ask("title", title="Ours")
        watcher.until(lambda: sum(m["type"] == "error" for m in watcher.messages) == 7)
        assert not any(session["id"][10:] in str(data) for data in watcher.raw)
    assert server.state(session) == session | {"title": "Ours"}


def test_playing_through_a_logged_change_of_rule_tells_viewers(server):
    with Viewer(server, server.create(b"3o!")["id"]) as viewer:
        viewer.ask("goto", generation=20)
        viewer.ask("rule", rule="B36/S23")
        viewer.ask("goto", generation=0)
        viewer.until(lambda: viewer.latest("status")["rule"] == "B3/S23")
        viewer.ask("play")
        viewer.until(lambda: viewer.latest("status")["rule"] == "B36/S23")
        assert viewer.generation < 40


def test_replacing_the_link_closes_editors_sockets_but_not_watchers(server):
    session = server.create()
    with Viewer(server, session["id"]) as leaked, Viewer(server, session["watch_id"]) as watcher:
        leaked.until(lambda: leaked.frames)
        fresh = server.request(f"/api/sessions/{session['id']}/relink", b"")[1]
        assert leaked.closing()[0] == 4403
        assert Viewer(server, session["id"]).closing()[0] == 4404
        server.command(fresh, "set", cells=[[1, 1]])
        assert watcher.until(lambda: watcher.cells) == {(1, 1)}
    assert session["id"][10:] not in server.log.read_text()


def test_presence_is_gathered_into_few_bounded_messages(server):
    session = server.create()
    crowd = [Viewer(server, session["watch_id"]) for _ in range(70)]
    with Viewer(server, session["id"]) as teacher:
        teacher.send("hello", name="  Teacher ")
        for x in range(200):
            teacher.send("point", trail=[[str(x), "0"]], ink=True)
        pupil = crowd[0]
        pupil.until(lambda: pupil.latest("people").get("people", [{}])[0].get("name") == "Teacher")
        pupil.until(lambda: '["199","0"]' in json.dumps(pupil.latest("pointers"), separators=",:"))
        assert (pupil.latest("people")["count"], len(pupil.latest("people")["people"])) == (71, 60)
        assert len(pupil.messages) < 70
    for viewer in crowd:
        viewer.socket.close()


def test_a_foreign_origin_is_refused(server):
    with pytest.raises(simple_websocket.ConnectionError):
        Viewer(server, server.create()["id"], headers={"Origin": "http://elsewhere.test"})


def test_compression_is_not_negotiated(server):
    headers = [
        f"GET /socket HTTP/1.1\r\nHost: 127.0.0.1:{server.port}",
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
        "Sec-WebSocket-Extensions: permessage-deflate",
    ]
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall("\r\n".join([*headers, "\r\n"]).encode())
        response = raw.recv(4096)
    assert response.startswith(b"HTTP/1.1 101")
    assert b"deflate" not in response


def test_writes_to_a_stalled_reader_neither_block_nor_interleave():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        wire = Wire(ours, Connection(ConnectionType.SERVER), Switchboard().review)
        sent = [bytes([n]) * 300_000 for n in range(8)]
        writers = [threading.Thread(target=wire.send, args=[message]) for message in sent]
        for writer in writers:
            writer.start()
        for writer in writers:
            writer.join()
        reader, header = theirs.makefile("rb"), 10
        assert sorted(reader.read(header + len(message))[header:] for message in sent) == sent
        for _ in range(3):
            wire.send(bytes(MAX_BACKLOG // 2))
        assert len(reader.read()) < MAX_BACKLOG, "a reader that is too far behind is hung up on"
        wire.finish()


def test_a_silent_peer_is_pinged_and_then_dropped():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        wire = Wire(ours, Connection(ConnectionType.SERVER), Switchboard().review)
        wire.sweep(time.monotonic() + 21)
        assert theirs.recv(9) == b"\x89\x00"
        wire.sweep(time.monotonic() + 51)
        assert (wire.receive(), theirs.recv(9)) == (None, b"")
        wire.finish()


@pytest.mark.parametrize("piece", [1, 7, 40, 4096])
@pytest.mark.parametrize("odd", ["", "é", "x" * 125, "x" * 126, b"binary"], ids=range(5))
def test_messages_arrive_whole_however_they_are_cut(odd, piece):
    ours, theirs = socket.socketpair()
    client, sent = Connection(ConnectionType.CLIENT), ["first", "x" * 23, odd, "last"]
    data = b"".join(client.send(Message(message)) for message in sent)
    with ours, theirs:
        wire = Wire(ours, Connection(ConnectionType.SERVER), lambda _: None)
        for start in range(0, len(data), piece):
            theirs.sendall(data[start : start + piece])
            wire.read()
        assert [wire.receive() for _ in sent] == sent


def test_an_enormous_message_closes_only_its_own_socket(server):
    session = server.create()
    with Viewer(server, session["id"]) as bystander, Viewer(server, session["id"]) as sender:
        sender.socket.send(" " * (MAX_MESSAGE + 1))
        assert sender.closing() == (1009, "the message is too large: the limit is 4 MB")
        assert bystander.ask("step")["type"] == "ack"


def test_the_server_that_windows_uses_streams_too(tmp_path):
    with ForkedServer(tmp_path, WITHOUT_GUNICORN) as server, Viewer(server) as viewer:
        viewer.until(lambda: viewer.generation > 2 and viewer.cells)
        server.stop()
        assert viewer.closing()[0] == 1012

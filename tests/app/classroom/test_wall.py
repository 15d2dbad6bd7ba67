"""A class on real sockets: the wall, attention, and several instances."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import lifecast
from app.stream.miniatures import framing_for, miniature_of
from engine.geometry import PLANE, Rect
from tests.support.classes import Teacher, Wall, shape
from tests.support.forking import WITHOUT_GOLLY
from tests.support.reference import GLIDER, run
from tests.support.server import LIFECAST, Server, eventually
from tests.support.services import nginx
from tests.support.viewer import Viewer

A_GLIDER = b"bo$2bo$3o!"
HASTY = """
from app.protocol import limits
limits.MAX_WRONG_CODES = 10
from app.classroom import outline, rooms, school, wall
wall._STILLS_INTERVAL = 0.2
outline.ATTENTION_SECONDS = rooms.ATTENTION_SECONDS = school.ATTENTION_SECONDS = 3
rooms._REPORT_EVERY, rooms._POLL, rooms.PUPIL_IDLE_SECONDS = 0.2, 0.2, 1
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgresql):
    """Two instances behind nginx, for which attention, idleness and guessing soon run out."""
    folder, command = (
        tmp_path_factory.mktemp("cluster"),
        [*LIFECAST[:2], HASTY + WITHOUT_GOLLY + LIFECAST[2]],
    )
    settings = {"DATABASE_URL": postgresql.new_database(), "LIFECAST_METRICS": "true"}
    settings |= {"LIFECAST_TRUSTED_PROXIES": 1, "LIFECAST_IDLE_SECONDS": 0.1}
    instances = [Server(folder, command, **settings) for _ in range(2)]
    with ExitStack() as running:
        with ThreadPoolExecutor() as pool:
            list(pool.map(running.enter_context, instances))
        yield running.enter_context(nginx(folder, instances)), instances


def open_boards(server):
    return float(re.search(rb"\nlifecast_sessions (\S+)", server.request("/metrics")[1])[1])


def listen(seconds, *sockets):
    ends = time.monotonic() + seconds
    while time.monotonic() < ends:
        for socket in sockets:
            socket.take()


def test_a_miniature_holds_its_cells_at_any_size_and_place():
    sizes = [1, 5, 70, 99, 100, 1000, 2**40 + 1, 2**61]
    for cells in (Rect(x, -7, w, h) for w in sizes for h in sizes for x in (0, -w // 3, PLANE.x)):
        assert framing_for(cells).suits(cells), cells
    far = lifecast.parse(f"#CXRLE Pos={2**62 - 9},{-(2**62)}\nbo$2bo$3o!")
    assert int.from_bytes(miniature_of(far.cells, 0, far.bounds).bits).bit_count() == 5


def test_the_wall_shows_true_cells_and_keeps_no_absent_board_running(server):
    teacher = Teacher(server, A_GLIDER)
    ada, bo = teacher.join("Ada"), teacher.join("Bo")
    server.command(bo, "play")
    with Wall(server, teacher.id) as wall:
        with Viewer(server, ada["id"]) as page:
            page.ask("play")
            for generation in (3, 6, 9):
                wall.until(lambda at=generation: page.take() or wall.generation_of(ada) >= at)
                assert wall.shape_of(ada) == shape(run(GLIDER, wall.generation_of(ada)))
            assert wall.presence == {"Ada": "here", "Bo": "away"}
            page.ask("load", pattern="3o!")
            page.ask("set", cells=[[0, 5]])
            wall.until(lambda: wall.shape_of(ada) == shape(server.cells(ada)))
            page.ask("play")
        wall.until(lambda: wall.presence["Ada"] == "away")
        left_at = server.state(ada)["generation"]
        listen(0.5, wall)
        assert [server.state(one)["generation"] for one in (ada, bo)] == [left_at, 0]
        assert wall.shape_of(bo) == GLIDER
        teacher.ask("DELETE")
        assert wall.closing()[0] == 4404


def test_a_wall_that_falls_behind_is_sent_no_more_until_it_catches_up(server):
    teacher = Teacher(server, A_GLIDER)
    ada = teacher.join("Ada")
    with Viewer(server, ada["id"]) as page, Wall(server, teacher.id) as wall:
        wall.acknowledges = False
        page.ask("play")
        wall.until(lambda: page.take() or wall.latest("miniatures").get("number") == 8)
        listen(0.5, page, wall)
        assert wall.latest("miniatures")["number"] == 8
        paused_at = page.ask("pause") and server.state(ada)["generation"]
        wall.acknowledges = True
        wall.socket.send('{"seen": 8, "handout": 1}')
        wall.until(lambda: wall.generation_of(ada) == paused_at)


def test_attention_holds_a_board_until_the_last_wall_has_gone(cluster):
    server, _ = cluster
    teacher = Teacher(server, A_GLIDER)
    ada = teacher.join("Ada")
    with Viewer(server, ada["id"]) as page, Wall(server, teacher.id) as wall:
        page.ask("play")
        wall.until(lambda: page.take() or wall.presence == {"Ada": "idle"})
        with Wall(server, teacher.id):
            teacher.change(attention=True)
            page.until(lambda: page.latest("class")["shown"] == teacher.made["watch_id"])
        held_at = server.state(ada)["generation"]
        listen(3.2, page, wall)
        assert page.ask("clear")["code"] == "held"
        commands = f"/api/sessions/{ada['id']}/commands"
        assert server.request(commands, {"type": "clear"})[1]["code"] == "held"
        with Viewer(server, ada["id"]) as reloaded:
            assert reloaded.ask("clear")["code"] == "held"
        assert (page.generation, wall.presence) == (held_at, {"Ada": "here"})
        wall.socket.close()
        page.until(lambda: not page.latest("class")["shown"] and page.generation > held_at)


def test_a_class_on_two_instances_outlives_either(cluster):
    site, instances = cluster
    teacher = Teacher(site, A_GLIDER)
    boards = [teacher.join(str(number)) for number in range(6)]
    guesses = [teacher.try_to_join("Eve", code="WRONG")[0] for _ in range(12)]
    assert guesses == [404] * 10 + [429] * 2

    pages = [Viewer(site, board["id"]) for board in boards]
    for number, page in enumerate(pages):
        page.ask("set", cells=[[9, y] for y in range(number + 1)])
    eventually(lambda: sorted(map(open_boards, instances)) == [0, 6])
    home, other = sorted(instances, key=open_boards, reverse=True)
    with Wall(site, teacher.id) as near, Wall(other, teacher.id) as far:
        for wall in (near, far):
            wall.until(
                lambda wall=wall: len(wall.presence) == 6 and "away" not in wall.presence.values()
            )
        pages[0].ask("load", pattern="4o!")
        for wall in (near, far):
            wall.until(lambda w=wall: w.shape_of(boards[0]) == {(x, 0) for x in range(4)})
        far.until(lambda: [page.take() for page in pages] and not open_boards(other))
        other.request(f"/api/classes/{teacher.id}", {"attention": True}, "PATCH")
        pages[1].until(lambda: pages[1].latest("class").get("shown"))
        other.request(f"/api/classes/{teacher.id}/pupils/6", method="DELETE")
        assert pages[5].closing()[0] == 4404

    home.kill()  # so this is the cluster's last test
    assert [pupil["population"] for pupil in teacher.pupils] == [4, 7, 8, 9, 10]
    teacher.change(attention=False)
    with Viewer(site, teacher.join("1")["id"]) as page, Wall(site, teacher.id) as wall:
        page.ask("step")
        wall.until(lambda: wall.generation_of(boards[1]) == 1)

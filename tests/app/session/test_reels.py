"""A board that only steps is played from frames made ahead, and nobody can tell."""

import json
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from unittest.mock import Mock

import pytest

import lifecast
from app.history.timeline import Timeline
from app.hosting import tenant
from app.session import clock, reel_player
from app.session import viewer as sessions
from app.stream import feed
from app.stream.frames import Window
from app.stream.reel import Reel
from engine.errors import LimitError
from engine.geometry import Rect
from engine.universes.foresight import HORIZON
from engine.universes.hashlife.plane import Plane
from tests.support import reference
from tests.support.forking import ForkedServer
from tests.support.mishaps import Mishaps
from tests.support.patterns import points_of, soup
from tests.support.server import eventually
from tests.support.viewer import Viewer, decode

SOUP = soup(24, 24)
TILES = -10, -10, 20, 20


@pytest.fixture(scope="module")
def generations():
    found = [points_of(SOUP)]

    def at(generation):
        while len(found) <= generation:
            found.append(reference.run(found[-1], 1))
        return found[generation]

    return at


@pytest.fixture(autouse=True)
def whole_reels(monkeypatch):
    """In this process, even a board's first reel is of the full length."""
    monkeypatch.setattr(reel_player, "randint", max)


def in_window(header, cells):
    left, top, width, height = map(int, header["tiles"])
    return {(x, y) for x, y in cells if 0 <= x // 64 - left < width and 0 <= y // 64 - top < height}


def follow(viewer, until, generations):
    """Checks each frame up to a generation."""
    while viewer.generation < until:
        count = len(viewer.frames)
        viewer.until(lambda count=count: len(viewer.frames) > count)
        header, cells = viewer.frames[-1][0], generations(viewer.generation)
        xs, ys = zip(*cells, strict=True)
        bounds = min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        assert viewer.cells == in_window(header, cells)
        assert (header["population"], header["bounds"]) == (str(len(cells)), [*map(str, bounds)])
        assert header["fresh"] == (count == 0)


def start_playing(viewer, rate=60, **fields):
    viewer.until(lambda: viewer.frames)
    viewer.ask("speed", rate=rate)
    viewer.send("play", **fields)


@pytest.mark.parametrize(
    ("rate", "until"), [(60, 2 * HORIZON + 9), (480, reel_player.LONGEST_REEL + HORIZON + 9)]
)
def test_frames_a_pause_and_the_graph_are_exact(server, generations, rate, until):
    session = server.create(lifecast.encode(SOUP))
    with Viewer(server, session["id"], TILES) as viewer:
        start_playing(viewer, rate)
        follow(viewer, until, generations)
        seen, ack = viewer.generation, viewer.ask("pause")
        paused = int(server.state(session)["generation"])
        follow(viewer, paused, generations)
        assert seen <= paused == viewer.generation
        assert server.cells(session) == generations(paused)
        revisions = [header["revision"] for header, _ in viewer.frames]
        assert revisions == sorted(set(revisions))
        assert revisions[-1] == ack["revision"]
        assert not any(message.get("jump") for message in viewer.messages)
    samples = server.request(f"/api/sessions/{session['id']}/history")[1]["populations"]
    assert len(samples) > HORIZON // 2
    assert all(int(count) == len(generations(int(at))) for at, count in samples)


def test_playing_stops_where_it_was_told_to(server, generations):
    session = server.create(lifecast.encode(SOUP))
    with Viewer(server, session["id"], TILES) as viewer:
        start_playing(viewer, until=HORIZON + 8)
        follow(viewer, HORIZON + 8, generations)
        viewer.until(lambda: not viewer.latest("status")["playing"])
        assert int(server.state(session)["generation"]) == HORIZON + 8


def test_whoever_joins_gets_the_past_that_ages_need(server, generations):
    session = server.create(lifecast.encode(SOUP))
    with Viewer(server, session["id"], TILES) as viewer:
        start_playing(viewer)
        follow(viewer, HORIZON + 10, generations)
        with Viewer(server, session["watch_id"], (0, 0, 1, 1)) as joiner:
            header, records = joiner.until(lambda: joiner.frames)[0]
    assert header["seeds"] == 6
    for _, ago, cells in records:
        then = generations(int(header["generation"]) - ago)
        assert cells == {(x, y) for x, y in then if 0 <= x < 64 and 0 <= y < 64}


def test_a_crash_loses_only_the_last_seconds(tmp_path, generations):
    server = ForkedServer(tmp_path).start()
    session = server.create(lifecast.encode(SOUP))
    with Viewer(server, session["id"], TILES) as viewer:
        start_playing(viewer, rate=30)
        viewer.until(lambda: viewer.generation > 5 * 30)
        server.kill()
    with ForkedServer(tmp_path) as server:
        kept = int(server.command(session, "pause")["generation"])
        assert kept > HORIZON
        assert server.cells(session) == generations(kept)


class Screen:
    """A viewer's link within the test's own process, which keeps the frames' headers."""

    def __init__(self):
        self.headers, self.viewer = [], sessions.Viewer(self, can_edit=True)
        self.acknowledges, self.status = True, {}
        self.viewer.feed.window = Window(0, Rect(*TILES))

    def send(self, message):
        if isinstance(message, bytes):
            self.headers.append(decode(message)[0])
            if self.acknowledges:
                self.viewer.feed.acknowledge(len(self.headers))
        elif (news := json.loads(message))["type"] == "status":
            self.status = news

    def close(self, code, reason): ...

    def wait_for(self, generation):
        eventually(lambda: self.headers and int(self.headers[-1]["generation"]) >= generation)


@contextmanager
def playing(site):
    session, screen = site.create(lifecast.encode(SOUP)), Screen()
    with site.hub.opened(site.hub.find(session["id"]), to_run=True) as board:
        board.join(screen.viewer)
        site.command(session, "speed", rate=60)
        site.command(session, "play")
        yield session, screen


def test_the_engine_is_spared_the_steps_of_a_reel(site, monkeypatch, generations):
    steps, advance_to = [], Plane.advance_to

    def counted(plane, goal, *seconds):
        steps.append(goal - plane.generation)
        advance_to(plane, goal, *seconds)

    monkeypatch.setattr(Plane, "advance_to", counted)
    with playing(site) as (session, screen):
        screen.wait_for(3 * HORIZON)
        paused = int(site.command(session, "pause")["generation"])
        assert sum(steps) < paused - HORIZON
        assert site.cells(session) == generations(paused)


def test_a_viewer_who_stops_acknowledging_is_sent_no_more_than_it_has_room_for(site, monkeypatch):
    monkeypatch.setattr(feed, "_MAX_LAG", 3600)
    with playing(site) as (_, screen):
        screen.wait_for(5)
        screen.acknowledges = False
        eventually(lambda: screen.viewer.feed.starved)
        assert len(screen.headers) == screen.viewer.feed._acknowledged + feed._MAX_FRAMES


def test_a_page_hears_that_the_server_is_no_longer_busy(site, monkeypatch):
    waiting = Mock(value=1)
    monkeypatch.setattr(tenant, "Portion", lambda: waiting)
    monkeypatch.setattr(clock, "Portion", lambda _: Mock(value=0))
    with playing(site) as (_, screen):
        screen.wait_for(5)
        assert screen.status["busy"]
        waiting.value, since = 0, int(screen.headers[-1]["generation"])
        screen.wait_for(since + 2 * HORIZON)
        assert not screen.status["busy"]


def test_a_window_that_moves_and_an_edit_in_mid_reel_are_exact(server, generations):
    session, block = server.create(lifecast.encode(SOUP)), {(400, 0), (400, 1), (401, 0), (401, 1)}
    with Viewer(server, session["id"], TILES) as viewer:
        start_playing(viewer)
        follow(viewer, HORIZON + 5, generations)
        viewer.send("view", zoom=0, tiles=[-9, -9, 19, 19])
        viewer.until(lambda: viewer.frames[-1][0]["tiles"] == ["-9", "-9", 19, 19])
        follow(viewer, viewer.generation + 2 * HORIZON, generations)
        seen, ack = viewer.generation, viewer.ask("set", cells=sorted(block))
        assert int(ack["generation"]) >= seen
        viewer.until(lambda: viewer.frames[-1][0]["revision"] >= ack["revision"])
        cells = generations(viewer.generation) | block
        assert viewer.cells == in_window(viewer.frames[-1][0], cells)
        follow(viewer, viewer.generation + 2 * HORIZON, lambda at: generations(at) | block)


def test_a_reel_plays_on_when_no_thread_is_free_to_make_it(site, monkeypatch, generations):
    orders, order = [], Reel.order

    class Busy:
        def submit(self, *_):
            orders.append(Future())
            return orders[-1]

    monkeypatch.setattr(Reel, "order", lambda reel, _: order(reel, Busy()))
    with playing(site) as (_, screen):
        screen.wait_for(2 * HORIZON + 8)
    assert orders[0].cancelled()
    for number, header in enumerate(screen.headers[: 2 * HORIZON]):
        assert int(header["population"]) == len(generations(number))


def test_boards_that_start_together_each_get_their_own_frames(server):
    soups = [soup(16 + number, 16) for number in range(8)]
    boards = [server.create(lifecast.encode(one)) for one in soups]
    with ExitStack() as stack:
        viewers = [stack.enter_context(Viewer(server, board["id"], TILES)) for board in boards]
        for viewer in viewers:
            start_playing(viewer)
        for viewer, start in zip(viewers, soups, strict=True):
            viewer.until(lambda viewer=viewer: viewer.generation > HORIZON + 8)
            assert viewer.cells == reference.run(points_of(start), viewer.generation)


def test_a_board_that_cannot_take_a_reels_cells_works_them_out(site, monkeypatch, generations):
    mishaps = Mishaps(monkeypatch)
    with playing(site) as (session, screen):
        screen.wait_for(HORIZON + 8)
        with mishaps.engine_raising(LimitError("no room"), after_calls=0) as has_raised:
            paused = int(site.command(session, "pause")["generation"])
            assert has_raised()
        assert site.cells(session) == generations(paused)
    assert sum(header["fresh"] for header in screen.headers) == 1


def test_a_board_that_cannot_catch_up_with_its_reel_plays_on_from_where_it_is(
    site, monkeypatch, generations
):
    mishaps = Mishaps(monkeypatch)
    monkeypatch.setattr(Timeline, "leap", lambda *_: None)
    with playing(site) as (session, screen):
        screen.wait_for(5)
        with mishaps.engine_stuck_at(0):
            site.state(session)
        screen.wait_for(2 * HORIZON)
        paused = int(site.command(session, "pause")["generation"])
        assert site.cells(session) == generations(paused)
    assert sum(header["fresh"] for header in screen.headers) == 2
    assert all(a["revision"] < b["revision"] for a, b in pairwise(screen.headers))

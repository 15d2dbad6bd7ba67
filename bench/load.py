"""Many viewers, many sessions, and failures. All of it is on loopback, and ends by itself."""

import random
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter

import lifecast
from bench.common import (
    CORES,
    Row,
    at_least,
    cpu_seconds,
    figure,
    megabytes,
    p99_ms,
    pinned,
    serving,
    soup,
    timed,
    under,
    worker_of,
)
from bench.crowd import Crowd, Member, delays
from engine.library.catalogue import welcome
from tests.support.server import Server
from tests.support.services import PostgreSQL, nginx
from tests.support.viewer import Viewer

LAPTOP = [0, 0, 4, 3]
SOAK_MINUTES = 15
_NAP = 0.05  # seconds


def _one_of_nine_windows(number: int) -> list[int]:
    return [number % 3 - 1, number // 3 % 3 - 1, 4, 3]


def _draw_together(crowd: Crowd, drawers: list[Member], seconds: int) -> dict[Member, list[int]]:
    """Each person moves their pointer all the time, and finishes two strokes a second."""
    strokes: dict[Member, list[int]] = {drawer: [] for drawer in drawers}
    chance = random.Random(1)
    for beat in range(seconds * 16):
        for index, drawer in enumerate(drawers):
            x, y = chance.randrange(200), chance.randrange(150)
            drawer.say("point", trail=[[str(x + n), str(y)] for n in range(3)], ink=True)
            if (beat + index) % 8 == 0:
                strokes[drawer].append(drawer.ask("set", cells=[[x + n, y] for n in range(20)]))
            crowd.run(1 / 16 / len(drawers))
    return strokes


def audience() -> Iterator[Row]:
    """300 watchers, in nine different windows, and 10 people drawing, on one core."""
    with serving(CORES[:1]) as server, Crowd(server.port) as crowd, pinned(CORES[1:]):
        session = server.create(lifecast.encode(soup(256, 256)))
        drawers = [crowd.join(session["id"], LAPTOP) for _ in range(10)]
        watchers = [crowd.join(session["watch_id"], _one_of_nine_windows(n)) for n in range(300)]
        for number, drawer in enumerate(drawers):
            drawer.say("hello", author=str(number))
        crowd.answer(drawers[0], "play")
        for company in ("", ", with a stalled viewer and a lagging one"):
            if company:
                crowd.stall(crowd.join(session["watch_id"], [-8, -8, 20, 20]))
                lagging = crowd.join(session["watch_id"], LAPTOP, lag=0.3)
            crowd.run(1)
            started, used = perf_counter(), cpu_seconds(server)
            strokes = _draw_together(crowd, drawers, 10)
            ended, used = perf_counter(), cpu_seconds(server) - used
            crowd.run(1)
            slowest = min(watcher.rate(started, ended) for watcher in watchers)
            detail = f" on {figure(used / (ended - started))} of a core"
            yield at_least(f"Slowest watcher{company}", round(slowest), 30, " fps", detail)
            waits = [
                w
                for who, sent in strokes.items()
                for seer in watchers
                for w in delays(who, sent, seer)
            ]
            yield under(f"Stroke to others' frames, p99{company}", p99_ms(waits), 50, " ms")
        behind = max(wait for who, sent in strokes.items() for wait in delays(who, sent, lagging))
        yield under("The viewer with 300 ms of lag, behind live at worst", behind, 1, " s")


def _watch(server: Server, crowd: Crowd, what: str, is_overload: bool = False) -> Iterator[Row]:
    crowd.run(3)
    checks: list[float] = []
    done = threading.Event()

    def check_health() -> None:
        while not done.wait(0.1):
            checks.append(timed(server.is_healthy))

    checker, used = threading.Thread(target=check_health), cpu_seconds(server)
    checker.start()
    started, ended = crowd.run(10)
    cores = (cpu_seconds(server) - used) / (ended - started)
    done.set()
    checker.join()
    rates = [member.rate(started, ended) for member in crowd.members]
    if is_overload:
        detail = f" ({figure(min(rates))} against {figure(max(rates))} fps)"
        yield at_least(
            f"{what}: slowest against fastest", min(rates) / max(rates), 0.8, "×", detail
        )
    else:
        detail = f" on {figure(cores)} cores"
        yield at_least(f"{what}: slowest viewer", round(min(rates)), 30, " fps", detail)
    yield under("Memory", megabytes(server), 2048 if is_overload else 1024, " MB")
    yield under("/healthz, p99", p99_ms(checks), 100, " ms")


@contextmanager
def _paused_boards(count: int, content: bytes, rate: int) -> Iterator[tuple[Server, Crowd]]:
    room = {"LIFECAST_SOCKETS_PER_ADDRESS": count}
    with serving(CORES, **room) as server, Crowd(server.port, _NAP) as crowd:
        for _ in range(count):
            crowd.join(server.create(content)["id"], LAPTOP).ask("speed", rate=rate)
        crowd.run(60, lambda: all(member.answers and member.frames for member in crowd.members))
        yield server, crowd


def _fill_server(sessions: int, name: str, content: bytes, rate: int = 30) -> Iterator[Row]:
    with _paused_boards(sessions, content, rate) as (server, crowd):
        for member in crowd.members:
            member.say("play")
        yield from _watch(server, crowd, f"{sessions} sessions of {name}", is_overload=rate > 30)


def _start_at_once(sessions: int, content: bytes) -> Iterator[Row]:
    with _paused_boards(sessions, content, 30) as (_, crowd):
        started, members = perf_counter(), crowd.members
        plays = {member: member.ask("play") for member in members}
        crowd.run(60, lambda: all(m.frames[-1].generation and plays[m] in m.answers for m in plays))
    moved = max(next(one.at for one in member.frames if one.generation) for member in members)
    stored = max(member.answers[plays[member]][0] for member in members)
    what = f"{sessions} soups that start in one instant"
    yield under(f"{what}: the last to move", moved - started, 1, " s")
    yield Row("The last Play to be stored and acknowledged", f"{figure(stored - started)} s")


def _fill_board(watchers: int, content: bytes) -> Iterator[Row]:
    with (
        serving(LIFECAST_SOCKETS_PER_ADDRESS=watchers) as server,
        Crowd(server.port, _NAP) as crowd,
    ):
        session = server.create(content)
        for number in range(watchers):
            crowd.join(session["watch_id"], _one_of_nine_windows(number))
        server.command(session, "play")
        yield from _watch(server, crowd, f"{watchers:,} watchers of one soup, in nine windows")


def capacity() -> Iterator[Row]:
    """Sessions that play with a viewer each, or one with many. Viewers share the two cores."""
    small, large = lifecast.encode(welcome()), lifecast.encode(soup(256, 256))
    yield from _fill_server(200, "the welcome board", small)
    yield from _fill_server(550, "256² soup", large)
    yield from _start_at_once(300, large)
    yield from _fill_server(400, "256² soup, asking for 60 fps", large, rate=60)
    yield from _fill_board(1000, large)


def _beside(company: str, racing: list[bytes], jumping: list[bytes]) -> Iterator[Row]:
    with serving() as server, Crowd(server.port) as crowd:

        def join(content: bytes) -> Member:
            return crowd.join(server.create(content)["id"], LAPTOP)

        racers, jumpers = list(map(join, racing)), list(map(join, jumping))
        for racer in racers:
            racer.say("speed", rate=None)
            racer.say("play")
        for jumper in jumpers:
            jumper.say("goto", generation=2**60)
        ordinary = join(lifecast.encode(soup(256, 256)))
        crowd.answer(ordinary, "play")
        rate = round(ordinary.rate(*crowd.run(20)))
        detail = f", with {figure(megabytes(server))} MB in all"
        yield at_least(f"Beside {company}", rate, 30, " fps", detail)
        waits = [crowd.answer(racer, "set", cells=[[0, 0]]) for racer in racers[:10]]
        yield Row("Slowest answer to an edit at top speed", f"{figure(1000 * max(waits))} ms")


def fairness() -> Iterator[Row]:
    """An ordinary session, a 256² soup, on a server that others keep busy."""
    heavy = [
        lifecast.encode(soup(1024, 1024, rule)) for rule in ("B3/S23:T2048,2048", "B34/S34")
    ] * 2
    yield from _beside("four at top speed and four jumping to 2^60 on chaos", heavy, heavy)
    torus = lifecast.encode(soup(512, 512, "B3/S23:T512,512"))
    yield from _beside("100 tori of 512² at top speed", [torus] * 100, [])


def failover() -> Iterator[Row]:
    """From losing a session's instance to a viewer's next acknowledged edit, through nginx."""
    for name, blow in (("killed", signal.SIGKILL), ("frozen", signal.SIGSTOP)):
        with tempfile.TemporaryDirectory() as folder, PostgreSQL() as database:
            settings = {"DATABASE_URL": database.new_database(), "LIFECAST_METRICS": 1}
            with (
                Server(folder, **settings) as first,
                Server(folder, **settings) as second,
                nginx(Path(folder), [first, second]) as site,
            ):
                session = site.create(lifecast.encode(soup(256, 256)))
                viewer = Viewer(site, session["id"])
                viewer.ask("play")
                owner = (
                    first if b"lifecast_sessions 1.0" in first.request("/metrics")[1] else second
                )
                started = perf_counter()
                owner.signal(blow)
                viewer.closing()
                with Viewer(site, session["id"]) as again:
                    again.ask("set", cells=[[0, 0]])
                    yield under(f"The owner is {name}", perf_counter() - started, 10, " s")


def soak() -> Iterator[Row]:
    """15 minutes of 40 people, ten of whom leave and are replaced each second."""
    chance, content = random.Random(1), lifecast.encode(soup(128, 128))
    with (
        serving(LIFECAST_IDLE_SECONDS=10, LIFECAST_NEW_SESSIONS_PER_HOUR=10_000) as server,
        Crowd(server.port) as crowd,
    ):
        sessions, samples = [server.create(content)], []
        ends = perf_counter() + 60 * SOAK_MINUTES
        while perf_counter() < ends:
            sessions = [*sessions[-19:], server.create(content)]
            for _ in range(10):
                member = crowd.join(chance.choice(sessions)["id"], LAPTOP)
                member.ask("set", cells=[[chance.randrange(128), n] for n in range(9)])
                member.ask(chance.choice(["play", "play", "play", "undo", "random", "step"]))
                if len(crowd.members) > 40:
                    crowd.leave(chance.choice(crowd.members))
                crowd.run(0.1)
            counts = [len(list((worker_of(server) / kind).iterdir())) for kind in ("task", "fd")]
            samples.append((megabytes(server), *counts))
    fifth = len(samples) // 5
    for index, name in enumerate(("Megabytes", "Threads", "Descriptors")):
        early, late = (
            median(one[index] for one in part)
            for part in (samples[fifth : 2 * fifth], samples[-fifth:])
        )
        yield under(
            f"{name}, last fifth against second",
            late / early,
            1.1,
            "×",
            f" ({figure(late)} against {figure(early)})",
        )

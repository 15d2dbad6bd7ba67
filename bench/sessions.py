"""One session at a time, through the real server on loopback."""

import random
import threading
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

import lifecast
from bench.common import (
    COLLECTION,
    CORES,
    Row,
    advancing,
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
)
from bench.crowd import Crowd, Member, delays
from tests.support.server import Server

FULL_HD_AT_4_PX = [0, 0, 9, 6]
WHOLE_SOUP = [0, 0, 16, 16]


def _play(
    crowd: Crowd, server: Any, content: bytes, tiles: list[int], rate: int | None, zoom: int = 0
) -> Member:
    member = crowd.join(server.create(content)["id"], tiles, zoom)
    crowd.answer(member, "speed", rate=rate)
    crowd.answer(member, "play")
    return member


def _generation_rate(member: Member, since: float) -> float:
    first, last = next(frame for frame in member.frames if frame.at >= since), member.frames[-1]
    return (last.generation - first.generation) / (last.at - first.at)


def _longest_gap_ms(member: Member, since: float) -> float:
    return 1000 * max(b.at - a.at for a, b in pairwise(member.frames) if a.at >= since)


def _first_start() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        started = perf_counter()
        server = Server(folder, awaited=503, LIFECAST_CACHE=folder)
        with server, Crowd(server.port) as crowd:
            while server.health() == 503:
                sleep(0.2)  # asking more often would take CPU from the compilers
            server.request("/")
            crowd.add(member := Member(server.port, "", 0))
            member.say("view", zoom=0, tiles=[-2, -2, 4, 4])
            crowd.run(120, lambda: member.frames and member.frames[-1].generation)
            crowd.answer(member, "set", cells=[[0, 0]])
            what = "First start, until a board plays and takes a stroke"
            yield under(what, perf_counter() - started, 15, " s")
            gap = _longest_gap_ms(member, crowd.run(8)[0])
            yield under("Longest gap between frames while compiling", gap, 500, " ms")


def startup() -> Iterator[Row]:
    """Starting, idling and stopping."""
    yield from _first_start()
    with serving() as server:
        server.stop()
        yield under("Later starts", timed(server.start), 3, " s")
        server.request("/api/library/none/preview")
        yield under("Memory when ready", megabytes(server), 300, " MB")
        with Crowd(server.port) as crowd:
            before = megabytes(server)
            members = [
                crowd.join(server.create(b"bo$2bo$3o!")["id"], [-1, -1, 2, 2]) for _ in range(100)
            ]
            for member in members:
                crowd.answer(member, "step", generations=100)
            yield under(
                "An idle board with its viewer",
                (megabytes(server) - before) / 100,
                2,
                " MB",
            )
            used = cpu_seconds(server)
            crowd.run(5)
            yield Row(
                "100 paused boards",
                f"{figure((cpu_seconds(server) - used) * 20)}% of a core",
            )
            for member in members:
                member.say("play")
            crowd.run(1)
            yield under("SIGTERM with those 100 playing", timed(server.stop), 5, " s")


def playing() -> Iterator[Row]:
    """Frames and answers, as one viewer gets them."""
    plane = lifecast.encode(soup(1024, 1024))
    torus = lifecast.encode(soup(1024, 1024, "B3/S23:T1024,1024"))
    with serving() as server, Crowd(server.port) as crowd:
        member = _play(crowd, server, torus, WHOLE_SOUP, 60)
        gap = _longest_gap_ms(member, crowd.run(12)[0])
        yield under("1024² torus: longest gap between frames", gap, 33, " ms")
        crowd.leave(member)

        member = _play(crowd, server, plane, WHOLE_SOUP, 60)
        span = crowd.run(8)
        detail = f", {figure(_generation_rate(member, span[0]))} generations a second"
        rate, gap = round(member.rate(*span)), _longest_gap_ms(member, span[0])
        yield at_least("1024² soup on the plane", rate, 60, " fps", detail)
        yield Row("Its longest gap", f"{figure(gap)} ms")

        upload = threading.Thread(target=server.create, args=[lifecast.encode(soup(3660, 3660))])
        upload.start()
        span = crowd.run(20, lambda: not upload.is_alive())
        yield under(
            "The same during a 10 MB upload",
            _longest_gap_ms(member, span[0]),
            100,
            " ms",
        )

        member.say("view", zoom=0, tiles=FULL_HD_AT_4_PX)
        for state in ("playing", "paused"):
            numbers = []
            for x in range(300):
                numbers.append(member.ask("set", cells=[[x, -50]]))
                crowd.run(0.023)
            crowd.answer(member, "pause")
            yield under(
                f"Command to frame, {state}, p99",
                p99_ms(delays(member, numbers, member)),
                20,
                " ms",
            )
        crowd.leave(member)

        machine = next(COLLECTION.rglob("Turing-Machine-3-state.rle")).read_bytes()
        member = _play(crowd, server, machine, [-9, -2, 31, 18], 60 * 2**8, zoom=1)
        yield at_least(
            "The Turing machine in 1920×1080, 2^8 a step", member.rate(*crowd.run(5)), 30, " fps"
        )
        crowd.leave(member)

        member = _play(crowd, server, lifecast.encode(soup(512, 512)), [1, 1, 4, 3], 60)
        crowd.run(4)
        largest = max(frame.size for frame in member.frames if frame.generation >= 100)
        yield under(
            "Largest frame of soup past generation 100, 1280×720 at 8 px", largest / 1000, 4, " KB"
        )
        crowd.leave(member)

        endless = {
            "a chaotic plane": soup(512, 512, "B34/S34"),
            "a 16,384² torus": soup(2048, 2048, "B3/S23:T16384,16384"),
        }
        for name, pattern in endless.items():
            member, waits = (
                crowd.join(server.create(lifecast.encode(pattern))["id"], WHOLE_SOUP),
                [],
            )
            for attempt in range(20):
                member.ask("goto", generation=2**60)
                crowd.run(0.1 + attempt * 0.04)
                waits.append(crowd.answer(member, "pause"))
            yield under(f"Pausing a jump on {name}, worst of 20", 1000 * max(waits), 100, " ms")
            crowd.leave(member)


def top_speed() -> Iterator[Row]:
    """A board at top speed on one core, as a share of the bare engine's speed."""
    for side in (1024, 4096):
        pattern = soup(side, side, f"B3/S23:T{side},{side}")
        generations = 2**36 // side**2
        with pinned(CORES[:1]):
            bare = generations / advancing(pattern, generations)[0]
        with serving(CORES[:1]) as server, Crowd(server.port) as crowd, pinned(CORES[1:]):
            member = _play(crowd, server, lifecast.encode(pattern), FULL_HD_AT_4_PX, None)
            crowd.run(1)
            span = crowd.run(6)
            share = 100 * _generation_rate(member, span[0]) / bare
            yield at_least(
                f"{side}² torus", share, 80, "%", f" at {figure(member.rate(*span))} fps"
            )


def history() -> Iterator[Row]:
    """A 1024² soup's past of 10,000 generations, over HTTP. Steps and seeks are the worst of 50."""
    with serving(LIFECAST_IDLE_SECONDS=1) as server:

        def reopening(session: dict[str, Any]) -> float:
            sleep(3.5)
            return 1000 * timed(lambda: server.state(session))

        def command_ms(session: dict[str, Any], kind: str, **fields: object) -> float:
            started = perf_counter()
            server.command(session, kind, **fields)
            return 1000 * (perf_counter() - started)

        for name, rule in (("plane", "B3/S23"), ("torus", "B3/S23:T1024,1024")):
            session = server.create(lifecast.encode(soup(1024, 1024, rule)))
            server.command(session, "goto", generation=10_000)
            back = [command_ms(session, "step", generations=-1) for _ in range(50)]
            yield under(f"Step back on the {name}", max(back), 50, " ms")
            yield under("Reopen", reopening(session), 500, " ms")
            seeks = [
                command_ms(session, "goto", generation=at)
                for at in random.Random(1).sample(range(10_000), 50)
            ]
            yield under("Seek", max(seeks), 500, " ms")

        opening = []
        for edits in (1000, 10_000):
            session = server.create(lifecast.encode(soup(1024, 1024)))
            times = []
            for edit in range(edits):
                server.command(session, "set", cells=[[edit % 1000, -9 - edit // 1000]])
                # Spread out, since what counts most is how long ago the last checkpoint was.
                if edits - edit <= 50 and edit % 10 == 9:
                    times.append(reopening(session))
            opening.append(median(times))
        detail = f" ({figure(opening[1])} ms)"
        yield under(
            "Open with 10,000 edits, against 1,000", opening[1] / opening[0], 2, "×", detail
        )

        session = server.create(lifecast.encode(soup(1415, 1415)))
        turning = command_ms(session, "move", area=[0, 0, 1415, 1415], x=3, y=5, turns=1)
        yield under("Rotate a million cells", turning, 1000, " ms")


def undoing() -> Iterator[Row]:
    """Undoing a stroke beneath many of someone else's."""
    limits = {"LIFECAST_COMMANDS_PER_SECOND": 1000}
    with serving(CORES, **limits) as server, Crowd(server.port) as crowd:
        session = server.create()
        undoer, *drawers = (crowd.join(session["id"], [-9, -9, 1, 1]) for _ in range(5))
        undoer.say("hello", author="undoer")
        crowd.answer(undoer, "set", cells=[[-1, -1]])
        drawn = 0
        for strokes in (10_000, 100_000):
            while drawn < strokes:
                for drawer in drawers * 50:
                    drawer.ask("set", cells=[[drawn % 1000, drawn // 1000 + y] for y in range(3)])
                    drawn += 1
                crowd.run(60, lambda: all(len(one.answers) == len(one.asked) for one in drawers))
            yield under(f"Beneath {strokes:,} strokes", crowd.answer(undoer, "undo"), 2, " s")
            crowd.answer(undoer, "redo")

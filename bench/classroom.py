"""A class at work, with its teacher's wall open."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter
from typing import Any

from msgspec import to_builtins

import lifecast
from app.lessons.documents import built_in
from bench.common import CORES, Row, at_least, cpu_seconds, figure, pinned, serving, soup, timed
from bench.crowd import Crowd, Member
from bench.load import LAPTOP
from engine.library.catalogue import welcome
from tests.support.classes import IN_THE_BOX, SEED, Teacher, rle

PUPILS, SECONDS = 35, 10
AND = "#CXRLE Pos=-18,-18\nbo15bo$2bo15bo$3o13b3o2$43bo$43bobo$43b2o!"


class Wall(Member):
    def __init__(self, port: int, identifier: str) -> None:
        super().__init__(port, f"/class/{identifier}", 0)
        self.arrivals: defaultdict[str, list[float]] = defaultdict(list)
        self.received = 0
        self.say("look", seen=0, handout=1)

    def hear(self, message: bytes, now: float) -> None:
        self.received += len(message)
        if (said := json.loads(message))["type"] == "miniatures":
            for miniature in said["boards"]:
                self.arrivals[miniature["watch_id"]].append(now)
            self.say("look", seen=said["number"], handout=1)

    def rate_of(self, board: dict[str, Any], since: float, until: float) -> float:
        return sum(since <= at < until for at in self.arrivals[board["watch_id"]]) / (until - since)


def _playing(name: str, content: bytes, rate: int) -> Iterator[Row]:
    with serving(CORES[:1]) as server, Crowd(server.port) as crowd, pinned(CORES[1:]):
        teacher = Teacher(server, content)
        boards = [teacher.join(f"Pupil {number}") for number in range(PUPILS)]
        pupils = [crowd.join(board["id"], LAPTOP) for board in boards]
        crowd.add(wall := Wall(server.port, teacher.id))
        for pupil in pupils:
            pupil.say("speed", rate=rate)
            pupil.say("play")
        crowd.run(2)
        used, received = cpu_seconds(server), wall.received
        span = crowd.run(SECONDS)
        load = f" on {figure((cpu_seconds(server) - used) / SECONDS)} of a core"
        slowest = round(min(pupil.rate(*span) for pupil in pupils))
        yield at_least(f"{name} at {rate} a second: slowest pupil", slowest, 30, " fps", load)
        traffic = f", {figure((wall.received - received) / SECONDS / 1000)} KB/s in all"
        thumbnails = min(wall.rate_of(board, *span) for board in boards)
        yield at_least("Slowest thumbnail", thumbnails, 5, " fps", traffic)


def _checking(
    name: str, task: dict[str, Any], boards: list[str], target: float, given: str | None = None
) -> Iterator[Row]:
    """Each pupil has one of the boards, and all press Check together, with their pages open."""
    with serving(CORES[:1]) as server, Crowd(server.port) as crowd, pinned(CORES[1:]):
        (teacher := Teacher(server)).hand_out(task=task, pattern=given)
        pupils = [teacher.join(f"Pupil {number}") for number in range(len(boards))]
        for pupil, board in zip(pupils, boards, strict=True):
            server.command(pupil, "load", pattern=board)
            crowd.join(pupil["id"], LAPTOP)
        crowd.run(1)

        def wait_of(pupil: dict[str, Any]) -> tuple[float, int]:
            started = perf_counter()
            status, _ = server.request(f"/api/sessions/{pupil['id']}/check", b"")
            return perf_counter() - started, status

        with ThreadPoolExecutor(len(pupils)) as pool:
            waits, statuses = zip(*pool.map(wait_of, pupils), strict=True)
    result = f"{figure(max(waits))} s, {statuses.count(200)} judged"
    is_met = max(waits) < target and (len(pupils) == 1 or set(statuses) == {200})
    yield Row(f"Check, {name}", result, f"< {target:g} s", is_met)


def _checks() -> Iterator[Row]:
    dice, box = random.Random(1), [(x, y) for x in range(-3, 3) for y in range(-3, 3)]
    scribbles = [rle({cell for cell in box if dice.random() < 0.4}) for _ in range(PUPILS)]
    ship = {"type": "spaceship"}
    yield from _checking("35 R-pentominoes", SEED, [IN_THE_BOX + "b2o$2o$bo!"] * PUPILS, 2)
    yield from _checking("35 scribbles of 6×6", ship, scribbles, 2)
    gun = built_in("ready", "computing").steps[0].pattern or ""
    yield from _checking("35 glider guns", ship, [gun] * PUPILS, 2)
    gate = built_in("ready", "computing").steps[5]
    yield from _checking("35 AND gates", to_builtins(gate.task), [AND] * PUPILS, 2, gate.pattern)
    yield from _checking("a row of 19,000 cells", ship, ["19000o!"], 10)
    for side in (190, 2048):  # the largest that is checked, and one that is refused
        yield from _checking(
            f"a {side}² soup", ship, [lifecast.encode(soup(side, side)).decode()], 10
        )


def classroom() -> Iterator[Row]:
    """35 pupils and the wall, on one core. They press Check together, and the slowest counts."""
    yield from _playing("The welcome board", lifecast.encode(welcome()), 60)
    yield from _playing("A 256² soup", lifecast.encode(soup(256, 256)), 30)
    yield from _checks()
    with serving(CORES[:1]) as server, pinned(CORES[1:]), ThreadPoolExecutor(50) as pool:
        joins = partial(pool.map, Teacher(server).join, map(str, range(200)))
        yield Row("200 pupils join, 50 at a time", f"{figure(timed(lambda: list(joins())))} s")

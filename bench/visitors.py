"""A class at the machines: many visitors, each with a board of their own."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, pairwise
from time import perf_counter
from typing import NamedTuple

import lifecast
from bench.common import CORES, Row, at_least, cpu_seconds, figure, megabytes, serving
from bench.crowd import Crowd, Member
from engine.circuits.machines import MACHINES
from engine.programs import EXAMPLES, compile_program
from lifecast import Pattern

CLASS = 30
_SCREEN = 1280, 800
_SECONDS_APART, _SECONDS_TOGETHER = 0.5, 10
_SECONDS_IN_TURNS = 25  # for boards that wait for memory, so that all have had some
_NAP = 0.02


class Visitor(Member):
    was_told_of_delay = False

    def hear(self, message: bytes, now: float) -> None:
        if message.startswith(b'{"type":"status"'):
            self.was_told_of_delay |= bool(json.loads(message).get("busy"))

    def speed(self, since: float, until: float) -> float:
        """In generations a second."""
        first, last = (
            max((frame.generation for frame in self.frames if frame.at < moment), default=0)
            for moment in (since, until)
        )
        return (last - first) / (until - since)

    def longest_standstill(self, since: float, until: float) -> float:
        moves = (new.at for old, new in pairwise(self.frames) if new.generation > old.generation)
        moments = since, *(at for at in moves if since < at < until), until
        return max(later - earlier for earlier, later in pairwise(moments))


class Visit(NamedTuple):
    speeds: list[float]  # as shares of the speeds that they asked for
    standstill: float
    told: int  # how many heard that the server is busy
    cost: str


def visit(patterns: Sequence[Pattern], seconds: float, **settings: object) -> Visit:
    """They open one after another, at their own speeds, and are timed once all have."""
    files = {id(pattern): lifecast.encode(pattern, "mc") for pattern in patterns}
    with serving(CORES, **settings) as server, Crowd(server.port, _NAP) as crowd:
        visitors, rates, due = [], [], perf_counter()
        for pattern in patterns:
            crowd.run(max(due - perf_counter(), 0))
            due += _SECONDS_APART
            session = server.create(files[id(pattern)])
            visitors.append(visitor := Visitor(server.port, f"/s/{session['id']}", 0))
            rate = pattern.annotations.opening.rate
            assert rate
            rates.append(rate)
            visitor.say("view", **_whole_of(pattern))
            visitor.say("speed", rate=rate)
            visitor.say("play")
            crowd.add(visitor)
        used = cpu_seconds(server)
        started, ended = crowd.run(seconds)
        cores = (cpu_seconds(server) - used) / (ended - started)
        return Visit(
            [one.speed(started, ended) / rate for one, rate in zip(visitors, rates, strict=True)],
            max(visitor.longest_standstill(started, ended) for visitor in visitors),
            sum(visitor.was_told_of_delay for visitor in visitors),
            f"{figure(cores)} cores and {figure(megabytes(server))} MB",
        )


def _whole_of(pattern: Pattern) -> dict[str, object]:
    assert pattern.cells.bounds
    x, y, *sides = pattern.cells.bounds
    zoom = math.ceil(max(math.log2(side / most) for side, most in zip(sides, _SCREEN, strict=True)))
    return {"zoom": zoom, "tiles": [x >> zoom + 6, y >> zoom + 6, *(n // 64 + 1 for n in _SCREEN)]}


def _unlike(pattern: Pattern, count: int) -> list[Pattern]:
    """The same work for each, in places that differ, so that none can share it."""
    return [replace(pattern, cells=pattern.cells.moved(n, 0)) for n in range(count)]


def _slowest(what: str, found: Visit, target: float) -> Row:
    detail = (
        f", on {found.cost}; none stood still for more than {found.standstill:.1f} s, "
        f"and {found.told} were told that the server is busy"
    )
    return at_least(what, min(found.speeds), round(target, 3), "×", detail)


def visitors() -> Iterator[Row]:
    """The slowest visitor's share of the machine's full speed. They come half a second apart."""
    kinds = {
        "clocks": MACHINES["digital-clock"].pattern(),
        "sieves": MACHINES["prime-sieve"].pattern(),
        "Turing machines": MACHINES["turing-machine"].pattern(),
        "computers that print primes": compile_program(EXAMPLES["primes"]).pattern,
    }
    for name, pattern in kinds.items():
        yield _slowest(f"{CLASS} {name}", visit([pattern] * CLASS, _SECONDS_TOGETHER), 0.5)
    mixed = visit(list(islice(cycle(kinds.values()), CLASS)), _SECONDS_TOGETHER)
    yield _slowest(f"{CLASS} of all four kinds", mixed, 0.5)
    clock, small = kinds["clocks"], {"LIFECAST_TOTAL_MEMORY_MB": 200}
    unlike = visit(_unlike(clock, CLASS), _SECONDS_IN_TURNS)
    yield _slowest(f"{CLASS} clocks that cannot share", unlike, 0.5 / CLASS)
    for what, three in (("3 clocks", [clock] * 3), ("3 that cannot share", _unlike(clock, 3))):
        yield _slowest(f"{what}, in 200 MB", visit(three, _SECONDS_TOGETHER, **small), 0.5 / 3)

"""A server under more work than it has room for: its memory, and what its other users notice."""

import gzip
import json
import random
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from time import sleep
from typing import Any, TypeAlias

import numpy as np

import lifecast
from bench.common import (
    COLLECTION,
    Row,
    figure,
    serving,
    soup,
    timed,
    under,
    worker_of,
)
from bench.crowd import Crowd

# Some requests, giving the status of the last.
Load: TypeAlias = Callable[[Any], int]

_SECONDS = 25
_HUNGRY = "unlimited-novelty", "metacatacryst", "gotts-dots", "twinprimes"
_LARGEST_TORUS = b"x = 0, y = 0, rule = Life:T16384,16384\n!"


def _on_new_board(content: bytes, *steps: str | dict[str, Any] | bytes) -> Load:
    """Each step is a route to get, a command, or a file to load."""

    def load(server: Any) -> int:
        status, session = server.request("/api/sessions", content, timeout=200)
        for step in steps if status == 201 else ():
            route = step if isinstance(step, str) else "commands"
            route, method = ("pattern", "PUT") if isinstance(step, bytes) else (route, None)
            body = None if isinstance(step, str) else step
            path = f"/api/sessions/{session['id']}/{route}"
            status = server.request(path, body, method, timeout=200)[0]
        return status

    return load


@contextmanager
def _repeating(server: Any, loads: Sequence[Load]) -> Iterator[Counter[int]]:
    """Repeats each load on a thread of its own, and counts the statuses."""
    statuses, stop = Counter[int](), threading.Event()

    def repeat(load: Load) -> None:
        while not stop.is_set():
            statuses[load(server)] += 1

    with ThreadPoolExecutor(len(loads)) as pool:
        running = [pool.submit(repeat, load) for load in loads]
        try:
            yield statuses
        finally:
            stop.set()
        for one in running:
            one.result()


def _scattered() -> bytes:
    gaps = np.random.default_rng(1).integers(64, 999, (700, 700)).tolist()
    return "$\n".join("".join(f"{gap}bo" for gap in row) for row in gaps).encode() + b"!"


def _mixes() -> dict[str, list[Load]]:
    far, small = {"type": "goto", "generation": 2**40}, lifecast.encode(soup(512, 512))
    files = [next(COLLECTION.rglob(f"{name}*")).read_bytes() for name in _HUNGRY]
    large, chaos = lifecast.encode(soup(6900, 6900)), lifecast.encode(soup(2048, 2048, "B34/S34"))
    fill = {"type": "random"}
    turn = {"type": "move", "area": [0, 0, 4096, 4096], "x": 7, "y": 3, "turns": 1}
    paste = {"type": "paste", "pattern": large.decode(), "x": 1, "y": 1}
    mixes = {
        "jumps, uploads and a GIF": [
            *(_on_new_board(file, far) for file in files),
            *[_on_new_board(large, "pattern.png")] * 2,
            _on_new_board(small, "pattern.gif?frames=300&width=800&height=800"),
        ],
        "chaos, huge grids and exports": [
            *[_on_new_board(chaos, far)] * 2,
            _on_new_board(_LARGEST_TORUS, fill, {"type": "step"}, "pattern.mc.gz"),
            _on_new_board(_LARGEST_TORUS, fill, "pattern.png", "identity"),
            _on_new_board(large, "pattern.rle.gz", "pattern.lif", "pattern.cells"),
        ],
        "large edits and undos": [
            *[_on_new_board(small, paste, turn, {"type": "undo"}, {"type": "undo"})] * 2,
            *[_on_new_board(b"", gzip.compress(_scattered()), {"type": "step"}, "pattern.mc")] * 2,
            *[_on_new_board(small, {"type": "fill", "area": [0, 0, 4096, 4096]}, "identity")] * 2,
        ],
    }
    return mixes | {"all at once": [load for mix in mixes.values() for load in mix]}


def _resident_mb(server: Any, measure: str) -> float:
    return int((worker_of(server) / "status").read_text().split(measure)[1].split()[1]) / 1024


def budget() -> Iterator[Row]:
    """Peak resident memory above idle, as a multiple of `LIFECAST_TOTAL_MEMORY_MB`."""
    for name, loads in _mixes().items():
        for allowed in (256, 400):
            with serving(LIFECAST_TOTAL_MEMORY_MB=allowed, LIFECAST_JUMP_SECONDS=10) as server:
                idle = _resident_mb(server, "VmRSS")
                (worker_of(server) / "clear_refs").write_text("5")  # forgets the peak so far
                with _repeating(server, loads) as statuses:
                    sleep(_SECONDS)
                if 500 in statuses:
                    raise SystemExit(server.log.read_text())
                above = _resident_mb(server, "VmHWM") - idle
                refused = statuses.total() - statuses[200] - statuses[409]
                detail = f", {refused}/{statuses.total()} refused"
                yield under(f"{allowed} MB: {name}", above / allowed, 1.25, "×", detail)


def _exporting(server: Any, _crowd: Crowd) -> list[Load]:
    session = server.create(_LARGEST_TORUS)
    server.command(session, "random")
    path = f"/api/sessions/{session['id']}/pattern.mc.gz"
    return [lambda server: server.request(path)[0]] * 2


def _replaying(server: Any, crowd: Crowd) -> list[Load]:
    session = server.create(b"3o!")
    server.command(session, "goto", generation=10)
    server.command(session, "paste", pattern=lifecast.encode(soup(6000, 6000)).decode(), x=9, y=9)
    crowd.join(session["id"], [-2, -2, 1, 1])

    def replay(server: Any) -> int:
        server.command(session, "goto", generation=0)
        server.command(session, "play", until=11)
        sleep(2)
        return 200

    return [replay]


def _drawing(server: Any, _crowd: Crowd) -> list[Load]:
    chance = random.Random(1)
    cells = [[chance.randrange(2000), chance.randrange(2000)] for _ in range(100_000)]
    stroke = json.dumps({"type": "set", "cells": cells}).encode()

    def draw(server: Any) -> int:
        path = f"/api/sessions/{server.create()['id']}/commands"
        return max(server.request(path, stroke)[0] for _ in range(10))

    return [draw] * 2


def _working(server: Any, _crowd: Crowd) -> list[Load]:
    large, restless = lifecast.encode(soup(6000, 6000)), lifecast.encode(soup(300, 300))
    routes = "identity", "pattern.gif?frames=300&width=800&height=800"
    return [
        _on_new_board(large, "pattern.rle.gz"),
        *(_on_new_board(restless, r) for r in routes),
    ] * 2


def _exploring(rule: str, people: int, searched: list[int], server: Any, _: Crowd) -> list[Load]:
    """As the page does, each asks for the next round as soon as it has the last."""
    route = f"/api/soups?rule={rule}"
    server.request(f"{route}&count=1", timeout=200)  # which loads the kernels

    def person(seed: int) -> Load:
        first, lifespans = 0, [0] * 5

        def ask(server: Any) -> int:
            nonlocal first, lifespans
            query = f"&seed={seed}-&first={first}&count=100000&outlasting={lifespans[0]}"
            status, found = server.request(route + query, timeout=200)
            first += found["soups"]
            lifespans = sorted(lifespans + [one["generations"] for one in found["longest"]])[-5:]
            searched.append(found["soups"])
            return status

        return ask

    return [person(seed) for seed in range(people)]


def beside(name: str, prepare: Callable[[Any, Crowd], list[Load]]) -> Row:
    with serving() as server, Crowd(server.port) as crowd:
        member = crowd.join(server.create(lifecast.encode(soup(256, 256)))["id"], [0, 0, 4, 3])
        crowd.answer(member, "play")
        paste = partial(server.command, server.create(), "paste", pattern="3o!", x=0, y=0)
        waits: list[float] = []

        def keep_pasting(_server: Any) -> int:
            waits.append(timed(paste))
            sleep(0.1)
            return 200

        with _repeating(server, [*prepare(server, crowd), keep_pasting]):
            crowd.run(1)  # for the frames that piled up meanwhile
            rate = round(member.rate(*crowd.run(15)))
        result = f"{rate} fps, pastes in {figure(max(waits))} s"
        return Row(f"Beside {name}", result, "≥ 30 fps, < 0.2 s", rate >= 30 and max(waits) < 0.2)


def neighbours() -> Iterator[Row]:
    """A 256² soup's frame rate, and the slowest of small pastes, beside others' heavy work."""
    for name, prepare in {
        "two `.mc.gz` exports of a 16,384² soup": _exporting,
        "a board that plays through a paste of 6000²": _replaying,
        "two scripts that `set` 100,000 cells": _drawing,
        "six uploads, exports, GIFs and identifications": _working,
    }.items():
        yield beside(name, prepare)


def exploring() -> Iterator[Row]:
    """The same beside Explore soups."""
    for name, rule, people in [
        ("one search in Life", "B3/S23", 1),
        ("thirty searches in Life", "B3/S23", 30),
        ("four searches in B3/S2-i34q", "B3/S2-i34q", 4),
    ]:
        searched: list[int] = []
        row = beside(name, partial(_exploring, rule, people, searched))
        yield row._replace(result=f"{row.result}; {sum(searched):,} soups")

"""The SAT questions beside CaDiCaL, and a board beside people who ask."""

import os
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from time import process_time
from typing import Any

import numpy as np

import lifecast
from bench.common import CORES, Row, figure, pinned, under
from bench.strain import Load, beside
from lifecast import Pattern, find_parent
from tests.support.patterns import pattern_of, soup
from tests.support.questions import NAME, gardens_of_eden

CADICAL = os.environ.get("CADICAL") or shutil.which("cadical")
_SOUPS = 20


def _cpu(action: Callable[[], object]) -> float:
    """Seconds, with those of the processes that it starts."""

    def used() -> float:
        return process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    action()
    return used() - before


def _plain_clauses(target: Pattern, margin: int, ring: int) -> Iterator[list[int]]:
    """Life with no helping variables: a parent within `margin`, right as far out as `ring`."""
    alive = np.pad(target.to_array(), margin + 2)
    height, width = alive.shape
    cells = np.full(alive.shape, 1)  # which is always dead
    inside = cells[2:-2, 2:-2]
    inside[:] = 2 + np.arange(inside.size).reshape(inside.shape)
    yield [-1]
    edge = margin + 2 - ring
    for y, x in np.ndindex(height - 2 * edge, width - 2 * edge):
        around = cells[y + edge - 1 : y + edge + 2, x + edge - 1 : x + edge + 2].ravel().tolist()
        centre, places = around.pop(4), range(8)
        if alive[y + edge, x + edge]:
            yield from ([-one for one in four] for four in combinations(around, 4))
            yield from (list(seven) for seven in combinations(around, 7))
            yield from ([centre, *six] for six in combinations(around, 6))
            continue
        for three in combinations(places, 3):
            yield [-around[n] if n in three else around[n] for n in places]
        for two in combinations(places, 2):
            others = [around[n] for n in places if n not in two][1:]
            yield [-centre, *(-around[n] for n in two), *others]


def _cadical(target: Pattern, margin: int, ring: int, status: int) -> float:
    clauses = [*_plain_clauses(target, margin, ring)]
    with tempfile.NamedTemporaryFile("w", suffix=".cnf") as file:
        print("p cnf", max(max(map(abs, one)) for one in clauses), len(clauses), file=file)
        file.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
        file.flush()

        def run() -> None:
            done = subprocess.run([str(CADICAL), "-q", file.name], capture_output=True)
            assert done.returncode == status

        return _cpu(run)


def _ours(target: Pattern, result: str, generations: int = 1) -> float:
    def run() -> None:
        assert find_parent(target, generations).result == result

    return _cpu(run)


def _race(what: str, targets: list[Pattern], result: str) -> Iterator[Row]:
    times = [_ours(target, result) for target in targets]
    yield under(f"{what}, at worst", max(times), 1, " s")
    if not CADICAL:
        yield Row("Against CaDiCaL", "Not measured: CADICAL does not name its program")
        return
    question = (4, 5, 10) if result == "found" else (1, 0, 20)
    ours, theirs = sum(times), sum(_cadical(target, *question) for target in targets)
    detail = f" ({figure(ours)} s)"
    yield under("Their total time, over CaDiCaL's", ours / theirs, 2, "×", detail)


def _asking(people: int, *_: object) -> list[Load]:
    hard = {"pattern": lifecast.encode(soup(30, 30)).decode(), "generations": 4, "seconds": 2}

    def ask(server: Any) -> int:
        return server.request("/api/solve/parent", hard, timeout=200)[0]

    return [ask] * people


def solve() -> Iterator[Row]:
    """Parents, by CPU time. Ours includes making the clauses and checking the answer."""
    with pinned(CORES[:1]):
        soups = [soup(16, 16, seed=seed) for seed in range(_SOUPS)]
        yield from _race(f"The parents of {_SOUPS} soups of 16×16", soups, "found")
        gardens = [*map(pattern_of, gardens_of_eden())]
        yield from _race(f"The Lexicon's {len(gardens)} Gardens of Eden", gardens, "none")
        for generations in (3, 4):
            seconds = _ours(pattern_of(NAME), "found", generations)
            yield Row(f"Three letters, {generations} generations back", f"{figure(seconds)} s")
    yield beside("six people who ask for parents", partial(_asking, 6))

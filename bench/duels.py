"""One pattern against Golly 5's faster algorithm, by the wall clock, with both sides cold.

Every run has a process of its own, and times itself, so that loading is left out. Ours is forked
from one that has imported the engine and has never run it.
"""

import math
import multiprocessing
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter
from typing import NamedTuple

import click

import lifecast
from bench import peers
from bench.common import CORES, figure, pinned
from engine.geometry import Rect
from engine.kernels.sources import modules_with_kernels
from engine.limits import MAX_GENERATION
from engine.universes import open_universe
from lifecast import Pattern

_PATIENCE = 60  # seconds. A longer run of Golly's is stopped, and counts as this long.
_MOST_CELLS_TO_LIST = 2 * 10**7

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, *modules_with_kernels("engine.universes.hashlife")])


class Duel(NamedTuple):
    """Each time is in seconds."""

    generations: int
    algorithm: str
    golly: float
    one_core: float
    two_cores: float

    @property
    def lead(self) -> float:
        return self.golly / self.two_cores

    @property
    def lead_on_one(self) -> float:
        return self.golly / self.one_core

    def __str__(self) -> str:
        return f"{figure(self.lead)}× ({figure(self.lead_on_one)}× on one core)"


def mean_of(duels: Iterable[Duel]) -> Duel:
    golly, one_core, two_cores = map(geometric_mean, zip(*(one[2:] for one in duels), strict=True))
    return Duel(0, "", golly, one_core, two_cores)


class _Golly:
    def __init__(self, program: str, pattern: Pattern, folder: str) -> None:
        self._program, self._pattern, self._folder = program, pattern, folder
        suits = {
            "HashLife": not (pattern.rule.grid or pattern.rule.table[0]),
            "QuickLife": pattern.population < _MOST_CELLS_TO_LIST,
        }
        self._algorithms = [name for name in suits if suits[name]]  # the last to win comes first
        self._file = cache(self._write)

    def seconds(self, algorithm: str, generations: int, limit: float = _PATIENCE) -> float:
        """No more than the limit."""
        path, loading = self._file(algorithm)
        timeout = 1.2 * loading + limit
        seconds = peers.bgolly_stepping(self._program, path, algorithm, generations, timeout)
        return min(seconds, limit)

    def first_long_run(self, long_enough: float) -> tuple[str, int, float] | None:
        """The first power of 4 that takes the faster algorithm so long, with its name and time."""
        if self.seconds(self._algorithms[0], MAX_GENERATION, long_enough) < long_enough:
            return None
        for generations in (1 << power for power in range(0, MAX_GENERATION.bit_length(), 2)):
            best = self.seconds(self._algorithms[0], generations)
            if best >= long_enough and len(self._algorithms) > 1:
                other = self.seconds(self._algorithms[1], generations, best)
                if other < best:
                    best = other
                    self._algorithms.reverse()
            if best >= long_enough:
                return self._algorithms[0], generations, best
        return None

    def _write(self, algorithm: str) -> tuple[Path, float]:
        """Also gives how long bgolly takes to start and to load the file."""
        path = Path(self._folder, "pattern.mc" if algorithm == "HashLife" else "pattern.rle")
        lifecast.write(self._pattern, path)
        started = perf_counter()
        peers.bgolly_stepping(self._program, path, algorithm, 0, _PATIENCE)
        return path, perf_counter() - started


def _advance(path: Path, generations: int, cores: int) -> tuple[float, int, Rect | None]:
    with pinned(CORES[:cores]):
        universe = open_universe(lifecast.read(path), cores)
        started = perf_counter()
        universe.advance_to(universe.generation + generations)
        return perf_counter() - started, universe.view().population, universe.view().bounds


def _cold_runs(path: Path, generations: int) -> tuple[float, float]:
    """On one core, and on two."""
    runs = []
    for cores in (1, 2):
        with ProcessPoolExecutor(1, _forks) as process:
            runs.append(process.submit(_advance, path, generations, cores).result())
    one, two = runs
    assert one[1:] == two[1:], f"{path.name} gives {one} on one core, and {two} on two"
    return one[0], two[0]


def duel(
    program: str, path: Path, pattern: Pattern, long_enough: float, rounds: int
) -> Duel | None:
    """The medians of so many rounds, or None if Golly never takes long enough. Tells of each."""
    with tempfile.TemporaryDirectory() as folder:
        golly = _Golly(program, pattern, folder)
        if not (found := golly.first_long_run(long_enough)):
            return None
        algorithm, generations, seconds = found
        times = [(seconds, *_cold_runs(path, generations))]
        while len(times) < rounds:
            times.append((golly.seconds(algorithm, generations), *_cold_runs(path, generations)))
    result = Duel(generations, algorithm, *map(median, zip(*times, strict=True)))
    run = f"2^{math.log2(generations):g} in {figure(result.golly)} s for {algorithm}"
    click.echo(f"  {path.name}, {run}: {result}", err=True)
    return result

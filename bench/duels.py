"""One pattern against Golly 5's faster algorithm, by the wall clock, with both sides cold.

Every run has a process of its own, and times itself, so that loading is left out. Ours is forked
from one that has imported the engine and has never run it.
"""

import multiprocessing
import resource
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from subprocess import CalledProcessError
from time import perf_counter
from typing import NamedTuple

import click

import lifecast
from bench import peers
from bench.common import CORES, figure, pinned
from engine.formats import writer_for
from engine.geometry import Rect
from engine.kernels.sources import modules_with_kernels
from engine.limits import MAX_GENERATION
from engine.universes import open_universe
from lifecast import LifeError, Pattern

_PATIENCE = 60  # seconds. A longer run of Golly's is stopped, and counts as this long.
_MOST_CELLS_TO_LIST = 2 * 10**7
_SUSPECT_POWER = 32  # a pattern that is still quick by then may always be
# QuickLife does every generation, so it has lost if so few of them take so much of the time.
_HEAT, _SHARE_FOR_A_HEAT, _SHORTEST_HEAT = 1 / 64, 1 / 8, 64

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, *modules_with_kernels("engine.universes")])


class Duel(NamedTuple):
    """Each time is in seconds."""

    golly: float
    one_core: float
    two_cores: float

    @property
    def lead(self) -> float:
        return self.golly / self.two_cores

    def __str__(self) -> str:
        return f"{figure(self.lead)}× ({figure(self.golly / self.one_core)}× on one core)"


class Run(NamedTuple):
    seconds: float
    peak_bytes: int  # of the whole process
    population: int
    bounds: Rect | None


def mean_of(duels: Iterable[Duel]) -> Duel:
    return Duel(*map(geometric_mean, zip(*duels, strict=True)))


def _algorithms_for(pattern: Pattern) -> list[str]:
    rule = pattern.rule
    if rule.file:
        return ["JvN" if rule.name == "JvN29" else "RuleLoader"]
    if rule.marks:
        return ["Super"]
    if rule.ranged:
        return ["Larger than Life"]
    if rule.states > 2:
        return ["Generations"]
    suits = {
        "HashLife": not (rule.grid or rule.table[0]),
        "QuickLife": pattern.population < _MOST_CELLS_TO_LIST,
    }
    return [name for name in suits if suits[name]]


class _Golly:
    """It keeps its files in the working folder."""

    def __init__(self, program: str, pattern: Pattern) -> None:
        self._program, self._pattern = program, pattern
        self._algorithms = _algorithms_for(pattern)  # the last to win comes first
        self._file = cache(self._write)
        if file := pattern.rule.file:  # where bgolly looks for a rule that came in an archive
            Path("Rules").mkdir()
            Path("Rules", f"{file.name}.rule").write_text(file.portable)

    def first_long_run(self, long_enough: float) -> tuple[str, int, float] | None:
        """The first power of 4 that takes the faster algorithm so long, as an exponent of 2."""
        for power in range(0, MAX_GENERATION.bit_length(), 2):
            if power == _SUSPECT_POWER and self._is_always_quicker(long_enough):
                break
            if (seconds := self._faster_time(1 << power, long_enough)) >= long_enough:
                return self._algorithms[0], power, seconds
        return None

    def _is_always_quicker(self, seconds: float) -> bool:
        return self._seconds(self._algorithms[0], MAX_GENERATION, seconds) < seconds

    def _faster_time(self, generations: int, long_enough: float) -> float:
        """The second algorithm runs only if it matters, and only until it has lost."""
        best = self._seconds(self._algorithms[0], generations, _PATIENCE)
        if best >= long_enough and len(self._algorithms) > 1:
            with suppress(CalledProcessError, LifeError):  # the cells may be too far apart for it
                if (seconds := self._challenge(self._algorithms[1], generations, best)) < best:
                    self._algorithms.reverse()
                    return seconds
        return best

    def _challenge(self, algorithm: str, generations: int, best: float) -> float:
        heat, limit = int(_HEAT * generations), _SHARE_FOR_A_HEAT * best
        has_heat = algorithm == "QuickLife" and heat >= _SHORTEST_HEAT
        if has_heat and self._seconds(algorithm, heat, limit) == limit:
            return best
        return self._seconds(algorithm, generations, best)

    def _seconds(self, algorithm: str, generations: int, limit: float) -> float:
        """No more than the limit."""
        path, loading = self._file(algorithm)
        timeout = 1.2 * loading + limit
        seconds = peers.bgolly_stepping(self._program, path, algorithm, generations, timeout)
        return min(seconds, limit)

    def _write(self, algorithm: str) -> tuple[Path, float]:
        """Also gives how long bgolly takes to start and to load the file."""
        is_tree = algorithm not in ("QuickLife", "Larger than Life") and not self._pattern.rule.grid
        path = Path("pattern.mc" if is_tree else "pattern.rle")
        path.write_bytes(writer_for(path.suffix[1:])(self._pattern))
        started = perf_counter()
        peers.bgolly_stepping(self._program, path, algorithm, 0, _PATIENCE)
        return path, perf_counter() - started


def _advance(path: Path, generations: int, cores: int) -> Run:
    with pinned(CORES[:cores]):
        universe = open_universe(replace(lifecast.read(path), generation=0), cores)
        started = perf_counter()
        universe.advance_to(generations)
        seconds, view = perf_counter() - started, universe.view()
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Run(seconds, peak, view.population, view.bounds)


def cold_run(path: Path, generations: int, cores: int) -> Run:
    with ProcessPoolExecutor(1, _forks) as process:
        return process.submit(_advance, path, generations, cores).result()


def duel(program: str, path: Path, pattern: Pattern, long_enough: float) -> Duel | None:
    """None if Golly refuses the pattern, or never takes long enough over it. Tells of each."""
    try:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            found = _Golly(program, pattern).first_long_run(long_enough)
    except CalledProcessError:
        click.echo(f"  {path.name}: Golly refuses it", err=True)
        return None
    if not found:
        click.echo(f"  {path.name}: too quick to time", err=True)
        return None
    algorithm, power, seconds = found
    one, two = (cold_run(path, 1 << power, cores) for cores in (1, 2))
    assert one[2:] == two[2:], f"{path.name} gives {one} on one core, and {two} on two"
    result = Duel(seconds, one.seconds, two.seconds)
    run = f"2^{power} in {figure(seconds)} s for {algorithm}"
    click.echo(f"  {path.name}, {run}{', stopped' * (seconds == _PATIENCE)}: {result}", err=True)
    return result

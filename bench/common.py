"""What the benchmarks share: result rows, soups, timing and pinning."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from engine.universes import open_universe
from lifecast import LifeError, Pattern, read
from tests.support.server import Server

COLLECTION = Path("/usr/share/golly/Patterns")
CORES = sorted(os.sched_getaffinity(0))


class Row(NamedTuple):
    what: str
    result: str
    target: str = ""
    met: bool = True


def at_least(what: str, value: float, target: float, unit: str, detail: str = "") -> Row:
    return Row(what, f"{figure(value)}{unit}{detail}", f"≥ {target:g}{unit}", value >= target)


def under(what: str, value: float, target: float, unit: str, detail: str = "") -> Row:
    return Row(what, f"{figure(value)}{unit}{detail}", f"< {target:g}{unit}", value < target)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def p99_ms(seconds: Sequence[float]) -> float:
    return 1000 * float(np.percentile(seconds, 99))


def soup(width: int, height: int, rule: str = "B3/S23") -> Pattern:
    cells = np.random.default_rng(1).integers(0, 2, (height, width), np.uint8)
    return Pattern.from_array(cells, rule)


def collection_patterns() -> Iterator[tuple[Path, Pattern]]:
    """Each file of Golly's collection that we can read, at generation 0."""
    for path in sorted(filter(Path.is_file, COLLECTION.rglob("*"))):
        try:
            pattern = read(path)
        except LifeError:
            continue
        yield path, replace(pattern, generation=0, comments=())


def timed(action: Callable[[], object]) -> float:
    started = perf_counter()
    action()
    return perf_counter() - started


def advancing(
    pattern: Pattern, generations: int, threads: int = 1, tries: int = 5
) -> tuple[float, int]:
    """The best time of several fresh runs, and the population reached."""
    times: list[float] = []
    while len(times) < tries and sum(times) < 2:
        universe = open_universe(pattern, threads)
        started = perf_counter()
        universe.advance_to(pattern.generation + generations)
        times.append(perf_counter() - started)
    return min(times), universe.view().population


@contextmanager
def pinned(cores: Sequence[int]) -> Iterator[None]:
    """Child processes started meanwhile stay on these cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@contextmanager
def serving(cores: Sequence[int] = CORES, **environment: object) -> Iterator[Any]:
    """A real server on loopback that has finished reading its library."""
    with tempfile.TemporaryDirectory() as folder:
        with pinned(cores):
            server = Server(folder, **environment).start()
        try:
            server.request("/api/library/none/preview")
            yield server
        finally:
            server.kill()


def worker_of(server: Any) -> Path:
    """The /proc folder of the process that does a server's work."""
    pid = server.process.pid
    return Path("/proc", Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])


def megabytes(server: Any) -> float:
    """Resident memory of the supervisor and the worker, counting shared pages once."""
    total = 0
    for process in (Path(f"/proc/{server.process.pid}"), worker_of(server)):
        total += int((process / "smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return total / 1024


def cpu_seconds(server: Any) -> float:
    fields = (worker_of(server) / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

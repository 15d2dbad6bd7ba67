"""Golly's bgolly and lifelib, timed on the same files as we are, loading excluded."""

import math
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from time import perf_counter

from bench.common import COLLECTION

GOLLY5 = os.environ.get("BGOLLY5")
NO_GOLLY5 = "Not measured: BGOLLY5 does not name Golly 5's bgolly"
_LIFELIB = """
import sys, time, lifelib
tree = lifelib.load_rules("b3s23").lifetree(memory=4000, n_layers=int(sys.argv[3]))
pattern = tree.load(sys.argv[1])
started = time.perf_counter()
result = pattern[int(sys.argv[2])]
print(time.perf_counter() - started, result.population)
"""


def _command(program: str, path: Path, algorithm: str, generation: int, *more: str) -> list[str]:
    options = ["-q", "-q", "-M", "4000", "-s", f"{COLLECTION.parent}/Rules/", *more]
    return [program, *options, "-a", algorithm, "-m", str(generation), str(path)]


def _run_bgolly(program: str, path: Path, algorithm: str, generation: int, timeout: float) -> float:
    command = _command(program, path, algorithm, generation)
    started = perf_counter()
    subprocess.run(command, capture_output=True, timeout=timeout, check=True)
    return perf_counter() - started


def bgolly(
    path: Path, algorithm: str, generation: int, timeout: float = 600, program: str = "bgolly"
) -> float:
    """Seconds beyond those of a run of no generations; infinite if it passes the timeout."""
    run = partial(_run_bgolly, program, path, algorithm)
    loading = min(run(0, 600) for _ in range(2))
    try:
        times = [run(generation, loading + timeout)]
        while len(times) < 3 and sum(times) < 1:
            times.append(run(generation, 600))
    except subprocess.TimeoutExpired:
        return math.inf
    return min(times) - loading


def bgolly_stepping(
    program: str, path: Path, algorithm: str, generation: int, timeout: float
) -> float:
    """One run by bgolly's own clock, loading excluded; infinite if all of it passes the timeout."""
    command = _command(program, path, algorithm, generation, "--benchmark")
    try:
        printed = subprocess.run(command, capture_output=True, timeout=timeout, check=True).stdout
    except subprocess.TimeoutExpired:
        return math.inf
    moments = printed.splitlines()[-1].split()  # before each step, and after the last
    return float(moments[-1]) - float(moments[0])


def lifelib(
    path: Path, generations: int, streams: bool = False, timeout: float | None = None
) -> tuple[float, int]:
    """The best time of up to three runs, and the population. The first use compiles it with g++."""
    runs: list[tuple[float, int]] = []
    layers = "-1" if streams else "1"  # which is how it is asked for StreamLife
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 1:
        command = [sys.executable, "-c", _LIFELIB, str(path), str(generations), layers]
        seconds, population = subprocess.check_output(
            command, text=True, stderr=subprocess.DEVNULL, timeout=timeout
        ).split()[-2:]
        runs.append((float(seconds), int(population)))
    return min(runs)

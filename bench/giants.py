"""The giant constructions, on two cores against one. GIANTS names a folder of them."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter
from typing import Any

from bench.common import CORES, Row, at_least, figure, pinned
from engine.limits import MAX_GENERATION
from engine.universes import open_universe
from lifecast import read

_SECONDS, _ROUNDS = 3.0, 3
_COMMAND = sys.executable, "-c", "from app.cli import main; main()", "run", "--json"


def _longest_run(path: Path) -> int | None:
    """The last power of 2 that one core reaches in time, unless it reaches them all."""
    pattern = read(path)
    universe, deadline = open_universe(pattern, threads=1), perf_counter() + _SECONDS
    for power in range(1, (MAX_GENERATION - pattern.generation).bit_length()):
        universe.advance_to(goal := pattern.generation + 2**power, deadline - perf_counter())
        if universe.generation < goal:
            return power - 1
    return None


def _cold_run(path: Path, power: int, cores: int) -> dict[str, Any]:
    options = "--generations", str(2**power), "--threads", str(cores)
    with pinned(CORES[:cores]):
        result: dict[str, Any] = json.loads(subprocess.check_output([*_COMMAND, *options, path]))
    return result


def _gain(path: Path, power: int) -> float:
    one, two = _cold_run(path, power, 1), _cold_run(path, power, 2)
    gain: float = one.pop("seconds") / two.pop("seconds")
    assert one == two, f"{path.name} has {one} on one core, and {two} on two"
    return gain


def giants() -> Iterator[Row]:
    """The giants on two cores, against one: each run in a new process, and the median of three."""
    if not (folder := os.environ.get("GIANTS")) or len(CORES) < 2:
        yield Row("Every file", "Not measured: it needs two cores, and a folder named by GIANTS")
        return
    gains = {
        path.name.partition(".")[0]: median(_gain(path, power) for _ in range(_ROUNDS))
        for path in sorted(Path(folder).iterdir())
        if (power := _longest_run(path)) is not None
    }
    ranked = [f"{name} {figure(gains[name])}×" for name in sorted(gains, key=gains.__getitem__)]
    yield at_least(
        f"Geometric mean of {len(gains)} files", geometric_mean(gains.values()), 1.6, "×"
    )
    yield Row("The least gains", ", ".join(ranked[:3]))
    yield Row("The greatest", ", ".join(ranked[-3:]))

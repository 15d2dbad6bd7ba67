"""The spaceship search beside gfind and qfind: on the path, or the programs in GFIND and QFIND."""

import os
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from statistics import median
from time import process_time
from typing import NamedTuple

from bench.common import CORES, Row, at_least, figure, pinned, timed
from engine.solve.ships import edges, find_ship

GFIND = os.environ.get("GFIND") or shutil.which("gfind")
QFIND = os.environ.get("QFIND") or shutil.which("qfind")


class Race(NamedTuple):
    result: str
    period: int
    speed: int
    width: int
    symmetry: str  # which only the peers are told. A proof has to cover ships that have none.

    def __str__(self) -> str:
        speed = f"{self.speed if self.speed > 1 else ''}c/{self.period}"
        what = "Finding" if self.result == "found" else "Disproving"
        return f"{what} {speed} at width {self.width}, {self.symmetry}"


RACES = [
    Race("found", 2, 1, 21, "odd"),
    Race("found", 3, 1, 12, "even"),
    Race("found", 4, 1, 13, "odd"),
    Race("found", 5, 2, 15, "gutter"),
    Race("none", 3, 1, 11, "asymmetric"),
    Race("none", 4, 1, 8, "asymmetric"),
    Race("none", 5, 2, 9, "asymmetric"),
]
_GFIND_MODES = {"asymmetric": "a", "odd": "u", "even": "v", "gutter": "w"}
_ROUNDS = 5


def _ours(race: Race, workers: int = 1) -> float:
    """CPU seconds, with the rule's tables to make again, as the peers have."""
    for function in vars(edges).values():
        getattr(function, "cache_clear", lambda: None)()
    started = process_time()
    answer = find_ship("B3/S23", race.period, (0, race.speed), race.width, workers=workers)
    assert answer.result == race.result
    return process_time() - started


def _commands(race: Race) -> Iterator[tuple[str, list[str]]]:
    """Each peer as it comes, and without the large tables that slow down a short search."""
    _, period, speed, width, symmetry = race
    columns = {"asymmetric": width, "odd": (width + 1) // 2}.get(symmetry, width // 2)
    if GFIND:
        question = f"B3/S23/o{period}/n{speed}/{_GFIND_MODES[symmetry]}/l{2 * period * columns}"
        for tuning in ("", "/h15/q18"):
            yield "gfind", [GFIND, question + tuning]
    if QFIND:
        question = f"-v {speed}c/{period} -w {columns} -s {symmetry} -t 1 -f 1"
        for tuning in ("", "-c 0"):
            words = f"{question} {tuning} --dump-mode disabled --disable-longest".split()
            yield "qfind", [QFIND, *words]


def _theirs(race: Race, command: list[str], patience: float) -> float:
    """CPU seconds to reach our result. A peer that takes longer than we wait takes for ever."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        try:
            output = subprocess.check_output(command, cwd=folder, timeout=patience, text=True)
        except subprocess.TimeoutExpired:
            return float("inf")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert "Search complete" in output and ("x = " in output) == (race.result == "found"), output
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _race(race: Race) -> Row:
    patience = 2 + 20 * timed(lambda: _ours(race))
    trials = [
        (_theirs(race, command, patience), peer, command) for peer, command in _commands(race)
    ]
    if not trials or min(trials)[0] > patience:
        why = "neither peer finished" if trials else "GFIND and QFIND name no program"
        return Row(str(race), f"{figure(1000 * _ours(race))} ms. Not compared: {why}")
    _, peer, command = min(trials)
    rounds = [(_ours(race), _theirs(race, command, 10 * patience)) for _ in range(_ROUNDS)]
    ours, theirs = sorted(rounds, key=lambda times: times[1] / times[0])[_ROUNDS // 2]
    detail = f" ({figure(1000 * ours)} ms; {peer})"
    return at_least(str(race), theirs / ours, 1, "×", detail)


def _gain_of_two_cores(race: Race) -> float:
    return timed(lambda: _ours(race, workers=1)) / timed(lambda: _ours(race, workers=2))


def ships() -> Iterator[Row]:
    """Spaceships, by CPU time, against the faster of gfind and qfind: the median of five rounds."""
    find_ship("B3/S23", 4, (1, 1), 3)  # loads the kernels
    with pinned(CORES[:1]):
        yield from map(_race, RACES)
    if len(CORES) > 1:
        gain = median(_gain_of_two_cores(RACES[-1]) for _ in range(_ROUNDS))
        yield Row("The last on two cores, against one", f"{figure(gain)}×")

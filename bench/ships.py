"""The spaceship search beside gfind and qfind, if they are on the PATH."""

import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from statistics import median
from time import perf_counter, process_time
from typing import NamedTuple

from bench.common import CORES, Row, at_least, figure, pinned
from engine.solve.ships import edges, find_ship


class Race(NamedTuple):
    period: int
    speed: int
    width: int
    symmetry: str  # of the ship that is known. A proof has to cover those that have none.

    @property
    def result(self) -> str:
        return "none" if self.symmetry == "asymmetric" else "found"

    def __str__(self) -> str:
        speed = f"{self.speed if self.speed > 1 else ''}c/{self.period}"
        what = "Finding" if self.result == "found" else "Disproving"
        return f"{what} {speed} at width {self.width}"


RACES = [
    Race(2, 1, 21, "odd"),
    Race(3, 1, 12, "even"),
    Race(4, 1, 13, "odd"),
    Race(5, 2, 15, "gutter"),
    Race(3, 1, 11, "asymmetric"),
    Race(4, 1, 8, "asymmetric"),
    Race(5, 2, 9, "asymmetric"),
]
_GFIND_MODES = {"asymmetric": "a", "odd": "u", "even": "v", "gutter": "w"}
_ROUNDS, _PATIENCE = 5, 3  # a peer is stopped after so many seconds


def _ours(race: Race) -> float:
    """CPU seconds, with the rule's tables to make again, as the peers have."""
    for function in vars(edges).values():
        getattr(function, "cache_clear", lambda: None)()
    started = process_time()
    answer = find_ship("B3/S23", race.period, (0, race.speed), race.width, workers=1)
    assert answer.result == race.result
    return process_time() - started


def _commands(race: Race) -> dict[str, list[str]]:
    period, speed, width, symmetry = race
    columns = {"asymmetric": width, "odd": (width + 1) // 2}.get(symmetry, width // 2)
    commands = {
        "gfind": f"B3/S23/o{period}/n{speed}/{_GFIND_MODES[symmetry]}/l{2 * period * columns}",
        "qfind": f"-v {speed}c/{period} -w {columns} -s {symmetry} -t 1 -f 1 --dump-mode disabled",
    }
    return {name: [name, *words.split()] for name, words in commands.items() if shutil.which(name)}


def _theirs(command: list[str]) -> float:
    """CPU seconds. If the peer had to be stopped, it would have taken more."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder, suppress(subprocess.TimeoutExpired):
        subprocess.run(command, capture_output=True, cwd=folder, timeout=_PATIENCE, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _race(race: Race) -> Row:
    if not (commands := _commands(race)):
        unmatched = "Not compared: neither gfind nor qfind is on the PATH"
        return Row(str(race), f"{figure(1000 * _ours(race))} ms. {unmatched}")
    peer = min(commands, key=lambda name: _theirs(commands[name]))
    rounds = [(_ours(race), _theirs(commands[peer])) for _ in range(_ROUNDS)]
    ours, theirs = sorted(rounds, key=lambda times: times[1] / times[0])[_ROUNDS // 2]
    detail = f" ({figure(1000 * ours)} ms against {figure(1000 * theirs)} for {peer})"
    return at_least(str(race), theirs / ours, 1, "×", detail)


def _seconds_with(workers: int) -> float:
    started = perf_counter()
    assert find_ship("B3/S23", 5, (0, 2), 10, workers=workers).result == "none"
    return perf_counter() - started


def ships() -> Iterator[Row]:
    """Speed on one core, against the faster of gfind and qfind. Only they are told the symmetry."""
    find_ship("B3/S23", 4, (1, 1), 3)  # loads the kernels
    with pinned(CORES[:1]):
        yield from map(_race, RACES)
    if len(CORES) > 1:
        gain = median(_seconds_with(1) / _seconds_with(2) for _ in range(3))
        yield Row("Two cores, against one", f"{figure(gain)}×")

"""Compiling programs, and opening and running their computers."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import process_time
from typing import NamedTuple

from bench.common import Row, figure, serving, timed, under
from engine.annotations.program import Stage
from engine.programs import EXAMPLES, compile_program, place_of, values_of
from engine.universes import open_universe
from tests.support.interpreter import interpret, random_program

_STEPS_AT_ONCE = 256


class Run(NamedTuple):
    seconds: float
    steps: int
    megabytes: float  # at the process's peak
    idle: float  # before it compiled anything


def programs() -> Iterator[Row]:
    """Each run is in a new process, and must print what Python does."""
    sources = (random_program(seed, 14) for seed in range(1000))
    source = next(one for one in sources if 50 <= len(one.splitlines()) <= 55)
    seconds, computer = timed(partial(compile_program, source)), compile_program(source)
    size = f"; {computer.states} states, {computer.pattern.population:,} cells"
    yield under(f"Compile {len(source.splitlines())} lines", seconds, 2, " s", size)
    with serving() as server:
        session = server.create()
        seconds = timed(partial(server.command, session, "load", program=source))
        yield under("Compile it and open it on a new server", seconds, 2, " s")
    gcd = _apart(EXAMPLES["gcd"])
    primes = _apart(EXAMPLES["primes"].replace("True", "n <= 50"))
    for what, run, target in (("gcd(1071, 462)", gcd, 20), ("The primes to 50", primes, 60)):
        yield under(what, run.seconds, target, " s", f"; {run.steps:,} steps")
    larger = _apart(EXAMPLES["gcd"].replace("1071", "10710").replace("462", "4620"))
    ratio = larger.seconds / larger.steps / (gcd.seconds / gcd.steps)
    detail = f"; {larger.steps:,} steps in {figure(larger.seconds)} s"
    yield under("A step of gcd(10710, 4620), against one of those", ratio, 1, "×", detail)
    most = max(gcd, primes, larger, key=lambda run: run.megabytes)
    idle = f"; {figure(most.idle)} MB of it before any work"
    yield under("The largest process of the three", most.megabytes, 200, " MB", idle)


def _apart(source: str) -> Run:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, source).result()


def _run(source: str) -> Run:
    idle, started, computer = _megabytes(), process_time(), compile_program(source)
    universe, steps = open_universe(computer.pattern), 0
    console = computer.pattern.annotations.console
    assert console
    program = console.program
    assert program
    while (place := place_of(program, universe.view().cells())) and place.stage < Stage.ENDED:
        steps += _STEPS_AT_ONCE
        universe.advance_to(steps * computer.period)
    assert values_of(program, universe.view().cells()).printed == interpret(source)[1]
    return Run(process_time() - started, steps, _megabytes(), idle)


def _megabytes() -> float:
    """Not `ru_maxrss`, which a new process inherits."""
    status = dict(
        line.split(":")
        for line in Path("/proc/self/status").read_text().splitlines()
        if line.startswith("Vm")
    )
    return int(status["VmHWM"].split()[0]) / 1024

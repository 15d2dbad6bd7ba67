"""Compiling circuits, and opening and running the library's machines."""

import random
from collections.abc import Iterator
from functools import partial
from time import perf_counter

from playwright.sync_api import sync_playwright

from bench.common import Row, figure, serving, timed, under
from engine.circuits import compile_circuit
from engine.circuits.machines import OURS
from tests.support.page import PHONE, Person
from tests.support.programs import system_chromium
from tests.support.server import eventually

_TICKS = 6


def _tangle(statements: int) -> str:
    """Each statement combines any two earlier results, so that rows stay long."""
    chance, names, lines = random.Random(1), list("abcdefgh"), []
    for number in range(statements):
        one, other = chance.sample(names, 2)
        names.append(f"g{number}")
        lines.append(f"g{number} = {one} {chance.choice(['xor', 'xor', 'or'])} {other}")
    return "\n".join(lines)


def circuits() -> Iterator[Row]:
    """Compiling circuits, and opening each machine on a phone."""
    for formula in map(_tangle, (80, 200)):
        seconds = timed(partial(compile_circuit, formula))
        yield under(f"Compile {compile_circuit(formula).gates} gates", seconds, 5, " s")
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        Person(browser, server.url).page.context.close()  # so that the browser has started
        for name, machine in OURS.items():
            started = perf_counter()
            person = Person(browser, f"{server.url}/?pattern={name}", **PHONE)
            seconds, console = perf_counter() - started, machine.pattern().annotations.console
            pace = ""
            if console and console.period:
                ticks = timed(partial(_wait_for, person, _TICKS * console.period))
                pace = f"; {figure(ticks / _TICKS)} s a tick"
            yield under(f"Open `{name}`", seconds, 2, " s", pace)
            person.page.context.close()


def _wait_for(person: Person, generation: int) -> None:
    eventually(lambda: person.app(f"app.session.frame.get().generation >= {generation}n"), 60)

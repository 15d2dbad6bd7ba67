"""The library's machines. Each is compiled when it is first wanted."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.circuits.machines import adder, clock, memory, replicator, sieve, turing
from engine.circuits.machines.wonders import GALAXY, PROPAGATOR
from engine.pattern import Pattern

PICTURES = Path(__file__).with_name("pictures")  # which `make thumbnails` draws


class Machine(NamedTuple):
    name: str
    about: str
    build: Callable[[], Pattern]

    @cache  # noqa: B019 - they last as long as the module anyway
    def pattern(self) -> Pattern:
        built = self.build()
        return replace(built, name=self.name, comments=(self.about, *built.comments))


OURS = {
    "adder": Machine("Adder", "Adds two numbers of four bits, which you set.", adder.build),
    "memory": Machine("Memory", "Four bits that you write, and that then hold.", memory.build),
    "digital-clock": Machine(
        "Digital clock", "Counts from 00 to 59 on digits that are drawn by gliders.", clock.build
    ),
    "prime-sieve": Machine(
        "Prime sieve", f"Sends out the primes up to {sieve.LAST} in order, then stops.", sieve.build
    ),
    "turing-machine": Machine(
        "Turing machine",
        f"Runs the busy beaver, or your own table. The tape is finite: {turing.SQUARES} squares.",
        turing.build,
    ),
    "replicator": Machine(
        "Replicator",
        "Copies itself every 12 generations. Its rule is HighLife, not Conway's.",
        replicator.build,
    ),
}
MACHINES = OURS | {
    "linear-propagator": Machine("Linear propagator", PROPAGATOR.about, PROPAGATOR.build),
    "metapixel-galaxy": Machine("Metapixel galaxy", GALAXY.about, GALAXY.build),
}

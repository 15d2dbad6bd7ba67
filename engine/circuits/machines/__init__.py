"""The library's machines. Each is compiled when it is first wanted."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.annotations.phrasebook import noted
from engine.circuits.machines import adder, clock, memory, replicator, sieve, turing
from engine.circuits.machines.wonders import GALAXY, PROPAGATOR
from engine.pattern import Pattern
from engine.words import t, tc, tn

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
    "adder": Machine(
        noted(t("Adder")), noted(t("Adds two numbers of four bits, which you set.")), adder.build
    ),
    "memory": Machine(
        noted(tc("A machine that stores bits", "Memory")),
        noted(t("Four bits that you write, and that then hold.")),
        memory.build,
    ),
    "digital-clock": Machine(
        noted(t("Digital clock")),
        noted(t("Counts from 00 to 59 on digits that are drawn by gliders.")),
        clock.build,
    ),
    "prime-sieve": Machine(
        noted(t("Prime sieve")),
        noted(t("Sends out the primes up to {last} in order, then stops.", last=sieve.LAST)),
        sieve.build,
    ),
    "turing-machine": Machine(
        noted(t("Turing machine")),
        noted(
            tn(
                "Runs the busy beaver, or your own table. The tape is finite: {count} square.",
                "Runs the busy beaver, or your own table. The tape is finite: {count} squares.",
                turing.SQUARES,
            )
        ),
        turing.build,
    ),
    "replicator": Machine(
        noted(t("Replicator")),
        noted(t("Copies itself every 12 generations. Its rule is HighLife, not Conway's.")),
        replicator.build,
    ),
}
MACHINES = OURS | {
    "linear-propagator": Machine(noted(t("Linear propagator")), PROPAGATOR.about, PROPAGATOR.build),
    "metapixel-galaxy": Machine(noted(t("Metapixel galaxy")), GALAXY.about, GALAXY.build),
}

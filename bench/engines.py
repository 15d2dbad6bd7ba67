"""The engine alone, beside bgolly and lifelib."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import lifecast
from bench import peers
from bench.common import COLLECTION, CORES, Row, advancing, at_least, figure, pinned, soup
from lifecast import Pattern

# A file of Golly's collection, or a soup's side, and the power of two to run it for.
DESIGN_WORKLOADS: dict[str | int, int] = {
    "lidka-predecessor.rle": 16,
    "Turing-Machine-3-state.rle": 24,
    "unlimited-novelty.mc": 20,
    "gotts-dots.mc": 30,
    512: 14,
    2048: 11,
}
MORE_WORKLOADS: dict[str | int, int] = {
    "twinprimes.rle": 16,
    "metapixel-galaxy.mc.gz": 19,
    "demonoid-c512-hashlife-friendly.mc.gz": 19,
    "breeder.lif": 40,
    "puffer-train.rle": 20,
    "metacatacryst.mc": 30,
}
RULES = ["B36/S23", "B3678/S34678", "B2-a/S12", "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8"]


class Race(NamedTuple):
    name: str
    ours: float
    golly: float
    lifelib: float


races: list[Race] = []


def _saved(pattern: Pattern, folder: str, extension: str = "rle") -> Path:
    path = Path(folder, f"pattern.{extension}")
    lifecast.write(pattern, path)
    return path


def _took(seconds: float) -> str:
    return f" ({figure(seconds)} s)"


def torus() -> Iterator[Row]:
    """A soup's first 1,000 generations on a torus, against QuickLife."""
    rates = {}
    with tempfile.TemporaryDirectory() as folder, pinned(CORES[:1]):
        for side in (1024, 4096):
            pattern = soup(side, side, f"B3/S23:T{side},{side}")
            ours, _ = advancing(pattern, 1000)
            rates[side] = side**2 * 1000 / ours
            for name, program, rule, target in (
                ("Golly 5", peers.GOLLY5, pattern.rule, 50),
                ("bgolly 3.3", "bgolly", pattern.rule, 150),
                ("bgolly 3.3 on the plane", "bgolly", "B3/S23", 10),
            ):
                what, path = (
                    f"{side}², against {name}",
                    _saved(pattern.with_rule(rule), folder),
                )
                if not program:
                    yield Row(what, peers.NO_GOLLY5)
                    continue
                theirs = peers.bgolly(path, "QuickLife", 1000, program=program)
                yield at_least(what, theirs / ours, target, "×", _took(ours))
        largest = soup(16384, 16384, "B3/S23:T16384,16384")
        one_core, _ = advancing(largest, 1000)
    rate = 16384**2 * 1000 / one_core
    detail = f" ({figure(rate / 1e9)} billion cells a second)"
    yield at_least("16,384² rate per cell, against 4096²", rate / rates[4096], 0.5, "×", detail)
    yield at_least(
        "16,384² on two cores, against one", one_core / advancing(largest, 1000, 2)[0], 1.7, "×"
    )


def rules() -> Iterator[Row]:
    """Other rules, for 1,000 generations of a soup on a 1024² torus."""
    with tempfile.TemporaryDirectory() as folder, pinned(CORES[:1]):
        conway, _ = advancing(soup(1024, 1024, "B3/S23:T1024,1024"), 1000)
        for rule in RULES:
            pattern = soup(1024, 1024, f"{rule}:T1024,1024")
            ours, _ = advancing(pattern, 1000)
            if rule.isupper():
                yield at_least(f"{rule}, against Conway's rule", conway / ours, 0.25, "×")
            else:
                theirs = peers.bgolly(_saved(pattern, folder), "QuickLife", 1000)
                yield at_least(
                    f"{rule[:14]}…, against QuickLife", theirs / ours, 1, "×", _took(ours)
                )


def _race(workload: str | int, power: int) -> Race:
    is_soup = isinstance(workload, int)
    loaded = (
        soup(int(workload), int(workload))
        if is_soup
        else lifecast.read(next(COLLECTION.rglob(str(workload))))
    )
    pattern = replace(loaded, generation=0, comments=())
    ours, population = advancing(pattern, 2**power)
    with tempfile.TemporaryDirectory() as folder:
        tree = _saved(pattern, folder, "mc")
        golly = peers.bgolly(tree, "HashLife", 2**power)
        if pattern.population < 10**7:
            golly = min(golly, peers.bgolly(_saved(pattern, folder), "QuickLife", 2**power, golly))
        lifelib, their_population = peers.lifelib(tree, 2**power)
        if population != their_population:
            raise SystemExit(f"the engines disagree on {workload}")
    name = f"{workload}² soup" if is_soup else str(workload).partition(".")[0]
    return Race(f"{name}, 2^{power}", ours, golly, lifelib)


def plane() -> Iterator[Row]:
    """The plane, for so many generations, against bgolly's faster algorithm and lifelib."""
    with pinned(CORES[:1]):
        for workload, power in (DESIGN_WORKLOADS | MORE_WORKLOADS).items():
            race = _race(workload, power)
            races.append(race)
            detail = f"{_took(race.ours)}; lifelib {figure(race.lifelib / race.ours)}×"
            yield at_least(
                race.name, race.golly / race.ours, 3 if workload == 2048 else 1, "×", detail
            )
    golly = geometric_mean(race.golly / race.ours for race in races[: len(DESIGN_WORKLOADS)])
    yield at_least("Geometric mean of the first six, against bgolly", golly, 3, "×")
    lifelib = geometric_mean(race.lifelib / race.ours for race in races)
    yield at_least("Geometric mean of all twelve, against lifelib", lifelib, 2.5, "×")

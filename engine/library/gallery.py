"""The gallery: well-known rules, each with a pattern to start from, and random ones."""

import random
from contextlib import suppress
from pathlib import Path

import msgspec

from engine.annotations.phrasebook import noted
from engine.cells.random_fill import soup
from engine.errors import LifeError
from engine.formats import parse
from engine.geometry import Rect, centred
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import report
from engine.universes.running import advance
from engine.words import beside_english, from_file

_GRID = centred(160, 120)
_TRIAL_GENERATIONS = 200
_LEAST_CHANGE, _MOST_CHANGE = 0.02, 0.25  # of the board, in twelve generations


class Exhibit(msgspec.Struct):
    """`id` is a library pattern's, and `rate` the generations a second that suit it."""

    id: str
    name: str
    rule: str
    about: str
    rate: int
    grows: bool  # so that a view should keep fitting it


class Exhibits(msgspec.Struct):
    rules: list[Exhibit]


class Starter(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    rule: str
    about: str
    rle: str = ""
    soup: tuple[int, int, float] | None = None
    rate: int = 30
    grows: bool = False
    # What its thumbnail shows.
    width: int = 64
    centre: tuple[int, int] = (0, 0)
    first: int = msgspec.field(name="from", default=0)
    every: int = 1

    def __post_init__(self) -> None:
        noted(self.shown_name)
        noted(from_file(self.about))

    @property
    def shown_name(self) -> str:
        return beside_english(from_file(self.name, "The name of a rule"))

    def pattern(self) -> Pattern:
        rule = Rule.parse(self.rule)
        if self.soup:
            cells = soup(centred(*self.soup[:2]), self.soup[2], seed=1)
        else:
            cells = parse(f"x = 0, y = 0, rule = {self.rule}\n{self.rle}").cells
            cells = cells.at(*centred(*(cells.bounds or Rect(0, 0, 1, 1))[2:])[:2])
        return Pattern(cells, rule, name=self.name, comments=(self.about,))


STARTERS = {
    f"rules/{name}": starter
    for name, starter in msgspec.toml.decode(
        Path(__file__).with_name("gallery.toml").read_bytes(), type=dict[str, Starter]
    ).items()
}


def exhibits() -> Exhibits:
    """Without any whose rule file is not installed."""
    found = []
    for name, starter in STARTERS.items():
        with suppress(LifeError):
            rule = Rule.parse(starter.rule).on(None).full_name
            about = from_file(starter.about), starter.rate, starter.grows
            found.append(Exhibit(name, starter.shown_name, rule, *about))
    return Exhibits(found)


def surprise(seed: int) -> Pattern:
    """A random rule that is worth watching: under it, a soup neither dies, freezes nor boils."""
    chance = random.Random(seed)
    while True:
        report()
        born = "".join(
            count for count in "2345678" if chance.random() < (0.7 if count == "3" else 0.3)
        )
        survives = "".join(count for count in "012345678" if chance.random() < 0.4)
        rule = Rule.parse(f"B{born}/S{survives}:T{_GRID.width},{_GRID.height}")
        start = Pattern(soup(_GRID, 0.4, seed), rule)
        if not rule.is_life and _is_lively(advance(start, _TRIAL_GENERATIONS)):
            return start


def _is_lively(pattern: Pattern) -> bool:
    """Most blinking debris is back as it was after twelve generations."""
    changed = (pattern.to_array() != advance(pattern, 12).to_array()).mean()
    return bool(_LEAST_CHANGE < changed < _MOST_CHANGE)

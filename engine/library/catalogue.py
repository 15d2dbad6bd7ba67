"""The built-in patterns: the classics in catalogue.toml, the logic gates, and the welcome board."""

from pathlib import Path

import msgspec

from engine.cells.cells import Cells, union
from engine.formats import parse
from engine.pattern import Pattern


class Entry(msgspec.Struct, kw_only=True):
    name: str
    family: str
    about: str
    discoverer: str | None = None
    year: int | None = None
    facts: dict[str, str | int] = {}
    aliases: list[str] = []


class Classic(Entry, eq=False):  # each is one of a kind, and may be a key
    rle: str
    # For one that grows: the period of the part that does the work, and how far it moves in that.
    engine: tuple[int, int, int] | None = None
    # And what it makes in the period of its `facts`: how many, of what, and their heading in x, y.
    emits: list[tuple[int, str, int, int]] = []

    def pattern(self) -> Pattern:
        cells = parse(self.rle).cells
        return Pattern(cells, name=self.name, author=self.discoverer or "", comments=(self.about,))


CLASSICS = msgspec.toml.decode(
    Path(__file__).with_name("catalogue.toml").read_bytes(), type=dict[str, Classic]
)


def cells_of(classic: str) -> Cells:
    return CLASSICS[classic].pattern().cells


def welcome() -> Pattern:
    """A gun, an eater for its gliders and some oscillators: lively, square, and never growing."""
    places = {
        "gosper-glider-gun": (0, 0),
        "eater": (45, 32),
        "pulsar": (2, 20),
        "pentadecathlon": (20, 39),
        "beacon": (43, 14),
    }
    return Pattern(union(cells_of(name).moved(x - 24, y - 21) for name, (x, y) in places.items()))

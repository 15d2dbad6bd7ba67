"""The atlas: every well-known pattern of Conway's Life, which we call a *classic*.

People write atlas/FAMILY.toml. `make atlas` runs each entry, and writes what the engine finds to
atlas/computed.json. Neither is read until a classic is first wanted.
"""

import re
from collections import UserDict
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
from msgspec.structs import asdict

from engine.analysis.local_names import LOCAL_NAMES, shown_name
from engine.annotations.phrasebook import noted
from engine.cells.cells import Cells
from engine.formats import parse
from engine.geometry import Rect
from engine.lazy import lazy
from engine.pattern import Pattern
from engine.words import beside_english, from_file

FOLDER = Path(__file__).with_name("atlas")
COMPUTED = FOLDER / "computed.json"
FAMILIES = (
    *("still-lifes", "oscillators", "spaceships", "guns", "puffers", "rakes", "methuselahs"),
    *("eaters", "reflectors", "conduits", "circuits", "growth", "fuses", "reactions", "shapes"),
)
# A gun, an eater for its gliders and some oscillators: lively, square, and never growing.
_WELCOME = """
24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$
12b2o6$43b2o$43bo$46bo$45b2o3$4b3o3b3o2$2bo4bobo4bo$2bo4bobo4bo$2bo4bobo4bo$4b3o3b3o2$4b3o3b3o$
2bo4bobo4bo$2bo4bobo4bo$2bo4bobo4bo2$4b3o3b3o32b2o$45bo$46b3o$48bo4$22bo4bo$20b2ob4ob2o$22bo4bo!"""

Facts: TypeAlias = dict[str, str | int | float]  # under the names that an `Identity` gives them
Source: TypeAlias = Literal["lexicon", "textbook", "lifewiki"]


class Record(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """What a person writes of a pattern. docs/using/identify.md credits the sources.

    Its id is its name in lower case, with hyphens between the words and no apostrophes.

    - `name` is written as in the middle of a sentence.
    - `also` has any other kinds that it is listed under, as a still life may be under `eaters`.
    - `discoverer` and `year` are given only if a source is sure. Join two people with "and".
    - `source` is where the cells are from, and `article` is the title of its LifeWiki article.
    - `stated` is what the source says. A test fails if running the pattern gives anything else.
    - `lap` is the period of a puffer's front, if that repeats sooner than its trail.
    - `inputs` has the area of each glider or Herschel that is about to hit a device.
    - `about` is a line for its tile, and `story` is a paragraph for its page.
    """

    name: str
    aliases: list[str] = []
    also: list[str] = []
    discoverer: str | None = None
    year: int | None = None
    source: Source
    article: str | None = None
    stated: Facts = {}
    lap: int | None = None
    inputs: list[tuple[int, int, int, int]] = []
    about: str = ""
    story: str = ""
    rle: str

    def at_rest(self) -> Pattern:
        """An eater, a reflector or a conduit without what is about to hit it."""
        cells = parse(self.rle).cells
        for box in self.inputs:
            cells = cells.painted(cells.cropped(Rect(*box)), alive=False)
        return Pattern(cells)


class Computed(msgspec.Struct, kw_only=True, omit_defaults=True):
    population: int
    width: int
    height: int
    facts: Facts
    # If it repeats when at rest: in how many generations, and its apgcode.
    resting: tuple[int, str] | None = None
    # For a gun, puffer or rake: its lap, and how far it moves in that.
    engine: tuple[int, int, int] | None = None
    # And what it makes in the period of its `facts`: how many, of what, and their heading in x, y.
    emits: list[tuple[int, str, int, int]] = []


class Classic(Record, kw_only=True, eq=False):  # each is one of a kind, and may be a key
    id: str
    family: str
    computed: Computed

    @property
    def title(self) -> str:
        if self.name in LOCAL_NAMES:
            return beside_english(LOCAL_NAMES[self.name], has_capital=True)
        return title_of(self.name)

    @property
    def shown_name(self) -> str:
        return shown_name(self.name)

    @property
    def families(self) -> list[str]:
        return [self.family, *self.also]

    @property
    def period(self) -> int | None:
        """Its own, which is not that of any debris or glider that it leaves."""
        if self.computed.resting:
            return self.computed.resting[0]
        return None if "settles_at" in self.facts else int(self.facts.get("period", 0)) or None

    @property
    def facts(self) -> Facts:
        return self.computed.facts

    @property
    def engine(self) -> tuple[int, int, int] | None:
        return self.computed.engine

    @property
    def emits(self) -> list[tuple[int, str, int, int]]:
        return self.computed.emits

    def pattern(self) -> Pattern:
        cells, comments = parse(self.rle).cells, (self.about,) if self.about else ()
        return Pattern(cells, name=str(self.title), author=self.discoverer or "", comments=comments)


def title_of(name: str) -> str:
    """With a capital, unless it begins with a code such as p46."""
    return re.sub(r"^[a-z](?=[a-z]*(?:[ '/-]|$))", lambda first: first[0].upper(), name)


def records_of(family: str) -> dict[str, Record]:
    return msgspec.toml.decode((FOLDER / f"{family}.toml").read_bytes(), type=dict[str, Record])


class _Classics(UserDict[str, Classic]):
    def __init__(self) -> None:
        """It fills itself on first use."""

    @lazy
    def data(self) -> dict[str, Classic]:
        computed = msgspec.json.decode(COMPUTED.read_bytes(), type=dict[str, Computed])
        classics = {
            key: Classic(id=key, family=family, computed=computed[key], **asdict(record))
            for family in FAMILIES
            for key, record in records_of(family).items()
        }
        for classic in classics.values():
            if classic.about:
                noted(from_file(classic.about))
        return classics


CLASSICS = _Classics()
for _name in LOCAL_NAMES.values():
    noted(beside_english(_name, has_capital=True))


def cells_of(classic: str) -> Cells:
    return CLASSICS[classic].pattern().cells


def welcome() -> Pattern:
    """It is written out, so that a server's first cells do not wait for the atlas."""
    return Pattern(parse(_WELCOME).cells.moved(-24, -21))

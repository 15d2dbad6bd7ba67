"""The JSON that HTTP routes answer with. The docstrings appear in the OpenAPI description."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from engine.annotations import Annotations, Signal

Area: TypeAlias = Annotated[Sequence[int], Meta(min_length=4, max_length=4)]
Pair: TypeAlias = Annotated[Sequence[int], Meta(min_length=2, max_length=2)]


class Summary(Struct):
    generation: int
    population: int
    rule: str
    playing: bool
    title: str
    source: str | None
    states: int = 2
    full_rule: str | None = None  # with History or Super, which `rule` leaves out


class SessionState(Summary, omit_defaults=True, kw_only=True):
    """A session. A watcher's `id` and `url` are the watch ones. Only its owner gets `owner_id`."""

    id: str
    url: str
    watch_id: str
    watch_url: str
    owner_id: str | None = None
    notices: tuple[str, ...] = ()


class Running(Struct):
    """A computer. Numbers are decimal strings, since they may be of any size.

    `line` is null for a moment between two states, and so is a variable whose block is moving.
    `printed` has the latest numbers, and `has_more` says whether there were others before.
    """

    line: int | None
    stage: Literal["within", "begins", "ended", "divided_by_zero", "broken"] | None
    variables: dict[str, str | None]
    printed: list[str]
    has_more: bool
    at_rest: Annotated[bool, Meta(description="No glider is on its way to a variable's block")]
    signals: Annotated[list[Signal], Meta(description="What has just moved")]
    boat: Annotated[tuple[int, int] | None, Meta(description="The top left of the state's boat")]


class NextLine(Struct):
    """If it was not `found` in time, `generation` is only part of the way there."""

    generation: int
    found: bool


class Readings(Struct, omit_defaults=True):
    """With a clock, lamps are as at its last tick. One that is not known yet is null.

    `settled` is whether the last edit has had time to reach the lamps, and `wiring` is a number
    that changes with any edit but a switch's.
    """

    switches: dict[str, bool]
    lamps: dict[str, bool | None]
    settled: bool
    wiring: int
    program: Running | None = None


class History(Struct):
    """The present run. `populations` holds pairs of a generation and its population.

    Nothing is known within each of `gaps`. While `filling` is true, asking again gives more.
    """

    start: int
    end: int
    populations: list[Pair]
    edits: list[int]
    gaps: list[Pair]
    filling: bool


class Extent(Struct):
    """`body` is around the bulk of the live cells, without those that have escaped from it."""

    bounds: Area | None
    body: Area | None
    population: int


class Preview(Struct, omit_defaults=True):
    """`pixels` is base64 for rows of `columns` bytes: 0 where a square of 2^`zoom` is empty.

    At zoom 0 the others are states. `rule` leaves out History or Super, and `full_rule` has it.
    Under those, `unmarked` is what a board that has no marks would take.
    """

    name: str
    rule: str
    notices: tuple[str, ...]
    width: int
    height: int
    zoom: int | None = None
    columns: int | None = None
    pixels: str | None = None
    full_rule: str | None = None
    unmarked: "Preview | None" = None


class Piece(Struct):
    """`corner` is its top left, counted from where that was, or from the top left of its area.

    It is the piece after `generations`, which is never negative, and moved by `shift`.
    """

    preview: Preview
    generations: int
    corner: Pair
    shift: Pair


class Choice(Struct, omit_defaults=True):
    """One pattern of a post. It has a `preview`, or else the `error` that reading it gives."""

    text: str
    preview: Preview | None = None
    error: str | None = None


class Choices(Struct):
    """`complete` is false if the post has still more. Add `rules` to the text that is chosen."""

    choices: list[Choice]
    complete: bool
    rules: str = ""  # the post's rule files


class Surprise(Struct):
    """`pattern` is an RLE."""

    rule: str
    pattern: str


class Find(Struct, omit_defaults=True):
    """One kind of object: how many were left, and the first `soup` that left one."""

    apgcode: str
    count: int
    soup: int
    name: str | None = None
    library: str | None = None  # its id there
    speed: str | None = None


class Lifespan(Struct):
    soup: int
    generations: int


class Round(Struct):
    """What so many `soups` left, rarest first. Those that are `unsettled` are not counted."""

    soups: int
    objects: list[Find]
    longest: list[Lifespan]
    unsettled: list[int]


class Soup(Struct, omit_defaults=True):
    """`pattern` is an RLE. The object asked about stands clear in `area` at that `generation`."""

    pattern: str
    generation: int | None = None
    area: Area | None = None


class Progress(Struct):
    """From 0 to 1, or null if no job has that name."""

    done: float | None


class PatternLink(Struct):
    """A frozen copy of a board. `query` is what follows the `?` in both URLs."""

    url: str
    embed_url: str
    query: str
    generation: int


class Notes(Annotations, frozen=True):
    """What came with the file that started a run, as people have changed it since."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

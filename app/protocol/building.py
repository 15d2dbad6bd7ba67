"""The JSON that the routes for building answer with. The docstrings appear in OpenAPI."""

from typing import Literal, TypeAlias

from msgspec import Struct

from app.protocol.replies import Pair, Piece, Preview

Effect: TypeAlias = Literal["eats", "reflects", "converts"]


class Flight(Struct):
    """A glider: the cell at its middle, and how far it goes in four generations."""

    x: int
    y: int
    heading: Pair


class WorkingPlace(Struct):
    """The top left that the piece would have at age 0, after it is flipped and turned."""

    x: int
    y: int
    turns: int
    flip: bool
    age: int
    effect: Effect


class Lane(Struct):
    """It is clear for `length` cells ahead of the glider."""

    glider: Flight
    length: int
    places: list[WorkingPlace]


class Lanes(Struct):
    """`phases` is the part at each age, and is empty if the piece is no part or no glider is near.

    If a paste came with gliders of its own, they are left out, and `pattern` is what remains.
    """

    lanes: list[Lane] = []
    phases: list[Piece] = []
    pattern: str | None = None


class Count(Struct):
    """How many there are of one object."""

    apgcode: str
    name: str | None
    count: int


Census: TypeAlias = list[Count] | None


class Verdict(Struct):
    """After `generations`, a glider has been `eaten`, or `reflected` and is one of `gliders`.

    Otherwise the piece `misses` everything for that long, or meets something then, and `leaves` the
    `census` or is `unsettled`. It is `unknown` if that takes too long, or the rule has more states.
    """

    kind: Literal["misses", "eaten", "reflected", "leaves", "unsettled", "unknown"]
    generations: int = 0
    gliders: list[Flight] = []
    census: Census = None


class Drawing(Struct):
    """A pattern as RLE, and what it looks like."""

    pattern: str
    preview: Preview


class Outcome(Struct):
    """What so many `ways` of colliding leave. `census` is null if they do not settle.

    For one of them, run the piece `age` generations further and move it by `shift`. If the piece is
    itself both objects, `pair` has them at their start. It has an `effect` if one stays as it was,
    and nothing else does.
    """

    census: Census
    ways: int
    preview: Preview
    age: int
    shift: Pair
    pair: Drawing | None
    effect: Effect | None


class Collisions(Struct):
    """The simplest outcomes come first. They are not `complete` if time ran out."""

    outcomes: list[Outcome]
    complete: bool

"""Everything that can be asked of a session. HTTP, the socket and OpenAPI share these types."""

import re
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

import msgspec
from msgspec import Meta, field

from app.protocol.errors import RefusalError
from app.protocol.limits import (
    MAX_CELLS_PER_COMMAND,
    MAX_COMMENTS,
    MAX_DIGITS,
    MAX_ID,
    MAX_RATE,
    MAX_TITLE,
)
from app.protocol.validation import problem_in
from engine import rules
from engine.annotations import MAX_LABEL, PALETTES, Colouring
from engine.cells import Mode
from engine.geometry import Rect
from engine.limits import MAX_GENERATION
from engine.words import t, tn

_DECIMAL = re.compile(f"-?[0-9]{{1,{MAX_DIGITS}}}")
_TOO_LONG = 10**MAX_DIGITS


class Integer(int):
    """A JSON integer or a decimal string, since JavaScript's numbers stop being exact at 2^53."""


class Ahead(Integer):
    """A number of generations, from 0 to 2^60."""


INTEGER_SCHEMA = {"type": ["integer", "string"], "pattern": f"^{_DECIMAL.pattern}$"}


def _decode_integer(kind: type[Integer], value: Any) -> Integer:
    is_number = type(value) is int and abs(value) < _TOO_LONG
    if not (is_number or (isinstance(value, str) and _DECIMAL.fullmatch(value))):
        raise ValueError(
            tn(
                "Expected an integer or a decimal string, of at most {count} digit",
                "Expected an integer or a decimal string, of at most {count} digits",
                MAX_DIGITS,
            )
        )
    if kind is Ahead and not 0 <= int(value) <= MAX_GENERATION:
        raise ValueError(t("Expected a number from 0 to 2^60"))
    return kind(value)


Area: TypeAlias = Annotated[
    tuple[Integer, Integer, Integer, Integer], Meta(description="[x, y, width, height]")
]
_PAIR = {"type": "array", "items": INTEGER_SCHEMA, "minItems": 2, "maxItems": 2}
# Left as text for a kernel to read: making so many Python objects would hold up other boards.
Pairs: TypeAlias = Annotated[
    msgspec.Raw,
    Meta(extra_json_schema={"type": "array", "items": _PAIR, "maxItems": MAX_CELLS_PER_COMMAND}),
]
CommandId: TypeAlias = str | int
Density: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Seed: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]
Turns: TypeAlias = Annotated[int, Meta(ge=0, le=3, description="Quarter turns, clockwise")]
Pace: TypeAlias = Annotated[float, Meta(ge=-500, le=500)]
Key: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_ID, description="From the notes")]
Wording: TypeAlias = Annotated[
    str, Meta(min_length=1, max_length=MAX_LABEL, pattern=r"^[^\x00-\x09\x0b-\x1f]*$")
]


class Message(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True, kw_only=True):
    pass


class Base(Message, kw_only=True):
    id: Annotated[str, Meta(min_length=1, max_length=MAX_ID)] | int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.id, int) and abs(self.id) >= _TOO_LONG:
            raise ValueError(
                tn(
                    "`id` may have at most {count} digit",
                    "`id` may have at most {count} digits",
                    MAX_DIGITS,
                )
            )


class Set(Base):
    """Make cells alive or dead, or put them in a `state`."""

    cells: Pairs
    alive: bool = True
    state: Annotated[int, Meta(ge=0, le=255)] | None = None
    more: Annotated[bool, Meta(description="A playing board waits for your next `set`")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.state and not self.alive:
            raise ValueError(t("Give either `alive` or `state`"))


class Step(Base):
    """Pause, and move by some generations. A negative number steps back."""

    generations: Integer = field(default_factory=lambda: Integer(1))


class Goto(Base):
    """Pause, and move to a generation of this run."""

    generation: Integer


class Play(Base):
    """Run while someone watches, pausing at generation `until` if it is given."""

    until: Integer | None = None


class Pause(Base):
    """Stop the clock, or a jump."""


class Speed(Base):
    """Set the generations a second; null is as fast as possible."""

    rate: Annotated[int, Meta(ge=1, le=MAX_RATE)] | None
    for_run: Annotated[bool, Meta(description="Other runs keep the speed that they had")] = False


class Random(Base):
    """Start a new run from a random fill."""

    density: Density = 0.5
    area: Area | None = None
    seed: Seed | None = None


class Clear(Base):
    """Pause, and start a new run from an empty board."""


class Undo(Base):
    """Take back your last edit, or anyone's later clear, random, load or rule."""

    edit: Annotated[int, Meta(ge=1, description="Just the one that an `event` named")] | None = None
    loads: Annotated[bool, Meta(description="Whether it may take back a `load`")] = True


class Redo(Base):
    """Put back what you last undid."""


class Restore(Base):
    """Bring back a displaced edit, by undoing the edits to the past that displaced it."""

    edit: Annotated[int, Meta(ge=1, description="From the socket's `displaced` message")]


class Rule(Base):
    """Change the rule and the grid, as in B36/S23:T64,64. `crop` lets cells or marks go."""

    rule: Annotated[str, Meta(description="A .rule file's text may follow, or stand alone")]
    crop: bool = False
    marks: Annotated[Literal["History", "Super"] | None, Meta(description="To lay over it")] = None

    def parsed(self) -> rules.Rule:
        rule = rules.Rule.parse(self.rule)
        return rule.marked(self.marks) if self.marks else rule


class Title(Base):
    """Name the board."""

    title: Annotated[str, Meta(max_length=MAX_TITLE)]


class WithPattern(Base, kw_only=True):
    pattern: Annotated[str, Meta(description="A pattern file's text")] | None = None
    library: Annotated[str, Meta(description="Instead, the id of a library pattern")] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(source is not None for source in self._sources()) != 1:
            raise ValueError(t("Give either `pattern` or `library`"))

    def _sources(self) -> tuple[str | None, ...]:
        return self.pattern, self.library


class Load(WithPattern):
    """Pause, and start a new run from a pattern, with its rule."""

    formula: Annotated[str, Meta(description="Instead, the formula of a circuit")] | None = None
    program: Annotated[str, Meta(description="Instead, a program for a computer")] | None = None

    def _sources(self) -> tuple[str | None, ...]:
        return self.pattern, self.library, self.formula, self.program


class Paste(WithPattern):
    """Add a pattern's cells: advanced alone, flipped, turned, and with their top left at (x, y)."""

    x: Integer
    y: Integer
    turns: Turns = 0
    flip: bool = False
    generations: Ahead = field(default_factory=Ahead)
    mode: Mode = "or"
    replacing: Area | None = None  # is emptied first


class Move(Base):
    """Lift an area, advance, flip and turn it, and put it down with its top left at (x, y)."""

    area: Area
    x: Integer
    y: Integer
    turns: Turns = 0
    flip: bool = False
    generations: Ahead = field(default_factory=Ahead)
    mode: Mode = "or"


class Advance(Base):
    """Advance only the cells in an area, or only those outside it. The generation stays."""

    area: Area
    generations: Ahead = field(default_factory=lambda: Ahead(1))
    outside: bool = False


class Erase(Base):
    """Kill the cells in an area, or all those outside it."""

    area: Area
    outside: bool = False


class Fill(Base):
    """Replace an area with random cells."""

    area: Area
    density: Density = 0.5
    seed: Seed | None = None


class Switch(Base):
    """Turn a machine's switches on or off, by name. If it has a clock, that waits for a tick."""

    switches: Annotated[dict[str, bool], Meta(min_length=1)]


class Notes(Base):
    """Change any of the run's name, author and comments."""

    name: Annotated[str, Meta(max_length=MAX_LABEL)] | None = None
    author: Annotated[str, Meta(max_length=MAX_LABEL)] | None = None
    comments: Annotated[tuple[str, ...], Meta(max_length=MAX_COMMENTS)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(map(len, self.comments or ())) > MAX_COMMENTS:
            raise ValueError(
                tn(
                    "`comments` may have {count} character in all",
                    "`comments` may have {count} characters in all",
                    MAX_COMMENTS,
                )
            )


class Look(Base):
    """Change how the board is shown to everyone. `counts` puts neighbour counts on its cells."""

    palette: Annotated[str, Meta(extra_json_schema={"enum": [*PALETTES]})] | None = None
    colouring: Colouring | None = None
    counts: bool | None = None


class Placed(Base, kw_only=True):
    FIELDS: ClassVar[tuple[str, ...]]  # a new one needs the first three

    key: Key | None = None
    x: Integer | None = None
    y: Integer | None = None
    zoom: Annotated[float, Meta(ge=2**-60, le=64, description="Pixels a cell")] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.key and any(getattr(self, name) is None for name in self.FIELDS[:3]):
            raise ValueError(
                t("Give `{field}`, `x` and `y`, or else a `key`", field=self.FIELDS[0])
            )


class Label(Placed):
    """Put text on the board, or change the label with this `key`. An empty `colour` is plain."""

    FIELDS = "text", "x", "y", "zoom", "size", "colour", "track"

    text: Wording | None = None
    size: Annotated[float, Meta(ge=4, le=128)] | None = None
    colour: Annotated[str, Meta(pattern="^(#[0-9a-f]{6})?$", max_length=7)] | None = None
    track: Annotated[tuple[Pace, Pace], Meta(description="Cells a generation")] | None = None


class Viewpoint(Placed):
    """Name a place to look at, or change the one with this `key`."""

    FIELDS = "name", "x", "y", "zoom"

    name: Wording | None = None


class Remove(Base):
    """Take away a label or a viewpoint."""

    key: Key


Editing: TypeAlias = (
    Set | Random | Clear | Rule | Load | Paste | Move | Advance | Erase | Fill | Switch
)
Placing: TypeAlias = Paste | Move
Noting: TypeAlias = Notes | Look | Label | Viewpoint | Remove
Immediate: TypeAlias = Editing | Noting | Play | Pause | Speed | Title
Command: TypeAlias = Immediate | Step | Goto | Undo | Redo | Restore


def name_of(message: Message) -> str:
    return str(message.__struct_config__.tag)


def decoder_for(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_decode_integer)


def decode(decoder: msgspec.json.Decoder[Any], text: bytes | str) -> Any:
    try:
        return decoder.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusalError(t("bad command: {problem}", problem=problem_in(error))) from None


def decoded_size(text: bytes) -> int:
    """One emoji makes Python keep every character of a string in four bytes."""
    return len(text) * (1 if text.isascii() and b"\\u" not in text else 4)


def rect_of(area: tuple[int, ...]) -> Rect:
    rect = Rect(*map(int, area))
    if min(rect.width, rect.height) < 1:
        raise RefusalError(t("an area needs a width and a height of at least 1"))
    return rect


COMMANDS = decoder_for(Command)
WITH_PATTERNS = decoder_for(Load | Paste)

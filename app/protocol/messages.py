"""What a page says on its socket besides commands. docs/programming/protocol.md describes each."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta, Struct

from app.protocol.incoming import CommandId, Integer, Message
from app.protocol.limits import MAX_ID, MAX_NAME, MAX_RATE, MAX_WINDOW_TILES
from engine.cells import MAX_ZOOM
from engine.limits import MAX_GENERATION
from engine.words import t, tn

MAX_TRAIL = 64

Decimal: TypeAlias = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,24}\Z")]
Span: TypeAlias = Annotated[str, Meta(pattern=r"\A[1-9][0-9]{0,23}\Z")]
Camera: TypeAlias = tuple[Decimal, Decimal, Span, Span]  # x, y, width and height
SCRATCH_RATE = 15


class Hello(Message):
    name: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    author: Annotated[str, Meta(max_length=MAX_ID)] = ""


class View(Message):
    zoom: Annotated[int, Meta(ge=0, le=MAX_ZOOM)]
    tiles: tuple[Integer, Integer, Annotated[int, Meta(ge=1)], Annotated[int, Meta(ge=1)]]

    def __post_init__(self) -> None:
        x, y, columns, rows = self.tiles
        if columns * rows > MAX_WINDOW_TILES:
            raise ValueError(
                tn(
                    "A window may have at most {count} tile",
                    "A window may have at most {count} tiles",
                    MAX_WINDOW_TILES,
                )
            )
        if max(abs(x), abs(y)) > 2**58:
            raise ValueError(t("The window is beyond the edge of the plane"))


class Seen(Message):
    frames: int


class Point(Message):
    trail: Annotated[tuple[tuple[Decimal, Decimal], ...], Meta(max_length=MAX_TRAIL)] = ()
    ink: bool | None = None
    camera: Camera | None = None


class Lead(Message):
    on: bool = True


class Keep(Message):
    pause: bool = False
    generation: Integer | None = None


class Freeze(Message):
    id: CommandId | None = None


class Identified(msgspec.Struct):
    """Just enough of a message that could not be read to say which one it was."""

    id: CommandId | None = None


NonCommand: TypeAlias = Hello | View | Seen | Point | Lead | Keep | Freeze


class Clock(Struct):
    """How a link's socket is to start. A page that reconnects says where it had got to."""

    generation: Annotated[int, Meta(ge=0, le=MAX_GENERATION)] | None = None
    playing: bool = False
    rate: Annotated[int, Meta(ge=1, le=MAX_RATE)] | None = SCRATCH_RATE

"""What the parts of a console share: where they may be, and how they turn."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from engine.geometry import Transform
from engine.limits import MAX_COORDINATE

Coordinate: TypeAlias = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Turns: TypeAlias = Annotated[int, Meta(ge=0, le=3)]


def clamped(number: int) -> int:
    """Or a console at the edge of the plane could be stored, and never read again."""
    return min(max(number, -MAX_COORDINATE), MAX_COORDINATE)


def reoriented(turns: int, flip: bool, transform: Transform) -> tuple[int, bool]:
    """The turns and the flip of something that has these, after a further transform."""
    return (transform.turns + (-turns if transform.flip else turns)) % 4, flip != transform.flip

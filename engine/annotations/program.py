"""Where a computer keeps its variables, and its place in its program. Both are read from the cells.

Places are the computer's own, as it was built. `Program.transform` says where they are now.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.annotations.placing import Coordinate, Turns, clamped, reoriented
from engine.geometry import Rect, Transform

Offset: TypeAlias = Annotated[int, Meta(ge=-(2**30), le=2**30)]


class Stage(IntEnum):
    """Where in its line a state is."""

    WITHIN, BEGINS, ENDED, DIVIDED_BY_ZERO = range(4)


class Variable(Struct, frozen=True, array_like=True):
    """The top left of its block at zero, from where it slides north-east."""

    name: Annotated[str, Meta(min_length=1, max_length=40)]
    x: Offset
    y: Offset


class Latch(Struct, frozen=True, array_like=True):
    """The top left of a boat that is there while the computer is at this stage of this line."""

    x: Offset
    y: Offset
    line: Annotated[int, Meta(ge=1, le=1000)]
    stage: Stage


class Signal(Struct, frozen=True):
    """Something that moves. A glider has a heading, and so many steps `clear` ahead of it."""

    x: int
    y: int
    heading: tuple[int, int] = (0, 0)
    clear: int = 0


class Program(Struct, frozen=True):
    """`printer` has a cell of each lane that gliders leave by: one for units, and one for stops.

    As each step begins, a glider has its top left at one of the `answers`: zero, or more.
    """

    source: Annotated[tuple[Annotated[str, Meta(max_length=1000)], ...], Meta(max_length=1000)]
    variables: Annotated[tuple[Variable, ...], Meta(max_length=100)]
    latches: Annotated[tuple[Latch, ...], Meta(min_length=1, max_length=10_000)]
    printer: tuple[tuple[Offset, Offset], tuple[Offset, Offset]]
    answers: tuple[tuple[Offset, Offset], tuple[Offset, Offset]]
    x: Coordinate = 0
    y: Coordinate = 0
    turns: Turns = 0
    flip: bool = False

    @property
    def transform(self) -> Transform:
        return Transform(self.x, self.y, self.turns, self.flip)

    @property
    def corners(self) -> list[Rect]:
        """An area that holds these holds the computer. Its blocks can be moved without it."""
        ends = self.latches[0], self.latches[-1]
        return [self.transform.rect(Rect(one.x, one.y, 1, 1)) for one in ends]

    @property
    def area(self) -> Rect:
        return self.corners[-1]

    def boat_of(self, latch: Latch) -> tuple[int, int]:
        """Where its top left is now."""
        return self.transform.rect(Rect(latch.x, latch.y, 3, 3))[:2]

    def transformed(self, transform: Transform) -> Program:
        x, y = (clamped(one) for one in transform.rect(Rect(self.x, self.y, 0, 0))[:2])
        turns, flip = reoriented(self.turns, self.flip, transform)
        return replace(self, x=x, y=y, turns=turns, flip=flip)

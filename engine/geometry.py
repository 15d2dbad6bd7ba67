"""Rectangles, and the ways to move them. x grows right and y grows down."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from engine.limits import MAX_COORDINATE

N = TypeVar("N", int, float)


class Rect(NamedTuple):
    """The cells from (x, y) up to, but not including, (right, bottom)."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def contains(self, other: Rect | None) -> bool:
        return other is None or self.overlap(other) == other

    def holds(self, x: float, y: float) -> bool:
        """Whether it has the cell nearest to this place."""
        return self.x <= round(x) < self.right and self.y <= round(y) < self.bottom

    def overlap(self, other: Rect) -> Rect | None:
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, right - x, bottom - y) if x < right and y < bottom else None

    def grown(self, margin: int) -> Rect:
        width, height = self.width + 2 * margin, self.height + 2 * margin
        return Rect(self.x - margin, self.y - margin, width, height)

    def coarsened(self, level: int) -> Rect:
        """The squares of side 2**level that this rectangle touches, counted in squares."""
        x, y = self.x >> level, self.y >> level
        return Rect(x, y, (self.right - 1 >> level) - x + 1, (self.bottom - 1 >> level) - y + 1)


class Transform(NamedTuple):
    """A flip from left to right, then clockwise quarter turns, and then a move.

    The first two are about the top left corner of the cell (0, 0).
    """

    dx: int = 0
    dy: int = 0
    turns: int = 0
    flip: bool = False

    @classmethod
    def placing(cls, rect: Rect, x: int, y: int, turns: int = 0, flip: bool = False) -> Transform:
        """The one that leaves this rectangle with its top left at (x, y)."""
        turned = cls(0, 0, turns, flip).rect(rect)
        return cls(x - turned.x, y - turned.y, turns % 4, flip)

    @classmethod
    def about_middle(cls, world: Rect, turns: int, flip: bool) -> Transform:
        """Of a grid, or of the plane."""
        size = cls(0, 0, turns, flip).rect(world)[2:]
        return cls.placing(world, *centred(*size)[:2], turns, flip)

    @classmethod
    def into(cls, world: Rect, rect: Rect | None) -> Transform:
        """The move that centres a rectangle, unless it lies in the world already."""
        if rect is None or world.contains(rect):
            return cls()
        return cls.placing(rect, *centred(rect.width, rect.height)[:2])

    def direction(self, x: N, y: N) -> tuple[N, N]:
        x = 0 - x if self.flip else x  # a plain minus would make -0.0
        for _ in range(self.turns % 4):
            x, y = 0 - y, x
        return x, y

    def rect(self, rect: Rect) -> Rect:
        (x, y), (width, height) = self.direction(*rect[:2]), self.direction(*rect[2:])
        left, top = self.dx + x + min(width, 0), self.dy + y + min(height, 0)
        return Rect(left, top, abs(width), abs(height))


def centred(width: int, height: int) -> Rect:
    """A rectangle around the origin, placed as Golly places a bounded grid."""
    return Rect(-(width // 2), -(height // 2), width, height)


def enclosing(rects: Iterable[Rect | None]) -> Rect | None:
    found = [rect for rect in rects if rect]
    if not found:
        return None
    x, y = min(rect.x for rect in found), min(rect.y for rect in found)
    right, bottom = max(rect.right for rect in found), max(rect.bottom for rect in found)
    return Rect(x, y, right - x, bottom - y)


PLANE = Rect(0, 0, 1, 1).grown(MAX_COORDINATE)

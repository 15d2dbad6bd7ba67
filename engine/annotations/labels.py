"""What people put on a board besides cells: labels, viewpoints, and a machine's controls.

A position is in cells, and may have a fraction. A `zoom` is pixels a cell.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.annotations.console import Console
from engine.geometry import Rect

MAX_LABELS, MAX_VIEWPOINTS = 2000, 200
MAX_LABEL, MAX_ALL_LABELS = 500, 100_000  # characters
USUAL_SIZE = 18

Position: TypeAlias = int | float
_LARGEST_WITH_FRACTION = 2**40
_USUAL_SCREEN = 500  # pixels


def as_fraction(number: float) -> Fraction:
    return Fraction(number).limit_denominator(10_000)


def shifted(position: Position, distance: int | Fraction) -> Position:
    """Far out, a float would lose whole cells, so there the fraction goes instead."""
    total = as_fraction(position) + distance
    is_whole = total.denominator == 1 or abs(total) > _LARGEST_WITH_FRACTION
    return round(total) if is_whole else round(float(total), 4)


class Label(Struct, frozen=True):
    """Text that is centred on a cell. From generation `since`, it moves by `track` in each.

    `size` is in pixels at `zoom`. A label that `scales` grows with the cells, and is shown only
    near that zoom.
    """

    text: str
    x: Position
    y: Position
    size: float = USUAL_SIZE
    colour: str | None = None
    zoom: float = 8
    scales: bool = False
    track: tuple[float, float] = (0, 0)
    since: int = 0
    script: str = ""  # LifeViewer's other words about it
    key: str = ""  # on a live board

    def at(self, generation: int) -> Label:
        dx, dy = (as_fraction(speed) * (generation - self.since) for speed in self.track)
        return replace(self.moved(dx, dy), since=generation) if any(self.track) else self

    def moved(self, dx: int | Fraction, dy: int | Fraction) -> Label:
        return replace(self, x=shifted(self.x, dx), y=shifted(self.y, dy))

    def turned(self, turns: int, flip: bool) -> Label:
        """As `Cells.turned` does."""
        x, y, (dx, dy) = self.x, self.y, self.track
        if flip:
            x, dx = shifted(-x, -1), 0 - dx
        for _ in range(turns % 4):
            x, y, dx, dy = shifted(-y, -1), x, 0 - dy, dx
        return replace(self, x=x, y=y, track=(dx, dy))

    def is_in(self, area: Rect) -> bool:
        return area.x <= round(self.x) < area.right and area.y <= round(self.y) < area.bottom


class Viewpoint(Struct, frozen=True):
    """`x` and `y` are the middle of the view. With no `zoom`, it is as far out as fits.

    A `span` is the width and height that should fit on any screen, and comes before `zoom`.
    """

    name: str
    x: Position
    y: Position
    zoom: float | None = None
    script: str = ""
    key: str = ""
    span: tuple[int, int] | None = None

    @classmethod
    def of(cls, area: Rect, name: str = "") -> Viewpoint:
        zoom = round(_USUAL_SCREEN / max(area.width, area.height), 6)
        middle = area.x + area.width // 2, area.y + area.height // 2
        return cls(name, *middle, zoom, span=(area.width, area.height))

    def moved(self, dx: int, dy: int) -> Viewpoint:
        return replace(self, x=shifted(self.x, dx), y=shifted(self.y, dy))


class Opening(Struct, frozen=True):
    """How a file asks to be shown at first. `rate` is in generations a second."""

    view: Viewpoint | None = None
    rate: int | None = None
    autostart: bool = False


class Annotations(Struct, frozen=True):
    labels: tuple[Label, ...] = ()
    viewpoints: tuple[Viewpoint, ...] = ()
    opening: Opening = Opening()
    console: Console | None = None

    def moved(self, dx: int, dy: int) -> Annotations:
        view = self.opening.view
        return Annotations(
            tuple(label.moved(dx, dy) for label in self.labels),
            tuple(viewpoint.moved(dx, dy) for viewpoint in self.viewpoints),
            replace(self.opening, view=view.moved(dx, dy) if view else None),
            self.console.moved(dx, dy) if self.console else None,
        )

    def labels_in(self, area: Rect, generation: int) -> tuple[Label, ...]:
        return tuple(now for label in self.labels if (now := label.at(generation)).is_in(area))

"""Labels, viewpoints and waypoints.

A position is in cells, and may have a fraction. A `zoom` is pixels a cell.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.annotations.looks import Look
from engine.geometry import Rect, Transform

MAX_LABELS, MAX_VIEWPOINTS, MAX_WAYPOINTS = 2000, 200, 500
MAX_LABEL, MAX_ALL_LABELS = 500, 100_000  # characters
USUAL_SIZE = 18

Position: TypeAlias = int | float
_LARGEST_WITH_FRACTION = 2**40
_USUAL_SCREEN = 500  # pixels


def as_fraction(number: float) -> Fraction:
    return Fraction(number).limit_denominator(10_000)


def shifted(position: Position, distance: int | Fraction) -> Position:
    """Far out, a float would lose whole cells, so there the fraction goes instead."""
    if isinstance(position, int) and isinstance(distance, int):
        return position + distance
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
        if not any(self.track):
            return self
        dx, dy = (as_fraction(speed) * (generation - self.since) for speed in self.track)
        return replace(self.moved(dx, dy), since=generation)

    def moved(self, dx: int | Fraction, dy: int | Fraction) -> Label:
        return replace(self, x=shifted(self.x, dx), y=shifted(self.y, dy))

    def transformed(self, transform: Transform) -> Label:
        x, y = transform.direction(self.x, self.y)
        turned = replace(self, x=x, y=y, track=transform.direction(*self.track))
        return turned.moved(*transform.rect(Rect(0, 0, 1, 1))[:2])

    def delayed(self, generations: int) -> Label:
        return replace(self, since=self.since + generations) if any(self.track) else self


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

    def transformed(self, transform: Transform) -> Viewpoint:
        x, y = transform.direction(self.x, self.y)
        span = self.span[::-1] if self.span and transform.turns % 2 else self.span
        return replace(self, x=shifted(x, transform.dx), y=shifted(y, transform.dy), span=span)


class Waypoint(Struct, frozen=True, omit_defaults=True):
    """Where the view has got to by `generation` of the run, or after a pause of `seconds` there.

    `dx` and `dy` count from the first view. The `text`, `look` and `rate` are for the way there.
    """

    generation: int
    seconds: float = 0
    dx: float = 0
    dy: float = 0
    zoom: float | None = None
    linear: bool = False  # or else the view gathers speed and slows down
    text: str = ""
    look: Look | None = None
    rate: int | None = None


class Journey(Struct, frozen=True, omit_defaults=True):
    """What a script does as the run plays. The view also moves by `track` in each generation."""

    waypoints: tuple[Waypoint, ...] = ()
    track: tuple[float, float] = (0, 0)
    stop: int | None = None  # the generation of the run at which to pause
    loop: int | None = None  # and at which to start again


class Opening(Struct, frozen=True):
    """How a file asks to be shown. `rate` is in generations a second."""

    view: Viewpoint | None = None
    rate: int | None = None
    autostart: bool = False
    look: Look | None = None
    journey: Journey | None = None

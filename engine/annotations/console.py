"""Where a machine's switches and lamps are. What they say is only ever read from the cells."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

MAX_CONTROLS = 200  # of each kind

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=40)]
Coordinate: TypeAlias = Annotated[int, Meta(ge=-(2**62), le=2**62)]
Generations: TypeAlias = Annotated[int, Meta(ge=0, le=2**50)]


class Switch(Struct, frozen=True):
    """It is off while an eater with its top left here stops a stream that heads south-east."""

    name: Name
    x: Coordinate
    y: Coordinate


class Lamp(Struct, frozen=True, omit_defaults=True):
    """A square that is lit if it holds any live cell.

    With `since`, it appears at that generation and flies south-east, as a glider does. `box` is
    what its stream goes on to fill, as x, y, width and height from the lamp's corner.
    """

    name: Name
    x: Coordinate
    y: Coordinate
    side: Annotated[int, Meta(ge=1, le=64)] = 16
    since: Generations | None = None
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None


class Console(Struct, frozen=True):
    """`kind` says how a page shows it. The lamps are right `settles_at` generations after the
    start, or after a switch is thrown. A clock, if there is one, ticks once a `period` from then.
    """

    kind: Name
    settles_at: Generations
    period: Generations = 0
    switches: Annotated[tuple[Switch, ...], Meta(max_length=MAX_CONTROLS)] = ()
    lamps: Annotated[tuple[Lamp, ...], Meta(max_length=MAX_CONTROLS)] = ()

    def moved(self, dx: int, dy: int) -> Console:
        return replace(
            self,
            switches=tuple(replace(one, x=one.x + dx, y=one.y + dy) for one in self.switches),
            lamps=tuple(replace(one, x=one.x + dx, y=one.y + dy) for one in self.lamps),
        )

"""Where a machine's switches and lamps are. What they say is only ever read from the cells.

A machine's *age* is the generations that it has run for, wherever it has been pasted since.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.annotations.placing import Coordinate, Turns, clamped, reoriented
from engine.annotations.program import Program
from engine.geometry import Rect, Transform

MAX_CONTROLS = 200  # of each kind
EATER_SIDE = 4

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=40)]
Generations: TypeAlias = Annotated[int, Meta(ge=0, le=2**50)]
Step: TypeAlias = Annotated[int, Meta(ge=-1, le=1)]


class Switch(Struct, frozen=True, omit_defaults=True):
    """It is off while an eater with its top left here stops a stream.

    That stream heads south-east, before any `flip` and `turns`.
    """

    name: Name
    x: Coordinate
    y: Coordinate
    turns: Turns = 0
    flip: bool = False

    @property
    def area(self) -> Rect:
        return Rect(self.x, self.y, EATER_SIDE, EATER_SIDE)

    def transformed(self, transform: Transform) -> Switch:
        x, y = map(clamped, transform.rect(self.area)[:2])
        return Switch(self.name, x, y, *reoriented(self.turns, self.flip, transform))


class Lamp(Struct, frozen=True, omit_defaults=True):
    """A square that is lit if it holds any live cell.

    With `since`, it appears at that age, and flies as a glider with this `heading` does. `box` is
    what its stream goes on to fill, as x, y, width and height from the lamp's corner.
    """

    name: Name
    x: Coordinate
    y: Coordinate
    side: Annotated[int, Meta(ge=1, le=64)] = 16
    since: Generations | None = None
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    heading: tuple[Step, Step] = (1, 1)

    @property
    def area(self) -> Rect:
        return Rect(self.x, self.y, self.side, self.side)

    def area_at(self, age: int) -> Rect | None:
        """None if it has not appeared yet."""
        steps = 0 if self.since is None else (age - self.since) // 4
        dx, dy = self.heading
        return Transform(steps * dx, steps * dy).rect(self.area) if steps >= 0 else None

    def transformed(self, transform: Transform) -> Lamp:
        x, y = map(clamped, transform.rect(self.area)[:2])
        on_the_spot = Transform.placing(self.area._replace(x=0, y=0), 0, 0, *transform[2:])
        box = tuple(map(clamped, on_the_spot.rect(Rect(*self.box)))) if self.box else None
        heading = self.heading if self.since is None else transform.direction(*self.heading)
        return replace(self, x=x, y=y, box=box, heading=heading)


Control: TypeAlias = Switch | Lamp | Program


class Console(Struct, frozen=True):
    """`kind` says how a page shows it. The machine's age was 0 at generation `starts_at`.

    The lamps are right at age `settles_at`, or so long after a switch is thrown. A clock, if there
    is one, ticks then and after each further `period`. For `rest` generations before each of those
    further ticks, the lamps are right already. A computer has a `program` in place of lamps, and
    takes one step at each tick.
    """

    kind: Name
    settles_at: Generations
    period: Generations = 0
    switches: Annotated[tuple[Switch, ...], Meta(max_length=MAX_CONTROLS)] = ()
    lamps: Annotated[tuple[Lamp, ...], Meta(max_length=MAX_CONTROLS)] = ()
    rest: Generations = 0
    starts_at: Coordinate = 0
    program: Program | None = None

    def transformed(self, transform: Transform, takes: Callable[[Control], bool] = bool) -> Console:
        switches, lamps = (
            tuple(one.transformed(transform) if takes(one) else one for one in controls)
            for controls in (self.switches, self.lamps)
        )
        program = self.program
        program = program.transformed(transform) if program and takes(program) else program
        return replace(self, switches=switches, lamps=lamps, program=program)

    def delayed(self, generations: int) -> Console:
        return replace(self, starts_at=clamped(self.starts_at + generations))

    def is_in(self, area: Rect) -> bool:
        """Whether it has controls that stand still, and the area holds them all."""
        standing = [
            *(switch.area for switch in self.switches),
            *(lamp.area for lamp in self.lamps if lamp.since is None),
            *(self.program.corners if self.program else ()),
        ]
        return bool(standing) and all(map(area.overlap, standing))

    def next_quiet(self, generation: int) -> int:
        """The first generation from this one on at which a switch may be thrown.

        One that changed during the clock's pulse could leave a bit half written.
        """
        if not self.period or generation == self.starts_at:
            return generation
        first = self.starts_at + self.settles_at
        return max(first, generation + (first - generation) % self.period)

    def last_rest(self, generation: int) -> range:
        """The generations in which the lamps show a tick: the latest such to have begun by now."""
        first = self.starts_at + self.settles_at
        if not self.period or generation < first:
            return range(0)
        rest = min(self.rest, self.period - 1)
        tick = first + (generation + rest - first) // self.period * self.period
        return range(tick - rest if tick > first else first, tick + 1)

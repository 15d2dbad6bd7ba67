"""Drawing with one glider: follow it, and put down the parts that take it where it should go.

Gliders fly diagonally, so the drawing is turned by 45 degrees. A place is so many diagonal steps
*across*, to the south-east, and *down*, to the south-west. Lanes come in two *colours*, like the
squares of a chessboard, and most parts keep a glider on its own.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from engine.circuits.parts import EATER, SNARK, Part, Points, Stream, cell_at
from engine.geometry import Transform
from engine.programs.parts import COLOUR_CHANGER, LATCH, READING, SPLITTER, TURNED

Place: TypeAlias = tuple[int, int]

ACROSS, DOWN, BACK, UP = range(4)
TAP_DROP = 64  # how far down a row goes at each tap
_CLEARANCE = 28  # steps from a part to the next


def colour_of(stream: Stream) -> int:
    return (stream.x + stream.y + stream.heading) % 2


def lane(heading: int, place: int, colour: int) -> Stream:
    """The one that is so far down if it runs across, or so far across if it runs up or down."""
    x, y = cell_at(place, 0) if heading % 2 else cell_at(0, place)
    return Stream(heading, x + (heading + colour) % 2, y)


def shifted(stream: Stream, across: int, down: int) -> Stream:
    x, y = cell_at(across, down)
    return stream._replace(x=stream.x + x, y=stream.y + y)


def steps_to(stream: Stream, x: int, y: int) -> int:
    """How far ahead it draws level with a cell."""
    dx, dy = Transform(turns=stream.heading).direction(1, 1)
    return ((x - stream.x) * dx + (y - stream.y) * dy) // 2


def reaching(stream: Stream, place: int) -> Stream:
    """The same stream, where it has come so far across, or so far down."""
    return stream.ahead(steps_to(stream, *cell_at(place, place)))


def lateness(stream: Stream, wanted: Stream) -> int:
    """In generations, of two streams on one lane."""
    return stream.ahead(steps_to(stream, wanted.x, wanted.y)).time - wanted.time


def leading_to(outlet: Stream, target: Stream) -> Stream:
    """Where a part must be put for this outlet of it to be the target."""
    heading = (target.heading - outlet.heading) % 4
    _, dx, dy, _ = Stream(heading).then(outlet)
    return Stream(heading, target.x - dx, target.y - dy, target.time - outlet.time)


class Draft:
    def __init__(self) -> None:
        self._parts: list[Points] = []

    def points(self) -> Points:
        return np.concatenate(self._parts)

    def put(self, part: Part, stream: Stream) -> list[Stream]:
        self._parts.append(part.on(stream))
        return [stream.then(outlet) for outlet in part.outlets]

    def eat(self, stream: Stream) -> None:
        self.put(EATER, stream.ahead(_CLEARANCE))

    def turn_onto(self, stream: Stream, target: Stream) -> Stream:
        """By a right angle, where the two lanes cross."""
        part = SNARK if colour_of(stream) == colour_of(target) else COLOUR_CHANGER
        if stream.then(part.outlets[0]).heading != target.heading:
            part = part.mirrored()
        steps = steps_to(
            stream.then(part.outlets[0])._replace(heading=stream.heading), *target[1:3]
        )
        return self.put(part, stream.ahead(steps))[0]

    def turn(self, stream: Stream, heading: int, place: int, recolour: bool = False) -> Stream:
        return self.turn_onto(stream, lane(heading, place, colour_of(stream) ^ recolour))

    def split(self, stream: Stream, place: int, to_left: bool = False) -> list[Stream]:
        """A glider that goes on and one that goes back, both a little to the right, or left."""
        return self.put(_splitter(to_left), reaching(stream, place))

    def hinder(self, stream: Stream, place: int, to_left: bool = False) -> Stream:
        """Hold it up for an odd number of generations, which no length of lane can do."""
        onward, back = self.split(stream, place, to_left)
        self.eat(back)
        return onward

    def join(
        self, stream: Stream, target: Stream, to_left: bool = False, at: int | None = None
    ) -> list[Stream]:
        """Send a copy along a lane that it crosses, and leave that lane open to other gliders.

        Gives the glider that is left over, which heads the other way, and the copy.
        """
        entry = self.turn_onto(stream, leading_to(_splitter(to_left).outlets[1], target))
        entry = entry.ahead(_CLEARANCE) if at is None else reaching(entry, at)
        return self.put(_splitter(to_left), entry)

    def tap(self, row: Stream, column: Stream) -> list[Stream]:
        """From a row, send a copy up a column. Gives the row, now lower, and the copy."""
        spare, copy = self.join(row, column, to_left=True)
        return [self.turn_onto(spare, shifted(row, 0, TAP_DROP)), copy]

    def latch(self, arming: Stream, reading: Stream) -> tuple[Stream, Stream]:
        """Put one where the lanes cross. Gives its place, and the glider that its boat turns."""
        crossing = arming.then(READING)._replace(heading=arming.heading)
        place = arming.ahead(steps_to(crossing, reading.x, reading.y))
        self.put(LATCH, place)
        return place, reading.ahead(steps_to(reading, *place.then(READING)[1:3])).then(TURNED)

    def on_time(self, route: Callable[["Draft", int], Stream], wanted: Stream) -> None:
        """Draw a route, with its U-turn as many steps longer as makes it arrive when wanted."""
        steps, left_over = divmod(-lateness(route(Draft(), 0), wanted), 8)
        assert not left_over, "a step there and back takes 8 generations: try other parts"
        route(self, steps)


def _splitter(to_left: bool) -> Part:
    return SPLITTER.mirrored() if to_left else SPLITTER

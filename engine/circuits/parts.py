"""Streams of gliders, and the small published parts that make, turn, copy and eat them.

Each part is drawn for a stream that heads south-east and passes (0, 0) at generation 0.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.formats import parse
from engine.geometry import Transform
from engine.universes.running import advance

Points: TypeAlias = NDArray[np.int64]

PERIOD = 60  # generations from one glider to the next. Closer streams could not cross.
SOUTH_EAST, SOUTH_WEST, NORTH_WEST, NORTH_EAST = range(4)  # headings, clockwise
RIGHT, LEFT = 1, 3


def cell_at(south_east: int, south_west: int) -> tuple[int, int]:
    """The one that is so many diagonal steps from (0, 0), each way."""
    return south_east - south_west, south_east + south_west


class Stream(NamedTuple):
    """A lane, and its timing: a glider is at (x, y) at generation `time`."""

    heading: int = SOUTH_EAST
    x: int = 0
    y: int = 0
    time: int = 0

    def then(self, relative: Stream) -> Stream:
        """Where one of a part's outlets lies, if the part is put on this stream."""
        dx, dy = Transform(turns=self.heading).direction(relative.x, relative.y)
        heading = (self.heading + relative.heading) % 4
        return Stream(heading, self.x + dx, self.y + dy, self.time + relative.time)

    def ahead(self, steps: int) -> Stream:
        """The same stream, further on. A glider takes four generations for a diagonal step."""
        return self.then(Stream(0, steps, steps, 4 * steps))

    def mirrored(self) -> Stream:
        """An outlet of a mirrored part."""
        dx, dy = Transform(turns=-self.heading).direction(0, -1)
        return Stream(-self.heading % 4, self.y + dx, self.x + dy + 1, self.time)


class Part(NamedTuple):
    """`corner` is the top left of its cells, and `outlets` are the streams that leave it."""

    rle: str
    corner: tuple[int, int]
    period: int
    outlets: tuple[Stream, ...] = ()
    is_mirrored: bool = False

    def mirrored(self) -> Part:
        """Its mirror image across the lane, which turns the other way."""
        outlets = tuple(outlet.mirrored() for outlet in self.outlets)
        return self._replace(outlets=outlets, is_mirrored=not self.is_mirrored)

    def on(self, stream: Stream) -> Points:
        """Its cells at generation 0, placed and timed to meet a stream."""
        # A glider's mirror image is the same glider, one row up and two generations on.
        points = _aged(self, (-stream.time - 2 * self.is_mirrored) % self.period)
        if self.is_mirrored:
            points = points[:, ::-1] + np.array([0, 1])
        for _ in range(stream.heading):
            points = np.column_stack([-points[:, 1] - 1, points[:, 0]])
        return points + np.array([stream.x, stream.y])


@cache
def _aged(part: Part, generations: int) -> Points:
    return advance(parse(part.rle), generations).to_points() + np.array(part.corner)


# Bill Gosper's period 60 gun.
GUN = Part(
    "25b2o$27bo$14b2o12bo$14b2o4bo7bo8b2o$3b2o6b2o5b2o8bo8b2o$3b2o5b3o5bo2b2o4bo$11b2o6b5ob2o$"
    "14b2o4bo$14b2o6$22b3o$24bo$13bo9bo$12bobo$2o10b2obo8bobo$2o10b2ob2o6bo2bo$12b2obo6b2o$"
    "12bobo5b2o3bo$13bo8b2o$23bo2bo6b2o$24bobo6bobo$35bo$35b2o!",
    (-28, -11),
    60,
    (Stream(),),
)
EATER = Part("2o$obo$2bo$2b2o!", (0, 0), 1)
# Three reflectors with different delays, found by Dave Buckingham, Noam Elkies and Mike Playle.
BUCKAROO = Part(
    "14bo$13b4o$12b2obobo$11b3obo2bo2b2o$12b2obobo3b2o$2b2o9b4o$bobo10bo$bo$2o!",
    (-5, -2),
    30,
    (Stream(LEFT, -1, 0, -7),),
)
BOUNCER = Part(
    "2o5b2o$2o5bo$5bobo$5b2o$b2o$bobo$2bo3$8b3o$2bo4bo3bo$bobo3bo3bo$2obo4b3o$3b2o3$3b2o$"
    "2obo4b3o$bobo3bo3bo$2bo4bo3bo$8b3o!",
    (0, -6),
    15,
    (Stream(RIGHT, -1, -1, -5),),
)
SNARK = Part(
    "15bo$13b3o$12bo$12b2o7$2b2o$bobo5b2o$bo7b2o$2o2$14bo$10b2obobo$9bobobobo$6bo2bobobobob2o$"
    "6b4ob2o2bo2bo$10bo4b2o$8bobo$8b2o!",
    (-12, -9),
    1,
    (Stream(LEFT, 1, 2, 10),),
)
# Half of Dieter Leithner's duplicator. Each glider goes on, and leaves a hole in the gun's stream.
DUPLICATOR = Part(
    "24b2o$24b2o4$25b3o$27bo$26bo3$9bobo$7bo3bo5b3o$2o5bo7bobo2bo2b2o$2o4bo4bo7b2o2bo2bo$7bo19bo$"
    "7bo3bo2b3o10bo$9bobo15bo$23bo2bo5b2o$23b2o7bobo$34bo$34b2o!",
    (-22, -5),
    30,
    (Stream(0, 2, -3, -7), Stream(LEFT, 2, 3, -6)),
)
# Gosper's glider gun, firing across the lane. Its gliders get through only the stream's holes.
INVERTER = Part(
    "28b2o$29b2o$28bo5$21bo$9b2o10b2o$2b3o4b2o9bobo$b5o6b2o12b2o$obo3bo5b3o10bo3bo$"
    "2o3bo6b2o10bo5bo$9b2o13bo3bob2o2b2o$9b2o13bo5bo3b2o$25bo3bo$26b2o!",
    (-24, -5),
    30,
    (Stream(LEFT, 1, 0, 17),),
)

"""A few parts together make a *tile*, which stands where two lanes cross.

Lanes run a multiple of 15 steps apart. A *standard* stream passes every crossing at a multiple of
60 generations if it heads south-east or north-west, and 30 later if not, so any two cross unharmed.
Every tile takes standard streams and gives standard streams, which is why most need several
reflectors. The distances between those are the smallest found that restore lane and timing.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.circuits.parts import (
    BOUNCER,
    BUCKAROO,
    DUPLICATOR,
    EATER,
    GUN,
    INVERTER,
    LEFT,
    PERIOD,
    RIGHT,
    SNARK,
    Part,
    Points,
    Stream,
    cell_at,
)

# A tap fits in this many steps along its row, and across it. Any other tile fits in ACROSS.
ALONG, ACROSS = 90, 60
# Generations that a glider loses against one that met no tile.
TURN_DELAY, TAP_DELAY = 90, 120
KILL_DELAY = 90  # from a row's glider to the column's glider that it decides
# Where these stand, in steps before a crossing: clear of any stream that crosses there or earlier.
GUN_SETBACK, EATER_SETBACK = 38, 15


class Stop(NamedTuple):
    """A part so many steps further along a stream, and the way that its second outlet takes."""

    steps: int
    part: Part
    branch: "Tile" = ()


Tile: TypeAlias = tuple[Stop, ...]

SOURCE: Tile = (Stop(-GUN_SETBACK, GUN),)
END: Tile = (Stop(-EATER_SETBACK, EATER),)
TURNS: dict[int, Tile] = {
    LEFT: (Stop(-12, SNARK.mirrored()), Stop(12, BUCKAROO), Stop(11, BOUNCER.mirrored())),
    RIGHT: (Stop(9, SNARK.mirrored()), Stop(12, BOUNCER), Stop(12, BUCKAROO)),
}


def tap(side: int, passes_on: bool) -> Tile:
    """Lets a column through only while a row is `passes_on`, and leaves the row as it was.

    The column heads to that `side` of the row. The duplicator's gun fires at it except where the
    row has made a hole, or with an inverter, only there.
    """

    def facing(part: Part, side_drawn_for: int) -> Part:
        return part if side == side_drawn_for else part.mirrored()

    aim = Stop(15, facing(BUCKAROO, LEFT)) if passes_on else Stop(12, facing(INVERTER, LEFT))
    return (
        Stop(-26, facing(DUPLICATOR, RIGHT), (aim, Stop(28, EATER))),
        Stop(37, facing(SNARK, RIGHT)),
        Stop(15 if side == RIGHT else 16, facing(BUCKAROO, LEFT)),
        Stop(20, facing(BUCKAROO, LEFT)),
        Stop(19, facing(BOUNCER, LEFT)),
    )


def placed(tile: Tile, heading: int, u: int, v: int) -> Points:
    """A tile's cells, for the standard stream that comes into (u, v) with this heading.

    That is `u` steps south-east of (0, 0), and `v` steps south-west.
    """
    return _cells(tile, heading) + np.array(cell_at(u, v))


@cache
def _cells(tile: Tile, heading: int) -> Points:
    return np.concatenate([*_along(tile, Stream(heading, time=heading % 2 * PERIOD // 2))])


def _along(tile: Tile, stream: Stream) -> Iterable[Points]:
    for steps, part, branch in tile:
        inlet = stream.ahead(steps)
        yield part.on(inlet)
        if branch:
            yield from _along(branch, inlet.then(part.outlets[1]))
        if part.outlets:
            stream = inlet.then(part.outlets[0])

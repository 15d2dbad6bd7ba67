"""The pieces of the state machine. Each is drawn once, and then repeated on a lattice.

A state is two latches, which one glider arms. One lies on the column that the answer "zero" comes
up, and one on the column for "more". The answer is turned by its latch onto a *row*. There *taps*
send copies up to the registers, and the glider then *jumps*, up or down, to arm the next state.
"""

from functools import cache
from typing import NamedTuple

from engine.circuits.parts import Points, Stream
from engine.programs.drafting import BACK, DOWN, UP, Draft, lane, reaching, shifted
from engine.programs.parts import BOAT, SWEEPING

PITCH = 64  # steps. Equal pieces that are a multiple of this apart are the same nodes to HashLife.
ARMING = lane(BACK, 0, 0)
ANSWER, COLUMN = lane(UP, 0, 0), lane(UP, 0, 1)
_TRACK = 0


class Tiles(NamedTuple):
    """The latch for "more" is a PITCH further back than the other, and as many down as need be."""

    zero_latch: Points
    more_latch: Points
    boat: Points
    tap: Points
    dead_end: Points
    jumps: dict[int, Points]  # by heading
    landings: dict[int, Points]
    sweeper: Stream  # down the column, to clear a boat that no answer has used
    tapped: Stream  # up COLUMN, if ANSWER is turned and tapped at once


@cache
def tiles() -> Tiles:
    zero_latch, more_latch, tap, dead_end = Draft(), Draft(), Draft(), Draft()
    arming, spare = zero_latch.split(ARMING, 160, to_left=True)
    spare = zero_latch.turn(spare, DOWN, 192)
    latch, row = zero_latch.latch(arming, ANSWER)
    more_latch.latch(more_latch.turn_onto(shifted(spare, PITCH, 0), arming), ANSWER)
    _, tapped = tap.tap(row, COLUMN)
    dead_end.eat(reaching(row, 0))
    jumps, landings = {}, {}
    for heading in (UP, DOWN):
        jump, landing = Draft(), Draft()
        track = jump.turn(row, heading, _TRACK, recolour=True)
        landing.eat(landing.join(track, ARMING)[0])
        jumps[heading], landings[heading] = jump.points(), landing.points()
    return Tiles(
        zero_latch=zero_latch.points(),
        more_latch=more_latch.points(),
        boat=BOAT.on(latch),
        tap=tap.points(),
        dead_end=dead_end.points(),
        jumps=jumps,
        landings=landings,
        sweeper=latch.then(SWEEPING),
        tapped=tapped,
    )

"""A register: a block, whose distance from its place at zero is a number.

A glider up its *adding* lane pushes the block a step away. One up its *taking* lane asks if the
block is at zero, and pulls it a step closer if it is not. The answer leaves on one of two *buses*,
which run across below all the registers.

The salvos are Dean Hickerson's. Nothing waits for them to arrive, so a step takes no longer when
the block is far away. They cannot pull it past zero, for the answer is "not zero" only while the
block is further off than the salvos on their way could bring it.
"""

from functools import cache
from typing import NamedTuple

from engine.circuits.parts import Points, Stream
from engine.programs.drafting import (
    ACROSS,
    BACK,
    DOWN,
    UP,
    Draft,
    lane,
    lateness,
)

WIDTH, HEIGHT = 512, 704
ZERO = Stream(UP)  # the block's place, and the way that it slides
TAKING_OFFSET = -256
TAKING, ADDING = lane(UP, TAKING_OFFSET, 1), lane(UP, -216, 1)
ZERO_BUS, MORE_BUS = lane(ACROSS, 640, 0), lane(ACROSS, 576, 0)

# The first two pull the block. All three push it.
_SALVO = [ZERO.then(Stream(0, side, 0, delay)) for side, delay in ((5, 0), (-1, 5), (5, 25))]
# A glider that grazes a block is lost, and moves it by (-2, -1). Another can move it back.
_GRAZING = Stream(0, -5, 0)
_PROBE, _RESTORER = Stream(ACROSS).then(_GRAZING), Stream(BACK, -2, -1).then(_GRAZING)
_TRIGGER = lane(UP, -160, 0)


class Register(NamedTuple):
    """The answers are timed for a glider that is on TAKING at generation 0."""

    points: Points
    zero: Stream
    more: Stream


@cache
def register() -> Register:
    draft = Draft()
    _draw_salvos(draft)
    zero, more = _draw_test(draft)
    spare, zero = draft.join(zero, ZERO_BUS, to_left=True)
    draft.eat(spare)
    spare, more = draft.join(more, MORE_BUS, to_left=True)
    draft.turn_onto(spare, _TRIGGER)
    return Register(draft.points(), zero, more)


def _draw_test(draft: Draft) -> tuple[Stream, Stream]:
    """A probe that gets past zero arms a latch, which a second glider then reads."""
    probe, reader = draft.split(TAKING, 128)
    probe = draft.turn_onto(probe, _PROBE)
    arming = draft.turn(draft.turn(probe, DOWN, 160), BACK, 64)
    reader = draft.turn(draft.turn(reader, ACROSS, 512), UP, 72)
    _, more = draft.latch(arming, reader)
    zero, _ = draft.join(reader, _RESTORER, at=112)
    return draft.turn(zero, DOWN, 208, recolour=True), draft.turn(more, DOWN, 128)


def _draw_salvos(draft: Draft) -> None:
    """A glider up the trigger's lane fires the first two. One that adds also fires the third."""
    spare, trigger = draft.join(draft.turn(ADDING, ACROSS, 336, recolour=True), _TRIGGER, True)
    upper, lower = draft.split(trigger, 256)
    lower = draft.hinder(draft.turn(lower, ACROSS, 320), -104)
    late = lateness(_fire(draft, lower, 0, 384), _SALVO[0])

    def second(draft: Draft, longer: int) -> Stream:
        return _fire(draft, draft.turn(upper, ACROSS, 160 - longer), 1, 256)

    def third(draft: Draft, longer: int) -> Stream:
        glider = draft.turn(draft.turn(spare, ACROSS, 400 + longer), UP, -72, recolour=True)
        return _fire(draft, draft.turn(draft.hinder(glider, 208), ACROSS, 40), 2, 80)

    for route, wanted in zip((second, third), _SALVO[1:], strict=True):
        draft.on_time(route, wanted._replace(time=wanted.time + late))


def _fire(draft: Draft, glider: Stream, which: int, down: int) -> Stream:
    """From whichever side of the salvo that glider is on."""
    spare, shot = draft.join(glider, _SALVO[which], to_left=which != 1, at=down)
    draft.eat(spare)
    return shot

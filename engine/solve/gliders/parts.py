"""What a *part* does to gliders, worked out from its cells alone.

A part is anything that stays where it is and repeats. It is shot at along every lane and with every
timing, and it *works* on a glider if it is whole again afterwards. All the shots are run at once,
each at its own copy of the part, on one plane where they are too far apart to meet.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.evolution import Evolution
from engine.analysis.things import Points
from engine.cells.cells import NOTHING, Cells, union
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.solve.gliders.glider import CELLS, HEADINGS, Glider, are_gliders, drawn, gliders_among
from engine.universes.running import advance, advance_in_slices, open_universe

Effect: TypeAlias = Literal["eats", "reflects", "converts"]

LARGEST_PART, LONGEST_PART_PERIOD, STUDY_SECONDS = 128, 64, 10
_MOST_CELLS = 1000
_FADING = 8  # generations
_APART = 2**12  # cells from one copy to the next
_SHOTS_AT_ONCE = 256
_LOOK_EVERY = 8  # generations, at least
_CLEAR_FOR = 3  # looks, for which a conduit must be whole beside what it passes on
_CLEARANCE = 4  # cells between the middle of a glider and a part that it has not yet reached


class Use(NamedTuple):
    glider: Glider  # before it has reached the part
    effect: Effect
    recovery: int  # a generation by which the part is whole again


class Part(NamedTuple):
    body: Cells  # without any glider that came with it
    period: int
    uses: list[Use]


def studied(cells: Cells) -> Part | None:
    """For cells that lie at the origin. A part that comes with gliders is tried only on those."""
    if not cells.bounds or max(cells.bounds[2:]) > LARGEST_PART or cells.population > _MOST_CELLS:
        return None
    return _studied(cells.to_bytes())  # which, unlike the cells, keep no board in memory


@lru_cache(maxsize=32)
def _studied(stored: bytes) -> Part | None:
    own = gliders_among(cells := Cells.from_bytes(stored))
    # Conduits are often drawn with a few cells that show where their output comes, and die at once.
    bare = Pattern(cells.painted(drawn(own, 0).cells, False))
    evolution = Evolution(advance(bare, _FADING))
    evolution.extend(LONGEST_PART_PERIOD)
    if not evolution.cycle or any(evolution.cycle[1:]):
        return None
    period, uses = evolution.cycle.period, list[Use]()
    body = evolution.at(-_FADING % period).compact()
    box = union(map(evolution.at, range(period))).bounds
    if not box or body.painted(cells, False):
        return None
    shots, deadline = own or list(_shots(box, period)), Deadline(STUDY_SECONDS)
    with suppress(OutOfTimeError):
        for start in range(0, len(shots), _SHOTS_AT_ONCE):
            uses += _uses(body, period, box, shots[start : start + _SHOTS_AT_ONCE], deadline)
    # The eaters inside a reflector would eat gliders from other sides too.
    best = [use for use in uses if use.effect == "reflects"] or uses
    return Part(body, period, best) if best else None


def _shots(box: Rect, period: int) -> Iterator[Glider]:
    """From just outside the two sides of a box that face them."""
    left, top, width, height = box.grown(_CLEARANCE)
    across, down = range(left, left + width), range(top, top + height)
    for heading, (dx, dy) in enumerate(HEADINGS):
        first_x, first_y = across[0 if dx > 0 else -1], down[0 if dy > 0 else -1]
        places = {(x, first_y) for x in across} | {(first_x, y) for y in down}
        for (x, y), delay in product(sorted(places), range(period)):
            yield Glider(heading, x, y, delay)


def _uses(
    body: Cells, period: int, box: Rect, shots: Sequence[Glider], deadline: Deadline
) -> Iterator[Use]:
    origins = np.array([(_APART * number, 0) for number in range(len(shots))])
    bodies = Cells.from_points(body.points() + origins[:, None])
    flying = [shot.moved(_APART * number, 0, 0) for number, shot in enumerate(shots)]
    universe = open_universe(Pattern(bodies.painted(drawn(flying, 0).cells, True)))
    stride = -(-_LOOK_EVERY // period) * period
    moments = range(stride, _patience(box, shots) + 2 * stride, stride)
    # By moment and then shot: whether the part is whole, whether the glider is still unharmed,
    # and how many cells there are besides the part's.
    is_whole, is_unmet = np.empty((2, len(moments), len(shots)), np.bool_)
    others, rest = np.empty(is_whole.shape, np.int64), NOTHING
    for look, generation in enumerate(moments):
        advance_in_slices(universe, generation, deadline.check)
        cells = universe.view().cells()
        rest = cells.painted(bodies, False)
        is_whole[look] = _counts(bodies.painted(cells, False), len(shots)) == 0
        others[look] = _counts(rest, len(shots))
        is_unmet[look] = _counts(rest.within(drawn(flying, generation).cells), len(shots)) == CELLS
    points = rest.points()
    owners = _owners(points)
    for number in np.flatnonzero(~is_unmet[-1]).tolist():
        left = points[owners == number] - origins[number]
        is_idle = is_whole[:, number] & ~is_unmet[:, number]
        if effect := _effect(is_idle, others[:, number], Cells.from_points(left), box):
            busy = np.flatnonzero(~is_idle[:-1] & is_idle[1:])
            yield Use(shots[number], effect, moments[busy[-1] + 1 if len(busy) else 0])


def _patience(box: Rect, shots: Sequence[Glider]) -> int:
    """Generations for a glider to get there, to cross it three times, and to leave."""
    furthest = max(max(box.x - x, x - box.right, box.y - y, y - box.bottom) for _, x, y, _ in shots)
    return 4 * max(furthest, 0) + 12 * max(box[2:]) + 32


def _effect(
    is_idle: NDArray[np.bool_], others: NDArray[np.int64], left: Cells, box: Rect
) -> Effect | None:
    if is_idle[-1] and not left:
        return "eats"
    is_clear = is_idle[-1] and not left.cropped(box)
    if is_clear and are_gliders(left):
        return "reflects"
    # What a conduit passes on may come back and wreck it, unless something more is built.
    for look in range(len(is_idle) - _CLEAR_FOR + 1):
        during = slice(look, look + _CLEAR_FOR)
        if is_idle[during].all() and len(set(others[during])) == _CLEAR_FOR:
            return "converts"
    return None


def _owners(points: Points) -> NDArray[np.int64]:
    return (points[:, 0] + _APART // 2) // _APART


def _counts(cells: Cells, shots: int) -> NDArray[np.int64]:
    return np.bincount(_owners(cells.points()), minlength=shots)

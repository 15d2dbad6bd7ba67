"""Adam Goucher's StreamLife: HashLife on two layers, which keep passing streams apart.

A self-constructing pattern keeps its plan in a long stream of gliders, which flies out beside the
stream that is coming back. Neither changes, yet HashLife never meets the same square twice, since
each part of one stream passes each part of the other. The work grows as the square of their length.

So the cells are held in two *layers*: gliders that fly north, and the rest. The future of a pair
of nodes is a pair, which is found in one of three ways.

- If one layer all glides one way, the other all glides the opposite way, and their lanes are too
  far apart to touch, then each is simply moved. That takes a few joins, whatever the size.
- Otherwise a large pair is put together from its parts, as HashLife does it.
- A pair at the *base* level is merged for plain HashLife, and its future is parted again.

The first is exact by induction. Each neighbourhood of 9×9 cells sees one layer only, and has been
seen to glide for four generations. Afterwards the same neighbourhoods are there, in the same lanes.
Nothing relies on the parting being right: a cell in the wrong layer only keeps its pair off the
quick way until it is parted again.

All that is learnt is kept in notes (see quadtree/edit.py), and a step begins and ends with one
tree. So to its caller this is just another `evolve`.
"""

from typing import Any

from numba import int64

from engine.cells.quadtree.edit import note_for, paint
from engine.cells.quadtree.nodes import (
    NE,
    NW,
    RESULT,
    SHORT_RESULT,
    STORE,
    UNKNOWN,
    Store,
    child,
    make_branch,
    widen,
)
from engine.kernels.compiler import inline, kernel
from engine.universes.hashlife.evolve import STEPPER, Stepper, evolve
from engine.universes.hashlife.streams.gliders import (
    headings,
    lanes,
    northbound,
    share_a_lane,
)
from engine.universes.hashlife.streams.windows import window
from engine.universes.hashlife.streams.workspace import WORKSPACE, Workspace, burn

_PASSING, _FUTURE = 20, 100  # kinds of note. The step's power is added to the second.
_MANY = 2**20
_NO_HEADING = -1


@inline
def _passing(store: Store, space: Workspace, rest: int, north: int, level: int) -> int:
    """The heading of the northern layer, if the other flies against it and they cannot touch."""
    of_rest = headings(store, space, rest, level)
    if of_rest:
        of_north = headings(store, space, north, level)
        for heading in range(4):
            if of_north >> heading & of_rest >> 3 - heading & 1:
                rising = heading == 1 or heading == 2
                first = lanes(store, space, rest, level, rising)
                if not share_a_lane(store, first, lanes(store, space, north, level, rising)):
                    return heading
    return _NO_HEADING


@inline
def _glided(store: Store, space: Workspace, node: int, level: int, heading: int) -> int:
    """The centre after a full step, in which gliders cross a sixteenth of the node."""
    return window(store, space.pieces, node, level, 4, 5 - (heading & 2), 5 - 2 * (heading & 1))


@inline
def _parted(store: Store, space: Workspace, future: int, north: int, level: int) -> tuple[int, int]:
    """The layers of a future. A glider that its edge cuts is known by having been in `north`."""
    seen = northbound(store, space, widen(store, future, level), level)
    rest = paint(store, future, seen, level - 1, False)
    for heading in (NW, NE):
        rest = paint(store, rest, _glided(store, space, north, level, heading), level - 1, False)
    return rest, paint(store, future, rest, level - 1, False)


@inline
def _part(
    store: Store, space: Workspace, node: int, level: int, is_full: bool, part: int, done: Any
) -> int:
    """One of the nine, or after them one of the four, which are made of the futures in `done`."""
    if part < 9:
        return window(store, space.pieces, node, level, 2, part // 3, part % 3)
    y, x = part - 9 >> 1, part - 9 & 1
    if not is_full:
        return window(store, space.pieces, node, level, 3, 1 + 2 * y, 1 + 2 * x)
    at = 3 * y + x
    return make_branch(store, level - 1, done[at], done[at + 1], done[at + 3], done[at + 4])


@kernel(int64(STORE, STEPPER, WORKSPACE, int64, int64, int64, int64))
def _future(
    store: Store, stepper: Stepper, space: Workspace, rest: int, north: int, level: int, power: int
) -> int:
    """A note, whose two results are the layers of the centre."""
    if not rest | north:
        return 0
    is_full = power >= level - 2
    found = note_for(store, _FUTURE + min(power, level - 2), level, rest, north)
    note = store.branches[found]
    if note[RESULT] != UNKNOWN:
        return found
    heading = _passing(store, space, rest, north, level) if is_full else _NO_HEADING
    if heading != _NO_HEADING:
        rest = _glided(store, space, rest, level, 3 - heading)
        north = _glided(store, space, north, level, heading)
    elif level == space.base:
        whole = paint(store, rest, north, level, True)
        future = int64(store.branches[whole, RESULT])
        if future == UNKNOWN:
            future = evolve(store, stepper, whole, level, power, 0)
        rest, north = _parted(store, space, future, north, level)
    else:
        rests, norths = space.futures[level, 0], space.futures[level, 1]
        for part in range(0 if is_full else 9, 13):
            first = _part(store, space, rest, level, is_full, part, rests)
            second = _part(store, space, north, level, is_full, part, norths)
            done = store.branches[_future(store, stepper, space, first, second, level - 1, power)]
            rests[part], norths[part] = done[RESULT], done[SHORT_RESULT]
        rest = make_branch(store, level - 1, rests[9], rests[10], rests[11], rests[12])
        north = make_branch(store, level - 1, norths[9], norths[10], norths[11], norths[12])
    note[SHORT_RESULT], note[RESULT] = north, rest
    burn(space, 8)
    return found


@kernel(int64(STORE, WORKSPACE, int64, int64, int64))
def _count_passing(store: Store, space: Workspace, rest: int, north: int, level: int) -> int:
    if not (rest and north):
        return 0
    if level == space.base:
        return int64(_passing(store, space, rest, north, level) != _NO_HEADING)
    note = store.branches[note_for(store, _PASSING, level, rest, north)]
    if note[RESULT] == UNKNOWN:
        count = 0
        for quadrant in range(4):
            first, second = child(store, rest, quadrant), child(store, north, quadrant)
            count += _count_passing(store, space, first, second, level - 1)
        note[RESULT] = min(count, _MANY)
    return int64(note[RESULT])


@inline
def _layers_of(store: Store, space: Workspace, root: int, top: int) -> tuple[int, int]:
    north = widen(store, northbound(store, space, root, top), top)
    return paint(store, root, north, top, False), north


@kernel(int64(WORKSPACE, STORE, int64, int64))
def count_passing(space: Workspace, store: Store, root: int, top: int) -> int:
    """How many squares of the base level hold only streams that pass each other, up to many."""
    rest, north = _layers_of(store, space, root, top)
    return _count_passing(store, space, rest, north, top)


@kernel(int64(WORKSPACE, STORE, STEPPER, int64, int64, int64, int64))
def evolve_in_layers(
    space: Workspace, store: Store, stepper: Stepper, root: int, top: int, power: int, _parity: int
) -> int:
    """As `evolve`, under Conway's rule, for a step no shorter than the base level's full step."""
    rest, north = _layers_of(store, space, root, top)
    note = store.branches[_future(store, stepper, space, rest, north, top, power)]
    return paint(store, int64(note[RESULT]), int64(note[SHORT_RESULT]), top - 1, True)

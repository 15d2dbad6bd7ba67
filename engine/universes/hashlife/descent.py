"""Gosper's HashLife: the future of a node's centre, computed once for each distinct node.

A node of level L determines its central half for 2**(L-2) generations: its *full* step. That
future is put together from the futures of nine overlapping *parts* one level down, then of four
more. A short step takes the centres of the nine as they are, and spends its time in the four.

One node at a time, nearly all of that is waiting for memory. So each level works on a *batch* of
nodes, and hands down as a batch those of their parts whose futures are unknown. Nothing here
depends on what a leaf holds: batches of the lowest level go back to the caller.

Several threads may descend from one root at once, as a *team*: see seats.py. One that needs a part
which another has claimed waits, and meanwhile takes batches of lower levels from the others. All
that a thread has claimed is at its own level or above, so the lowest thread never waits.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.cells.bitmap import TILE_LEVEL
from engine.cells.quadtree.nodes import (
    LEVEL,
    NE,
    NW,
    RESULT,
    ROOT_LEVEL,
    SE,
    SHORT_RESULT,
    SHORT_STEP,
    STORE,
    SW,
    UNKNOWN,
    Store,
    child,
    children,
    grandchild,
    make_branch,
    widen,
)
from engine.kernels.atomics import acquire, pause, release
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import load_word, prefetch
from engine.universes.hashlife.joins import deliver, halves, new_orders, order
from engine.universes.hashlife.seats import (
    ALONE,
    BATCH,
    WAITED,
    Seat,
    claim,
    end_round,
    find_waiter,
    is_box_open,
    is_in_team,
    is_round_over,
    open_box,
    reserve_box,
    send_box,
    shut_box,
)

_LEVELS, _MARKS = ROOT_LEVEL + 3, 1024
_PAUSES_FOR_FUEL = 8  # about as long as a node takes
# A level's progress: its stage; how many nodes and parts it has; how many parts were handed down,
# how many of them had no future, and how many of these have one now; and the level to go back to.
_STAGE, _NODES, _PARTS, _HANDED, _AWAITED, _RECALLED, _CALLER = range(7)
_BEGUN, _NINE, _FOUR, _JOINED = range(4)


class OutOfFuelError(Exception):
    """The step is unfinished. Its results so far are remembered, so a retry carries on."""


class Descent(NamedTuple):
    fuel: NDArray[np.int64]  # how much more work may be done before Python gets a turn
    progress: NDArray[np.int64]  # this and the next three have a row for each level
    batches: NDArray[np.uint32]
    parts: NDArray[np.uint32]
    awaited: NDArray[np.uint16]  # the places of the parts that had no future
    marks: NDArray[np.uint32]  # nodes that were handed down lately, so that few go twice
    orders: NDArray[np.uint64]
    seat: Seat


class Step(NamedTuple):
    power: int  # it lasts 2**power generations
    parity: int  # of the generation that it starts from
    top: int  # the level of the root
    base: int  # the level whose futures the caller works out


def new_descent(fuel: NDArray[np.int64], seat: Seat = ALONE) -> Descent:
    return Descent(
        fuel,
        np.empty((_LEVELS, _CALLER + 1), np.int64),
        np.empty((_LEVELS, BATCH), np.uint32),
        np.empty((_LEVELS, 9 * BATCH), np.uint32),
        np.empty((_LEVELS, 9 * BATCH), np.uint16),
        np.empty(_MARKS, np.uint32),
        new_orders(9 * BATCH),
        seat,
    )


@inline
def _short_step(step: Step) -> int:
    return 2 * step.power + step.parity


@inline
def recall(store: Store, node: int, level: int, step: Step) -> int:
    if step.power >= level - 2:
        return int64(acquire(store.branches, 8 * node + RESULT))
    is_known = (acquire(store.branches, 8 * node + SHORT_STEP) == _short_step(step)) | (node == 0)
    future = int64(acquire(store.branches, 8 * node + SHORT_RESULT))
    return future if is_known else UNKNOWN


@inline
def remember(store: Store, node: int, level: int, step: Step, future: int) -> None:
    if step.power >= level - 2:
        release(store.branches, 8 * node + RESULT, future)
    else:
        release(store.branches, 8 * node + SHORT_RESULT, future)
        release(store.branches, 8 * node + SHORT_STEP, _short_step(step))


@inline
def _hand_down(store: Store, descent: Descent, level: int, step: Step, batch: Any) -> int:
    """Replace the next parts with their futures. Make a batch of any that have none, and count."""
    progress, parts = descent.progress[uint64(level)], descent.parts[uint64(level)]
    at, end = progress[_HANDED], progress[_PARTS]
    awaited = descent.awaited[uint64(level), uint64(progress[_AWAITED]) :]
    unknown = count = 0
    while at < end and unknown < BATCH:
        batch[uint64(unknown)] = part = parts[uint64(at)]
        future = recall(store, int64(part), level - 1, step)
        parts[uint64(at)] = future & (part | (future == UNKNOWN) - 1)  # with no branch to guess
        awaited[uint64(unknown)] = at
        unknown += future == UNKNOWN
        at += 1
    progress[_HANDED] = at
    progress[_AWAITED] += unknown
    if is_in_team(descent.seat) and level - 1 > step.base:  # a tile is not worth waiting for
        for index in range(unknown):
            batch[uint64(count)] = part = batch[uint64(index)]
            count += claim(store, descent.seat, int64(part), _short_step(step))
    else:
        for index in range(unknown):
            batch[uint64(count)] = part = batch[uint64(index)]
            count += descent.marks[uint64(part & _MARKS - 1)] != part
            descent.marks[uint64(part & _MARKS - 1)] = part
    for index in range(count if level - 1 > step.base else 0):
        for quadrant in children(store, int64(batch[uint64(index)])):
            prefetch(store.branches, 8 * quadrant)
    return count


@inline
def _recall_parts(store: Store, descent: Descent, level: int, step: Step) -> bool:
    """Replace the awaited parts too, unless another thread still has one in hand."""
    progress, parts = descent.progress[uint64(level)], descent.parts[uint64(level)]
    for index in range(progress[_RECALLED], progress[_AWAITED]):
        at = descent.awaited[uint64(level), uint64(index)]
        future = recall(store, int64(parts[at]), level - 1, step)
        if future == UNKNOWN:
            progress[_RECALLED] = index
            return False
        parts[at] = future
    return True


@inline
def _between(west: Any, east: Any) -> Any:
    """The middle two of two pairs."""
    return west >> 32 | east << 32


@inline
def _order_nine(store: Store, orders: Any, batch: Any, parts: Any) -> int:
    """The corners are a node's own quadrants. The other five have to be looked up."""
    count = 0
    for index in range(len(batch)):
        nw, ne, sw, se = children(store, int64(batch[uint64(index)]))
        at, nine = 9 * index, parts[uint64(9 * index) :]
        nine[0], nine[2], nine[6], nine[8] = nw, ne, sw, se
        nine[1] = nine[3] = nine[4] = nine[5] = nine[7] = 0
        (west_0, west_1), (east_0, east_1) = halves(store, nw), halves(store, ne)
        (west_2, west_3), (east_2, east_3) = halves(store, sw), halves(store, se)
        middle_1, middle_2 = _between(west_1, east_1), _between(west_2, east_2)
        count = order(orders, count, _between(west_0, east_0), middle_1, at + 1)
        count = order(orders, count, west_1, west_2, at + 3)
        count = order(orders, count, middle_1, middle_2, at + 4)
        count = order(orders, count, east_1, east_2, at + 5)
        count = order(orders, count, middle_2, _between(west_3, east_3), at + 7)
    return count


@inline
def _order_centres(store: Store, orders: Any, batch: Any, parts: Any) -> int:
    count = 0
    for index in range(len(batch)):
        node = int64(batch[uint64(index)])
        for y in range(3):
            for x in range(3):
                at = 9 * index + 3 * y + x
                _, nw = halves(store, grandchild(store, node, y, x))
                _, ne = halves(store, grandchild(store, node, y, x + 1))
                sw, _ = halves(store, grandchild(store, node, y + 1, x))
                se, _ = halves(store, grandchild(store, node, y + 1, x + 1))
                count = order(orders, count, _between(nw, ne), _between(sw, se), at)
                parts[uint64(at)] = 0
    return count


@inline
def _order_four(orders: Any, nodes: int, parts: Any) -> int:
    count = 0
    for index in range(nodes):
        for quadrant in range(4):
            at = 9 * index + 3 * (quadrant >> 1) + (quadrant & 1)
            north, south = load_word(parts, at), load_word(parts, at + 3)
            count = order(orders, count, north, south, 4 * index + quadrant)
    for at in range(4 * nodes):
        parts[uint64(at)] = 0
    return count


@inline
def _order_futures(orders: Any, nodes: int, parts: Any) -> int:
    count = 0
    for index in range(nodes):
        north, south = load_word(parts, 4 * index), load_word(parts, 4 * index + 2)
        count = order(orders, count, north, south, index)
        parts[uint64(index)] = 0
    return count


@inline
def _next_stage(store: Store, descent: Descent, level: int, step: Step) -> int:
    """Replace the futures of a level's parts with what is made from them."""
    progress, parts = descent.progress[uint64(level)], descent.parts[uint64(level)]
    stage, nodes, orders, below = progress[_STAGE], progress[_NODES], descent.orders, level - 1
    batch, to_evolve = descent.batches[uint64(level), :nodes], 0
    if stage == _BEGUN and step.power >= level - 2:
        count, to_evolve = _order_nine(store, orders, batch, parts), 9 * nodes
    elif stage == _BEGUN:
        below -= 1
        count = _order_centres(store, orders, batch, parts)
    elif stage == _NINE:
        count, to_evolve = _order_four(orders, nodes, parts), 4 * nodes
    else:
        count = _order_futures(orders, nodes, parts)
    deliver(store, descent.seat, orders, count, below, parts)
    progress[_STAGE], progress[_PARTS] = stage + 1, to_evolve
    progress[_HANDED] = progress[_AWAITED] = progress[_RECALLED] = 0
    return int64(stage + 1)


@inline
def _begin_batch(descent: Descent, level: int, nodes: int, caller: int) -> None:
    progress = descent.progress[uint64(level)]
    progress[_STAGE], progress[_NODES], progress[_CALLER] = _BEGUN, nodes, caller
    progress[_PARTS] = progress[_HANDED] = progress[_AWAITED] = progress[_RECALLED] = 0


@inline
def _end_batch(store: Store, descent: Descent, level: int, step: Step) -> None:
    batch, futures = descent.batches[uint64(level)], descent.parts[uint64(level)]
    nodes = descent.progress[uint64(level), _NODES]
    for index in range(nodes):
        remember(store, int64(batch[uint64(index)]), level, step, int64(futures[uint64(index)]))
    descent.fuel[0] -= nodes


@inline
def _give_work(store: Store, descent: Descent, level: int, step: Step) -> None:
    """To a thread that waits: the largest parts that it can take, or half of a batch just begun."""
    seat, progress = descent.seat, descent.progress[uint64(level)]
    waiter, highest, above = find_waiter(seat), 0, progress[_CALLER]
    while above <= waiter:
        row = descent.progress[uint64(above)]
        highest, above = above if row[_HANDED] < row[_PARTS] else highest, row[_CALLER]
    can_halve = level < waiter and progress[_STAGE] == _BEGUN and progress[_NODES] > 1
    if not ((highest or can_halve) and reserve_box(seat, waiter)):
        return
    if highest:
        batch = descent.batches[0]  # which is no level's
        send_box(seat, highest - 1, batch[: _hand_down(store, descent, highest, step, batch)])
    else:
        nodes = progress[_NODES]
        progress[_NODES] = kept = nodes - nodes // 2
        send_box(seat, level, descent.batches[uint64(level), kept:nodes])


@inline
def _wait_for_work(store: Store, descent: Descent, level: int, step: Step) -> int:
    """Wait a little for the part that holds a level up. Gives the level of any batch that comes."""
    at = descent.awaited[uint64(level), uint64(descent.progress[uint64(level), _RECALLED])]
    part = descent.parts[uint64(level), at]
    open_box(descent.seat, level)
    while descent.fuel[0] >= 0 and is_box_open(descent.seat, level):
        if recall(store, int64(part), level - 1, step) != UNKNOWN or is_round_over(descent.seat):
            break
        for _ in range(_PAUSES_FOR_FUEL):
            pause()
        descent.fuel[0] -= 1
        descent.seat.notes[WAITED] += 1
    below, count = shut_box(descent.seat, level, descent.batches)
    if not count:
        return level
    _begin_batch(descent, below, count, level)
    return below


@inline
def begin(descent: Descent, root: int, step: Step) -> int:
    """Gives the level to start from, whose one part is the root."""
    level = step.top + 1
    _begin_batch(descent, level, 0, level + 1)
    descent.marks[:], descent.parts[level, 0], descent.progress[level, _PARTS] = 0, root, 1
    return level


@inline
def descend(store: Store, descent: Descent, level: int, step: Step) -> int:
    """Carry on from a level as far as a batch of the base level, and give its size: 0 at the end.

    Remember the futures of its nodes, and then carry on from the level above them.
    """
    while descent.fuel[0] >= 0:
        if is_in_team(descent.seat):
            if is_round_over(descent.seat):
                break
            _give_work(store, descent, level, step)
        progress = descent.progress[uint64(level)]
        if progress[_HANDED] < progress[_PARTS]:
            count = _hand_down(store, descent, level, step, descent.batches[uint64(level - 1)])
            if count and level - 1 == step.base:
                return count
            if count:
                _begin_batch(descent, level - 1, count, level)
                level -= 1
        elif not _recall_parts(store, descent, level, step):
            level = _wait_for_work(store, descent, level, step)
        elif level > step.top:
            return 0
        elif _next_stage(store, descent, level, step) == _JOINED:
            _end_batch(store, descent, level, step)
            level = progress[_CALLER]
    if is_in_team(descent.seat):
        end_round(descent.seat)
    raise OutOfFuelError


@inline
def _hug_the_centre(store: Store, nw: int, ne: int, sw: int, se: int) -> bool:
    """Whether these quadrants are empty but for the corners at which they meet."""
    elsewhere = 0
    for quadrant, inner in ((nw, SE), (ne, SW), (sw, NE), (se, NW)):
        for corner in range(4):
            elsewhere |= child(store, quadrant, corner) * (corner != inner)
    return elsewhere == 0


@kernel(int64(STORE, int64, int64))
def with_room_to_grow(store: Store, root: int, step: int) -> int:
    """A root whose centre will hold the whole plane after 2**step generations."""
    nw, ne, sw, se = children(store, root)
    level = int64(store.branches[root, LEVEL])
    while level > TILE_LEVEL + 1 and _hug_the_centre(store, nw, ne, sw, se):
        nw, ne = child(store, nw, SE), child(store, ne, SW)
        sw, se, level = child(store, sw, NE), child(store, se, NW), level - 1
    # Twice the side gives the pattern room to grow, and the result is half of twice that.
    top = min(max(level, step + 1) + 2, ROOT_LEVEL + 1)
    return widen(store, make_branch(store, level, nw, ne, sw, se), top)

"""Gosper's HashLife: the future of a node's centre, computed once for each distinct node.

A node of level L determines its central half for 2**(L-2) generations: its *full* step. That
future is put together from the futures of nine overlapping *parts* one level down, then of four
more. A short step takes the centres of the nine as they are, and spends its time in the four.

One node at a time, nearly all of that is waiting for memory. So each level works on a *batch* of
nodes, and hands down as a batch those of their parts whose futures are unknown. Nothing here
depends on what a leaf holds: batches of the lowest level go back to the caller.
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
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import load_word, prefetch
from engine.universes.hashlife.joins import deliver, halves, new_orders, order

BATCH = 64
_LEVELS, _MARKS = ROOT_LEVEL + 2, 1024
# A level's progress: its stage, how many nodes and parts it has, and how many were handed down.
_STAGE, _NODES, _PARTS, _HANDED = range(4)
_BEGUN, _NINE, _FOUR, _JOINED = range(4)


class OutOfFuelError(Exception):
    """The step is unfinished. Its results so far are remembered, so a retry carries on."""


class Descent(NamedTuple):
    fuel: NDArray[np.int64]  # how much more work may be done before Python gets a turn
    progress: NDArray[np.int64]  # this and the next two have a row for each level
    batches: NDArray[np.uint32]
    parts: NDArray[np.uint32]
    marks: NDArray[np.uint32]  # nodes that were handed down lately, so that few go twice
    orders: NDArray[np.uint64]


class Step(NamedTuple):
    power: int  # it lasts 2**power generations
    parity: int  # of the generation that it starts from
    top: int  # the level of the root
    base: int  # the level whose futures the caller works out


def new_descent(fuel: NDArray[np.int64]) -> Descent:
    return Descent(
        fuel,
        np.empty((_LEVELS, 4), np.int64),
        np.empty((_LEVELS, BATCH), np.uint32),
        np.empty((_LEVELS, 9 * BATCH), np.uint32),
        np.empty(_MARKS, np.uint32),
        new_orders(9 * BATCH),
    )


@inline
def recall(store: Store, node: int, level: int, step: Step) -> int:
    row = store.branches[uint64(node)]
    if step.power >= level - 2:
        return int64(row[RESULT])
    is_known = (row[SHORT_STEP] == 2 * step.power + step.parity) | (node == 0)
    return int64(row[SHORT_RESULT]) if is_known else UNKNOWN


@inline
def remember(store: Store, node: int, level: int, step: Step, future: int) -> None:
    row = store.branches[uint64(node)]
    if step.power >= level - 2:
        row[RESULT] = future
    else:
        row[SHORT_RESULT], row[SHORT_STEP] = future, 2 * step.power + step.parity


@inline
def _hand_down(store: Store, descent: Descent, level: int, step: Step) -> int:
    """Make a batch of the next parts whose futures are unknown, and count them."""
    progress, parts = descent.progress[uint64(level)], descent.parts[uint64(level)]
    batch, at, end = descent.batches[uint64(level - 1)], progress[_HANDED], progress[_PARTS]
    unknown = count = 0
    while at < end and unknown < BATCH:
        batch[uint64(unknown)] = part = parts[uint64(at)]
        unknown += recall(store, int64(part), level - 1, step) == UNKNOWN
        at += 1
    progress[_HANDED] = at
    for index in range(unknown):
        batch[uint64(count)] = part = batch[uint64(index)]
        count += descent.marks[uint64(part & _MARKS - 1)] != part
        descent.marks[uint64(part & _MARKS - 1)] = part
    for index in range(count if level - 1 > step.base else 0):
        for quadrant in children(store, int64(batch[uint64(index)])):
            prefetch(store.branches, 8 * quadrant)
    return count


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
    """Replace a level's parts, whose futures are all known, with what is made from those."""
    progress, parts = descent.progress[uint64(level)], descent.parts[uint64(level)]
    stage, nodes, orders, below = progress[_STAGE], progress[_NODES], descent.orders, level - 1
    batch, to_evolve = descent.batches[uint64(level), :nodes], 0
    for at in range(progress[_PARTS]):
        parts[uint64(at)] = recall(store, int64(parts[uint64(at)]), below, step)
    if stage == _BEGUN and step.power >= level - 2:
        count, to_evolve = _order_nine(store, orders, batch, parts), 9 * nodes
    elif stage == _BEGUN:
        below -= 1
        count = _order_centres(store, orders, batch, parts)
    elif stage == _NINE:
        count, to_evolve = _order_four(orders, nodes, parts), 4 * nodes
    else:
        count = _order_futures(orders, nodes, parts)
    deliver(store, orders, count, below, parts)
    progress[_STAGE], progress[_PARTS], progress[_HANDED] = stage + 1, to_evolve, 0
    return int64(stage + 1)


@inline
def _begin_batch(descent: Descent, level: int, nodes: int) -> None:
    progress = descent.progress[uint64(level)]
    progress[_STAGE], progress[_NODES], progress[_PARTS], progress[_HANDED] = _BEGUN, nodes, 0, 0


@inline
def _end_batch(store: Store, descent: Descent, level: int, step: Step) -> None:
    batch, futures = descent.batches[uint64(level)], descent.parts[uint64(level)]
    nodes = descent.progress[uint64(level), _NODES]
    for index in range(nodes):
        remember(store, int64(batch[uint64(index)]), level, step, int64(futures[uint64(index)]))
    descent.fuel[0] -= nodes


@inline
def begin(descent: Descent, root: int, step: Step) -> int:
    """Gives the level to start from."""
    descent.marks[:], descent.batches[step.top, 0] = 0, root
    _begin_batch(descent, step.top, 1)
    return step.top


@inline
def descend(store: Store, descent: Descent, level: int, step: Step) -> int:
    """Carry on from a level as far as a batch of the base level, and give its size: 0 at the end.

    Remember the futures of its nodes, and then carry on from the level above them.
    """
    while level <= step.top:
        if descent.fuel[0] < 0:
            raise OutOfFuelError
        if descent.progress[uint64(level), _HANDED] < descent.progress[uint64(level), _PARTS]:
            count = _hand_down(store, descent, level, step)
            if count and level - 1 == step.base:
                return count
            if count:
                level -= 1
                _begin_batch(descent, level, count)
        elif _next_stage(store, descent, level, step) == _JOINED:
            _end_batch(store, descent, level, step)
            level += 1
    return 0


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

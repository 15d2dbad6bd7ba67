"""Gosper's HashLife: the future of a node's centre, computed once for each distinct node.

A node of level L determines its central half for 2**(L-2) generations: its *full* step. That
future is put together from nine overlapping nodes one level down, then four more. A 64×64 tile
is the base case: see tiles.py.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.bitmap import TILE_LEVEL
from engine.hashlife.tiles import TileStepper, future_centre, new_tile_stepper
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import aligned_zeros, or_lanes, pick, resize, save
from engine.quadtree.nodes import (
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
    expect_join,
    join,
    make_branch,
    make_leaf,
    ninth,
    tile_of,
    widen,
)
from engine.rule import LIFE, Rule

_FUEL_FOR_A_TILE = 1, 3, 16  # by the kind of logic; any larger node takes 1


class OutOfFuelError(Exception):
    """The step is unfinished. Its results so far are remembered, so a retry carries on."""


class Stepper(NamedTuple):
    tiles: TileStepper
    fuel: NDArray[np.int64]  # how much more work may be done before Python gets a turn
    parts: NDArray[np.int64]  # the nine and the four, for each level in progress
    centres: NDArray[np.uint32]


def new_stepper(rule: Rule) -> Stepper:
    parts = np.zeros((ROOT_LEVEL + 2, 13), np.int64)
    centres = aligned_zeros((9, 32), np.uint32)
    return Stepper(new_tile_stepper(rule), np.zeros(1, np.int64), parts, centres)


STEPPER = numba.typeof(new_stepper(LIFE))


@inline
def _evolve_tile(store: Store, stepper: Stepper, rows: Any, step: int, parity: int) -> int:
    stepper.fuel[0] -= _FUEL_FOR_A_TILE[stepper.tiles.logic.kind]
    generations = 1 << min(step, TILE_LEVEL - 2)
    return make_leaf(store, future_centre(stepper.tiles, rows, parity, generations))


@inline
def _centre(store: Store, level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """The central half, as it is now, of the node of this level with these quadrants."""
    nw, ne = child(store, nw, SE), child(store, ne, SW)
    return join(store, level - 1, nw, ne, child(store, sw, NE), child(store, se, NW))


@inline
def _evolve_briefly(store: Store, stepper: Stepper, node: int, step: int, parity: int) -> int:
    """A short step of 2×2 tiles, which is quicker to run again than to look up in pieces."""
    for index in range(9):
        nw, ne, sw, se = ninth(store, node, index // 3, index % 3)
        rows = tile_of(store.leaves, nw, ne, sw, se) >> 16
        save(stepper.centres, 32 * index, resize(pick(rows, rows, 16, 32), 32))
    leaves: Any = stepper.parts[TILE_LEVEL]
    for quadrant in range(4):
        corner = 3 * (quadrant >> 1) + (quadrant & 1)
        rows = tile_of(stepper.centres, corner, corner + 1, corner + 3, corner + 4)
        leaves[quadrant] = _evolve_tile(store, stepper, rows, step, parity) if or_lanes(rows) else 0
    return join(store, TILE_LEVEL, leaves[NW], leaves[NE], leaves[SW], leaves[SE])


@inline
def _recall(store: Store, node: int, level: int, step: int, parity: int) -> int:
    row = store.branches[uint64(node)]
    if step >= level - 2 or not node:
        return int64(row[RESULT])
    return int64(row[SHORT_RESULT]) if row[SHORT_STEP] == 2 * step + parity else UNKNOWN


@inline
def _remember(store: Store, node: int, level: int, step: int, parity: int, result: int) -> None:
    row = store.branches[uint64(node)]
    if step >= level - 2:
        row[RESULT] = result
    else:
        row[SHORT_RESULT], row[SHORT_STEP] = result, 2 * step + parity


@inline
def _find_nine(store: Store, node: int, level: int, parts: Any) -> None:
    """The corners are the node's own quadrants. The other five have to be looked up."""
    parts[0], parts[2], parts[6], parts[8] = children(store, node)
    for index in (1, 3, 4, 5, 7):
        nw, ne, sw, se = ninth(store, node, index // 3, index % 3)
        expect_join(store, level - 1, nw, ne, sw, se)
    for index in (1, 3, 4, 5, 7):
        nw, ne, sw, se = ninth(store, node, index // 3, index % 3)
        parts[index] = join(store, level - 1, nw, ne, sw, se)


@inline
def _centres_of_nine(store: Store, node: int, level: int, parts: Any) -> None:
    for row in range(3):
        for column in range(3):
            nw, ne, sw, se = ninth(store, node, row, column)
            parts[3 * row + column] = _centre(store, level - 1, nw, ne, sw, se)


@inline
def _find_four(store: Store, level: int, parts: Any) -> None:
    """From the centres of the nine."""
    for at in (0, 1, 3, 4):
        expect_join(store, level - 1, parts[at], parts[at + 1], parts[at + 3], parts[at + 4])
    for quadrant in range(4):
        at = 3 * (quadrant >> 1) + (quadrant & 1)
        nw, ne, sw, se = parts[at], parts[at + 1], parts[at + 3], parts[at + 4]
        parts[9 + quadrant] = join(store, level - 1, nw, ne, sw, se)


@kernel(int64(STORE, STEPPER, int64, int64, int64, int64))
def _evolve(store: Store, stepper: Stepper, node: int, level: int, step: int, parity: int) -> int:
    """The centre of a node after 2**step generations, or after its full step if that is less."""
    stepper.fuel[0] -= 1
    if stepper.fuel[0] < 0:
        raise OutOfFuelError
    parts: Any = stepper.parts[level]
    below, full = level - 1, step >= level - 2
    # A full step spends half its time in the nine and half in the four; a short one only the four.
    if full:
        _find_nine(store, node, level, parts)
    elif below == TILE_LEVEL:
        return _evolve_briefly(store, stepper, node, step, parity)
    else:
        _centres_of_nine(store, node, level, parts)
    for index in range(0 if full else 9, 13):
        if index == 9:
            _find_four(store, level, parts)
        part = parts[index]
        result = _recall(store, part, below, step, parity)
        if result == UNKNOWN:
            if below == TILE_LEVEL:
                nw, ne, sw, se = children(store, part)
                rows = tile_of(store.leaves, nw, ne, sw, se)
                result = _evolve_tile(store, stepper, rows, step, parity)
            else:
                result = _evolve(store, stepper, part, below, step, parity)
            _remember(store, part, below, step, parity, result)
        parts[index] = result
    return join(store, below, parts[9], parts[10], parts[11], parts[12])


@inline
def _hug_the_centre(store: Store, nw: int, ne: int, sw: int, se: int) -> bool:
    """Whether these quadrants are empty but for the corners at which they meet."""
    elsewhere = 0
    for quadrant, inner in ((nw, SE), (ne, SW), (sw, NE), (se, NW)):
        for corner in range(4):
            elsewhere |= child(store, quadrant, corner) * (corner != inner)
    return elsewhere == 0


@kernel(int64(STORE, STEPPER, int64, int64, int64))
def evolve_root(store: Store, stepper: Stepper, root: int, step: int, parity: int) -> int:
    """The whole plane after 2**step generations. Only a single generation may start when odd."""
    nw, ne, sw, se = children(store, root)
    level = int64(store.branches[root, LEVEL])
    while level > TILE_LEVEL + 1 and _hug_the_centre(store, nw, ne, sw, se):
        nw, ne = child(store, nw, SE), child(store, ne, SW)
        sw, se, level = child(store, sw, NE), child(store, se, NW), level - 1
    # Twice the side gives the pattern room to grow, and the result is half of twice that.
    top = min(max(level, step + 1) + 2, ROOT_LEVEL + 1)
    root = widen(store, make_branch(store, level, nw, ne, sw, se), top)
    return _evolve(store, stepper, root, top, step, parity)

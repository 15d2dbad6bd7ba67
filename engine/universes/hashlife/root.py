"""Fitting the root to a step."""

from numba import int64

from engine.cells.bitmap import TILE_LEVEL
from engine.cells.quadtree.nodes import (
    LEVEL,
    NE,
    NW,
    ROOT_LEVEL,
    SE,
    STORE,
    SW,
    Store,
    child,
    children,
    make_branch,
    widen,
)
from engine.kernels.compiler import inline, kernel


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

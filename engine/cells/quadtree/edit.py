"""Combine, shift and crop trees without expanding them.

Each operation remembers its results in *notes*: branches of an impossible level, which no tree
refers to, and whose quadrants are the operation's arguments.
"""

from typing import Any

from numba import boolean, int64, uint32, uint64

from engine.cells.quadtree.nodes import (
    LEAF_LEVEL,
    RESULT,
    STORE,
    UNKNOWN,
    Store,
    child,
    children,
    leaf_rows,
    make_branch,
    make_leaf,
    ninth,
    tile_of,
)
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import load, resize, save

_UNION, _DIFFERENCE, _CROP = 1, 2, 3
_NOTE = 1000


@inline
def note_for(store: Store, operation: int, level: int, first: int, second: int) -> int:
    return make_branch(store, _NOTE + level, operation, first, second, 0)


@kernel(int64(STORE, int64, int64, int64, boolean))
def paint(store: Store, node: int, brush: int, level: int, alive: bool) -> int:
    """`node` with every live cell of `brush` made alive, or dead."""
    if not brush:
        return node
    if not node or node == brush:
        return brush if alive else 0
    if level == LEAF_LEVEL:
        rows, mask = leaf_rows(store, node), leaf_rows(store, brush)
        return make_leaf(store, rows | mask if alive else rows & (mask ^ -1))
    note = store.branches[note_for(store, _UNION if alive else _DIFFERENCE, level, node, brush)]
    if note[RESULT] == UNKNOWN:
        old, new, below = children(store, node), children(store, brush), level - 1
        nw = paint(store, old[0], new[0], below, alive)
        ne = paint(store, old[1], new[1], below, alive)
        sw = paint(store, old[2], new[2], below, alive)
        se = paint(store, old[3], new[3], below, alive)
        note[RESULT] = make_branch(store, level, nw, ne, sw, se)
    return int64(note[RESULT])


@kernel(int64(STORE, int64, int64, int64, int64, int64, int64, int64, uint64[::1]))
def shift(
    store: Store, nw: int, ne: int, sw: int, se: int, level: int, x: int, y: int, scratch: Any
) -> int:
    """The square that starts at (x, y), modulo its own side, within four nodes of its level.

    What it remembers does not mention the offset, so a store can serve only one shift.
    """
    if level == LEAF_LEVEL:
        save(scratch, 0, tile_of(store.leaves, nw, ne, sw, se) >> (x & 31))
        return make_leaf(store, resize(load(scratch, y & 31, 32), 32))
    block = make_branch(store, level + 1, nw, ne, sw, se)
    if store.branches[block, RESULT] == UNKNOWN:
        row, column, below = y >> level - 1 & 1, x >> level - 1 & 1, level - 1
        a, b, c, d = ninth(store, block, row, column)
        nw = shift(store, a, b, c, d, below, x, y, scratch)
        a, b, c, d = ninth(store, block, row, column + 1)
        ne = shift(store, a, b, c, d, below, x, y, scratch)
        a, b, c, d = ninth(store, block, row + 1, column)
        sw = shift(store, a, b, c, d, below, x, y, scratch)
        a, b, c, d = ninth(store, block, row + 1, column + 1)
        se = shift(store, a, b, c, d, below, x, y, scratch)
        store.branches[block, RESULT] = make_branch(store, level, nw, ne, sw, se)
    return int64(store.branches[block, RESULT])


@kernel(int64(STORE, int64, int64, int64, int64, int64[::1], uint32[::1]))
def crop(store: Store, node: int, level: int, x: int, y: int, edges: Any, scratch: Any) -> int:
    """The cells of the node at (x, y) that lie within the inclusive edges of a rectangle.

    What it remembers does not mention the rectangle, so a store can serve only one crop.
    """
    left, top, right, bottom = edges[0], edges[1], edges[2], edges[3]
    span = int64(uint64(-1) >> 64 - level)
    last_x, last_y = x ^ span, y ^ span
    if not node or x > right or y > bottom or last_x < left or last_y < top:
        return 0
    cuts = (x < left) + 2 * (y < top) + 4 * (last_x > right) + 8 * (last_y > bottom)
    if not cuts:
        return node
    if level == LEAF_LEVEL:
        mask = -1 << max(left, x) - x & (2 << min(right, last_x) - x) - 1
        for row in range(32):
            scratch[row] = mask if top <= y + row <= bottom else 0
        return make_leaf(store, leaf_rows(store, node) & load(scratch, 0, 32))
    note = store.branches[note_for(store, _CROP, level, node, cuts)]
    if note[RESULT] == UNKNOWN:
        below = level - 1
        east, south = x ^ 1 << below, y ^ 1 << below
        nw = crop(store, child(store, node, 0), below, x, y, edges, scratch)
        ne = crop(store, child(store, node, 1), below, east, y, edges, scratch)
        sw = crop(store, child(store, node, 2), below, x, south, edges, scratch)
        se = crop(store, child(store, node, 3), below, east, south, edges, scratch)
        note[RESULT] = make_branch(store, level, nw, ne, sw, se)
    return int64(note[RESULT])

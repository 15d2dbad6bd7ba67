"""Draw a window of a tree at any zoom. The cost follows the window, not the pattern."""

from typing import Any

from numba import int64, uint32, uint64, void

from engine.cells.bitmap import BITMAP, TILE_LEVEL, Bitmap, halve_word
from engine.cells.quadtree.nodes import (
    LEAF_LEVEL,
    LEVEL,
    ROOT_LEVEL,
    STORE,
    Store,
    child,
    children,
    tile_of,
)
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import save

MAX_ZOOM = ROOT_LEVEL - 1 - TILE_LEVEL


@kernel(void(uint32[:, ::1], uint32[:, ::1], int64, int64, int64, int64, int64, uint64[::1]))
def _draw(
    leaves: Any, branches: Any, node: int, level: int, zoom: int, x: int, y: int, tile: Any
) -> None:
    """Light each pixel of 2**zoom cells a side that holds a live cell of this branch."""
    half = 1 << level - 1 - zoom
    for quadrant in range(4):
        part = int64(branches[node, quadrant])
        left, top = x + half * (quadrant & 1), y + half * (quadrant >> 1)
        if half == 1:
            tile[top] |= uint64(part != 0) << left
        elif part and level - 1 > LEAF_LEVEL:
            _draw(leaves, branches, part, level - 1, zoom, left, top, tile)
        elif part:
            for row in range(half):
                bits = uint64(0)
                for cells in leaves[part, row << zoom : row + 1 << zoom]:
                    bits |= cells
                for _ in range(zoom):
                    bits = halve_word(bits)
                tile[top + row] |= bits << left


@inline
def _draw_in_corner(store: Store, root: int, zoom: int, x: int, y: int, tile: Any) -> None:
    """From far away a quadrant of the root is smaller than the tile at (x, y), each -1 or 0."""
    node, level = child(store, root, 2 * (y + 1) + x + 1), int64(store.branches[root, LEVEL]) - 1
    inset = 64 - (1 << max(level - zoom, 0))
    if level > zoom:
        _draw(store.leaves, store.branches, node, level, zoom, -x * inset, -y * inset, tile)
    else:
        tile[-y * inset] = uint64(node != 0) << -x * inset


@kernel(void(STORE, int64, int64, int64, int64, BITMAP))
def render(store: Store, root: int, zoom: int, left: int, top: int, bitmap: Bitmap) -> None:
    """Draw into a blank bitmap the tiles from (left, top), counted in tiles."""
    depth = int64(store.branches[root, LEVEL]) - TILE_LEVEL - zoom
    for column in range(len(bitmap) if root else 0):
        for row in range(bitmap.shape[1] // 64):
            x, y, tile = left + column, top + row, bitmap[column, 64 * row : 64 * row + 64]
            if depth < 1:
                if -1 <= x <= 0 and -1 <= y <= 0:
                    _draw_in_corner(store, root, zoom, x, y, tile)
                continue
            x, y = x + (1 << depth - 1), y + (1 << depth - 1)
            node = 0 if (x | y) >> depth else root
            for bit in range(depth - 1, -1, -1):
                node = child(store, node, (y >> bit & 1) << 1 | x >> bit & 1)
            if node and zoom:
                _draw(store.leaves, store.branches, node, TILE_LEVEL + zoom, zoom, 0, 0, tile)
            elif node:
                nw, ne, sw, se = children(store, node)
                save(tile, 0, tile_of(store.leaves, nw, ne, sw, se))

"""Squares of half a node's side, cut from anywhere on a grid that is laid over it."""

from typing import Any

from numba import int64, uint32, uint64

from engine.cells.quadtree.nodes import STORE, Store, child, join
from engine.kernels.compiler import kernel


@kernel(int64(STORE, uint32[::1], int64, int64, int64, int64, int64))
def window(store: Store, pieces: Any, node: int, level: int, depth: int, y: int, x: int) -> int:
    """The one at (x, y), counting in the node's descendants at this depth. `pieces` is scratch."""
    if not node:
        return 0
    side = 1 << depth - 1
    for row in range(y, y + side):
        for column in range(x, x + side):
            piece = node
            for bit in range(depth - 1, -1, -1):
                piece = child(store, piece, (row >> bit & 1) << 1 | column >> bit & 1)
            pieces[uint64((row - y) * side + column - x)] = piece
    for joined in range(level - depth + 1, level):
        side >>= 1
        for row in range(side):
            for column in range(side):
                at = 4 * row * side + 2 * column
                north, south = pieces[uint64(at) :], pieces[uint64(at + 2 * side) :]
                nw, ne, sw, se = int64(north[0]), int64(north[1]), int64(south[0]), int64(south[1])
                pieces[uint64(row * side + column)] = join(store, joined, nw, ne, sw, se)
    return int64(pieces[0])

"""Between trees and *words*: rows (x, y, bits) that hold 64 cells from an x divisible by 64."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numba import boolean, int64, uint32
from numpy.typing import NDArray

from engine.cells.bitmap import BITMAP, TILE_LEVEL, Bitmap
from engine.cells.quadtree.nodes import STORE, Store, children, make_branch, make_leaf
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import bit_length, load, or_lanes, pick, resize

Words: TypeAlias = NDArray[np.int64]
WORDS = int64[:, ::1]
X, Y, BITS = range(3)

_WORDS_IN_A_PATCH = 2**14
ROOT_CORNER = -(2**63)


@inline
def _far_half(coordinate: int, level: int) -> int:
    """1 if the coordinate is in the east or south half of its node at this level."""
    return (coordinate ^ ROOT_CORNER) >> level - 1 & 1


@inline
def _partition(words: Words, axis: int, level: int) -> int:
    """Move the words of the near half to the front, and count them."""
    near = 0
    for index in range(len(words)):
        is_near = 1 - _far_half(words[index, axis], level)
        for field in range(3):
            words[near, field], words[index, field] = words[index, field], words[near, field]
        near += is_near
    return near


@inline
def _levels_spanned(words: Words) -> tuple[int, int]:
    """Across and down: the level of the smallest node that could hold them all."""
    across = down = 0
    for index in range(len(words)):
        across |= words[index, X] ^ words[0, X]
        down |= words[index, Y] ^ words[0, Y]
    return max(TILE_LEVEL, bit_length(across)), max(TILE_LEVEL, bit_length(down))


@kernel(int64(WORDS))
def _halve(words: Words) -> int:
    """Like `_partition`, across the longer side. Gives 0 if they all lie in one tile."""
    across, down = _levels_spanned(words)
    level = max(across, down)
    return _partition(words, X if across > down else Y, level) if level > TILE_LEVEL else 0


def patches(words: Words) -> Iterator[Words]:
    """Reorders the words into short stretches that have no tile in common."""
    if len(words) > _WORDS_IN_A_PATCH and (middle := _halve(words)):
        yield from patches(words[:middle])
        yield from patches(words[middle:])
    else:
        yield words


@inline
def _build_tile(store: Store, words: Words, leaves: NDArray[np.uint32]) -> int:
    leaves[:] = 0
    for index in range(len(words)):
        row = words[index, Y] & 63
        west = (row & 32) + row
        leaves[west] |= words[index, BITS]
        leaves[west + 32] |= words[index, BITS] >> 32
    nw, ne = make_leaf(store, load(leaves, 0, 32)), make_leaf(store, load(leaves, 32, 32))
    sw, se = make_leaf(store, load(leaves, 64, 32)), make_leaf(store, load(leaves, 96, 32))
    return make_branch(store, TILE_LEVEL, nw, ne, sw, se)


@inline
def _side_by_side(store: Store, rows: Any) -> tuple[int, int]:
    return make_leaf(store, resize(rows, 32)), make_leaf(store, resize(rows >> 32, 32))


@inline
def make_tile(store: Store, rows: Any) -> int:
    """The branch with this vector of 64 rows."""
    nw, ne = _side_by_side(store, pick(rows, rows, 0, 32))
    sw, se = _side_by_side(store, pick(rows, rows, 32, 32))
    return make_branch(store, TILE_LEVEL, nw, ne, sw, se)


@kernel(int64(STORE, BITMAP, int64, int64, WORDS))
def make_tiles(store: Store, bitmap: Bitmap, left: int, top: int, tiles: Words) -> int:
    """Lists (x, y, node) for each tile that is not empty, and counts them."""
    count, height = 0, bitmap.shape[1]
    for column in range(len(bitmap)):
        for y in range(0, height, 64):
            rows = load(bitmap, column * height + y, 64)
            if or_lanes(rows):
                tiles[count, X], tiles[count, Y] = left + 64 * column, top + y
                tiles[count, BITS] = make_tile(store, rows)
                count += 1
    return count


@kernel(int64(STORE, WORDS, boolean, int64, uint32[::1]))
def build(store: Store, words: Words, are_tiles: bool, level: int, scratch: Any) -> int:
    """The node that holds these words, which may overlap, or tiles. They get reordered."""
    if len(words) == 0:
        return 0
    x, y, smallest = words[0, X], words[0, Y], max(_levels_spanned(words))
    if smallest == TILE_LEVEL:
        node = words[0, BITS] if are_tiles else _build_tile(store, words, scratch)
    else:
        middle = _partition(words, Y, smallest)
        north, south = words[:middle], words[middle:]
        north_middle, south_middle = _partition(north, X, smallest), _partition(south, X, smallest)
        nw = build(store, north[:north_middle], are_tiles, smallest - 1, scratch)
        ne = build(store, north[north_middle:], are_tiles, smallest - 1, scratch)
        sw = build(store, south[:south_middle], are_tiles, smallest - 1, scratch)
        se = build(store, south[south_middle:], are_tiles, smallest - 1, scratch)
        node = make_branch(store, smallest, nw, ne, sw, se)
    for outer in range(smallest + 1, level + 1):
        east, below = _far_half(x, outer), _far_half(y, outer)
        upper, lower = node * (1 - below), node * below
        nw, sw = upper * (1 - east), lower * (1 - east)
        node = make_branch(store, outer, nw, upper * east, sw, lower * east)
    return node


@kernel(int64(STORE, int64, int64, int64, int64, WORDS, int64, int64))
def list_words(
    store: Store, node: int, level: int, x: int, y: int, words: Words, count: int, limit: int
) -> int:
    """Append a node's words, west before east, as far as they fit. Count on to past `limit`."""
    if not node or count > limit:
        return count
    quadrants = children(store, node)
    if level > TILE_LEVEL:
        for quadrant in range(4):
            left, top = x ^ (quadrant & 1) << level - 1, y ^ quadrant >> 1 << level - 1
            count = list_words(
                store, quadrants[quadrant], level - 1, left, top, words, count, limit
            )
        return count
    for row in range(64):
        west, east = quadrants[row >> 4 & 2], quadrants[row >> 4 & 2 | 1]
        bits = int64(store.leaves[west, row & 31]) | int64(store.leaves[east, row & 31]) << 32
        if bits:
            if count < len(words):
                words[count, X], words[count, Y], words[count, BITS] = x, y + row, bits
            count += 1
    return count

"""Pack the tiles that differ between two pictures of a board.

A tile's record is its index in the window (2 bytes), how many frames ago it was so (1), a mask of
its non-empty rows (8), and for each of those a mask of its non-empty bytes, then those bytes.
"""

from typing import Any

import numpy as np
from numba import int64, uint8, uint64

from engine.cells.bitmap import BITMAP, Bitmap
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    count_ones,
    equal,
    load,
    look_up,
    or_lanes,
    pick,
    regroup,
    save,
    top_bits,
)
from engine.supervisor import empty

FIRST_LAYER = 128  # in place of how many frames ago, for the present bits of cells' states
LARGEST_RECORD = 11 + 64 * 9
# For each mask of a row's bytes, the order that brings those to the front. One more is padding.
_IS_LEFT_OUT = ~np.arange(257)[:, np.newaxis] >> np.arange(8) & 1
_ORDERS = np.argsort(_IS_LEFT_OUT, kind="stable").astype(np.uint8)


@inline
def append_record(out: Any, at: int, index: int, ago: int, rows: Any) -> int:
    out[at], out[at + 1], out[at + 2] = index, index >> 8, ago
    end = at + 11
    for y in range(0, 64, 2):
        octets = regroup(load(rows, y, 2), 8)
        lit = ~top_bits(equal(octets, 0))
        for row in range(2):
            out[uint64(end)] = mask = lit >> 8 * row & uint64(255)
            ordered = look_up(octets, load(_ORDERS, 8 * int64(mask), 16) + 8 * row)
            save(out, end + 1, pick(ordered, ordered, 0, 8))
            end += count_ones(mask) + (mask != 0)
    row_mask = ~top_bits(equal(load(rows, 0, 64), 0))
    for part in range(8):
        out[at + 3 + part] = row_mask >> 8 * part
    return end


@kernel(int64(BITMAP, BITMAP, int64, int64, int64, uint8[::1]))
def _pack(picture: Bitmap, known: Bitmap, dx: int, dy: int, ago: int, out: Any) -> int:
    at, rows, known_rows = 0, picture.shape[1] // 64, known.shape[1] // 64
    for column in range(len(picture)):
        for row in range(rows):
            tile = load(picture, 64 * (column * rows + row), 64)
            if 0 <= column + dx < len(known) and 0 <= row + dy < known_rows:
                before = load(known, 64 * ((column + dx) * known_rows + row + dy), 64)
                wanted = not 0 < ago < FIRST_LAYER and or_lanes(tile ^ before) != 0
            else:
                wanted = or_lanes(tile) != 0
            if wanted:
                index = row * len(picture) + column
                at = append_record(out, at, index, ago, picture[column, 64 * row :])
    return at


def pack_changes(picture: Bitmap, known: Bitmap, dx: int, dy: int, ago: int = 0) -> bytes:
    """Records for a viewer who has `known`, in whose tiles `picture` starts at (dx, dy).

    A picture from the past only seeds ages, so only tiles new to the viewer go in.
    """
    out = empty((picture.size // 64 * LARGEST_RECORD,), np.uint8)
    return out[: _pack(picture, known, dx, dy, ago, out)].tobytes()

"""Bitmaps: cells as bits, 64 to a word, stored in columns.

`bitmap[column, y]` holds the cells from x = 64·column, lowest bit first. A *tile*, 64×64 cells,
is therefore 64 consecutive words.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import int64, uint64, void
from numpy.typing import NDArray

from engine.geometry import Rect
from engine.kernels.compiler import inline, kernel
from engine.supervisor import zeros

Bitmap: TypeAlias = NDArray[np.uint64]
BITMAP = uint64[:, ::1]
TILE_LEVEL = 6


def blank(width: int, height: int) -> Bitmap:
    return zeros(((width + 63) // 64, height), np.uint64)


def pack(cells: NDArray[np.bool_]) -> Bitmap:
    height, width = cells.shape
    rows = np.zeros((height, (width + 63) // 64 * 8), np.uint8)
    rows[:, : (width + 7) // 8] = np.packbits(cells, axis=1, bitorder="little")
    return np.ascontiguousarray(rows.view(np.uint64).T)


def unpack(bitmap: Bitmap, width: int) -> NDArray[np.bool_]:
    rows = np.ascontiguousarray(bitmap.T).view(np.uint8)
    return np.unpackbits(rows, axis=1, count=width, bitorder="little").view(np.bool_)


@inline
def halve_word(word: Any) -> Any:
    """Merge each pair of bits into one, leaving 32 in the low half."""
    word = (word | word >> 1) & uint64(0x5555555555555555)
    word = (word | word >> 1) & uint64(0x3333333333333333)
    word = (word | word >> 2) & uint64(0x0F0F0F0F0F0F0F0F)
    word = (word | word >> 4) & uint64(0x00FF00FF00FF00FF)
    word = (word | word >> 8) & uint64(0x0000FFFF0000FFFF)
    return (word | word >> 16) & uint64(0xFFFFFFFF)


@kernel(void(BITMAP, BITMAP))
def _halve(source: Bitmap, target: Bitmap) -> None:
    for column in range(len(source)):
        rows, halved, shift = source[column], target[column >> 1], 32 * (column & 1)
        for y in range(len(halved)):
            halved[y] |= halve_word(rows[2 * y] | rows[2 * y + 1]) << shift


def halve(bitmap: Bitmap) -> Bitmap:
    """Zoom out once: a cell lives if any of its 2×2 did. The height must be even."""
    halved = blank(32 * len(bitmap), bitmap.shape[1] // 2)
    _halve(bitmap, halved)
    return halved


@kernel(void(BITMAP, int64, int64, BITMAP))
def _cut(source: Bitmap, x: int, y: int, target: Bitmap) -> None:
    top, bottom, shift = max(y, 0), min(y + target.shape[1], source.shape[1]), x & 63
    for column in range(len(target)):
        rows, west = target[column, top - y : bottom - y], column + (x >> 6)
        if 0 <= west < len(source):
            words = source[west, top:bottom]
            for row in range(len(rows)):
                rows[row] = words[row] >> shift
        if shift and 0 <= west + 1 < len(source):
            words = source[west + 1, top:bottom]
            for row in range(len(rows)):
                rows[row] |= words[row] << 64 - shift


def cut(bitmap: Bitmap, covers: Rect, wanted: Rect) -> Bitmap:
    """The part `wanted` of a bitmap that `covers` some rectangle. Cells beyond it are dead."""
    part = blank(wanted.width, wanted.height)
    if covers.overlap(wanted):
        _cut(bitmap, wanted.x - covers.x, wanted.y - covers.y, part)
        if spare := -wanted.width % 64:
            part[-1] &= ~np.uint64(0) >> np.uint64(spare)
    return part


def cells_of(squares: Rect, level: int = TILE_LEVEL) -> Rect:
    """From tiles, or other squares of side 2**level, to cells."""
    return Rect(*(number << level for number in squares))

"""The dense kernel: advance a board in horizontal bands that fit the CPU's cache.

A band is copied out with a margin of rows above and below, advanced up to `DEPTH` generations
between two scratch buffers, and copied back without its margin, which the missing neighbours
have spoiled by then. Each buffer has a halo column on either side for the wrap-around.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint64, void
from numpy.typing import NDArray

from engine.bitmap import BITMAP, Bitmap
from engine.geometry import Grid
from engine.kernels.compiler import inline, kernel
from engine.kernels.generation import Strip, next_rows
from engine.kernels.logic import CIRCUIT, CONWAY, LOGIC, TOTALISTIC, Logic
from engine.kernels.simd import aligned_zeros, load, save

DEPTH = 16
_BUFFER_BYTES = 400_000  # two of these stay within a 1 MB level-2 cache


class Band(NamedTuple):
    buffers: NDArray[np.uint64]
    spare_bits: int  # in the last column, past the board's width
    wraps: bool


def new_band(grid: Grid) -> Band:
    columns = (grid.width + 63) // 64 + 2
    whole_board = (grid.height + 2 * DEPTH + 63) // 64
    strips = min(whole_board, _BUFFER_BYTES // (columns * 512))
    return Band(aligned_zeros((2, columns, 64 * strips), np.uint64), -grid.width % 64, grid.wraps)


BAND = numba.typeof(new_band(Grid(1, 1, wraps=True)))


@inline
def _copy(source: Any, target: Any, mask: Any) -> None:
    for row in range(min(len(source), len(target))):
        target[row] = source[row] & mask


@inline
def _copy_in(board: Bitmap, top: int, buffer: Bitmap) -> None:
    height = board.shape[1]
    for column in range(len(board)):
        row, y = 0, top % height
        while row < buffer.shape[1]:
            _copy(board[column, y:], buffer[column + 1, row:], uint64(-1))
            row, y = row + height - y, 0


@inline
def _fill_halo(band: Band, buffer: Bitmap) -> None:
    """Put each row's far end next to its near one, or leave a dead wall there."""
    rows, spare, wrap = buffer.shape[1], band.spare_bits, -int64(band.wraps)
    last_column = (len(buffer) - 2) * rows
    for row in range(0, rows, 64):
        last = load(buffer, last_column + row, 64) << spare
        save(buffer, row, last & wrap)
        first = load(buffer, rows + row, 64) & wrap
        save(buffer, last_column + row, (last >> spare) | (first << 63 - spare << 1))
        save(buffer, last_column + rows + row, first)


@inline
def _clear_row(buffer: Bitmap, row: int) -> None:
    if 0 <= row < buffer.shape[1]:
        for column in range(len(buffer)):
            buffer[column, row] = 0


@inline
def _strip(buffer: Bitmap, at: int) -> Strip:
    middle, rows = load(buffer, at, 64), buffer.shape[1]
    west = middle << 1 | load(buffer, at - rows, 64) >> 63
    east = middle >> 1 | load(buffer, at + rows, 64) << 63
    return west, middle, east


@inline
def _sweep(kind: int, logic: Logic, parity: int, source: Bitmap, target: Bitmap) -> None:
    """One flat loop down every column. What lies above a column's top only reaches its margin."""
    rows = source.shape[1]
    for at in range(rows, source.size - rows, 64):
        upper, strip = _strip(source, max(at - 64, rows)), _strip(source, at)
        save(target, at, next_rows(kind, logic, parity, upper, strip))


@kernel(void(BAND, LOGIC, int64, int64, BITMAP, BITMAP, int64, int64))
def advance_rows(
    band: Band,
    logic: Logic,
    parity: int,
    generations: int,
    board: Bitmap,
    result: Bitmap,
    first_row: int,
    end_row: int,
) -> None:
    """Write to `result` some rows of `board` as they are after at most DEPTH generations."""
    for top in range(first_row, end_row, band.buffers.shape[2] - 2 * generations):
        _copy_in(board, top - generations, band.buffers[0])
        for done in range(generations):
            source, target = band.buffers[done & 1], band.buffers[~done & 1]
            if not band.wraps:
                row_zero = generations - top + done  # rows slide down one place a generation
                _clear_row(source, row_zero - 1)
                _clear_row(source, row_zero + board.shape[1])
            _fill_halo(band, source)
            if logic.kind == CONWAY:
                _sweep(CONWAY, logic, 0, source, target)
            elif logic.kind == TOTALISTIC:
                _sweep(TOTALISTIC, logic, parity + done & 1, source, target)
            else:
                _sweep(CIRCUIT, logic, parity + done & 1, source, target)
        final = band.buffers[generations & 1]
        for column in range(len(board)):
            mask = uint64(-1) >> (band.spare_bits if column == len(board) - 1 else 0)
            _copy(final[column + 1, 2 * generations :], result[column, top:end_row], mask)

"""Between a bitmap's column of words, and the *folded* form in which blocks are stepped.

Folded, the rows are cut into eight equal runs, and each run takes one bit of every byte. A row
then has a byte for each x, so the cells on either side are a plain load away, with no shifting.
"""

from typing import Any

from engine.kernels.compiler import inline
from engine.kernels.simd import LANES, load, pick, regroup, save, transpose
from engine.universes.generation import Bits

RUNS = 8
_HALF, _WHOLE = 4 * LANES, 8 * LANES  # words
_HALF_IN_BYTES = 8 * _HALF
_LOW_FOURS, _LOW_TWOS, _LOW_ONES = 0x0F0F0F0F0F0F0F0F, 0x3333333333333333, 0x5555555555555555


@inline
def _swap(words: Bits, shift: int, low_bits: int) -> Bits:
    """The first half's high bits change places with the second half's low ones."""
    first, second = pick(words, words, 0, _HALF), pick(words, words, _HALF, _HALF)
    difference = (first >> shift ^ second) & low_bits
    return pick(first ^ difference << shift, second ^ difference, 0, _WHOLE)


@inline
def _zip(words: Bits) -> Bits:
    return regroup(transpose(regroup(words, 8), 2), 64)


@inline
def _unzip(words: Bits) -> Bits:
    return regroup(transpose(regroup(words, 8), _HALF_IN_BYTES), 64)


@inline
def fold(column: Any, cells: Any, start: int, pitch: int, staging: Any) -> None:
    """Write 64 bytes to each row from `cells[start]`. A run's length is a multiple of LANES."""
    length = len(column) // RUNS
    for row in range(0, length, LANES):
        for run in range(RUNS):
            save(staging, run * LANES, load(column, run * length + row, LANES))
        words = _zip(_swap(load(staging, 0, _WHOLE), 4, _LOW_FOURS))
        save(staging, 0, _zip(_swap(_zip(_swap(words, 2, _LOW_TWOS)), 1, _LOW_ONES)))
        for lane in range(LANES):
            save(cells, start + (row + lane) * pitch, load(staging, 8 * lane, 8))


@inline
def unfold(column: Any, cells: Any, start: int, pitch: int, staging: Any) -> None:
    length = len(column) // RUNS
    for row in range(0, length, LANES):
        for lane in range(LANES):
            save(staging, 8 * lane, load(cells, start + (row + lane) * pitch, 64))
        words = _swap(_unzip(load(staging, 0, _WHOLE)), 1, _LOW_ONES)
        save(staging, 0, _swap(_unzip(_swap(_unzip(words), 2, _LOW_TWOS)), 4, _LOW_FOURS))
        for run in range(RUNS):
            save(column, run * length + row, load(staging, run * LANES, LANES))

"""Stepping squares of 16×16 cells by a table of 4×4 cells, a square in each lane.

A square comes as four *blocks* of 8×8 cells, a word each. It is recut into *strips* of two
columns, with a nibble to a row. Two neighbouring strips then fill the nibbles, and any four of
those in a row are an index to the table.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from engine.kernels.compiler import inline
from engine.kernels.simd import LANES, load, load_word, pick, save, transpose
from engine.rules.lifelike import without_b0

_STRIP = np.uint64(0x3333_3333_3333_3333)
_INDICES = 8 * LANES  # where they start in the scratch, after the strips
SCRATCH_WORDS = 2 * _INDICES
_BLOCKS = 4 * LANES
_NE, _SW, _SE = LANES, 2 * LANES, 3 * LANES


@lru_cache(32)
def table_of_centres(table: bytes) -> NDArray[np.uint8]:
    """[parity, 4×4 cells] is the next state of their central 2×2."""
    outcomes = np.frombuffer(b"".join(without_b0(table)), np.uint8).reshape(2, -1)
    centres = np.zeros((2, 2**16), np.uint8)
    for corner in (0, 1, 4, 5):
        cells = np.arange(2**16) >> corner
        centres |= outcomes[:, cells & 0o7 | cells >> 1 & 0o70 | cells >> 2 & 0o700] << corner
    return centres


@inline
def _narrowed(block: Any) -> Any:
    """The western four cells of each row, as eight nibbles."""
    block = block & uint64(0x0F0F_0F0F_0F0F_0F0F)
    block = (block | block >> 4) & uint64(0x00FF_00FF_00FF_00FF)
    block = (block | block >> 8) & uint64(0x0000_FFFF_0000_FFFF)
    return (block | block >> 16) & uint64(0xFFFF_FFFF)


@inline
def _widened(strips: Any, first: int) -> Any:
    """Two strips as the western half of a block."""
    nibbles = load(strips, first * LANES, LANES) | load(strips, (first + 1) * LANES, LANES) << 2
    block = nibbles & uint64(0xFFFF_FFFF)
    block = (block | block << 16) & uint64(0x0000_FFFF_0000_FFFF)
    block = (block | block << 8) & uint64(0x00FF_00FF_00FF_00FF)
    return (block | block << 4) & uint64(0x0F0F_0F0F_0F0F_0F0F)


@inline
def _cut(north: Any, south: Any, strips: Any, first: int) -> None:
    """One block above another, as four strips."""
    for half in range(2):
        rows = _narrowed(north >> 4 * half) | _narrowed(south >> 4 * half) << 32
        save(strips, (first + 2 * half) * LANES, rows & _STRIP)
        save(strips, (first + 2 * half + 1) * LANES, rows >> 2 & _STRIP)


@inline
def _step_strips(table: Any, strips: Any, count: int) -> None:
    """The square loses its rim, and what is left, so many strips, moves up to the top left."""
    for at in range(0, count * LANES, LANES):
        save(strips, _INDICES + at, load(strips, at, LANES) | load(strips, at + LANES, LANES) << 2)
    octets = strips.view(np.uint8)
    for at in range(0, 8 * count * LANES, 8):
        for pair in range(count):  # of rows
            index = load_word(octets, 8 * _INDICES + at + pair) & uint64(0xFFFF)
            octets[uint64(at + pair)] = table[index]


@inline
def step_by_table(tables: Any, squares: Any, strips: Any, parity: int, generations: int) -> Any:
    """The top left blocks of what the first LANES squares become. `strips` is scratch."""
    blocks = transpose(load(squares, 0, _BLOCKS), LANES)
    _cut(pick(blocks, blocks, 0, LANES), pick(blocks, blocks, _SW, LANES), strips, 0)
    _cut(pick(blocks, blocks, _NE, LANES), pick(blocks, blocks, _SE, LANES), strips, 4)
    # Written out, so that each loop has a constant length, and is unrolled.
    _step_strips(tables[parity], strips, 7)
    if generations > 1:
        _step_strips(tables[1 - parity], strips, 6)
    if generations > 2:
        _step_strips(tables[parity], strips, 5)
        _step_strips(tables[1 - parity], strips, 4)
    return _widened(strips, 0) | _widened(strips, 2) << 4

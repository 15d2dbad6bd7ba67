"""Stepping tiles under a rule that is not totalistic.

A circuit would cost as much for one glider as for a full tile. So a tile is cut into *blocks* of
8×8 cells, a word each, and only *squares* of 2×2 blocks that have cells are stepped. Their futures
are cached, and those that are not in the cache come from a table: see strips.py.

Many tiles go through each stage together, so that their waits for the cache overlap. A square's
future takes the place of its north-west block.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import home_slot
from engine.kernels.compiler import inline
from engine.kernels.simd import (
    LANES,
    aligned_zeros,
    equal,
    load,
    lowest_one,
    or_lanes,
    pick,
    prefetch,
    regroup,
    save,
    top_bits,
    transpose,
)
from engine.supervisor import Lease
from engine.universes.hashlife.strips import SCRATCH_WORDS, step_by_table, table_of_centres

TILES_AT_ONCE = 32
_FULL_STEP = 4  # of a square
_FUTURE, _ROW = 4, 8  # a cache row is one line: a square's four blocks, and then its future
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Squares(NamedTuple):
    table: NDArray[np.uint8]
    cache: NDArray[np.uint64]
    places: NDArray[np.uint32]  # of the squares in hand
    rows: NDArray[np.uint32]  # where their cache rows start
    numbers: NDArray[np.uint32]  # which of the futures are theirs
    missed: NDArray[np.uint8]
    unknown: NDArray[np.uint64]  # the blocks of squares that have to be stepped
    futures: NDArray[np.uint64]  # of those
    scratch: NDArray[np.uint64]


def new_squares(table: bytes | None, cached: int) -> Squares:
    """`cached`, a power of two, is how many squares to keep."""
    most = 7 * 7 * TILES_AT_ONCE + LANES if table else 0
    rows = cached if table else 0
    return Squares(
        table_of_centres(table) if table else np.zeros((2, 0), np.uint8),
        Lease(8 * _ROW * rows).tie_to(aligned_zeros((rows, _ROW), np.uint64)),
        np.zeros(most, np.uint32),
        np.zeros(most, np.uint32),
        np.zeros(most, np.uint32),
        np.zeros(most + 64, np.uint8),
        aligned_zeros((most, 4), np.uint64),
        np.zeros(most, np.uint64),
        aligned_zeros((SCRATCH_WORDS,), np.uint64),
    )


@inline
def _turn(rows: Any, start: int, bands: int) -> None:
    """From eight rows to eight blocks, or back."""
    for at in range(start, start + 8 * bands, 8):
        save(rows, at, regroup(transpose(regroup(load(rows, at, 8), 8), 8), 64))


@inline
def _occupied(blocks: Any, side: int) -> Any:
    """A bit for each of the side×side squares that has cells."""
    found = ~top_bits(equal(blocks, 0))
    found |= found >> 1
    inside = uint64(0x0101_0101_0101_0101) * uint64((1 << side) - 1) >> 64 - 8 * side
    return (found | found >> 8) & inside


@inline
def _turned(word: Any, bits: int) -> Any:
    return word << uint64(bits) | word >> uint64(64 - bits)


@inline
def _digest(blocks: Any, at: int) -> Any:
    """Of the square that starts at a block."""
    north = _turned(blocks[uint64(at)] * _MIX, 17) + blocks[uint64(at + 1)]
    south = _turned(blocks[uint64(at + 8)] * _MIX, 17) + blocks[uint64(at + 9)]
    return (_turned(north * _MIX, 31) + south) * uint64(0xE7037ED1A0B428DB)


@inline
def _take_in_hand(squares: Squares, blocks: Any, tiles: int, side: int) -> int:
    """Note the squares that have cells, send for their cache rows, and count them."""
    count, cache, places, rows = uint64(0), squares.cache, squares.places, squares.rows
    for start in range(0, 64 * tiles, 64):
        pending = _occupied(load(blocks, start, 64), side)
        while pending:
            at = start + lowest_one(pending)
            row = _ROW * int64(home_slot(cache, _digest(blocks, at)))
            places[count], rows[count] = at, row
            prefetch(cache, row)
            count, pending = count + uint64(1), pending & pending - uint64(1)
    return int64(count)


@inline
def _recall(squares: Squares, blocks: Any, count: int) -> None:
    """Step squares as if the cache had them all, and note where that was wrong."""
    cache, places, rows, missed = squares.cache, squares.places, squares.rows, squares.missed
    for index in range(count):
        at, row = int64(places[uint64(index)]), int64(rows[uint64(index)])
        square = pick(load(blocks, at, 2), load(blocks, at + 8, 2), 0, 4)
        save(squares.unknown, 4 * index, square)
        missed[uint64(index)] = is_missed = or_lanes(square ^ load(cache, row, 4)) != 0
        prefetch(cache, row ^ _ROW * is_missed)
        save(blocks, at, load(cache, row + _FUTURE, 1))


@inline
def _keep_unknown(squares: Squares, blocks: Any, count: int) -> int:
    """Look for missed squares in the row beside their own. The rest stay in hand, and are counted.

    One that would displace another square is given that second row, if it is free.
    """
    kept, cache, places, rows = 0, squares.cache, squares.places, squares.rows
    for first in range(0, count, 64):
        pending = ~top_bits(equal(load(squares.missed, first, 64), 0))
        pending &= uint64(-1) >> uint64(max(first + 64 - count, 0))
        while pending:
            index, pending = first + lowest_one(pending), pending & pending - uint64(1)
            at, row = int64(places[uint64(index)]), int64(rows[uint64(index)])
            square, beside = load(squares.unknown, 4 * index, 4), load(cache, row ^ _ROW, 4)
            if not or_lanes(square ^ beside):
                save(blocks, at, load(cache, (row ^ _ROW) + _FUTURE, 1))
                continue
            moves = (or_lanes(load(cache, row, 4)) != 0) & (or_lanes(beside) == 0)
            save(squares.unknown, 4 * kept, square)
            places[uint64(kept)], rows[uint64(kept)] = at, row ^ _ROW * moves
            kept += 1
    return kept


@inline
def _merge_equals(squares: Squares, count: int) -> int:
    """Tiles overlap, so a new square often comes several times. Gives how many are distinct.

    Each takes its cache row now. Until its future is known, the row says where that will be.
    """
    distinct, cache = 0, squares.cache
    for index in range(count):
        row, square = int64(squares.rows[uint64(index)]), load(squares.unknown, 4 * index, 4)
        is_new = or_lanes(square ^ load(cache, row, 4)) != 0
        number = uint64(distinct) if is_new else cache.flat[row + _FUTURE]
        squares.numbers[uint64(index)] = cache.flat[row + _FUTURE] = number
        save(cache, row, square)
        save(squares.unknown, 4 * distinct, square)
        distinct += is_new
    return distinct


@inline
def _step_round(squares: Squares, blocks: Any, count: int, parity: int, generations: int) -> None:
    """Step the squares in hand. Only a full step is cached."""
    is_cached = generations == _FULL_STEP
    _recall(squares, blocks, count)
    missed = _keep_unknown(squares, blocks, count) if is_cached else count
    for first in range(0, _merge_equals(squares, missed) if is_cached else missed, LANES):
        unknown = squares.unknown[uint64(first)]
        futures = step_by_table(squares.table, unknown, squares.scratch, parity, generations)
        save(squares.futures, first, futures)
    for index in range(missed):
        at = squares.places[uint64(index)]
        if is_cached:
            blocks[at] = future = squares.futures[squares.numbers[uint64(index)]]
            squares.cache.flat[int64(squares.rows[uint64(index)]) + _FUTURE] = future
        else:
            blocks[at] = squares.futures[uint64(index)]


@inline
def step_in_squares(squares: Squares, rows: Any, tiles: int, parity: int, generations: int) -> None:
    """Put the future of each tile in the middle of its first 32 rows."""
    too_far = 16 - generations  # to reach the centre in time
    for start in range(0, 64 * tiles, 64):
        save(rows, start, load(rows, start + too_far, 64) >> too_far)
        _turn(rows, start, 8)
    for side in range(max(generations // _FULL_STEP, 1) + 3, 3, -1):
        count = _take_in_hand(squares, rows, tiles, side)
        _step_round(squares, rows, count, parity, min(generations, _FULL_STEP))
    for start in range(0, 64 * tiles, 64):
        _turn(rows, start, 4)
        save(rows, start, load(rows, start, 32) << 16)

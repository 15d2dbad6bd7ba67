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

from engine.hashlife.strips import SCRATCH_WORDS, step_by_table, table_of_centres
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
from engine.quadtree.nodes import home_slot
from engine.supervisor import zeros

TILES_AT_ONCE = 32
_LARGEST_CACHE = 2**17
_FULL_STEP = 4  # of a square
_FUTURE = 4  # a cache row's last column, after the square's four blocks
# What is noted of a square in hand: where it lies, its cache row, and which future is its own.
_AT, _SLOT, _UNKNOWN = range(3)


class Squares(NamedTuple):
    table: NDArray[np.uint8]
    cache: NDArray[np.uint64]
    in_hand: NDArray[np.uint32]
    unknown: NDArray[np.uint64]  # the blocks of squares that have to be stepped
    futures: NDArray[np.uint64]  # of those
    scratch: NDArray[np.uint64]


def new_squares(table: bytes | None, cached: int) -> Squares:
    """`cached`, a power of two, is how many squares to keep at most."""
    most = 7 * 7 * TILES_AT_ONCE + LANES if table else 0
    return Squares(
        table_of_centres(table) if table else np.zeros((2, 0), np.uint8),
        zeros((min(cached, _LARGEST_CACHE) if table else 0, _FUTURE + 1), np.uint64),
        np.zeros((most, 3), np.uint32),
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
def _digests(blocks: Any) -> Any:
    """One for the square that starts at each block."""
    mixed = blocks * uint64(0x9E3779B97F4A7C15)
    pairs = (mixed << 17 | mixed >> 47) + pick(mixed, mixed, 1, 64)
    return (pairs << 31 | pairs >> 33) + pick(pairs, pairs, 8, 64)


@inline
def _take_in_hand(squares: Squares, blocks: Any, tiles: int, side: int) -> int:
    """Note the squares that have cells, send for their cache rows, and count them."""
    count, cache, digests = 0, squares.cache, squares.scratch
    for start in range(0, 64 * tiles, 64):
        tile = load(blocks, start, 64)
        pending = _occupied(tile, side)
        save(digests, 0, _digests(tile))
        while pending:
            at, note = lowest_one(pending), squares.in_hand[uint64(count)]
            slot = home_slot(cache, digests[uint64(at)] * uint64(0xE7037ED1A0B428DB))
            note[_AT], note[_SLOT] = start + at, slot
            prefetch(cache, 5 * int64(slot))
            prefetch(cache, 5 * int64(slot) + _FUTURE)
            count, pending = count + 1, pending & pending - uint64(1)
    return count


@inline
def _recall(squares: Squares, blocks: Any, count: int, is_cached: bool) -> int:
    """Step squares from the cache. Those that it lacks stay in hand, and are counted."""
    missed, in_hand = 0, squares.in_hand
    for index in range(count):
        at, slot = int64(in_hand[uint64(index), _AT]), in_hand[uint64(index), _SLOT]
        square, row = pick(load(blocks, at, 2), load(blocks, at + 8, 2), 0, 4), squares.cache[slot]
        save(squares.unknown, 4 * missed, square)
        in_hand[uint64(missed), _AT], in_hand[uint64(missed), _SLOT] = at, slot
        missed += (or_lanes(square ^ load(row, 0, 4)) != 0) | (not is_cached)
        blocks[uint64(at)] = row[_FUTURE]
    return missed


@inline
def _merge_equals(squares: Squares, count: int) -> int:
    """Tiles overlap, so a new square often comes several times. Gives how many are distinct.

    Each takes its cache row now. Until its future is known, the row says where that will be.
    """
    distinct = 0
    for index in range(count):
        note, square = squares.in_hand[uint64(index)], load(squares.unknown, 4 * index, 4)
        row = squares.cache[note[_SLOT]]
        is_new = or_lanes(square ^ load(row, 0, 4)) != 0
        note[_UNKNOWN] = row[_FUTURE] = uint64(distinct) if is_new else row[_FUTURE]
        save(row, 0, square)
        save(squares.unknown, 4 * distinct, square)
        distinct += is_new
    return distinct


@inline
def _step_round(squares: Squares, blocks: Any, count: int, parity: int, generations: int) -> None:
    """Step the squares in hand. Only a full step is cached."""
    is_cached = generations == _FULL_STEP
    missed = _recall(squares, blocks, count, is_cached)
    for first in range(0, _merge_equals(squares, missed) if is_cached else missed, LANES):
        unknown = squares.unknown[uint64(first)]
        futures = step_by_table(squares.table, unknown, squares.scratch, parity, generations)
        save(squares.futures, first, futures)
    for index in range(missed):
        note = squares.in_hand[uint64(index)]
        if is_cached:
            blocks[note[_AT]] = future = squares.futures[note[_UNKNOWN]]
            squares.cache[note[_SLOT], _FUTURE] = future
        else:
            blocks[note[_AT]] = squares.futures[uint64(index)]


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

"""Cutting a field that repeats into *clusters*, which never affect each other.

The *envelope* is every cell that is ever alive, or so crowded that it might be born if some of its
neighbours were gone. Each connected piece of it is a cluster, and most are a single object. Each
is listed as a *find*, with a hash of its shape by which it can be looked up.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import from_dtype, int64, uint64

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.search.field import (
    ENVELOPE,
    FIELD,
    HALO,
    INSIDE,
    LAYER,
    TILE,
    Field,
    corner_of,
    disturb,
    lanes_with,
    rows_of,
    save_rows,
    scrambled,
    use,
    word_of,
)
from engine.search.stepping import advance, alive_or_crowded

Finds: TypeAlias = Any

MAX_FINDS, MAX_CELLS = 2**15, 2**18  # that one soup may leave

_FIND = np.dtype(
    [
        ("shape", np.uint64),
        ("soup", np.int32),  # counted from the start of the call
        ("generation", np.int32),
        ("x", np.int32),
        ("y", np.int32),
        ("first", np.int32),  # its cells in `Finds.cells`, which are relative to (x, y)
        ("last", np.int32),
    ]
)
# Its lists have room for two of the largest soups, and are emptied when they are half full.
FINDS_RECORD = np.dtype(
    [
        ("count", np.int64),
        ("cell_count", np.int64),
        ("list", _FIND, 2 * MAX_FINDS),
        ("cells", np.int16, (3 * MAX_CELLS, 2)),
        ("unvisited", np.int32, (MAX_CELLS + 32, 3)),  # strip, y, and bits of that word
    ],
    align=True,
)
FINDS = from_dtype(FINDS_RECORD)


@kernel((FIELD, int64))
def trace(field: Field, generations: int) -> None:
    """Gather the envelope until the field comes round again, or for so many generations.

    It is of the generations before the present one.
    """
    for tile in field.used[: field.used_count]:
        if field.populations[tile]:
            disturb(field, tile)
    start = field.hash
    for _ in range(generations):
        advance(field, 1, 1)
        for tile in field.awake[: field.awake_count]:
            even, odd = alive_or_crowded(field, LAYER - field.present, tile)
            old_even, old_odd = rows_of(field, ENVELOPE, tile)
            save_rows(field, ENVELOPE, tile, even | old_even, odd | old_odd)
            use(field, tile)
        if field.hash == start or field.is_at_rim:
            break


@inline
def list_cells(finds: Finds, count: int, strip: int, y: int, bits: int) -> int:
    while bits:
        finds.cells[uint64(count), 0] = TILE * strip + lowest_one(bits) - HALO
        finds.cells[uint64(count), 1] = y
        count, bits = count + 1, bits & (bits - 1)
    return count


@inline
def shape_of(finds: Finds, first: int, last: int) -> tuple[int, int, int]:
    """Make some listed cells relative to their corner. Gives their hash, and that corner."""
    left = top = 2**15
    for index in range(uint64(first), uint64(last)):
        left, top = min(left, finds.cells[index, 0]), min(top, finds.cells[index, 1])
    shape = uint64(0)
    for index in range(uint64(first), uint64(last)):
        x, y = finds.cells[index, 0] - left, finds.cells[index, 1] - top
        finds.cells[index, 0], finds.cells[index, 1] = x, y
        shape += scrambled((y << 16 | x) + 1)
    return shape, left, top


@inline
def _take(field: Field, finds: Finds, waiting: int, strip: int, y: int, near: int) -> int:
    """Move some cells from the envelope to those that wait for a visit."""
    at = uint64(ENVELOPE + word_of(strip, y))
    taken = field.cells[at] & near
    field.cells[at] ^= taken
    entry = finds.unvisited[uint64(waiting)]
    entry[0], entry[1], entry[2] = strip, y, taken
    return waiting + (taken != 0)


@inline
def _flood(field: Field, finds: Finds, strip: int, y: int, seed: int) -> int:
    """Take a cluster out of the envelope, and list its live cells. Gives the list's new length."""
    waiting, count = _take(field, finds, 0, strip, y, seed), finds.cell_count
    while 0 < waiting < MAX_CELLS and count < finds.cell_count + MAX_CELLS - TILE:
        waiting -= 1
        entry = finds.unvisited[uint64(waiting)]
        strip, y, bits = int64(entry[0]), int64(entry[1]), int64(entry[2])
        alive = bits & field.cells[uint64(LAYER - field.present + word_of(strip, y))]
        count = list_cells(finds, count, strip, y, alive)
        near = bits | bits << 1 | bits >> 1
        for row in range(-1, 2):
            waiting = _take(field, finds, waiting, strip, y + row, near)
        if near & ~INSIDE:
            for row in range(-1, 2):
                waiting = _take(field, finds, waiting, strip - 1, y + row, near << TILE)
                waiting = _take(field, finds, waiting, strip + 1, y + row, near >> TILE)
    return -1 if waiting else count


@kernel((FIELD, FINDS))
def list_clusters(field: Field, finds: Finds) -> bool:
    """Those of a traced field, if there is room for them. The caller fills in their soup."""
    for tile in field.used[: field.used_count]:
        left, top = corner_of(tile)
        strip = left // TILE
        even, odd = rows_of(field, ENVELOPE, tile)
        rows = lanes_with(even, INSIDE) | lanes_with(odd, INSIDE) << uint64(16)
        while rows:
            lane = lowest_one(rows)
            y = top + 2 * (lane & 15) + (lane >> 4)
            bits = int64(field.cells[uint64(ENVELOPE + word_of(strip, y))])
            if not bits:
                rows &= rows - uint64(1)
                continue
            last = _flood(field, finds, strip, y, bits & -bits)
            if not 0 <= last <= 2 * MAX_CELLS or finds.count == 2 * MAX_FINDS:
                return False
            if last > finds.cell_count:
                find = finds.list[finds.count]
                find.shape, find.x, find.y = shape_of(finds, finds.cell_count, last)
                find.first, find.last = finds.cell_count, last
                find.generation = field.generation - 1
                finds.count, finds.cell_count = finds.count + 1, last
    return True

"""The next generation of the cells that are due in one tile."""

from typing import Any

import numpy as np
from numba import int64, uint8, uint64
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    at_most,
    bit_length,
    equal,
    load,
    lowest_one,
    resize,
    save,
    top_bits,
    widen_for,
)
from engine.universes.ranged.law import LAW, STRIP, Law
from engine.universes.ranged.tiles import DUE, TILES, Tiles, box_of, changes, place_of, widen_box
from engine.universes.ranged.window import LANE_NUMBERS, counts_at, fill, start_of, stride_for

# How far the work has got. It can stop after any row of a tile, and carry on with that window.
# FUEL is what is left of the operations that one call may spend.
GENERATION, TILE, ROW, FUEL = range(4)
_STEP = int64(TILES, LAW, uint8[::1], int64[::1])
# Short rows are decided several together, going down each strip.
_MOST_ROWS, _FUEL_AT_ONCE = 64, 2**10


@inline
def _is_among(counts: Any, law: Law, which: int) -> Any:
    found = counts & 0
    for span in range(law.first_spans[which], law.first_spans[which + 1]):
        found = found | at_most(counts - law.spans[span, 0], law.spans[span, 1])
    return resize(found, 8)


@inline
def _next_states(cells: Any, counts: Any, law: Law, parity: int) -> Any:
    is_empty = equal(cells, 0)
    is_born = is_empty & _is_among(counts, law, 2 * parity)
    lives = is_born | equal(cells, 1) & _is_among(counts, law, 2 * parity + 1)
    stops_ageing = lives | is_empty | equal(cells, law.states - 1)
    return lives & 1 | (cells + 1) & (stops_ageing ^ -1)


@inline
def _counts(window: Any, at: int, stride: int, law: Law, parity: int) -> Any:
    """`parity` is that of x + y for the strip's first cell."""
    counts = counts_at(window, at, stride, law.taps)
    if len(law.upside_down_taps):
        is_upside_down = equal(widen_for(load(LANE_NUMBERS, 0, STRIP) + parity & 1, window), 1)
        others = counts_at(window, at, stride, law.upside_down_taps)
        counts = counts ^ (counts ^ others) & is_upside_down
    return counts


@inline
def _step(tiles: Tiles, law: Law, window: Any, progress: NDArray[np.int64]) -> int:
    now, tile = progress[GENERATION], progress[TILE]
    left, top, right, bottom = due = box_of(tiles, tile, DUE)
    if progress[ROW] == 0:
        progress[FUEL] -= fill(window, tiles, law, now, due) * law.summing_cost
    stride = stride_for(law, right - left)
    corner = start_of(law, tiles) + law.reach * (stride + 1)
    source = place_of(tiles, tile, now, left, top)
    target = place_of(tiles, tile, now + 1, left, top)
    parity = (left ^ top ^ tiles.world[0] ^ tiles.world[1]) & 1
    row_cost = (right - left + STRIP - 1) // STRIP * law.deciding_cost
    rows_at_once = min(_FUEL_AT_ONCE // row_cost + 1, _MOST_ROWS)
    for first in range(progress[ROW], bottom - top, rows_at_once):
        end = min(first + rows_at_once, bottom - top)
        for x in range(0, right - left, STRIP):
            inside = at_most(load(LANE_NUMBERS, 0, STRIP), min(right - left - x, STRIP) - 1)
            columns = rows = uint64(0)
            for y in range(first, end):
                at = y * tiles.side + x
                counts = _counts(window, corner + y * stride + x, stride, law, parity + y & 1)
                states = _next_states(load(tiles.cells, source + at, STRIP), counts, law, now & 1)
                old = load(tiles.cells, target + at, STRIP)
                differences = (states ^ old) & inside
                save(tiles.cells, target + at, old ^ differences)
                changed = top_bits(equal(differences, 0) ^ -1)
                columns |= changed
                rows |= uint64(changed != 0) << uint64(y - first)
            if columns:
                west, east = left + x + lowest_one(columns), left + x + bit_length(columns)
                north, south = top + first + lowest_one(rows), top + first + bit_length(rows)
                widen_box(tiles, tile, changes(now + 1), (west, north, east, south))
        progress[ROW] = end
        progress[FUEL] -= (end - first) * row_cost
        if progress[FUEL] <= 0:
            break
    return int(bottom - top - progress[ROW])


@kernel(_STEP)
def _step_in_8_bits(tiles: Tiles, law: Law, window: Any, progress: Any) -> int:
    return _step(tiles, law, window, progress)


@kernel(_STEP)
def _step_in_16_bits(tiles: Tiles, law: Law, window: Any, progress: Any) -> int:
    return _step(tiles, law, window.view(np.uint16), progress)


@kernel(_STEP)
def _step_in_32_bits(tiles: Tiles, law: Law, window: Any, progress: Any) -> int:
    return _step(tiles, law, window.view(np.uint32), progress)


@inline
def step(tiles: Tiles, law: Law, window: NDArray[np.uint8], progress: NDArray[np.int64]) -> int:
    """Says how many rows are left to do."""
    if law.sum_bytes == 1:
        return _step_in_8_bits(tiles, law, window, progress)
    if law.sum_bytes == 2:
        return _step_in_16_bits(tiles, law, window, progress)
    return _step_in_32_bits(tiles, law, window, progress)

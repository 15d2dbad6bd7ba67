"""The window: a box of the board with all the cells in reach of it, as running sums.

It is one flat array, row after row. A sum that runs off the end of a row carries on into the
next, and the taps cancel that as they do everything else outside the neighbourhood.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.kernels.compiler import inline
from engine.kernels.simd import (
    aligned_zeros,
    at_most,
    equal,
    load,
    repeat_last,
    running_sums,
    save,
    widen_for,
)
from engine.supervisor import Lease
from engine.universes.ranged.law import STRIP, Law
from engine.universes.ranged.stencil import OVERHANG
from engine.universes.ranged.tiles import MISSING, Box, Tiles, find, place_of, stretch

LANE_NUMBERS = np.arange(STRIP, dtype=np.uint8)
_SPARE_ROWS = OVERHANG + 1
_LONGEST_STEP = 2  # rows, in any direction
_BAND_BYTES = 2**18


def new_window(law: Law, side: int) -> NDArray[np.uint8]:
    """Zeros for the sums and taps that look back, room for a whole tile, and the sums' tails."""
    across = side + 2 * law.reach
    rows = _SPARE_ROWS + across + _LONGEST_STEP * len(law.directions) + 1
    size = rows * (across + STRIP - 1 & -STRIP) * law.sum_bytes
    return Lease(size).tie_to(aligned_zeros((size,), np.uint8))


@inline
def stride_for(law: Law, width: int) -> int:
    return max(width + 2 * law.reach + STRIP - 1 & -STRIP, law.least_stride)


@inline
def start_of(law: Law, tiles: Tiles) -> int:
    return _SPARE_ROWS * stride_for(law, tiles.side)


@inline
def fill(window: Any, tiles: Tiles, law: Law, generation: int, box: Box) -> int:
    """In bands that stay in the cache. Says how many strips that took."""
    left, top = box[0] - law.reach, box[1] - law.reach
    right, bottom = box[2] + law.reach, box[3] + law.reach
    start, stride = start_of(law, tiles), stride_for(law, box[2] - box[0])
    end, most_rows = start + (bottom - top) * stride, _BAND_BYTES // (stride * law.sum_bytes)
    band = start
    while top < bottom:
        y, height = stretch(tiles, 1, top, min(bottom, top + most_rows))
        band_end = band + height * stride
        for at in range(band, band_end, STRIP):
            save(window, at, load(window, 0, STRIP))
        done = 0
        while done < right - left:
            x, width = stretch(tiles, 0, left + done, right)
            tile = find(tiles, x, y)
            if tile != MISSING:
                source = place_of(tiles, tile, generation, x, y)
                _weigh(window, band + done, stride, tiles, law, source, width, height)
            done += width
        # Each sum overwrites the one before, so its tail is kept aside for the next band.
        tail, length = end, _LONGEST_STEP * stride
        for direction in law.directions:
            if band > start:
                _copy(window, tail, band - length, length)
            _sum_along(window, band, band_end, direction[0] + direction[1] * stride)
            if band_end < end:
                _copy(window, band_end - length, tail, length)
            tail += length
        band, top = band_end, top + height
    return (end - start) // STRIP


@inline
def _copy(window: Any, source: int, target: int, length: int) -> None:
    for at in range(0, length, STRIP):
        save(window, target + at, load(window, source + at, STRIP))


@inline
def _weigh(
    window: Any, at: int, stride: int, tiles: Tiles, law: Law, source: int, width: int, height: int
) -> None:
    """Add the weights of a piece of one tile, a whole strip of the window at a time."""
    for x in range(-(at & STRIP - 1), width, STRIP):
        first, last = max(-x, 0), min(width - x, STRIP) - 1
        inside = at_most(load(LANE_NUMBERS, 0, STRIP) - first, last - first)
        for weighty in law.state_weights:
            state, weight = weighty[0], (widen_for(inside, window) & 1) * weighty[1]
            for y in range(height):
                cells = widen_for(load(tiles.cells, source + y * tiles.side + x, STRIP), window)
                place = at + y * stride + x
                save(window, place, load(window, place, STRIP) + (equal(cells, state) & weight))


@inline
def _sum_along(window: Any, start: int, end: int, step: int) -> None:
    if step == 1:
        carried = repeat_last(load(window, start - STRIP, STRIP))
        for at in range(start, end, STRIP):
            sums = running_sums(load(window, at, STRIP))
            save(window, at, sums + carried)
            carried = carried + repeat_last(sums)
    else:
        for at in range(start, end, STRIP):
            save(window, at, load(window, at, STRIP) + load(window, at - step, STRIP))


@inline
def counts_at(window: Any, at: int, stride: int, taps: NDArray[np.int64]) -> Any:
    """For the strip of cells that starts here."""
    counts = load(window, 0, STRIP)
    for tap in range(len(taps)):
        sums, weight = load(window, at + taps[tap, 0] + taps[tap, 1] * stride, STRIP), taps[tap, 2]
        if weight == 1:
            counts = counts + sums
        elif weight == -1:
            counts = counts - sums
        else:
            counts = counts + sums * weight
    return counts

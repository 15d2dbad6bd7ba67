"""Stepping a tile of 16×16 cells under a rule file.

Such rules are slow to run and very repetitive. So cells are kept as *quads* of 2×2, a word each,
and the next state of the centre of each *window* of 2×2 quads is cached. A generation takes the
tile's 8×8 quads to the centres of their 7×7 windows, and so on. Only windows in which something
may happen are looked up. Sets of quads, and of the windows that start at them, are bits of a word.
"""

from typing import Any

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import Store, home_slot
from engine.kernels.compiler import inline
from engine.kernels.simd import (
    count_ones,
    equal,
    load,
    load_word,
    lowest_one,
    pick,
    prefetch,
    regroup,
    save,
    top_bits,
)
from engine.supervisor import zeros
from engine.universes.states.tabled import STRIP, WORK_A_FUEL, calm_cells, next_state

QUAD_LEAF_LEVEL, QUAD_LEAF_WORDS = 3, 16
_ROW, _TILE = 8, 64  # quads
_FIRST_TILE, _SECOND_TILE = 16, 96  # in a canvas's words. A window is laid out before them.
_FEW_WINDOWS = 8
_NORTH, _SOUTH, _NEXT, _COLUMNS = range(4)
# The cells of a window's two pairs of quads, but for its corners.
_NORTH_CROSS, _SOUTH_CROSS = np.uint64(0xFFFF_00FF_FFFF_FF00), np.uint64(0x00FF_FFFF_FF00_FFFF)


def new_cache(rows: int) -> NDArray[np.uint64]:
    """A row has a window and the next state of its centre. It starts true: all is empty."""
    return zeros((rows, _COLUMNS), np.uint64)


@inline
def lay_quad(cells: Any, at: int, stride: int, quad: int) -> None:
    cells[at], cells[at + 1] = quad & 255, quad >> 8 & 255
    cells[at + stride], cells[at + stride + 1] = quad >> 16 & 255, quad >> 24 & 255


@inline
def lift_quad(cells: Any, at: int, stride: int) -> int:
    south = at + stride
    return int64(cells[at] | cells[at + 1] << 8 | cells[south] << 16 | cells[south + 1] << 24)


@inline
def _work_out(stepper: Any, north: Any, south: Any) -> int:
    cells, centre = stepper.canvas.cells, 0
    for at, pair in ((0, north), (8, south)):
        lay_quad(cells, at, 4, int64(pair))
        lay_quad(cells, at + 2, 4, int64(pair >> 32))
    for cell in range(4):
        state, work = next_state(stepper.law.tabled, cells, 5 + 4 * (cell >> 1) + (cell & 1), 4)
        centre |= state << 8 * cell
        stepper.descent.fuel[0] -= work // WORK_A_FUEL
    return centre


@inline
def _window(stepper: Any, at: int) -> tuple[Any, Any, Any]:
    """Its two pairs of quads, without any corners that the rule ignores, and its cache row."""
    corners = uint64(-int64(stepper.law.tabled.relevant & uint64(1)))
    north = load_word(stepper.canvas.words, at) & (_NORTH_CROSS | corners)
    south = load_word(stepper.canvas.words, at + _ROW) & (_SOUTH_CROSS | corners)
    mixed = north * uint64(0x9E3779B97F4A7C15) + south * uint64(0xC2B2AE3D27D4EB4F)
    digest = (mixed ^ mixed >> 32) * uint64(0xD6E8FEB86659FD93)
    return north, south, home_slot(stepper.cache, digest)


@inline
def _step_windows(stepper: Any, windows: Any, source: int, target: int) -> Any:
    """The target has their centres as they were. Gives those that change."""
    quads, cache, changes = stepper.canvas.words, stepper.cache, uint64(0)
    unsent = windows if count_ones(windows) > _FEW_WINDOWS else uint64(0)
    while unsent:
        prefetch(cache, _COLUMNS * int64(_window(stepper, source + lowest_one(unsent))[2]) + 1)
        unsent &= unsent - uint64(1)
    while windows:
        at, windows = lowest_one(windows), windows & windows - uint64(1)
        north, south, slot = _window(stepper, source + at)
        row = cache[slot]
        if row[_NORTH] ^ north | row[_SOUTH] ^ south:
            row[_NORTH], row[_SOUTH], row[_NEXT] = north, south, _work_out(stepper, north, south)
        changes |= uint64(quads[uint64(target + at)] != uint32(row[_NEXT])) << uint64(at)
        quads[uint64(target + at)] = row[_NEXT]
    return changes


@inline
def _take_centres(quads: Any, source: int, target: int) -> None:
    nw, ne = load(quads, source, _TILE), load(quads, source + 1, _TILE)
    sw, se = load(quads, source + _ROW, _TILE), load(quads, source + _ROW + 1, _TILE)
    save(quads, target, nw >> 24 | ne >> 8 & 0xFF00 | sw << 8 & 0xFF_0000 | se << 24)


@inline
def _windows_over(quads: Any, side: int) -> Any:
    """Those of side×side windows that have any of these quads."""
    quads |= quads >> 1
    inside = uint64(0x0101_0101_0101_0101) * uint64((1 << side) - 1) >> 64 - _ROW * side
    return (quads | quads >> _ROW) & inside


@inline
def _lay_tile(store: Store, stepper: Any, leaves: Any) -> Any:
    """Gives the quads that are not calm."""
    calm, still = load(stepper.law.tables, 0, STRIP), uint64(0)
    for y in range(_ROW):
        west, east = (leaves[0], leaves[1]) if y < 4 else (leaves[2], leaves[3])
        western = load(store.leaves, QUAD_LEAF_WORDS * west + 4 * (y & 3), 4)
        eastern = load(store.leaves, QUAD_LEAF_WORDS * east + 4 * (y & 3), 4)
        row = pick(western, eastern, 0, _ROW)
        save(stepper.canvas.words, _FIRST_TILE + _ROW * y, row)
        are_calm = equal(regroup(calm_cells(calm, regroup(row, 8)), 32), -1)
        still |= top_bits(are_calm) << uint64(_ROW * y)
    return ~still


@inline
def future_quads(store: Store, stepper: Any, leaves: Any, generations: int) -> Any:
    """The centre of four leaves, up to four generations on, as the words of a leaf."""
    quads, now, then = stepper.canvas.words, _FIRST_TILE, _SECOND_TILE
    stirred, rounds = _lay_tile(store, stepper, leaves), generations + (generations & 1)
    for done in range(rounds):  # after an odd number, the quads would straddle the leaf's
        _take_centres(quads, now, then)
        windows = _windows_over(stirred, _ROW - 1 - done) if done < generations else uint64(0)
        stirred, now, then = _step_windows(stepper, windows, now, then), then, now
    at = now + (2 - rounds // 2) * (_ROW + 1)
    north = pick(load(quads, at, 4), load(quads, at + _ROW, 4), 0, 8)
    south = pick(load(quads, at + 2 * _ROW, 4), load(quads, at + 3 * _ROW, 4), 0, 8)
    return pick(north, south, 0, QUAD_LEAF_WORDS)

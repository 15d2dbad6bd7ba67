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

from engine.cells.quadtree.nodes import Store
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
from engine.universes.states.tabled import (
    STRIP,
    WORK_A_FUEL,
    calm_cells,
    next_state,
    walk_tree_for_quad,
)

QUAD_LEAF_LEVEL, QUAD_LEAF_WORDS = 3, 16
_ROW, _TILE = 8, 64  # quads
# In a canvas's words: the tile, now and next, and where each of its windows is in the cache.
_FIRST_TILE, _SECOND_TILE, _PLACES = 16, 96, 176
_FEW_WINDOWS = 8
_NORTH, _SOUTH, _NEXT, _COLUMNS = range(4)
_NW_CORNER, _NE_CORNER, _SW_CORNER, _SE_CORNER = (255 << 8 * cell for cell in range(4))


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
    if stepper.law.tabled.is_tree:
        return walk_tree_for_quad(stepper.law.tabled, cells)
    for cell in range(4):
        state, work = next_state(stepper.law.tabled, cells, 5 + 4 * (cell >> 1) + (cell & 1), 4)
        centre |= state << 8 * cell
        stepper.descent.fuel[0] -= work // WORK_A_FUEL
    return centre


@inline
def _ignored(stepper: Any) -> int:
    """All bits if the rule has no use for a window's corners, which are then left out of it."""
    return int64(stepper.law.tabled.relevant & uint64(1)) - 1


@inline
def _survey(stepper: Any, source: int, target: int) -> None:
    """Put the centre of each window, as it is, in the target, and note its place in the cache."""
    quads, ignored = stepper.canvas.words, _ignored(stepper)
    spare_bits = 32 - count_ones(len(stepper.cache) - 1)
    for at in range(0, _TILE - _ROW, _ROW):
        north, south = source + at, source + at + _ROW
        nw, ne = load(quads, north, _ROW), load(quads, north + 1, _ROW)
        sw, se = load(quads, south, _ROW), load(quads, south + 1, _ROW)
        save(quads, target + at, nw >> 24 | ne >> 8 & 0xFF00 | sw << 8 & 0xFF_0000 | se << 24)
        mixed = (nw & ~(ignored & _NW_CORNER)) * 0x9E3779B1
        mixed = mixed + (ne & ~(ignored & _NE_CORNER)) * 0x85EBCA77
        mixed = mixed ^ mixed >> 15
        mixed = mixed + (sw & ~(ignored & _SW_CORNER)) * 0xC2B2AE3D
        mixed = mixed + (se & ~(ignored & _SE_CORNER)) * 0x27D4EB2F
        digests = (mixed ^ mixed >> 15) * 0x165667B1
        save(quads, _PLACES + at, (digests >> spare_bits) * _COLUMNS)


@inline
def _step_windows(stepper: Any, windows: Any, source: int, target: int) -> Any:
    """Step the centres of some that were surveyed, and give those that change."""
    quads, cache = stepper.canvas.words, stepper.cache
    changes, ignored = uint64(0), _ignored(stepper)
    north_inputs = uint64(~(ignored & (_NW_CORNER | _NE_CORNER << 32)))
    south_inputs = ~(uint64(ignored) & (uint64(_SW_CORNER) | uint64(_SE_CORNER) << 32))
    unsent = windows if count_ones(windows) > _FEW_WINDOWS else uint64(0)
    while unsent:
        prefetch(cache, quads[uint64(_PLACES + lowest_one(unsent))] + _SOUTH)
        unsent &= unsent - uint64(1)
    while windows:
        at, windows = lowest_one(windows), windows & windows - uint64(1)
        north = load_word(quads, source + at) & north_inputs
        south = load_word(quads, source + at + _ROW) & south_inputs
        row = int64(quads[uint64(_PLACES + at)])
        if load_word(cache, row + _NORTH) ^ north | load_word(cache, row + _SOUTH) ^ south:
            cache.flat[row + _NORTH], cache.flat[row + _SOUTH] = north, south
            cache.flat[row + _NEXT] = _work_out(stepper, north, south)
        centre = uint32(load_word(cache, row + _NEXT))
        changes |= uint64(quads[uint64(target + at)] != centre) << uint64(at)
        quads[uint64(target + at)] = centre
    return changes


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
        _survey(stepper, now, then)
        windows = _windows_over(stirred, _ROW - 1 - done) if done < generations else uint64(0)
        stirred, now, then = _step_windows(stepper, windows, now, then), then, now
    at = now + (2 - rounds // 2) * (_ROW + 1)
    north = pick(load(quads, at, 4), load(quads, at + _ROW, 4), 0, 8)
    south = pick(load(quads, at + 2 * _ROW, 4), load(quads, at + 3 * _ROW, 4), 0, 8)
    return pick(north, south, 0, QUAD_LEAF_WORDS)

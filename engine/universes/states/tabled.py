"""One generation of a strip under a rule file.

Cells are taken one by one, so those in calm surroundings are skipped. Searching a table is slow,
so each answer is kept in a memo.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.kernels.compiler import inline
from engine.kernels.simd import equal, load, look_up, lowest_one, save, top_bits
from engine.rules.tables.lookup import CALM_BELOW, CENTRE, Lookup
from engine.rules.tables.table import OUTPUT_BITS
from engine.rules.tables.tree import Tree
from engine.supervisor import zeros

STRIP = 32  # cells in a vector
_MEMO_BITS = 14
_NEIGHBOURS = [place for place in range(9) if place != CENTRE]
_KNOWN = 1 << 16
# Fuel is counted in about half microseconds, and work here in nanoseconds.
_WORK_A_CELL, WORK_A_FUEL = 4, 512


class Tabled(NamedTuple):
    is_tree: bool
    states: int
    inputs: int
    places: int  # four bits for each input
    relevant: np.uint64  # a byte of ones for each neighbour that is an input
    array: NDArray[np.uint64]
    # Pairs of words: the eight neighbours; and `_KNOWN`, the centre and its next state.
    memo: NDArray[np.uint64]


def tabled(lookup: Lookup | None) -> Tabled:
    if not lookup:
        return Tabled(False, 0, 0, 0, np.uint64(0), np.zeros((0, 0), np.uint64), np.zeros(0, "u8"))
    places = sum(place << 4 * index for index, place in enumerate(lookup.places))
    relevant = sum(255 << 8 * n for n, place in enumerate(_NEIGHBOURS) if place in lookup.places)
    about = isinstance(lookup, Tree), lookup.states, len(lookup.places), places
    return Tabled(*about, np.uint64(relevant), lookup.array, zeros((2 << _MEMO_BITS,), np.uint64))


@inline
def _input(table: Tabled, index: int, cells: Any, at: int, stride: int) -> int:
    place = table.places >> 4 * index & 15
    return int64(cells[at + (place // 3 - 1) * stride + place % 3 - 1])


@inline
def _walk_tree(table: Tabled, cells: Any, at: int, stride: int) -> int:
    node = len(table.array) - 1
    for index in range(table.inputs):
        node = int64(table.array[node, _input(table, index, cells, at, stride)])
    return node


@inline
def walk_tree_for_quad(table: Tabled, cells: Any) -> int:
    """The next states of the centre of 4×4 cells, a byte each. Four walks take as long as one."""
    tree = table.array
    nw = ne = sw = se = uint64(len(tree) - 1)
    for index in range(table.inputs):
        place = table.places >> 4 * index & 15
        near = cells[uint64(place) + uint64(place) // uint64(3) :]
        nw, ne = tree[nw, near[0]], tree[ne, near[1]]
        sw, se = tree[sw, near[4]], tree[se, near[5]]
    return int64(nw | ne << 8 | sw << 16 | se << 24)


@inline
def _first_match(table: Tabled, cells: Any, at: int, stride: int) -> int:
    centres = table.array[cells[at]]
    seconds = table.array[table.states + _input(table, 1, cells, at, stride)]
    for word in range(len(centres)):
        matches, index = centres[word] & seconds[word], 2
        while matches and index < table.inputs:
            row = index * table.states + _input(table, index, cells, at, stride)
            matches, index = matches & table.array[row, word], index + 1
        if matches:
            output, first = 0, uint64(lowest_one(matches))
            for bit in range(OUTPUT_BITS):
                output |= int64(table.array[bit - OUTPUT_BITS, word] >> first & 1) << bit
            return output
    return int64(cells[at])


@inline
def _row_of_three(cells: Any, at: Any) -> Any:
    west, east = cells[at - uint64(1)], cells[at + uint64(1)]
    return uint64(west) | uint64(cells[at]) << 8 | uint64(east) << 16


@inline
def next_state(table: Tabled, cells: Any, at: int, stride: int) -> tuple[int, int]:
    """And the work that it took."""
    north = _row_of_three(cells, uint64(at - stride))
    south = _row_of_three(cells, uint64(at + stride))
    sides = uint64(cells[uint64(at - 1)]) << 24 | uint64(cells[uint64(at + 1)]) << 32
    around, centre = (north | sides | south << 40) & table.relevant, cells[uint64(at)]
    mixed = (around ^ around >> 29) * uint64(0x9E3779B97F4A7C15) >> 64 - _MEMO_BITS
    slot, tag = (mixed ^ uint64(centre)) << 1, _KNOWN | int64(centre) << 8
    answer = int64(table.memo[slot + uint64(1)]) ^ tag
    if table.memo[slot] == around and answer < 256:
        return answer, _WORK_A_CELL
    if table.is_tree:
        answer = _walk_tree(table, cells, at, stride)
    else:
        answer = _first_match(table, cells, at, stride)
    table.memo[slot], table.memo[slot + uint64(1)] = around, tag | answer
    return answer, table.inputs * table.array.shape[1]


@inline
def calm_cells(calm: Any, states: Any) -> Any:
    return look_up(calm, states) & equal(states & -CALM_BELOW, 0)


@inline
def _stirring(calm: Any, cells: Any, at: int) -> int:
    """A bit for each cell of a row that is not calm, or is beside one that is not."""
    west, east = load(cells, at - 1, STRIP), load(cells, at + 1, STRIP)
    beside = calm_cells(calm, west) & calm_cells(calm, east)
    still = beside & calm_cells(calm, load(cells, at, STRIP))
    return ~int64(top_bits(still))


@inline
def step_tabled(table: Tabled, calm: Any, fuel: Any, source: Any, target: Any, strip: Any) -> bool:
    (start, stride, width, rows), changes, work = strip, 0, 0
    north, row = _stirring(calm, source, start - stride), _stirring(calm, source, start)
    for at in range(start, start + rows * stride, stride):
        south = _stirring(calm, source, at + stride)
        save(target, at, load(source, at, STRIP))
        pending = (north | row | south) & (1 << width) - 1
        while pending:
            cell, pending = at + lowest_one(pending), pending & pending - 1
            state, cost = next_state(table, source, cell, stride)
            target[uint64(cell)] = state
            changes, work = changes | state ^ source[uint64(cell)], work + cost
        north, row = row, south
    fuel[0] -= work // WORK_A_FUEL
    return changes != 0

"""What a node's gliders are doing: their heading, their lanes, and which of them fly north.

No shape is looked for. Cells *glide* if four generations move them one cell along a diagonal.
"""

from typing import Any

import numpy as np
from numba import boolean, int64, uint64

from engine.cells.bitmap import TILE_LEVEL
from engine.cells.quadtree.edit import note_for, shift
from engine.cells.quadtree.nodes import (
    LEAF_LEVEL,
    RESULT,
    STORE,
    UNKNOWN,
    Store,
    child,
    children,
    leaf_rows,
    make_branch,
    make_leaf,
    ninth,
    tile_of,
)
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    LANES,
    load,
    lowest_one,
    or_lanes,
    regroup,
    resize,
    save,
    transpose,
)
from engine.universes.generation import step_tile
from engine.universes.hashlife.streams.windows import window
from engine.universes.hashlife.streams.workspace import WORKSPACE, Workspace, burn
from engine.universes.logic import CONWAY

# A heading is the quadrant that it points to, and a set of them has a bit for each.
ANY_HEADING = 0b1111
PERIOD = 4
_HEADINGS, _LANES, _NORTHBOUND = 10, 11, 13  # kinds of note. Lanes take two.
_RUN_LENGTH = 64 // LANES
_NOW, _LATER, _STRAYS = 0, 64, 128  # tiles
_INTERIOR = np.uint64(2 ** (64 - PERIOD) - 2**PERIOD)
# Lanes are numbered modulo 4,096, so that a set of them fits a leaf, with a bit for every four.
_RING_BYTES, _LANES_A_BIT, _LANES_A_BYTE = 128, 4, 32
# A cell's next period depends on 9×9 cells, which reach 8 lanes to either side of it.
_REACH = 2 * PERIOD


@inline
def _run_a_period(space: Workspace, tile: Any) -> None:
    """Afterwards the later rows have slid down, by one for each generation."""
    save(space.tiles, _NOW, tile)
    save(space.tiles, _LATER, transpose(tile, LANES))
    for _ in range(PERIOD):
        step_tile(CONWAY, space.logic, 0, space.tiles, _LATER)
    save(space.tiles, _LATER, transpose(load(space.tiles, _LATER, 64), _RUN_LENGTH))


@inline
def _strays(tiles: Any, heading: int, y: int) -> Any:
    """Where a later row is not what gliding would have brought to it."""
    source = tiles[uint64(_NOW + y + 1 - (heading & 2))]
    brought = source << uint64(1) if heading & 1 else source >> uint64(1)
    return (brought ^ tiles[uint64(_LATER + y + PERIOD)]) & _INTERIOR


@kernel(int64(STORE, WORKSPACE, int64, int64))
def headings(store: Store, space: Workspace, node: int, level: int) -> int:
    """Those in which the whole of a node glides, as far as its own cells can tell."""
    if not node:
        return ANY_HEADING
    note = store.branches[note_for(store, _HEADINGS, level, node, 0)]
    if note[RESULT] == UNKNOWN:
        found = ANY_HEADING
        if level == TILE_LEVEL:
            nw, ne, sw, se = children(store, node)
            _run_a_period(space, tile_of(store.leaves, nw, ne, sw, se))
            for heading in range(4):
                for y in range(PERIOD, 64 - PERIOD):
                    found &= ~((_strays(space.tiles, heading, y) != 0) << heading)
        else:
            # The corners come first, since they are at hand and often settle it.
            for part in (0, 2, 6, 8, 1, 3, 4, 5, 7):
                if found:
                    nw, ne, sw, se = ninth(store, node, part // 3, part % 3)
                    square = make_branch(store, level - 1, nw, ne, sw, se)
                    found &= headings(store, space, square, level - 1)
        note[RESULT] = found
        burn(space, 1)
    return int64(note[RESULT])


@inline
def _lanes_of_leaf(store: Store, ring: Any, leaf: int, rising: bool) -> Any:
    ring[:] = 0
    for y in range(32):
        row = uint64(store.leaves[leaf, y])
        while row:
            lane, row = lowest_one(row) + (y if rising else -y), row & row - uint64(1)
            for near in range(lane - _REACH, lane + _REACH + 1, _LANES_A_BIT):
                ring[near // _LANES_A_BYTE % _RING_BYTES] |= 1 << near // _LANES_A_BIT % 8
    return regroup(load(ring, 0, _RING_BYTES), 32)


@inline
def _turned(store: Store, ring: Any, lanes: int, by: int) -> Any:
    """A set of lanes, moved along by so many bytes."""
    whole = regroup(leaf_rows(store, lanes), 8)
    save(ring, 0, whole)
    save(ring, _RING_BYTES, whole)
    return regroup(load(ring, -by % _RING_BYTES, _RING_BYTES), 32)


@kernel(int64(STORE, WORKSPACE, int64, int64, boolean))
def lanes(store: Store, space: Workspace, node: int, level: int, rising: bool) -> int:
    """A leaf with the diagonals within reach of a node's cells: x + y if rising, or else x - y."""
    if not node:
        return 0
    note = store.branches[note_for(store, _LANES + rising, level, node, 0)]
    if note[RESULT] == UNKNOWN:
        if level == LEAF_LEVEL:
            found = _lanes_of_leaf(store, space.ring, node, rising)
        else:
            found, east = leaf_rows(store, 0), 1 << level - 1 - LEAF_LEVEL
            for quadrant in range(4):
                part = lanes(store, space, child(store, node, quadrant), level - 1, rising)
                by = (quadrant & 1) * east + (quadrant >> 1) * (east if rising else -east)
                found = found | _turned(store, space.ring, part, by)
        note[RESULT] = make_leaf(store, found)
        burn(space, 1)
    return int64(note[RESULT])


@inline
def share_a_lane(store: Store, first: int, second: int) -> bool:
    return bool(or_lanes(leaf_rows(store, first) & leaf_rows(store, second)))


@inline
def _northbound_in_tile(space: Workspace) -> Any:
    """The cells of its centre that have no stray within two cells, for some northward heading."""
    tiles = space.tiles
    held = load(tiles, _NOW + 16, 32)
    for heading in range(2):
        for y in range(12, 52):
            row = _strays(tiles, heading, y)
            row |= row << uint64(1) | row >> uint64(1)
            row |= row << uint64(1) | row >> uint64(1)
            tiles[uint64(_STRAYS + y + 1)] = row >> uint64(1) if heading else row << uint64(1)
        near = load(tiles, _STRAYS + 14, 32)
        for y in range(15, 19):
            near = near | load(tiles, _STRAYS + y, 32)
        held = held & near
    return resize((load(tiles, _NOW + 16, 32) ^ held) >> 16, 32)


@inline
def _centre(store: Store, space: Workspace, node: int, row: int, column: int) -> int:
    """The leaf in the middle of one of the nine tiles of a node of 2×2."""
    nw, ne, sw, se = ninth(store, node, row, column)
    return shift(store, nw, ne, sw, se, LEAF_LEVEL, 16, 16, space.tiles)


@kernel(int64(STORE, WORKSPACE, int64, int64))
def northbound(store: Store, space: Workspace, node: int, level: int) -> int:
    """The gliders of a node's centre that fly north. It may err, and only speed would suffer."""
    if not node:
        return 0
    note = store.branches[note_for(store, _NORTHBOUND, level, node, 0)]
    if note[RESULT] == UNKNOWN:
        nw = ne = sw = se = 0
        for quadrant in range(4):
            y, x = quadrant >> 1, quadrant & 1
            if level > TILE_LEVEL + 1:
                around = window(store, space.pieces, node, level, 3, 1 + 2 * y, 1 + 2 * x)
                found = northbound(store, space, around, level - 1)
            else:
                a, b = _centre(store, space, node, y, x), _centre(store, space, node, y, x + 1)
                c = _centre(store, space, node, y + 1, x)
                d = _centre(store, space, node, y + 1, x + 1)
                _run_a_period(space, tile_of(store.leaves, a, b, c, d))
                found = make_leaf(store, _northbound_in_tile(space))
            nw, ne, sw, se = ne, sw, se, found
        note[RESULT] = make_branch(store, level - 1, nw, ne, sw, se)
        burn(space, 4)
    return int64(note[RESULT])

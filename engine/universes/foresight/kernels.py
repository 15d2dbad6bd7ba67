"""A pattern as a list of the tiles that it can reach, each of which knows its neighbours."""

from typing import Any

from numba import int64, uint8, uint32, uint64, void

from engine.cells.bitmap import BITMAP
from engine.cells.packing import LARGEST_RECORD, append_record
from engine.cells.quadtree.nodes import LEAF_LEVEL, ROOT_LEVEL, STORE, Store, child
from engine.cells.quadtree.render import render
from engine.cells.quadtree.words import BITS, WORDS, X, Y, build, make_tile
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    LANES,
    add_lanes,
    bit_length,
    equal,
    load,
    lowest_one,
    ones_by_lane,
    or_lanes,
    save,
    top_bits,
)
from engine.universes.generation import Row, conway, counted, outcomes_of, totalistic
from engine.universes.logic import CONWAY, LOGIC, Logic

MAX_TILES = 512
SLOTS = 4 * MAX_TILES
# A row of `places`. Tile 0 is the empty one, which stands for any that is not listed.
_X, _Y, _WEST, _EAST, _NORTH, _SOUTH = range(6)
PITCH = 66  # a tile's words, between copies of the rows above and below it
KNOWN = 2  # the layer with what the viewer has
_FAR = 2**63 - 1
_PLACES = int64[:, ::1]


@inline
def _slot_of(slots: Any, places: Any, x: int, y: int) -> int:
    """Where the hash table has this tile's number, or a 0 in its stead."""
    slot = (x % SLOTS + y % SLOTS * 45) % SLOTS
    while slots[slot] and (places[slots[slot], _X] != x or places[slots[slot], _Y] != y):
        slot = (slot + 1) % SLOTS
    return slot


@inline
def _list_around(x: int, y: int, slots: Any, places: Any, count: int) -> int:
    """Add the tiles within a leaf of leaf (x, y) to so many. Gives 0 for too many, and after 0."""
    for corner in range(4):
        column, row = (x - 1 >> 1) + (corner & 1), (y - 1 >> 1) + (corner >> 1)
        slot = _slot_of(slots, places, column, row)
        if not slots[slot]:
            if count == 0 or count == len(places):
                return 0
            slots[slot], places[count, _X], places[count, _Y] = count, column, row
            count += 1
    return count


@kernel(int64(STORE, int64, int64, int64, int64, int64[::1], _PLACES, int64))
def list_for_tree(
    store: Store, node: int, level: int, x: int, y: int, slots: Any, places: Any, count: int
) -> int:
    """Do that for each leaf of a branch that starts at leaf (x, y)."""
    half = 1 << level - 1 - LEAF_LEVEL
    for quadrant in range(4):
        part = child(store, node, quadrant)
        left, top = x + half * (quadrant & 1), y + half * (quadrant >> 1)
        if part and count and half > 1:
            count = list_for_tree(store, part, level - 1, left, top, slots, places, count)
        elif part:
            count = _list_around(left, top, slots, places, count)
    return count


@kernel(int64(_PLACES, BITMAP, int64[::1], _PLACES))
def list_for_tiles(old_places: Any, cells: Any, slots: Any, places: Any) -> int:
    """Or for each quarter of some tiles that has cells."""
    count = 1
    for tile in range(1, len(old_places)):
        x, y = 2 * old_places[tile, _X], 2 * old_places[tile, _Y]
        for south in range(2):
            columns = or_lanes(load(cells, PITCH * tile + 1 + 32 * south, 32))
            for east in range(2):
                if uint32(columns >> 32 * east):
                    count = _list_around(x + east, y + south, slots, places, count)
    return count


@kernel(void(STORE, int64, _PLACES, BITMAP))
def draw_tiles(store: Store, root: int, places: Any, cells: Any) -> None:
    for tile in range(1, len(places)):
        rows = cells[tile, 1:65].reshape(1, 64)
        render(store, root, 0, places[tile, _X], places[tile, _Y], rows)


@inline
def _row(cells: Any, place: Any, tile: int, y: int) -> Row:
    middle = load(cells, PITCH * tile + y, LANES)
    west = middle << 1 | load(cells, PITCH * place[_WEST] + y, LANES) >> 63
    east = middle >> 1 | load(cells, PITCH * place[_EAST] + y, LANES) << 63
    return counted(west, middle, east)


@inline
def _step(logic: Logic, places: Any, cells: Any, following: Any) -> None:
    outcomes = outcomes_of(logic, 0)
    for tile in range(1, len(places)):
        cells[tile, 0] = cells[places[tile, _NORTH], 64]
        cells[tile, 65] = cells[places[tile, _SOUTH], 1]
    for tile in range(1, len(places)):
        place = places[tile]
        for y in range(1, 65, LANES):
            north, south = _row(cells, place, tile, y - 1), _row(cells, place, tile, y + 1)
            row = _row(cells, place, tile, y)
            if logic.kind == CONWAY:
                save(following, PITCH * tile + y, conway(north, row, south))
            else:
                save(following, PITCH * tile + y, totalistic(north, row, south, outcomes))


@inline
def _measure(places: Any, cells: Any, summary: Any) -> None:
    population, left, top, right, bottom = 0, _FAR, _FAR, -_FAR, -_FAR
    for tile in range(1, len(places)):
        rows = load(cells, PITCH * tile + 1, 64)
        columns = or_lanes(rows)
        if columns:
            x, y = 64 * places[tile, _X], 64 * places[tile, _Y]
            occupied = ~top_bits(equal(rows, 0))
            ones = add_lanes(ones_by_lane(rows))
            population += int64(ones)
            left, right = min(left, x + lowest_one(columns)), max(right, x + bit_length(columns))
            top, bottom = min(top, y + lowest_one(occupied)), max(bottom, y + bit_length(occupied))
    summary[0], summary[1], summary[2] = population, left, top
    summary[3], summary[4] = right, bottom


@inline
def _pack(places: Any, cells: Any, known: Any, window: Any, out: Any, at: int) -> int:
    """Append the window's tiles that are not as `known`, which they then are."""
    for tile in range(1, len(places)):
        column, row = places[tile, _X] - window[0], places[tile, _Y] - window[1]
        if 0 <= column < window[2] and 0 <= row < window[3]:
            rows = load(cells, PITCH * tile + 1, 64)
            if or_lanes(rows ^ load(known, PITCH * tile + 1, 64)):
                save(known, PITCH * tile + 1, rows)
                at = append_record(out, at, row * window[2] + column, 0, known[tile, 1:])
    return at


@inline
def _move_in(old_places: Any, old: Any, slots: Any, places: Any, layers: Any) -> None:
    for tile in range(1, len(places)):
        x, y = places[tile, _X], places[tile, _Y]
        places[tile, _WEST] = slots[_slot_of(slots, places, x - 1, y)]
        places[tile, _EAST] = slots[_slot_of(slots, places, x + 1, y)]
        places[tile, _NORTH] = slots[_slot_of(slots, places, x, y - 1)]
        places[tile, _SOUTH] = slots[_slot_of(slots, places, x, y + 1)]
    for was in range(1, len(old_places)):
        tile = slots[_slot_of(slots, places, old_places[was, _X], old_places[was, _Y])]
        for layer in (0, KNOWN):  # one that is no longer listed is empty, like tile 0
            save(layers[layer], PITCH * tile + 1, load(old, PITCH * was + 1, 64))


@kernel(
    int64(
        *(_PLACES, BITMAP, int64[::1], _PLACES, uint64[:, :, ::1]),
        *(LOGIC, int64, int64[::1], int64[:, ::1], uint8[::1]),
    )
)
def look_ahead(
    old_places: Any,
    old: Any,
    slots: Any,
    places: Any,
    layers: Any,
    logic: Logic,
    stride: int,
    window: Any,
    summaries: Any,
    out: Any,
) -> int:
    """Fill in as many summaries as `out` is sure to have room for, and count them.

    Each ends with where its records do. Generations take turns in the first two `layers`.
    """
    _move_in(old_places, old, slots, places, layers)
    at = layer = 0
    for index in range(len(summaries)):
        if at + LARGEST_RECORD * len(places) > len(out):
            return index
        for _ in range(stride):
            _step(logic, places, layers[layer], layers[1 - layer])
            layer = 1 - layer
        _measure(places, layers[layer], summaries[index])
        summaries[index, 5] = at = _pack(places, layers[layer], layers[KNOWN], window, out, at)
    return len(summaries)


@kernel(int64(STORE, _PLACES, BITMAP, WORDS, uint32[::1]))
def gather_tree(store: Store, places: Any, cells: Any, made: Any, scratch: Any) -> int:
    """The root of a tree of the tiles."""
    count = 0
    for tile in range(1, len(places)):
        made[count, X], made[count, Y] = 64 * places[tile, _X], 64 * places[tile, _Y]
        made[count, BITS] = node = make_tile(store, load(cells, PITCH * tile + 1, 64))
        count += node != 0
    return build(store, made[:count], True, ROOT_LEVEL, scratch)

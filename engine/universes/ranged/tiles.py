"""A board as square tiles of bytes, which exist only where there are cells or may soon be.

A tile holds two generations, by parity, so each new one overwrites the one before last. It
remembers the box in which that changed anything. Beyond the reach of all such boxes the next
generation is already in place: empty space, still lifes and blinkers cost nothing.
"""

from math import ceil
from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numba import int64, uint64, void
from numpy.typing import NDArray

from engine.cells.bitmap import TILE_LEVEL, cells_of
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import aligned_zeros, load, or_lanes
from engine.rules import LIFE, Rule
from engine.rules.grids import TORUS
from engine.supervisor import Lease, zeros
from engine.universes.ranged.law import STRIP

Box: TypeAlias = tuple[int, int, int, int]  # left, top, right, bottom

_FAR = 2**63 - 1
NO_BOX = _FAR, _FAR, -_FAR, -_FAR
# A tile's row has its corner, where its cells start, and three boxes: the cells that are due to
# be worked out, and those that changed in making an even generation and an odd one.
X, Y, START, DUE, EVEN_CHANGES, ODD_CHANGES, _FIELDS = 0, 1, 2, 3, 7, 11, 15
MISSING = -1
_LEAST_SIDE = 128
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Tiles(NamedTuple):
    side: int
    origin: tuple[int, int]  # the corner of one tile
    world: Box
    is_bounded: bool
    wraps: bool
    used: NDArray[np.int64]  # its one item counts the tiles. The later rows have empty cells.
    rows: NDArray[np.int64]
    slots: NDArray[np.int64]  # a hash table of tiles by their corners
    cells: NDArray[np.uint8]


def side_for(rule: Rule) -> int:
    """Large enough that the cells around a tile, which it must also read, are not most of them."""
    return max(_LEAST_SIDE, 1 << (2 * rule.reach).bit_length())


def most_tiles(rule: Rule) -> int:
    """That its world can need."""
    side, world = side_for(rule), cells_of(rule.world.coarsened(TILE_LEVEL))
    return ceil(world.width / side) * ceil(world.height / side)


def new_tiles(rule: Rule, capacity: int) -> Tiles:
    side, world, grid = side_for(rule), rule.world, rule.grid
    # A small grid, or a small pattern near the middle of the plane, then lies in just one tile.
    origin = cells_of(world.coarsened(TILE_LEVEL))[:2] if grid else (-side // 2, -side // 2)
    size = STRIP + capacity * 2 * side**2 + STRIP  # a strip may stick out of its tile
    cells = Lease(size).tie_to(aligned_zeros((size,), np.uint8))
    rows = zeros((capacity, _FIELDS), np.int64)
    rows[:, START], rows[:, DUE:] = STRIP + np.arange(capacity) * 2 * side**2, NO_BOX * 3
    slots = np.full(4 << capacity.bit_length(), MISSING, np.int64)
    box, wraps = (world.x, world.y, world.right, world.bottom), bool(grid and grid.shape == TORUS)
    return Tiles(side, origin, box, bool(grid), wraps, np.zeros(1, np.int64), rows, slots, cells)


TILES = numba.typeof(new_tiles(LIFE, 0))


@inline
def changes(generation: int) -> int:
    return ODD_CHANGES if generation & 1 else EVEN_CHANGES


@inline
def box_of(tiles: Tiles, tile: int, which: int) -> Box:
    row = tiles.rows[uint64(tile)]
    return row[which], row[which + 1], row[which + 2], row[which + 3]


@inline
def has_box(tiles: Tiles, tile: int, which: int) -> bool:
    return bool(tiles.rows[uint64(tile), which] != _FAR)


@inline
def set_box(tiles: Tiles, tile: int, which: int, box: Box) -> None:
    row = tiles.rows[uint64(tile)]
    row[which], row[which + 1], row[which + 2], row[which + 3] = box


@inline
def widen_box(tiles: Tiles, tile: int, which: int, box: Box) -> None:
    old = box_of(tiles, tile, which)
    both = min(old[0], box[0]), min(old[1], box[1]), max(old[2], box[2]), max(old[3], box[3])
    set_box(tiles, tile, which, both)


@inline
def place_of(tiles: Tiles, tile: int, generation: int, x: int, y: int) -> int:
    """Where in `cells` a cell of this tile is."""
    row = tiles.rows[uint64(tile)]
    return int(row[START] + ((generation & 1) * tiles.side + y - row[Y]) * tiles.side + x - row[X])


@inline
def stretch(tiles: Tiles, axis: int, start: int, end: int) -> tuple[int, int]:
    """Where a line of cells starts once it is wrapped, and how many of them share that tile."""
    length = end - start
    if tiles.wraps:
        low, high = tiles.world[axis], tiles.world[axis + 2]
        start += high - low if start < low else low - high if start >= high else 0
        length = min(length, high - start)
    return start, min(length, tiles.side - (start - tiles.origin[axis] & tiles.side - 1))


@inline
def _corner(tiles: Tiles, axis: int, position: int) -> int:
    return position - (position - tiles.origin[axis] & tiles.side - 1)


@inline
def _slot(tiles: Tiles, x: int, y: int) -> Any:
    """The one that has the tile for this cell, or else is free for it."""
    x, y = _corner(tiles, 0, x), _corner(tiles, 1, y)
    mixed = (uint64(x) * _MIXER + uint64(y)) * _MIXER
    slot = int64(mixed >> uint64(32))
    while True:
        slot &= len(tiles.slots) - 1
        tile = tiles.slots[uint64(slot)]
        if tile == MISSING or (tiles.rows[tile, X] == x and tiles.rows[tile, Y] == y):
            return uint64(slot)
        slot += 1


@inline
def find(tiles: Tiles, x: int, y: int) -> int:
    return int(tiles.slots[_slot(tiles, x, y)])


@inline
def find_or_add(tiles: Tiles, x: int, y: int) -> int:
    """MISSING if there is no room."""
    slot, tile = _slot(tiles, x, y), tiles.used[0]
    if tiles.slots[slot] == MISSING and tile < len(tiles.rows):
        tiles.rows[tile, X], tiles.rows[tile, Y] = _corner(tiles, 0, x), _corner(tiles, 1, y)
        tiles.slots[slot], tiles.used[0] = tile, tile + 1
    return int(tiles.slots[slot])


@inline
def reindex(tiles: Tiles) -> None:
    for slot in range(len(tiles.slots)):
        tiles.slots[slot] = MISSING
    for tile in range(tiles.used[0]):
        tiles.slots[_slot(tiles, tiles.rows[tile, X], tiles.rows[tile, Y])] = tile


@inline
def _is_idle(tiles: Tiles, tile: int) -> bool:
    for which in (DUE, EVEN_CHANGES, ODD_CHANGES):
        if has_box(tiles, tile, which):
            return False
    at = tiles.rows[tile, START]
    end = at + 2 * tiles.side * tiles.side
    while at < end and not or_lanes(load(tiles.cells, at, STRIP)):
        at += STRIP
    return bool(at == end)


@kernel(void(TILES))
def sweep(tiles: Tiles) -> None:
    """Free the tiles that are empty and quiet."""
    rows = tiles.rows
    for tile in range(tiles.used[0] - 1, -1, -1):
        if _is_idle(tiles, tile):
            tiles.used[0] = last = tiles.used[0] - 1
            for field in range(_FIELDS):
                rows[tile, field], rows[last, field] = rows[last, field], rows[tile, field]
    reindex(tiles)

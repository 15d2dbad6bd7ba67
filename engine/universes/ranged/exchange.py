"""Cells on their way into tiles, and out again as bit planes."""

from typing import Any

import numpy as np
from numba import boolean, int64, uint64, void

from engine.cells.bitmap import BITMAP, Bitmap, blank
from engine.cells.cells import Cells
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.nodes import ROOT_LEVEL
from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y, build, make_tiles
from engine.kernels.compiler import kernel
from engine.kernels.simd import bit_length, load, lowest_one
from engine.supervisor import empty
from engine.universes.bit_planes import plane_of
from engine.universes.ranged.tiles import (
    EVEN_CHANGES,
    MISSING,
    ODD_CHANGES,
    START,
    TILES,
    Tiles,
    find,
    find_or_add,
    place_of,
    reindex,
    widen_box,
)


@kernel(int64(TILES, WORDS))
def add_tiles(tiles: Tiles, words: Words) -> int:
    """For as many of the words as there is room for, which it counts."""
    for done in range(len(words)):
        if find_or_add(tiles, words[done, X], words[done, Y]) == MISSING:
            return done
    return len(words)


@kernel(void(TILES, TILES))
def move_tiles(source: Tiles, target: Tiles) -> None:
    """Into new ones, with room for all that are in use."""
    target.used[0] = source.used[0]
    for tile in range(source.used[0]):
        old = source.cells[source.rows[tile, START] :]
        new = target.cells[target.rows[tile, START] :]
        for at in range(2 * source.side * source.side):
            new[at] = old[at]
        for field in range(source.rows.shape[1]):
            if field != START:
                target.rows[tile, field] = source.rows[tile, field]
    reindex(target)


@kernel(void(TILES, int64, WORDS, boolean, int64))
def draw(tiles: Tiles, generation: int, words: Words, adds: bool, amount: int) -> None:
    """Set the states of these cells, or add to them. Any that have no tile are left out."""
    for word in words:
        x, y, bits = word[X], word[Y], uint64(word[BITS])
        tile = find(tiles, x, y)
        if tile != MISSING:
            box = x + lowest_one(bits), y, x + bit_length(bits), y + 1
            # Two generations from now, these cells cannot be taken to repeat either.
            for which in (EVEN_CHANGES, ODD_CHANGES):
                widen_box(tiles, tile, which, box)
            states = tiles.cells[place_of(tiles, tile, generation, x, y) :]
            while bits:
                states[lowest_one(bits)] = states[lowest_one(bits)] * adds + amount
                bits &= bits - uint64(1)


@kernel(void(TILES, int64, int64, BITMAP))
def _pack(tiles: Tiles, generation: int, plane: int, bitmap: Bitmap) -> None:
    """With the tiles side by side, in their order."""
    columns = tiles.side // 64
    for column in range(len(bitmap)):
        row: Any = tiles.rows[column // columns]
        at = place_of(tiles, column // columns, generation, row[X] + column % columns * 64, row[Y])
        for y in range(tiles.side):
            bitmap[column, y] = plane_of(load(tiles.cells, at + y * tiles.side, 64), plane, False)


def cells_in(tiles: Tiles, generation: int, plane: int) -> Cells:
    """One of the planes that `PlanesView` takes."""
    bitmap = blank(int(tiles.used[0]) * tiles.side, tiles.side)
    _pack(tiles, generation, plane, bitmap)
    arena, squares = Arena(), empty((bitmap.size // 64, 3), np.int64)
    squares = squares[: arena.run(make_tiles, bitmap, 0, 0, squares)]
    owners, squares[:, X] = np.divmod(squares[:, X], tiles.side)
    squares[:, :BITS] += tiles.rows[owners, :START]
    root = arena.run(build, squares, True, ROOT_LEVEL, np.empty(0, np.uint32))
    return Cells(arena.store, root)

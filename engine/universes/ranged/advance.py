"""Whole generations: find the cells that the last changes can reach, and step those."""

from typing import Any

from numba import int64, uint8

from engine.kernels.compiler import inline, kernel
from engine.universes.ranged.law import LAW, Law
from engine.universes.ranged.step import FUEL, GENERATION, ROW, TILE, step
from engine.universes.ranged.tiles import (
    DUE,
    MISSING,
    NO_BOX,
    TILES,
    Box,
    Tiles,
    box_of,
    changes,
    find_or_add,
    has_box,
    set_box,
    stretch,
    sweep,
    widen_box,
)

FINE, FULL, AT_THE_EDGE = range(3)
NOT_BEGUN = -1  # as the tile that a generation has got to. It is always safe to begin again.


@inline
def _make_due(tiles: Tiles, box: Box) -> bool:
    """Says whether there was room."""
    left, top, right, bottom = box
    while top < bottom:
        y, height = stretch(tiles, 1, top, bottom)
        start = left
        while start < right:
            x, width = stretch(tiles, 0, start, right)
            tile = find_or_add(tiles, x, y)
            if tile == MISSING:
                return False
            widen_box(tiles, tile, DUE, (x, y, x + width, y + height))
            start += width
        top += height
    return True


@inline
def _spread_changes(tiles: Tiles, reach: int, generation: int) -> int:
    for tile in range(tiles.used[0]):
        if has_box(tiles, tile, changes(generation)):
            left, top, right, bottom = box_of(tiles, tile, changes(generation))
            box, world = (left - reach, top - reach, right + reach, bottom + reach), tiles.world
            left, top = max(box[0], world[0]), max(box[1], world[1])
            inside = left, top, min(box[2], world[2]), min(box[3], world[3])
            if inside != box and not tiles.is_bounded:
                return AT_THE_EDGE
            if not _make_due(tiles, box if tiles.wraps else inside):
                return FULL
    return FINE


@inline
def _begin(tiles: Tiles, reach: int, generation: int) -> int:
    while True:
        outcome = _spread_changes(tiles, reach, generation)
        if outcome != FULL:
            return outcome
        sweep(tiles)
        if 4 * tiles.used[0] >= 3 * len(tiles.rows):  # it would soon need sweeping again
            return FULL


@inline
def _finish(tiles: Tiles, generation: int) -> bool:
    """Says whether anything has changed."""
    is_restless = False
    for tile in range(tiles.used[0]):
        set_box(tiles, tile, changes(generation), NO_BOX)
        is_restless |= has_box(tiles, tile, changes(generation + 1))
    return is_restless


@kernel(int64(TILES, LAW, uint8[::1], int64[::1], int64))
def advance(tiles: Tiles, law: Law, window: Any, progress: Any, goal: int) -> int:
    """Until the goal, or for as long as the fuel lasts."""
    while progress[GENERATION] < goal and progress[FUEL] > 0:
        now = progress[GENERATION]
        if progress[TILE] == NOT_BEGUN:
            outcome = _begin(tiles, law.reach, now)
            if outcome != FINE:
                return outcome
            progress[TILE] = progress[ROW] = 0
        for tile in range(progress[TILE], tiles.used[0]):
            if has_box(tiles, tile, DUE):
                progress[TILE] = tile
                if step(tiles, law, window, progress):
                    return FINE
                set_box(tiles, tile, DUE, NO_BOX)
                progress[ROW] = 0
        progress[GENERATION] = now + 1 if _finish(tiles, now) else goal
        progress[TILE] = NOT_BEGUN
        progress[FUEL] -= 1 + tiles.used[0]
    return FINE

"""HashLife's base case: the centres of 64×64 tiles after up to 16 generations.

Totalistic rules go through the adders, LANES tiles at once with a row of each in a vector. That
way, the rows that can no longer reach the centre in time are simply left out. Tiles that would
leave half of the lanes idle go alone, cut into runs.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, void
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.pointers import address_of, caller_of
from engine.kernels.simd import LANES, aligned_zeros, copy_transposed, load, resize, save, transpose
from engine.rules import LIFE, Rule
from engine.universes.generation import step_lanes, step_tile
from engine.universes.hashlife.squares import TILES_AT_ONCE, Squares, new_squares, step_in_squares
from engine.universes.logic import CIRCUIT, CONWAY, TOTALISTIC, Logic, logic_of

_ABREAST = 64 * LANES
_FIRST_CACHE = 256
_RUN_LENGTH = 64 // LANES  # of a tile that goes alone


class Tiles(NamedTuple):
    logic: Logic
    at_once: int
    rows: NDArray[np.uint64]  # that many tiles, one after another; then the same tiles, abreast
    squares: Squares
    other_rules: int  # the address of their kernel, if the rule is not Conway's


def new_tiles(rule: Rule) -> Tiles:
    logic = logic_of(rule)
    squares = new_squares(rule.table if logic.kind == CIRCUIT else None, _FIRST_CACHE)
    at_once = TILES_AT_ONCE if logic.kind == CIRCUIT else LANES
    other_rules = 0 if logic.kind == CONWAY else address_of(_step_by_other_rule)
    return Tiles(
        logic, at_once, aligned_zeros((2 * 64 * at_once,), np.uint64), squares, other_rules
    )


_STEPPING = void(numba.typeof(new_tiles(LIFE)), int64, int64, int64)
_step_at = caller_of(_STEPPING)


@inline
def _abreast(kind: int, logic: Logic, rows: Any, parity: int, generations: int) -> None:
    top = 16 - generations
    for y in range(top & -LANES, 64 - top, LANES):
        copy_transposed(rows, y, 64, _ABREAST + y * LANES, LANES)
    start = _ABREAST + top * LANES
    for done in range(generations):
        step_lanes(kind, logic, parity + done & 1, rows, start, 32 + 2 * (generations - done))
    for y in range(0, 32, LANES):
        copy_transposed(rows, start + y * LANES, LANES, y, 64)


@inline
def _alone(kind: int, logic: Logic, rows: Any, start: int, parity: int, generations: int) -> None:
    save(rows, start, transpose(load(rows, start, 64), LANES))
    for done in range(generations):
        step_tile(kind, logic, parity + done & 1, rows, start)
    save(rows, start, transpose(load(rows, start, 64), _RUN_LENGTH))
    save(rows, start, load(rows, start + 16 + generations, 32))  # they have slid down


@inline
def _add_up(kind: int, logic: Logic, rows: Any, count: int, parity: int, generations: int) -> None:
    if count > LANES // 2:
        _abreast(kind, logic, rows, parity, generations)
    else:
        for start in range(0, 64 * count, 64):
            _alone(kind, logic, rows, start, parity, generations)


@kernel(_STEPPING)
def _step_by_other_rule(tiles: Tiles, count: int, parity: int, generations: int) -> None:
    """Compiled apart from HashLife itself, so that a first board need not wait for it."""
    if tiles.logic.kind == CIRCUIT:
        step_in_squares(tiles.squares, tiles.rows, count, parity, generations)
    else:
        _add_up(TOTALISTIC, tiles.logic, tiles.rows, count, parity, generations)


@inline
def step_tiles(tiles: Tiles, count: int, parity: int, generations: int) -> None:
    """Advance the first few tiles, so that `centre_of` gives their futures."""
    if tiles.logic.kind == CONWAY:
        _add_up(CONWAY, tiles.logic, tiles.rows, count, 0, generations)
    else:
        _step_at(tiles.other_rules, (tiles, count, parity, generations))


@inline
def centre_of(rows: Any, tile: int) -> Any:
    return resize(load(rows, 64 * tile, 32) >> 16, 32)

"""HashLife for two states. Its base case is a 64×64 tile: see tiles.py."""

from contextlib import suppress
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.cells.bitmap import TILE_LEVEL
from engine.cells.quadtree.nodes import (
    NE,
    NW,
    SE,
    STORE,
    SW,
    Store,
    children,
    grandchild,
    home_slot,
    leaf_digest,
    make_leaf,
    tile_of,
)
from engine.errors import LimitError
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import LANES, aligned_empty, load, prefetch, resize, save
from engine.rules import LIFE, Rule
from engine.supervisor import optional
from engine.universes.hashlife.descent import (
    Descent,
    Step,
    begin,
    descend,
    new_descent,
    recall,
    remember,
)
from engine.universes.hashlife.joins import join_at
from engine.universes.hashlife.seats import BATCH, is_in_team, make_leaf_in_team
from engine.universes.hashlife.squares import new_squares
from engine.universes.hashlife.tiles import Tiles, centre_of, new_tiles, step_tiles
from engine.universes.logic import CIRCUIT

_FUEL_FOR_A_TILE = 1, 3, 8  # by the kind of logic; any larger node takes 1


class Stepper(NamedTuple):
    descent: Descent
    tiles: Tiles
    centres: NDArray[np.uint32]  # the rows of the future of each tile of a batch


def new_stepper(rule: Rule) -> Stepper:
    descent, centres = new_descent(np.zeros(1, np.int64)), aligned_empty((4 * BATCH, 32), np.uint32)
    return Stepper(descent, new_tiles(rule), centres)


def with_cache(stepper: Stepper, rule: Rule, size: int) -> Stepper:
    """One that keeps so many squares, if its rule has a use for them and memory allows."""
    if stepper.tiles.logic.kind == CIRCUIT:
        with suppress(LimitError), optional():
            tiles = stepper.tiles._replace(squares=new_squares(rule.table, size))
            return stepper._replace(tiles=tiles)
    return stepper


STEPPER = numba.typeof(new_stepper(LIFE))


@inline
def _lay_inner_tile(store: Store, node: int, quadrant: int, rows: Any, at: int) -> None:
    """The tile around one quadrant of the centre of 2×2 tiles. It lies across 3×3 leaves."""
    column = quadrant & 1
    for y in range(16, 80, 16):
        row, within = (quadrant >> 1) + (y >> 5), y & 31
        west = load(store.leaves, 32 * grandchild(store, node, row, column) + within, 16)
        middle = load(store.leaves, 32 * grandchild(store, node, row, column + 1) + within, 16)
        east = load(store.leaves, 32 * grandchild(store, node, row, column + 2) + within, 16)
        cells = resize(west, 64) >> 16 | resize(middle, 64) << 16 | resize(east, 64) << 48
        save(rows, at + y - 16, cells)


@inline
def _lay_tiles(store: Store, nodes: Any, first: int, count: int, is_brief: bool, rows: Any) -> None:
    """Some of the tiles that these nodes are, or have. The leaves of the next are sent for."""
    for tile in range(first, first + count):
        at = 64 * (tile - first)
        if is_brief:
            _lay_inner_tile(store, int64(nodes[uint64(tile >> 2)]), tile & 3, rows, at)
            continue
        nw, ne, sw, se = children(store, int64(nodes[uint64(tile)]))
        save(rows, at, tile_of(store.leaves, nw, ne, sw, se))
        for leaf in children(store, int64(nodes[uint64(min(tile + LANES, len(nodes) - 1))])):
            prefetch(store.leaves, 32 * leaf)
            prefetch(store.leaves, 32 * leaf + 16)


@inline
def _set_aside(store: Store, rows: Any, centres: Any, first: int, count: int) -> None:
    """Keep the centres of stepped tiles until the slots of their leaves have arrived."""
    for tile in range(count):
        centre = centre_of(rows, tile)
        save(centres, 32 * (first + tile), centre)
        prefetch(store.leaf_slots, home_slot(store.leaf_slots, leaf_digest(centre)))


@inline
def _remember_all(store: Store, descent: Descent, nodes: Any, step: Step, centres: Any) -> None:
    seat, leaves = descent.seat, descent.parts[uint64(step.base)]  # of the future of one node
    is_brief = step.base > TILE_LEVEL
    each = 4 if is_brief else 1
    for index in range(len(nodes)):
        for tile in range(each):
            rows = load(centres, 32 * (each * index + tile), 32)
            if is_in_team(seat):
                leaves[uint64(tile)] = make_leaf_in_team(store, seat, rows)
            else:
                leaves[uint64(tile)] = make_leaf(store, rows)
        future = int64(leaves[0])
        if is_brief:
            nw, ne = int64(leaves[NW]), int64(leaves[NE])
            sw, se = int64(leaves[SW]), int64(leaves[SE])
            future = join_at(store, seat, int64(TILE_LEVEL), nw, ne, sw, se)
        remember(store, int64(nodes[uint64(index)]), step.base, step, future)


@kernel(int64(STORE, STEPPER, int64, int64, int64, int64))
def evolve(store: Store, stepper: Stepper, root: int, top: int, power: int, parity: int) -> int:
    """The centre of a node after 2**power generations, or after its full step if that is less."""
    # A brief step of 2×2 tiles is quicker to run again than to look up in pieces.
    is_brief, generations = power <= TILE_LEVEL - 2, 1 << min(power, TILE_LEVEL - 2)
    step, tiles = Step(power, parity, top, TILE_LEVEL + is_brief), stepper.tiles
    level = begin(stepper.descent, root, step)
    while True:
        size = descend(store, stepper.descent, level, step)
        if not size:
            return recall(store, root, top, step)
        nodes, total = stepper.descent.batches[step.base, :size], 4 * size if is_brief else size
        for first in range(0, total, tiles.at_once):
            count = min(tiles.at_once, total - first)
            _lay_tiles(store, nodes, first, count, is_brief, tiles.rows)
            step_tiles(tiles, count, parity, generations)
            _set_aside(store, tiles.rows, stepper.centres, first, count)
        _remember_all(store, stepper.descent, nodes, step, stepper.centres)
        stepper.descent.fuel[0] -= total * _FUEL_FOR_A_TILE[tiles.logic.kind]
        level = step.base + 1

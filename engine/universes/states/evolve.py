"""HashLife on a tree of bytes. Its base case, a *tile*, is 32×32, or 16×16 in a tree of quads."""

from contextlib import suppress
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import (
    STORE,
    UNKNOWN,
    Store,
    children,
    home_slot,
    ninth,
)
from engine.errors import LimitError
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import aligned_empty, load, or_lanes, prefetch, save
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
from engine.universes.hashlife.seats import BATCH, Seat, add_leaf_in_team, is_in_team
from engine.universes.states.law import Law, law_of, step_strip
from engine.universes.states.quads import QUAD_LEAF_WORDS, future_quads, new_cache
from engine.universes.states.tree import (
    FIRST_SQUARE,
    LEAF_WORDS,
    SECOND_SQUARE,
    SIDE,
    STRIDE,
    Canvas,
    digest_of,
    has_quads,
    lay_leaves,
    leaf_level,
    leaf_of,
    new_canvas,
    words_at,
)

FEWEST_WINDOWS = 2**12  # in a rule file's cache
_RIM = SIDE // 2
_FUEL_FOR_BYTES, _FUEL_FOR_QUADS = 3, 1  # a tile of them


class Stepper(NamedTuple):
    law: Law
    canvas: Canvas
    descent: Descent
    parts: NDArray[np.int64]
    cache: NDArray[np.uint64]
    centres: NDArray[np.uint32]  # the words of the future of each tile of a batch


def new_stepper(rule: Rule) -> Stepper:
    descent, parts = new_descent(np.zeros(1, np.int64)), np.zeros(9, np.int64)
    cache = new_cache(FEWEST_WINDOWS if rule.file else 0)
    centres = aligned_empty((BATCH, LEAF_WORDS), np.uint32)
    return Stepper(law_of(rule), new_canvas(), descent, parts, cache, centres)


def with_cache(stepper: Stepper, windows: int) -> Stepper:
    """One that keeps so many, if its rule has a use for them and memory allows."""
    if len(stepper.cache) not in (0, windows):
        with suppress(LimitError), optional():
            return stepper._replace(cache=new_cache(windows))
    return stepper


@inline
def _future_bytes(
    store: Store, stepper: Stepper, leaves: Any, generations: int, parity: int
) -> Any:
    """The two squares take turns, and each generation needs one row fewer at either end."""
    nw, ne, sw, se = leaves
    lay_leaves(store, stepper.canvas, nw, ne, sw, se)
    cells, now, then = stepper.canvas.cells, 0, SECOND_SQUARE - FIRST_SQUARE
    for done in range(generations):
        reach = generations - 1 - done
        strip = FIRST_SQUARE + (_RIM - reach) * STRIDE, STRIDE, STRIDE, SIDE + 2 * reach
        source, target, turn = cells[now:], cells[then:], parity + done & 1
        has_changed = step_strip(stepper.law, turn, source, target, strip)
        if not (has_changed or stepper.law.strobes):
            break
        now, then = then, now
    return words_at(stepper.canvas, FIRST_SQUARE + now + _RIM * STRIDE + _RIM)


@inline
def _set_aside(store: Store, stepper: Stepper, index: int, words: Any) -> None:
    """Keep a centre until the slot of its leaf has arrived."""
    save(stepper.centres, LEAF_WORDS * index, words)
    prefetch(store.leaf_slots, home_slot(store.leaf_slots, digest_of(words)))


@inline
def _step_tile(
    store: Store, stepper: Stepper, index: int, leaves: Any, generations: int, parity: int
) -> None:
    if has_quads(store):
        _set_aside(store, stepper, index, future_quads(store, stepper, leaves, generations))
    else:
        words = _future_bytes(store, stepper, leaves, generations, parity)
        _set_aside(store, stepper, index, words)
    stepper.descent.fuel[0] -= _FUEL_FOR_QUADS if has_quads(store) else _FUEL_FOR_BYTES


@inline
def _leaf_for(store: Store, seat: Seat, words: Any) -> int:
    if is_in_team(seat) and or_lanes(words):
        return add_leaf_in_team(store, seat, words, store.leaves.shape[1], digest_of(words))
    return leaf_of(store, words)


@inline
def _centre_leaf(store: Store, stepper: Stepper, index: int) -> int:
    seat, at = stepper.descent.seat, LEAF_WORDS * index
    if has_quads(store):
        return _leaf_for(store, seat, load(stepper.centres, at, QUAD_LEAF_WORDS))
    return _leaf_for(store, seat, load(stepper.centres, at, LEAF_WORDS))


@inline
def _settle_tiles(store: Store, stepper: Stepper, tiles: Any, step: Step) -> None:
    """Remember their futures. If the fuel runs out first, the next descent gives up."""
    level, done = leaf_level(store) + 1, 0
    generations = 1 << min(step.power, level - 2)
    for tile in tiles:
        for leaf in children(store, int64(tile)):
            prefetch(store.leaves, store.leaves.shape[1] * leaf)
    while done < len(tiles) and (not done or stepper.descent.fuel[0] >= 0):
        leaves = children(store, int64(tiles[uint64(done)]))
        _step_tile(store, stepper, done, leaves, generations, step.parity)
        done += 1
    for index in range(done):
        future = _centre_leaf(store, stepper, index)
        remember(store, int64(tiles[uint64(index)]), level, step, future)


@inline
def _inner_tiles(store: Store, stepper: Stepper, node: int, tiles: Any) -> None:
    """The four around the quadrants of the centre of 2×2 tiles. Their leaves have to be cut out."""
    parts, level = stepper.parts, leaf_level(store) + 1
    for index in range(9):
        nw, ne, sw, se = leaves = ninth(store, node, index // 3, index % 3)
        parts[index] = 0
        if nw | ne | sw | se:
            _step_tile(store, stepper, 0, leaves, 0, 0)
            parts[index] = _centre_leaf(store, stepper, 0)
    for quadrant in range(4):
        at = 3 * (quadrant >> 1) + (quadrant & 1)
        nw, ne, sw, se = parts[at], parts[at + 1], parts[at + 3], parts[at + 4]
        tiles[quadrant] = join_at(store, stepper.descent.seat, level, nw, ne, sw, se)


@inline
def _settle_briefly(store: Store, stepper: Stepper, node: int, step: Step) -> None:
    """Remember the future of 2×2 tiles, after a short step."""
    tiles, level = stepper.descent.parts[uint64(step.base)], step.base - 1
    _inner_tiles(store, stepper, node, tiles)
    for quadrant in range(4):
        if recall(store, int64(tiles[quadrant]), level, step) == UNKNOWN:
            _settle_tiles(store, stepper, tiles[quadrant : quadrant + 1], step)
        tiles[quadrant] = recall(store, int64(tiles[quadrant]), level, step)
    nw, ne, sw, se = int64(tiles[0]), int64(tiles[1]), int64(tiles[2]), int64(tiles[3])
    future = join_at(store, stepper.descent.seat, level, nw, ne, sw, se)
    remember(store, node, step.base, step, future)


@kernel(int64(STORE, numba.typeof(new_stepper(LIFE)), int64, int64, int64, int64))
def evolve(store: Store, stepper: Stepper, root: int, top: int, power: int, parity: int) -> int:
    """The centre of a node after 2**power generations, or after its full step if that is less."""
    tile_level = leaf_level(store) + 1
    step = Step(power, parity, top, tile_level + (power <= tile_level - 2))
    level = begin(stepper.descent, root, step)
    while True:
        count = descend(store, stepper.descent, level, step)
        if not count:
            return recall(store, root, top, step)
        nodes, level = stepper.descent.batches[step.base, :count], step.base + 1
        if step.base == tile_level:
            _settle_tiles(store, stepper, nodes, step)
            continue
        for node in nodes:
            _settle_briefly(store, stepper, int64(node), step)
            if stepper.descent.fuel[0] < 0:
                break

"""Quadtrees whose leaves are 16×16 bytes, or 8×8 in quads (see quads.py).

Their branches are as in quadtree/nodes.py.
"""

from itertools import count
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint32, uint64, void
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.cells.quadtree import nodes
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.edit import note_for
from engine.cells.quadtree.nodes import (
    BRANCHES,
    LEAVES,
    RESULT,
    ROOT_LEVEL,
    STORE,
    UNKNOWN,
    Store,
    child,
    children,
    find_or_add_leaf,
    make_branch,
    widen,
)
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import add_lanes, aligned_zeros, load, or_lanes, resize, save
from engine.universes.states.quads import QUAD_LEAF_LEVEL, QUAD_LEAF_WORDS, lay_quad, lift_quad

LEAF_LEVEL, SIDE = 4, 16
LEAF_WORDS, _WORDS_A_ROW = SIDE * SIDE // 4, SIDE // 4
_MULTIPLIERS = np.random.default_rng(1987).integers(0, 2**32, LEAF_WORDS, np.uint32) | np.uint32(1)
# A canvas has two squares of 32×32, each with a spare row above and below.
STRIDE = 2 * SIDE
FIRST_SQUARE, SECOND_SQUARE = 2 * STRIDE, 36 * STRIDE
_overlays = count()


class Canvas(NamedTuple):
    """Where leaves are laid out to be worked on. Its two arrays are the same memory."""

    cells: NDArray[np.uint8]
    words: NDArray[np.uint32]


def new_canvas() -> Canvas:
    cells = aligned_zeros((2 * SECOND_SQUARE,), np.uint8)
    return Canvas(cells, cells.view(np.uint32))


CANVAS = numba.typeof(new_canvas())


@inline
def digest_of(words: Any) -> Any:
    total = add_lanes(resize(words, 64) * resize(load(_MULTIPLIERS, 0, words), 64))
    return (total ^ total >> 32) * uint64(0x9E3779B97F4A7C15)


@inline
def leaf_of(store: Store, words: Any) -> int:
    if not or_lanes(words):
        return 0
    return find_or_add_leaf(store, words, store.leaves.shape[1], digest_of(words))


@inline
def _lay_leaf(store: Store, leaf: int, canvas: Canvas, at: int) -> None:
    for row in range(SIDE):
        words = load(store.leaves, LEAF_WORDS * leaf + _WORDS_A_ROW * row, _WORDS_A_ROW)
        save(canvas.words, at + STRIDE * row >> 2, words)


@inline
def has_quads(store: Store) -> bool:
    return store.leaves.shape[1] != LEAF_WORDS


@inline
def leaf_level(store: Store) -> int:
    return QUAD_LEAF_LEVEL if has_quads(store) else LEAF_LEVEL


@inline
def lay_leaves(store: Store, canvas: Canvas, nw: int, ne: int, sw: int, se: int) -> None:
    """Four leaves, as the first square."""
    _lay_leaf(store, nw, canvas, FIRST_SQUARE)
    _lay_leaf(store, ne, canvas, FIRST_SQUARE + SIDE)
    _lay_leaf(store, sw, canvas, FIRST_SQUARE + SIDE * STRIDE)
    _lay_leaf(store, se, canvas, FIRST_SQUARE + SIDE * STRIDE + SIDE)


@inline
def words_at(canvas: Canvas, at: int) -> Any:
    """Of the leaf that lies at this place on the canvas. It may spoil the second square's foot."""
    spare = len(canvas.words) - LEAF_WORDS
    for row in range(SIDE):
        words = load(canvas.words, at + STRIDE * row >> 2, _WORDS_A_ROW)
        save(canvas.words, spare + _WORDS_A_ROW * row, words)
    return load(canvas.words, spare, LEAF_WORDS)


@kernel(int64(STORE, CANVAS, int64))
def _lift_leaf(store: Store, canvas: Canvas, at: int) -> int:
    return leaf_of(store, words_at(canvas, at))


@kernel(void(STORE, CANVAS, int64, int64, int64))
def _lay_quads(store: Store, canvas: Canvas, node: int, level: int, at: int) -> None:
    if level == QUAD_LEAF_LEVEL:
        for index in range(QUAD_LEAF_WORDS):
            place = at + 2 * (STRIDE * (index >> 2) + (index & 3))
            lay_quad(canvas.cells, place, STRIDE, int64(store.leaves[node, index]))
        return
    for quadrant in range(4):
        place = at + (STRIDE * (quadrant >> 1) + (quadrant & 1) << level - 1)
        _lay_quads(store, canvas, child(store, node, quadrant), level - 1, place)


@kernel(int64(STORE, CANVAS, int64, int64))
def _lift_quads(store: Store, canvas: Canvas, level: int, at: int) -> int:
    if level == QUAD_LEAF_LEVEL:
        for index in range(QUAD_LEAF_WORDS):
            place = at + 2 * (STRIDE * (index >> 2) + (index & 3))
            canvas.words[index] = lift_quad(canvas.cells, place, STRIDE)
        return leaf_of(store, load(canvas.words, 0, QUAD_LEAF_WORDS))
    below, half = level - 1, 1 << level - 1
    south = at + half * STRIDE
    nw, ne = _lift_quads(store, canvas, below, at), _lift_quads(store, canvas, below, at + half)
    sw = _lift_quads(store, canvas, below, south)
    return make_branch(store, level, nw, ne, sw, _lift_quads(store, canvas, below, south + half))


@inline
def lay_square(store: Store, canvas: Canvas, node: int) -> None:
    """A node of 32×32, as the first square."""
    if has_quads(store):
        _lay_quads(store, canvas, node, nodes.LEAF_LEVEL, FIRST_SQUARE)
    else:
        nw, ne, sw, se = children(store, node)
        lay_leaves(store, canvas, nw, ne, sw, se)


@inline
def _lift_square(store: Store, canvas: Canvas) -> int:
    if has_quads(store):
        return _lift_quads(store, canvas, nodes.LEAF_LEVEL, FIRST_SQUARE)
    south = FIRST_SQUARE + SIDE * STRIDE
    nw, ne = _lift_leaf(store, canvas, FIRST_SQUARE), _lift_leaf(store, canvas, FIRST_SQUARE + SIDE)
    sw, se = _lift_leaf(store, canvas, south), _lift_leaf(store, canvas, south + SIDE)
    return make_branch(store, nodes.LEAF_LEVEL, nw, ne, sw, se)


@kernel(int64(STORE, STORE, uint32[:, ::1], int64, int64))
def _copy_tree(source: Store, target: Store, copies: Any, node: int, level: int) -> int:
    kind = LEAVES if level == leaf_level(source) else BRANCHES
    if node and not copies[kind, node]:
        if kind == LEAVES and has_quads(source):
            quads = load(source.leaves, QUAD_LEAF_WORDS * node, QUAD_LEAF_WORDS)
            copies[kind, node] = leaf_of(target, quads)
        elif kind == LEAVES:
            copies[kind, node] = leaf_of(target, load(source.leaves, LEAF_WORDS * node, LEAF_WORDS))
        else:
            nw = _copy_tree(source, target, copies, child(source, node, 0), level - 1)
            ne = _copy_tree(source, target, copies, child(source, node, 1), level - 1)
            sw = _copy_tree(source, target, copies, child(source, node, 2), level - 1)
            se = _copy_tree(source, target, copies, child(source, node, 3), level - 1)
            copies[kind, node] = make_branch(target, level, nw, ne, sw, se)
    return int64(copies[kind, node])


class ByteArena(Arena):
    leaf_words, copy_tree = LEAF_WORDS, staticmethod(_copy_tree)

    def painted(self, root: int, alive: Cells, dead: Cells) -> int:
        """A tree with some cells emptied, and then others put in their states."""
        root = self.run(widen, root, ROOT_LEVEL)
        root = self._overlaid(root, dead.occupied, keep=0, add=0)
        root = self._overlaid(root, alive.occupied, keep=0, add=1)
        for bit, plane in enumerate(alive.planes):
            root = self._overlaid(root, plane, keep=255, add=1 << bit)
        return root

    def _overlaid(self, root: int, brush: Cells, keep: int, add: int) -> int:
        if not brush:
            return root
        job = np.array([1 + next(_overlays) % 2**31, keep, add])
        return self.run(_overlay, root, *brush.compact().tree, ROOT_LEVEL, job, new_canvas())


class QuadArena(ByteArena):
    leaf_words = QUAD_LEAF_WORDS


@inline
def _overlay_tile(store: Store, node: int, rows: Any, job: Any, canvas: Canvas) -> int:
    lay_square(store, canvas, node)
    for y in range(STRIDE):
        row = canvas.cells[FIRST_SQUARE + STRIDE * y :]
        for x in range(STRIDE if rows[y] else 0):
            row[x] = (row[x] & job[1]) + job[2] if rows[y] >> x & 1 else row[x]
    return _lift_square(store, canvas)


@kernel(int64(STORE, int64, STORE, int64, int64, int64[::1], CANVAS))
def _overlay(
    store: Store, node: int, brushes: Store, brush: int, level: int, job: Any, canvas: Canvas
) -> int:
    """Under a two-state brush, mask each state and add to it. `job` is a name and those numbers."""
    if not brush:
        return node
    note = store.branches[note_for(store, job[0], level, node, brush)]
    if note[RESULT] == UNKNOWN:
        if level == nodes.LEAF_LEVEL:
            note[RESULT] = _overlay_tile(store, node, brushes.leaves[brush], job, canvas)
        else:
            old, new, below = children(store, node), children(brushes, brush), level - 1
            nw = _overlay(store, old[0], brushes, new[0], below, job, canvas)
            ne = _overlay(store, old[1], brushes, new[1], below, job, canvas)
            sw = _overlay(store, old[2], brushes, new[2], below, job, canvas)
            se = _overlay(store, old[3], brushes, new[3], below, job, canvas)
            note[RESULT] = make_branch(store, level, nw, ne, sw, se)
    return int64(note[RESULT])

"""The node store: every distinct square of cells is one row of a numpy array.

A node of level L is a square of side 2**L. Leaves (level 5) are 32 rows of 32 bits. Branches
(level 6 and up) name their four quadrants. Node 0 is the empty square at every level. A root is
centred on the origin. At level 64 it spans exactly the int64 coordinates, and edits widen it to
that, so that any two trees line up.

Nodes are only ever appended. A kernel that runs out of rows raises `StoreFullError`, and its
caller makes room and tries again.
"""

import mmap
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint32, uint64, void
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    add_lanes,
    aligned_empty,
    aligned_zeros,
    count_ones,
    equal,
    load,
    lowest_one,
    or_lanes,
    pick,
    resize,
    save,
    top_bits,
)

LEAF_LEVEL, ROOT_LEVEL = 5, 64
# A branch's columns. The last three remember what was computed from it.
NW, NE, SW, SE, LEVEL, RESULT, SHORT_RESULT, SHORT_STEP = range(8)
UNKNOWN = 0xFFFFFFFF
LEAVES, BRANCHES = range(2)
SLOT_BYTES = 16  # each node has two
BRANCH_BYTES = 32 + 48  # with its summary

_WORDS_WORTH_MAPPING = 2**14
_MULTIPLIERS = np.random.default_rng(1970).integers(0, 2**64, 32, np.uint64) | np.uint64(1)


class StoreFullError(Exception):
    pass


class Store(NamedTuple):
    leaves: NDArray[np.uint32]
    branches: NDArray[np.uint32]
    # Open-addressed hash tables. A slot is the top half of a hash, then a node; 0 is vacant.
    leaf_slots: NDArray[np.uint64]
    branch_slots: NDArray[np.uint64]
    used: NDArray[np.int64]  # how many LEAVES and BRANCHES
    summaries: NDArray[np.uint64]  # see measure.py


def new_store(leaves: int, branches: int, leaf_words: int = 32) -> Store:
    """Both capacities must be powers of two."""
    store = Store(
        aligned_empty((leaves, leaf_words), np.uint32),
        aligned_empty((branches, 8), np.uint32),
        np.zeros(2 * leaves, np.uint64),
        aligned_zeros((2 * branches,), np.uint64),
        np.ones(2, np.int64),
        new_summaries(branches),
    )
    store.leaves[0] = store.branches[0] = 0
    return store


def new_summaries(branches: int) -> NDArray[np.uint64]:
    """Few are used, and pages straight from the system cost nothing until they are written to."""
    if (words := 6 * branches) < _WORDS_WORTH_MAPPING:
        return np.zeros((branches, 6), np.uint64)
    pages = mmap.mmap(-1, 8 * words, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, np.uint64).reshape(-1, 6)


STORE = numba.typeof(new_store(1, 1))


@inline
def home_slot(slots: Any, digest: Any) -> Any:
    """The top bits choose, so a table can be enlarged in one orderly pass."""
    return digest >> 64 - count_ones(len(slots) - 1)


@inline
def _claim(store: Store, kind: int, capacity: int, slots: Any, slot: Any, digest: Any) -> int:
    node: int = store.used[kind]
    if node == capacity:
        raise StoreFullError
    store.used[kind] = node + 1
    slots[slot] = digest >> 32 << 32 | uint64(node)
    return node


@inline
def leaf_digest(rows: Any) -> Any:
    return add_lanes(resize(rows, 64) * load(_MULTIPLIERS, 0, 32))


@inline
def find_or_add_leaf(store: Store, words: Any, size: int, digest: Any) -> int:
    """For a leaf of any kind that is not empty, as a vector of `size` words."""
    slots = store.leaf_slots
    slot = home_slot(slots, digest)
    while slots[slot]:
        node: int = int64(uint32(slots[slot]))
        is_alike = not (slots[slot] ^ digest) >> 32
        if is_alike and not or_lanes(load(store.leaves, size * node, words) ^ words):
            return node
        slot = slot + uint64(1) & uint64(len(slots) - 1)
    node = _claim(store, LEAVES, len(store.leaves), slots, slot, digest)
    save(store.leaves, size * node, words)
    return node


@inline
def make_leaf(store: Store, rows: Any) -> int:
    """The leaf with this vector of 32 rows."""
    return find_or_add_leaf(store, rows, 32, leaf_digest(rows)) if or_lanes(rows) else 0


@inline
def pair(west: int, east: int) -> Any:
    """Two nodes side by side, as they lie in a branch's row."""
    return uint64(west) | uint64(east) << 32


@inline
def branch_digest(level: int, north: Any, south: Any) -> Any:
    mixed = north * _MULTIPLIERS[0] + south * _MULTIPLIERS[1] + uint64(level)
    return (mixed ^ mixed >> 32) * _MULTIPLIERS[2]


@inline
def join(store: Store, level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """The branch of this level with these quadrants."""
    if not nw | ne | sw | se:
        return 0
    slots, digest = store.branch_slots, branch_digest(level, pair(nw, ne), pair(sw, se))
    slot = home_slot(slots, digest)
    while slots[slot]:
        if not (slots[slot] ^ digest) >> 32:
            row = store.branches[uint32(slots[slot])]
            differs = row[NW] ^ nw | row[NE] ^ ne | row[SW] ^ sw | row[SE] ^ se
            if not differs and row[LEVEL] == level:
                return int64(uint32(slots[slot]))
        slot = slot + uint64(1) & uint64(len(slots) - 1)
    node = _claim(store, BRANCHES, len(store.branches), slots, slot, digest)
    row = store.branches[uint64(node)]
    row[NW], row[NE], row[SW], row[SE] = nw, ne, sw, se
    row[LEVEL], row[RESULT], row[SHORT_STEP] = level, UNKNOWN, UNKNOWN
    return node


@inline
def child(store: Store, node: int, quadrant: int) -> int:
    return int64(store.branches[uint64(node), uint64(quadrant)])


@inline
def children(store: Store, node: int) -> tuple[int, int, int, int]:
    row = store.branches[uint64(node)]
    return int64(row[NW]), int64(row[NE]), int64(row[SW]), int64(row[SE])


@inline
def grandchild(store: Store, node: int, row: int, column: int) -> int:
    """One of the 4×4 squares that are two levels below a node."""
    return child(store, child(store, node, row & 2 | column >> 1), (row & 1) << 1 | column & 1)


@inline
def ninth(store: Store, node: int, row: int, column: int) -> tuple[int, int, int, int]:
    """The quadrants of one of the 3×3 overlapping squares that are one level below a node."""
    return (
        grandchild(store, node, row, column),
        grandchild(store, node, row, column + 1),
        grandchild(store, node, row + 1, column),
        grandchild(store, node, row + 1, column + 1),
    )


@inline
def leaf_rows(store: Store, leaf: int) -> Any:
    return load(store.leaves, 32 * leaf, 32)


@inline
def tile_of(leaves: NDArray[np.uint32], nw: int, ne: int, sw: int, se: int) -> Any:
    """Four leaves as one vector of 64 rows."""
    west = pick(load(leaves, 32 * nw, 32), load(leaves, 32 * sw, 32), 0, 64)
    east = pick(load(leaves, 32 * ne, 32), load(leaves, 32 * se, 32), 0, 64)
    return resize(west, 64) | resize(east, 64) << 32


@kernel(int64(STORE, int64, int64, int64, int64, int64))
def make_branch(store: Store, level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """`join` as a plain call, for code that is not hot."""
    return join(store, level, nw, ne, sw, se)


@kernel(int64(STORE, int64, int64))
def widen(store: Store, root: int, level: int) -> int:
    """The same cells around the origin, in a root of at least this level."""
    nw, ne, sw, se = children(store, root)
    for inner in range(store.branches[root, LEVEL], level):
        nw, ne = make_branch(store, inner, 0, 0, 0, nw), make_branch(store, inner, 0, 0, ne, 0)
        sw, se = make_branch(store, inner, 0, sw, 0, 0), make_branch(store, inner, se, 0, 0, 0)
    return make_branch(store, max(level, store.branches[root, LEVEL]), nw, ne, sw, se)


def level_of(store: Store, root: int) -> int:
    return int(store.branches[root, LEVEL]) or ROOT_LEVEL


@kernel(void(uint64[::1], uint64[::1]))
def rehash(old: NDArray[np.uint64], new: NDArray[np.uint64]) -> None:
    """Takes 64 slots at once, since whether each is vacant cannot be guessed."""
    for start in range(0, len(old), 64):
        taken = ~top_bits(equal(load(old, start, 64), 0))
        while taken:
            entry = old[uint64(start + lowest_one(taken))]
            slot = home_slot(new, entry)
            while new[slot]:
                slot = slot + uint64(1) & uint64(len(new) - 1)
            new[slot], taken = entry, taken & taken - uint64(1)


@kernel(int64(STORE, STORE, uint32[:, ::1], int64, int64))
def copy_tree(source: Store, target: Store, copies: Any, node: int, level: int) -> int:
    """`copies[LEAVES or BRANCHES, node]` remembers the copies made so far; start it at zero."""
    kind = LEAVES if level == LEAF_LEVEL else BRANCHES
    if node and not copies[kind, node]:
        if kind == LEAVES:
            copies[kind, node] = make_leaf(target, leaf_rows(source, node))
        else:
            nw, ne, sw, se = children(source, node)
            nw = copy_tree(source, target, copies, nw, level - 1)
            ne = copy_tree(source, target, copies, ne, level - 1)
            sw = copy_tree(source, target, copies, sw, level - 1)
            se = copy_tree(source, target, copies, se, level - 1)
            copies[kind, node] = join(target, level, nw, ne, sw, se)
    return int64(copies[kind, node])

"""The parts of the RLE and macrocell writers that only many states need, compiled on first use."""

from typing import Any

from numba import int64, uint8, uint32, uint64

from engine.cells.cells import NOTHING, Cells
from engine.cells.quadtree.nodes import BRANCHES, LEAVES, STORE, Store, child, make_branch
from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y
from engine.formats.run_writing import append_run, finish
from engine.formats.runs import LETTERS
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.universes.states.tree import LEAF_LEVEL, SIDE, ByteArena

_EMPTY_TAG, _ROW_TAG, _A, _FIRST_PREFIX = b".$Ap"


@inline
def _tag(state: int) -> int:
    prefix, letter = divmod(state - 1, LETTERS)
    return (_FIRST_PREFIX + prefix - 1 << 8 if prefix else 0) | _A + letter


@kernel(int64(WORDS, uint8[::1], int64, int64, uint8[::1]))
def encode_runs(words: Words, states: Any, left: int, top: int, out: Any) -> int:
    cursor, x, y, listed = (0, 0), left, top, 0
    run, state = 0, 1  # cells that end at x and are still unwritten
    for word in words:
        bits = uint64(word[BITS])
        while bits:
            at = word[X] + lowest_one(bits)
            if word[Y] != y or at != x or states[listed] != state:
                cursor = append_run(out, cursor, uint64(run), _tag(state))
                cursor = append_run(out, cursor, uint64(word[Y]) - uint64(y), _ROW_TAG)
                gap = uint64(at) - uint64(x if word[Y] == y else left)
                cursor = append_run(out, cursor, gap, _EMPTY_TAG)
                run, state = 0, int64(states[listed])
            x, y, run, listed = at + 1, word[Y], run + 1, listed + 1
            bits &= bits - uint64(1)
    return finish(out, append_run(out, cursor, uint64(run), _tag(state)))


def tree_of(cells: Cells) -> tuple[Store, int]:
    arena = ByteArena()
    root = arena.painted(0, cells, NOTHING)
    return arena.store, root


@kernel(int64(STORE, uint32[::1], int64, int64))
def _number_square(lines: Store, leaf: Any, at: int, level: int) -> int:
    """A single cell's number is its state."""
    if level == 0:
        return int64(leaf[at >> 2] >> 8 * (at & 3) & 255)
    half, below = 1 << level - 1, level - 1
    nw, ne = _number_square(lines, leaf, at, below), _number_square(lines, leaf, at + half, below)
    sw = _number_square(lines, leaf, at + half * SIDE, below)
    se = _number_square(lines, leaf, at + half * SIDE + half, below)
    return make_branch(lines, level, nw, ne, sw, se)


@kernel(int64(STORE, STORE, uint32[:, ::1], int64, int64))
def number_lines(store: Store, lines: Store, numbers: Any, node: int, level: int) -> int:
    """A node's line. `numbers[LEAVES or BRANCHES, node]` remembers those found so far."""
    kind = LEAVES if level == LEAF_LEVEL else BRANCHES
    if node and not numbers[kind, node]:
        if kind == LEAVES:
            numbers[kind, node] = _number_square(lines, store.leaves[node], 0, level)
        else:
            nw = number_lines(store, lines, numbers, child(store, node, 0), level - 1)
            ne = number_lines(store, lines, numbers, child(store, node, 1), level - 1)
            sw = number_lines(store, lines, numbers, child(store, node, 2), level - 1)
            se = number_lines(store, lines, numbers, child(store, node, 3), level - 1)
            numbers[kind, node] = make_branch(lines, level, nw, ne, sw, se)
    return int64(numbers[kind, node])

"""Write the macrocell format, which macrocell.py describes.

A line is a branch in a store of its own. The store makes equal lines one, and numbers them in the
order that the file needs. An 8×8 picture keeps its 64 bits where the first two quadrants would be.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import boolean, int64, uint8, uint32, uint64

from engine.cells.cells import NOTHING
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.nodes import (
    BRANCHES,
    LEAF_LEVEL,
    LEAVES,
    LEVEL,
    STORE,
    Store,
    child,
    level_of,
    make_branch,
)
from engine.errors import LimitError
from engine.formats.header import carried, join_lines, tagged_notes
from engine.formats.text import MAX_TEXT_MB
from engine.kernels.compiler import inline, kernel
from engine.limits import MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.supervisor import Lease, empty, report, zeros
from engine.words import t

PICTURE_LEVEL = 3
_DOT, _STAR, _DOLLAR, _SPACE, _NEWLINE, _ZERO = b".*$ \n0"
_NOWHERE = np.empty(0, np.uint8)


def write(pattern: Pattern) -> bytes:
    lines = ["[M2] (lifecast)", f"#R {pattern.rule.full_name}"]
    if pattern.generation:
        lines.append(f"#G {pattern.generation}")
    head = join_lines(lines + tagged_notes(pattern))
    tail = carried(pattern.rule, b"#|")
    room = MAX_TEXT_BYTES - len(head) - len(tail)
    # Golly's algorithm for rule files reads no pictures, even of two states.
    has_pictures = pattern.rule.states == 2 and not pattern.rule.file
    cells = pattern.cells.moved(0, -1)
    if has_pictures:
        nodes = _node_lines(*cells.tree, LEAF_LEVEL, room)
    else:
        from engine.universes.states import tree  # which compiles on first use

        arena = tree.ByteArena()
        root = arena.painted(0, cells, NOTHING)
        nodes = _node_lines(arena.store, root, tree.LEAF_LEVEL, room)
    report(0.8)
    text = empty((_length(nodes, has_pictures, room),), np.uint8)
    _print(nodes, has_pictures, text)
    with Lease(len(text)):
        return b"".join([head, text.data, tail])


def cautions(pattern: Pattern) -> Iterator[str]:
    if pattern.rule.ranged:
        yield t("Golly cannot open a macrocell file of Larger than Life. It can open RLE.")
    elif pattern.rule.strobes and not pattern.rule.marks:  # with which it cannot run RLE either
        yield t("Golly cannot open a macrocell file with this B0 rule. It can open RLE.")


def _node_lines(store: Store, root: int, leaf_level: int, room: int) -> Store:
    arena, has_pictures = Arena(), leaf_level == LEAF_LEVEL
    level, quadrants = level_of(store, root), store.branches[root, :LEVEL]
    while root and level > LEAF_LEVEL + 1:
        grandchildren = store.branches[quadrants, :LEVEL]
        inner = np.fliplr(grandchildren).diagonal()
        if np.count_nonzero(grandchildren) > np.count_nonzero(inner):
            break
        level, quadrants = level - 1, inner
    numbers = zeros((2, int(store.used.max())), np.uint32)

    def number_root(lines: Store) -> None:
        report(0.8 * _length(lines, has_pictures, room) / room)  # each time the store has grown
        parts = [_number(store, lines, numbers, part, level - 1, leaf_level) for part in quadrants]
        make_branch(lines, level, *parts)

    arena.run(number_root)
    return arena.store


def _length(lines: Store, has_pictures: bool, room: int) -> int:
    if (length := _print(lines, has_pictures, _NOWHERE)) > room:
        raise LimitError(
            t(
                "the pattern is too large to save: the limit is {megabytes} MB",
                megabytes=MAX_TEXT_MB,
            )
        )
    return length


@kernel(int64(STORE, uint32[::1], int64, int64, int64, int64))
def _number_square(lines: Store, leaf: Any, x: int, y: int, level: int, leaf_level: int) -> int:
    """Part of a leaf, which has a bit or a byte for each cell. A cell's number is its state."""
    if level == 0:
        at = (y << leaf_level) + x
        return int64(leaf[at >> 2] >> 8 * (at & 3) & 255)
    if level == PICTURE_LEVEL and leaf_level == LEAF_LEVEL:
        bits = uint64(0)
        for row in range(8):
            bits |= uint64(leaf[y + row] >> x & 0xFF) << 8 * row
        return make_branch(lines, level, int64(uint32(bits)), int64(bits >> 32), 0, 0)
    half = 1 << level - 1
    nw = _number_square(lines, leaf, x, y, level - 1, leaf_level)
    ne = _number_square(lines, leaf, x + half, y, level - 1, leaf_level)
    sw = _number_square(lines, leaf, x, y + half, level - 1, leaf_level)
    se = _number_square(lines, leaf, x + half, y + half, level - 1, leaf_level)
    return make_branch(lines, level, nw, ne, sw, se)


@kernel(int64(STORE, STORE, uint32[:, ::1], int64, int64, int64))
def _number(store: Store, lines: Store, numbers: Any, node: int, level: int, leaf: int) -> int:
    """A node's line. `numbers[LEAVES or BRANCHES, node]` remembers those found so far."""
    kind = LEAVES if level == leaf else BRANCHES
    if node and not numbers[kind, node]:
        if kind == LEAVES:
            numbers[kind, node] = _number_square(lines, store.leaves[node], 0, 0, level, level)
        else:
            nw = _number(store, lines, numbers, child(store, node, 0), level - 1, leaf)
            ne = _number(store, lines, numbers, child(store, node, 1), level - 1, leaf)
            sw = _number(store, lines, numbers, child(store, node, 2), level - 1, leaf)
            se = _number(store, lines, numbers, child(store, node, 3), level - 1, leaf)
            numbers[kind, node] = make_branch(lines, level, nw, ne, sw, se)
    return int64(numbers[kind, node])


@inline
def _put(out: Any, at: int, character: int) -> int:
    if at < len(out):
        out[at] = character
    return at + 1


@inline
def _put_number(out: Any, at: int, number: int) -> int:
    place = 1
    while 10 * place <= number:
        place *= 10
    while place:
        at, place = _put(out, at, _ZERO + number // place % 10), place // 10
    return at


@inline
def _put_picture(out: Any, at: int, bits: Any) -> int:
    while bits:
        row, bits = bits & uint64(0xFF), bits >> uint64(8)
        while row:
            at, row = _put(out, at, _STAR if row & uint64(1) else _DOT), row >> uint64(1)
        at = _put(out, at, _DOLLAR)
    return at


@kernel(int64(STORE, boolean, uint8[::1]))
def _print(lines: Store, has_pictures: bool, out: Any) -> int:
    """Writes as much as fits, and returns the whole length."""
    at = 0
    for number in range(1, lines.used[BRANCHES]):
        line = lines.branches[number]
        if has_pictures and line[LEVEL] == PICTURE_LEVEL:
            at = _put_picture(out, at, uint64(line[0]) | uint64(line[1]) << 32)
        else:
            at = _put_number(out, at, int64(line[LEVEL]))
            for quadrant in range(4):
                at = _put_number(out, _put(out, at, _SPACE), int64(line[quadrant]))
        at = _put(out, at, _NEWLINE)
    return at

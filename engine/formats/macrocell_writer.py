"""Write the macrocell format, which macrocell.py describes.

A line is a branch in a store of its own. The store makes equal lines one, and numbers them in the
order that the file needs. An 8×8 picture keeps its 64 bits where the first two quadrants would be.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import boolean, int64, uint8, uint32, uint64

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
from engine.formats.carrying import after_macrocell
from engine.formats.header import comment_lines, join_lines
from engine.formats.macrocell import PICTURE_LEVEL
from engine.formats.text import TEXT_LIMIT
from engine.kernels.compiler import inline, kernel
from engine.limits import MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.supervisor import Lease, empty, report, zeros

_DOT, _STAR, _DOLLAR, _SPACE, _NEWLINE, _ZERO = b".*$ \n0"
_NOWHERE = np.empty(0, np.uint8)


def write(pattern: Pattern) -> bytes:
    lines = ["[M2] (lifecast)", f"#R {pattern.rule.full_name}"]
    if pattern.generation:
        lines.append(f"#G {pattern.generation}")
    head = join_lines(lines + comment_lines(pattern, "#N ", "#O ", "#C "))
    tail = after_macrocell(pattern.rule)
    room = MAX_TEXT_BYTES - len(head) - len(tail)
    # Golly's algorithm for rule files reads no pictures, even of two states.
    has_pictures = pattern.rule.states == 2 and not pattern.rule.file
    cells = pattern.cells.moved(0, -1)
    if has_pictures:
        nodes = _node_lines(cells.tree, _number, room, has_pictures)
    else:
        from engine.formats.state_writers import number_lines, tree_of

        nodes = _node_lines(tree_of(cells), number_lines, room, has_pictures)
    report(0.8)
    text = empty((_length(nodes, has_pictures, room),), np.uint8)
    _print(nodes, has_pictures, text)
    with Lease(len(text)):
        return b"".join([head, text.data, tail])


def _node_lines(
    tree: tuple[Store, int], number: Callable[..., int], room: int, has_pictures: bool
) -> Store:
    (store, root), arena = tree, Arena()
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
        parts = [number(store, lines, numbers, part, level - 1) for part in quadrants.tolist()]
        make_branch(lines, level, *parts)

    arena.run(number_root)
    return arena.store


def _length(lines: Store, has_pictures: bool, room: int) -> int:
    if (length := _print(lines, has_pictures, _NOWHERE)) > room:
        raise LimitError(f"the pattern is too large to save: the limit is {TEXT_LIMIT}")
    return length


@inline
def _number_picture(lines: Store, rows: Any, x: int, y: int) -> int:
    bits = uint64(0)
    for row in range(8):
        bits |= uint64(rows[y + row] >> x & 0xFF) << 8 * row
    return make_branch(lines, PICTURE_LEVEL, int64(uint32(bits)), int64(bits >> 32), 0, 0)


@inline
def _number_quarter(lines: Store, rows: Any, x: int, y: int) -> int:
    nw, ne = _number_picture(lines, rows, x, y), _number_picture(lines, rows, x + 8, y)
    sw, se = _number_picture(lines, rows, x, y + 8), _number_picture(lines, rows, x + 8, y + 8)
    return make_branch(lines, PICTURE_LEVEL + 1, nw, ne, sw, se)


@kernel(int64(STORE, STORE, uint32[:, ::1], int64, int64))
def _number(store: Store, lines: Store, numbers: Any, node: int, level: int) -> int:
    """A node's line. `numbers[LEAVES or BRANCHES, node]` remembers those found so far."""
    kind = LEAVES if level == LEAF_LEVEL else BRANCHES
    if node and not numbers[kind, node]:
        if kind == LEAVES:
            rows = store.leaves[node]
            nw, ne = _number_quarter(lines, rows, 0, 0), _number_quarter(lines, rows, 16, 0)
            sw, se = _number_quarter(lines, rows, 0, 16), _number_quarter(lines, rows, 16, 16)
        else:
            nw = _number(store, lines, numbers, child(store, node, 0), level - 1)
            ne = _number(store, lines, numbers, child(store, node, 1), level - 1)
            sw = _number(store, lines, numbers, child(store, node, 2), level - 1)
            se = _number(store, lines, numbers, child(store, node, 3), level - 1)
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
            at, row = (
                _put(out, at, _DOT + int64(row & uint64(1)) * (_STAR - _DOT)),
                row >> uint64(1),
            )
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

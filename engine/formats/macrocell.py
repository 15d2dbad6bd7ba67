"""Golly's macrocell format: a quadtree, one node a line, children first.

A line is either an 8×8 picture or `level nw ne sw se`, where a child is the number of an earlier
line, or 0. Multi-state files go down to level 1, whose children are cell states. The last node
is centred so that its south-east quadrant starts at (0, 1).
"""

import re
from functools import partial
from typing import Any

import numba
import numpy as np
from numba import boolean, int64, uint8, uint32, uint64
from numpy.typing import NDArray

from engine.cells.cells import NOTHING, Cells
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.nodes import LEAF_LEVEL, ROOT_LEVEL, STORE, Store, make_branch, make_leaf
from engine.cells.states import from_planes
from engine.errors import LifeError
from engine.formats.header import Header, tagged_lines
from engine.formats.macrocell_writer import PICTURE_LEVEL, cautions, write
from engine.formats.numbers import HASH, NEWLINE, peek, read_number, skip_line, skip_spaces
from engine.formats.text import TEXT, as_array, end_of_comments, error_at
from engine.formats.writer import Writer
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import load
from engine.pattern import Pattern
from engine.supervisor import report, zeros
from engine.words import t

WRITERS = {"mc": Writer(write, cautions)}

_FIRST_LINE = re.compile(rb"(?m)^[ \t]*+\[M[0-9]\][^\n]*+")

_DOT, _STAR, _DOLLAR = b".*$"
_MALFORMED, _UNDEFINED, _WRONG_LEVEL, _TOO_DEEP, _MULTI_STATE = range(1, 6)


def recognises(head: bytes) -> bool:
    return bool(_FIRST_LINE.search(head))


def read(text: bytes) -> Pattern:
    first_line = _FIRST_LINE.search(text)
    assert first_line
    header = _read_header(text[: end_of_comments(text, first_line.end())])
    cells_in = partial(_read_plane, text, first_line.end(), header)
    return header.pattern(from_planes(header.rule.states, cells_in))


def _read_plane(text: bytes, start: int, header: Header, wanted: NDArray[np.bool_]) -> Cells:
    # A node of up to 8×8 is kept as a picture: 64 bits across its first two columns.
    nodes = zeros((text.count(b"\n") + ROOT_LEVEL + 2, 4), np.uint32)
    levels, used = zeros((len(nodes),), np.uint8), zeros((len(nodes),), np.bool_)
    fault, position, detail, root = _scan(as_array(text), start, wanted, nodes, levels, used)
    if fault:
        raise error_at(text, position, _problem(fault, str(detail)))
    if not root:
        return NOTHING
    if not used[1:root].all():
        header.notices.append(t("Some of the file's nodes are unused. It may have been cut off."))
    report(0.5)
    arena, level = Arena(), int(levels[root])
    built, scratch = zeros((root + 1,), np.uint32), np.empty(32, np.uint32)
    tree = arena.run(_build, nodes, levels[: root + 1], built, scratch)
    # The root was built in the plane's north-west corner.
    distance = 2 ** (ROOT_LEVEL - 1) - 2 ** (level - 1)
    return Cells(arena.store, tree).moved(distance, distance + 1)


def _problem(fault: int, number: str) -> str:
    return {
        _MALFORMED: t(
            "this is neither an 8×8 picture nor a level and four nodes; is the file cut off?"
        ),
        _UNDEFINED: t("node {number} is missing: a node may only use earlier ones", number=number),
        _WRONG_LEVEL: t("node {number} is the wrong size for its parent", number=number),
        _TOO_DEEP: t("level {number} is too large: coordinates end at ±2^62", number=number),
        _MULTI_STATE: t("the rule has no state {number}", number=number),
    }[fault]


def _read_header(text: bytes) -> Header:
    header = Header()
    if re.search(rb"(?m)^#FRAMES", text):
        raise LifeError(t("macrocell files that hold a Golly timeline are not supported"))
    for tag, rest in tagged_lines(text):
        if tag == "R":
            header.set_rule(rest)
        elif tag == "G":
            header.set_generation(rest.strip())
        else:
            header.add_tagged(tag, rest)
    return header


@inline
def _picture(nodes: Any, node: int) -> Any:
    return uint64(nodes[node, 0]) | uint64(nodes[node, 1]) << 32


@inline
def _scan_picture(text: Any, at: int) -> tuple[Any, int]:
    """Stops early, short of the line's end, at anything that does not belong."""
    bits, x, y = uint64(0), 0, 0
    while y < 8:
        character = peek(text, at)
        if character == _DOLLAR:
            x, y = 0, y + 1
        elif character in (_DOT, _STAR) and x < 8:
            bits, x = bits | uint64(character == _STAR) << 8 * y + x, x + 1
        else:
            break
        at += 1
    return bits, skip_spaces(text, at)


@inline
def _fault_in_child(levels: Any, count: int, level: int, part: int, states: int) -> int:
    if part < 0:
        return _MALFORMED
    if level == 1:
        return _MULTI_STATE if part >= states else 0
    if part > count:
        return _UNDEFINED
    return _WRONG_LEVEL if part and levels[part] != level - 1 else 0


@kernel(
    numba.types.UniTuple(int64, 4)(
        TEXT, int64, boolean[::1], uint32[:, ::1], uint8[::1], boolean[::1]
    )
)
def _scan(
    text: Any, at: int, wanted: Any, nodes: Any, levels: Any, used: Any
) -> tuple[int, int, int, int]:
    """Returns any fault, its position and the number that it concerns, then the node count.

    Only the states that are wanted go into the pictures.
    """
    count = 0
    while at < len(text):
        start = at = skip_spaces(text, at)
        if peek(text, at) in (NEWLINE, HASH):
            at = skip_line(text, at)
            continue
        level, bits = PICTURE_LEVEL, uint64(0)
        if peek(text, at) in (_DOT, _STAR, _DOLLAR):
            bits, at = _scan_picture(text, at)
            bits *= uint64(wanted[1])
        else:
            level, at = read_number(text, at)
            if not 1 <= level <= ROOT_LEVEL:
                return _TOO_DEEP if level > 0 else _MALFORMED, start, level, 0
            for quadrant in range(4):
                part, at = read_number(text, at)
                fault = _fault_in_child(levels, count, level, part, len(wanted))
                if fault:
                    return fault, start, part, 0
                nodes[count + 1, quadrant] = part
                used[part if level > 1 else 0] = True
                if level <= PICTURE_LEVEL:
                    corner = (quadrant & 1) + 8 * (quadrant >> 1) << level - 1
                    picture = _picture(nodes, part if level > 1 else 0)
                    bits |= (picture | uint64(level == 1 and wanted[part])) << corner
        if peek(text, at) != NEWLINE:
            return _MALFORMED, start, 0, 0
        count += 1
        levels[count] = level
        if level <= PICTURE_LEVEL:
            nodes[count, 0], nodes[count, 1] = bits, bits >> 32
    return 0, 0, 0, count


@inline
def _make_leaf(store: Store, nodes: Any, node: int, level: int, rows: Any) -> int:
    """A leaf with a node of at most its size in the north-west corner."""
    rows[:] = 0
    across = 1 << max(level - PICTURE_LEVEL, 0)
    for row in range(across):
        for column in range(across):
            part = node
            for bit in range(level - PICTURE_LEVEL - 1, -1, -1):
                part = int64(nodes[part, (row >> bit & 1) << 1 | column >> bit & 1])
            for y in range(8):
                rows[8 * row + y] |= (_picture(nodes, part) >> 8 * y & 0xFF) << 8 * column
    return make_leaf(store, load(rows, 0, 32))


@kernel(int64(STORE, uint32[:, ::1], uint8[::1], uint32[::1], uint32[::1]))
def _build(store: Store, nodes: Any, levels: Any, built: Any, scratch: Any) -> int:
    last = len(levels) - 1
    for node in range(1, last + 1):
        level, parts = int64(levels[node]), nodes[node]
        if built[node]:
            continue  # in an earlier attempt that ran out of room
        if level > LEAF_LEVEL:
            nw, ne, sw, se = built[parts[0]], built[parts[1]], built[parts[2]], built[parts[3]]
            built[node] = make_branch(store, level, nw, ne, sw, se)
        elif level == LEAF_LEVEL or node == last:
            built[node] = _make_leaf(store, nodes, node, level, scratch)
    root: int = int64(built[last])
    for level in range(max(int64(levels[last]), LEAF_LEVEL) + 1, ROOT_LEVEL + 1):
        root = make_branch(store, level, root, 0, 0, 0)
    return root

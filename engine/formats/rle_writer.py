"""Write run-length encoding, which rle.py describes."""

from typing import Any

import numpy as np
from numba import int64, uint8, uint64

from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y
from engine.formats.header import carried, comment_lines, join_lines
from engine.formats.runs import LETTERS
from engine.formats.text import too_large_for
from engine.geometry import Rect
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.limits import MAX_TEXT_BYTES, MAX_WORDS
from engine.pattern import Pattern
from engine.supervisor import Lease, empty, report

_MOST_BYTES_A_WORD = 192  # two for each cell, two counts of 20 digits, and line ends
_COLUMNS = 70
_DEAD, _LIVE, _EMPTY, _ROW, _END, _A, _FIRST_PREFIX, _NEWLINE, _ZERO = b"bo.$!Ap\n0"


def write(pattern: Pattern) -> bytes:
    bounds = pattern.cells.bounds or Rect(0, 0, 0, 0)
    generation = f" Gen={pattern.generation}" if pattern.generation else ""
    head = join_lines(
        [
            f"#CXRLE Pos={bounds.x},{bounds.y}{generation}",
            *comment_lines(pattern, "#N ", "#O ", "#C "),
            f"x = {bounds.width}, y = {bounds.height}, rule = {pattern.rule.full_name}",
        ]
    )
    if pattern.cells.count_words() > MAX_WORDS:
        raise too_large_for("RLE")
    words = pattern.cells.words()
    report(0.5)
    tail = carried(pattern.rule)
    room = MAX_TEXT_BYTES - len(head) - len(tail)
    body = empty((min(room, _MOST_BYTES_A_WORD * (len(words) + 1)),), np.uint8)
    states = np.empty(0, np.uint8)
    if pattern.rule.states > 2:
        from engine.universes.states.listing import states_of  # which compiles on first use

        states = states_of(pattern.cells, words)
    length = _encode(words, states, bounds.x, bounds.y, body)
    if length > len(body):
        raise too_large_for("RLE")
    with Lease(length):
        return b"".join([head, body[:length].data, tail])


@inline
def _append_run(out: Any, cursor: tuple[int, int], run: Any, tag: int) -> tuple[int, int]:
    """A cursor is (bytes written, column). A tag may have a prefix in its second byte."""
    if not run:
        return cursor
    (at, column), digits, rest = cursor, 0, run if run > uint64(1) else uint64(0)
    while rest:
        digits, rest = digits + 1, rest // uint64(10)
    length = digits + 1 + (tag > 255)
    wraps = column + length > _COLUMNS
    if at + length + 2 > len(out):
        return len(out) + 1, 0
    out[at] = _NEWLINE
    at += wraps
    for place in range(digits - 1, -1, -1):
        out[at + place], run = _ZERO + int64(run % uint64(10)), run // uint64(10)
    out[at + digits] = tag >> 8
    out[at + length - 1] = tag
    return at + length, (0 if wraps else column) + length


@inline
def _tag(state: int) -> int:
    prefix, letter = divmod(state - 1, LETTERS)
    return (_FIRST_PREFIX + prefix - 1 << 8 if prefix else 0) | _A + letter


@kernel(int64(WORDS, uint8[::1], int64, int64, uint8[::1]))
def _encode(words: Words, states: Any, left: int, top: int, out: Any) -> int:
    """`states` has each cell's, or is empty. A length past the end of `out` did not fit."""
    cursor, x, y, listed, blank = (0, 0), left, top, 0, _EMPTY if len(states) else _DEAD
    run, run_tag = 0, _LIVE  # cells that end at x and are still unwritten
    for index in range(len(words)):
        bits, row = uint64(words[index, BITS]), words[index, Y]
        while bits:
            offset = lowest_one(bits)
            start = words[index, X] + offset
            if len(states):
                length, tag, bits = 1, _tag(int64(states[listed])), bits & bits - uint64(1)
            else:
                length, tag = lowest_one(~(bits >> offset)), _LIVE
                bits &= bits + (uint64(1) << offset)
            if row != y or start != x or tag != run_tag:
                cursor, run = _append_run(out, cursor, uint64(run), run_tag), 0
                cursor = _append_run(out, cursor, uint64(row) - uint64(y), _ROW)
                gap = uint64(start) - uint64(x if row == y else left)
                cursor = _append_run(out, cursor, gap, blank)
            x, y, run, run_tag, listed = start + length, row, run + length, tag, listed + 1
    at = _append_run(out, _append_run(out, cursor, uint64(run), run_tag), uint64(1), _END)[0]
    if at < len(out):
        out[at] = _NEWLINE
    return at + 1

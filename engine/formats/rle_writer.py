"""Write run-length encoding, which rle.py describes."""

from typing import Any

import numpy as np
from numba import int64, uint8, uint64

from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y
from engine.formats.carrying import after_rle
from engine.formats.header import comment_lines, join_lines
from engine.formats.run_writing import append_run, finish
from engine.formats.text import too_large_for
from engine.geometry import Rect
from engine.kernels.compiler import kernel
from engine.kernels.simd import lowest_one
from engine.limits import MAX_TEXT_BYTES, MAX_WORDS
from engine.pattern import Pattern
from engine.supervisor import Lease, empty, report

_MOST_BYTES_A_WORD = 192  # two for each cell, two counts of 20 digits, and line ends
_DEAD_TAG, _LIVE_TAG, _ROW_TAG = b"bo$"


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
    tail = after_rle(pattern.rule)
    room = MAX_TEXT_BYTES - len(head) - len(tail)
    body = empty((min(room, _MOST_BYTES_A_WORD * (len(words) + 1)),), np.uint8)
    if pattern.rule.states == 2:
        length = _encode(words, bounds.x, bounds.y, body)
    else:
        from engine.formats.state_writers import encode_runs
        from engine.universes.states.listing import states_of

        length = encode_runs(words, states_of(pattern.cells, words), bounds.x, bounds.y, body)
    if length > len(body):
        raise too_large_for("RLE")
    with Lease(length):
        return b"".join([head, body[:length].data, tail])


@kernel(int64(WORDS, int64, int64, uint8[::1]))
def _encode(words: Words, left: int, top: int, out: Any) -> int:
    cursor, x, y, live = (0, 0), left, top, 0  # `live` cells that end at x are still unwritten
    for index in range(len(words)):
        bits, row = uint64(words[index, BITS]), words[index, Y]
        while bits:
            offset = lowest_one(bits)
            start, length = words[index, X] + offset, lowest_one(~(bits >> offset))
            if row != y or start != x:
                cursor, live = append_run(out, cursor, uint64(live), _LIVE_TAG), 0
                cursor = append_run(out, cursor, uint64(row) - uint64(y), _ROW_TAG)
                gap = uint64(start) - uint64(x if row == y else left)
                cursor = append_run(out, cursor, gap, _DEAD_TAG)
            x, y, live = start + length, row, live + length
            bits &= bits + (uint64(1) << offset)
    return finish(out, append_run(out, cursor, uint64(live), _LIVE_TAG))

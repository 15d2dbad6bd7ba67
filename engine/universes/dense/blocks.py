"""The dense kernel: advance a board in blocks that fit the CPU's cache.

A block is folded with a margin all round, advanced up to `DEPTH` generations, and unfolded without
its margin, which the missing neighbours have spoiled by then. Each cell's future takes the place
of its north-west neighbour, so the block slides over its own margin and needs no second buffer.
"""

from math import ceil
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint64, void
from numpy.typing import NDArray

from engine.cells.bitmap import BITMAP, Bitmap
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import LANES, aligned_zeros, load, prefetch, regroup, save
from engine.universes.dense.folding import RUNS, fold, unfold
from engine.universes.generation import Row, choose, counted, outcomes_of, step_pair
from engine.universes.logic import (
    CONWAY,
    FIRST_CELL_WIRE,
    FIRST_GATE_WIRE,
    LOGIC,
    TOTALISTIC,
    Logic,
)

DEPTH = 64
_WIDEST, _TALLEST = 1024, 2048  # with its margin, well within a 512 KB level-2 cache
_PAD = 64  # bytes before each row, for the rest of a word that is only partly wanted
_VECTOR, _WIRE = 8 * LANES, 8 * 64  # bytes
_SWEEP = 32  # rows, whose lines are then still in the level-1 cache for the next sweep
_AHEAD = 64 + _VECTOR  # the line that the next sweep or two will reach


class Blocks(NamedTuple):
    """How a board is cut up, and room for one block of it."""

    board_width: int
    wraps: bool
    width: int
    height: int
    across: int
    total: int
    pitch: int
    cells: NDArray[np.uint8]
    column: NDArray[np.uint64]
    staging: NDArray[np.uint64]


def new_blocks(board_width: int, board_height: int, wraps: bool) -> Blocks:
    """As few as will do, and all much the same size."""
    across, down = ceil(board_width / _WIDEST), ceil(board_height / _TALLEST)
    width, height = 64 * ceil(board_width / across / 64), ceil(board_height / down)
    pitch = _PAD + width + 2 * DEPTH | 64  # an odd number of cache lines spreads rows over them all
    rows = LANES * ceil((height + 2 * DEPTH) / RUNS / LANES)
    cells = aligned_zeros(((rows + 3) * pitch + 2 * _WIRE,), np.uint8)
    words = (aligned_zeros((RUNS * count,), np.uint64) for count in (rows, LANES))
    return Blocks(board_width, wraps, width, height, across, across * down, pitch, cells, *words)


BLOCKS = numba.typeof(new_blocks(1, 1, wraps=True))


@inline
def _copy(source: Any, target: Any, mask: Any) -> None:
    for row in range(min(len(source), len(target))):
        target[row] = source[row] & mask


@inline
def _copy_around(source: Any, top: int, target: Any) -> None:
    """Fill the target from row `top` of the source, going round as often as it takes."""
    row, y = 0, top % len(source)
    while row < len(target):
        _copy(source[y:], target[row:], uint64(-1))
        row, y = row + len(source) - y, 0


@inline
def _fold_around(blocks: Blocks, board: Bitmap, left: int, top: int, span: int, rows: int) -> None:
    column, at, x = blocks.column[: RUNS * rows], 0, left % blocks.board_width
    while at < span:
        _copy_around(board[x >> 6], top, column)
        fold(column, blocks.cells, _PAD + at - (x & 63), blocks.pitch, blocks.staging)
        end = min(x | 63, blocks.board_width - 1) + 1
        at, x = at + end - x, end % blocks.board_width


@inline
def _build_walls(blocks: Blocks, xs: Any, ys: Any, span: int, rows: int) -> None:
    cells, pitch = blocks.cells, blocks.pitch
    for x in xs:
        for row in range(rows if 0 <= x < span else 0):
            cells[_PAD + row * pitch + x] = 0
    for y in ys:
        if 0 <= y < RUNS * rows:
            run, row = divmod(y, rows)
            for at in range(row * pitch, (row + 1) * pitch, 64):
                save(cells, at, load(cells, at, 64) & ~(1 << run))


@inline
def _words(cells: Any, at: int) -> Any:
    return regroup(load(cells, at, _VECTOR), 64)


@inline
def _row(cells: Any, at: int) -> Row:
    return counted(_words(cells, at), _words(cells, at + 1), _words(cells, at + 2))


@inline
def _sweep_down(kind: int, outcomes: Any, cells: Any, start: int, pitch: int, rows: int) -> None:
    north, upper = _row(cells, start), _row(cells, start + pitch)
    for pair in range(rows // 2):
        at = start + 2 * pair * pitch
        lower, south = _row(cells, at + 2 * pitch), _row(cells, at + 3 * pitch)
        first, second = step_pair(kind, outcomes, north, upper, lower, south)
        save(cells, at, first)
        save(cells, at + pitch, second)
        prefetch(cells, at + _AHEAD)
        prefetch(cells, at + pitch + _AHEAD)
        north, upper = lower, south


@inline
def _add_up(kind: int, outcomes: Any, blocks: Blocks, span: int, rows: int) -> None:
    for top in range(0, rows, _SWEEP):
        for x in range(0, span, _VECTOR):
            start, height = _PAD + top * blocks.pitch + x, min(_SWEEP, rows - top)
            _sweep_down(kind, outcomes, blocks.cells, start, blocks.pitch, height)


@inline
def _run_circuit(gates: Any, wires: Any, blocks: Blocks, rows: int) -> None:
    """Wires are 64 words wide, so that looking up a gate is a small part of its cost."""
    cells, pitch = blocks.cells, blocks.pitch
    for at in range(_PAD, rows * pitch, _WIRE):
        for cell in range(9):
            neighbours = load(cells, at + cell // 3 * pitch + cell % 3, _WIRE)
            save(wires, 64 * (FIRST_CELL_WIRE + cell), neighbours)
        for index in range(len(gates)):
            selector = load(wires, 64 * gates[index, 0], 64)
            if_dead = load(wires, 64 * gates[index, 1], 64)
            if_alive = load(wires, 64 * gates[index, 2], 64)
            save(wires, 64 * (FIRST_GATE_WIRE + index), choose(selector, if_dead, if_alive))
        save(cells, at, load(wires, 64 * (FIRST_GATE_WIRE + len(gates) - 1), 64))


@inline
def _step(blocks: Blocks, logic: Logic, parity: int, span: int, rows: int) -> None:
    for at in range(0, 2 * blocks.pitch, _VECTOR):  # below each run lies the next, in a ring
        starts = load(blocks.cells, at, _VECTOR)
        save(blocks.cells, rows * blocks.pitch + at, starts >> 1 | starts << RUNS - 1)
    if logic.kind == CONWAY:
        _add_up(CONWAY, outcomes_of(logic, parity), blocks, span, rows)
    elif logic.kind == TOTALISTIC:
        _add_up(TOTALISTIC, outcomes_of(logic, parity), blocks, span, rows)
    else:
        _run_circuit(logic.program[parity], logic.wires, blocks, rows)


@kernel(void(BLOCKS, LOGIC, int64, int64, BITMAP, BITMAP, int64, int64))
def advance_blocks(
    blocks: Blocks,
    logic: Logic,
    parity: int,
    generations: int,
    board: Bitmap,
    result: Bitmap,
    first: int,
    end: int,
) -> None:
    """Write to `result` some blocks of `board` as they are after at most DEPTH generations."""
    # A torus whose rows fill the ring of runs exactly needs no margin above or below.
    is_ring = blocks.wraps and blocks.total == blocks.across and blocks.height % (RUNS * LANES) == 0
    rows = LANES * -(-(blocks.height + (0 if is_ring else 2 * generations)) // (RUNS * LANES))
    column = blocks.column[: RUNS * rows]
    for block in range(first, end):
        left, top = block % blocks.across * blocks.width, block // blocks.across * blocks.height
        width = min(blocks.width, blocks.board_width - left)
        _fold_around(
            blocks, board, left - generations, top - generations, width + 2 * generations, rows
        )
        for done in range(generations):
            margin = generations - done
            if not blocks.wraps:
                xs = margin - left - 1, margin - left + blocks.board_width
                ys = margin - top - 1, margin - top + board.shape[1]
                _build_walls(blocks, xs, ys, width + 2 * margin, rows)
            _step(blocks, logic, parity + done & 1, width + 2 * margin - 2, rows)
        for x in range(0, width, 64):
            unfold(column, blocks.cells, _PAD + x, blocks.pitch, blocks.staging)
            mask = uint64(-1) >> max(x + 64 - width, 0)
            _copy(column[: blocks.height], result[left + x >> 6, top:], mask)

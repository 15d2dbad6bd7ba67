"""A rectangle of cells as bytes, stepped in patches. Those that nothing has stirred are skipped."""

from math import ceil
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import boolean, int64, uint64, void
from numpy.typing import NDArray

from engine.cells.bitmap import BITMAP, Bitmap
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import load
from engine.supervisor import zeros
from engine.universes.bit_planes import plane_of
from engine.universes.states.cycles import CycleFinder, look_for_cycle, new_cycle_finder
from engine.universes.states.law import LAW, Law, step_strip
from engine.universes.states.tabled import STRIP

_PATCH_ROWS = 16
_FUEL = 40_000  # some twenty milliseconds


class Sheet(NamedTuple):
    """Even generations are in `cells[0]` and odd ones in `cells[1]`, each inside a halo."""

    width: int
    height: int
    stride: int
    cells: NDArray[np.uint8]
    stirred: NDArray[np.uint8]  # for each of those, which patches changed, inside a margin
    # For each joined cell of the halo: its place, its source's, its patch's, and its last state.
    halo: NDArray[np.int64]
    patches_done: NDArray[np.int64]  # of the next generation, if it was left unfinished
    cycle_finder: CycleFinder


def new_sheet(width: int, height: int, joins: NDArray[np.int64]) -> Sheet:
    """`joins` is as `Grid.joins` gives it."""
    columns, rows = ceil(width / STRIP) + 2, ceil(height / _PATCH_ROWS) + 2
    stride, (x, y, source_x, source_y) = STRIP * columns, joins.T
    halo = zeros((len(joins), 4), np.int64)
    halo[:, 0] = (y + 1) * stride + x + STRIP
    halo[:, 1] = (source_y + 1) * stride + source_x + STRIP
    halo[:, 2] = (y // _PATCH_ROWS + 1) * columns + x // STRIP + 1
    size = (height + 2) * stride
    cells, stirred = zeros((2, size), np.uint8), zeros((2, rows * columns), np.uint8)
    patches_done = np.zeros(1, np.int64)
    return Sheet(width, height, stride, cells, stirred, halo, patches_done, new_cycle_finder(size))


SHEET = numba.typeof(new_sheet(1, 1, np.zeros((0, 4), np.int64)))


def states_on(sheet: Sheet, generation: int) -> NDArray[np.uint8]:
    """A view of the cells as [y, x]. After writing to it, call `stir`."""
    return sheet.cells[generation & 1].reshape(-1, sheet.stride)[1:-1, STRIP : STRIP + sheet.width]


def stir(sheet: Sheet) -> None:
    sheet.stirred[:], sheet.patches_done[0], sheet.cycle_finder.counts[:] = 1, 0, 0


@inline
def _fill_halo(halo: Any, cells: Any, stirred: Any) -> None:
    for index in range(len(halo)):
        cells[uint64(halo[index, 0])] = state = cells[uint64(halo[index, 1])]
        if state != halo[index, 3]:
            halo[index, 3], stirred[halo[index, 2]] = state, 1


@inline
def _is_near_a_change(stirred: Any, patch: int, columns: int) -> bool:
    found = 0
    for at in (patch - columns, patch, patch + columns):
        found |= stirred[uint64(at - 1)] | stirred[uint64(at)] | stirred[uint64(at + 1)]
    return found != 0


@kernel(int64(SHEET, LAW, int64, int64))
def advance(sheet: Sheet, law: Law, generation: int, count: int) -> int:
    """Says how many generations were finished, which is fewer if the fuel runs out."""
    columns, law.fuel[0] = sheet.stride // STRIP, _FUEL
    for now in range(generation, generation + count):
        source, target = sheet.cells[now & 1], sheet.cells[~now & 1]
        stirred, stirring = sheet.stirred[now & 1], sheet.stirred[~now & 1]
        done, sheet.patches_done[0] = sheet.patches_done[0], 0
        if not done:
            _fill_halo(sheet.halo, source, stirred)
            look_for_cycle(sheet.cycle_finder, source)
            stirring[:] = False
        for y in range(0, sheet.height, _PATCH_ROWS):
            for x in range(0, sheet.width, STRIP):
                patch = (y // _PATCH_ROWS + 1) * columns + x // STRIP + 1
                if patch >= done and (law.strobes or _is_near_a_change(stirred, patch, columns)):
                    if law.fuel[0] < 0:
                        sheet.patches_done[0] = patch
                        return now - generation
                    start = (y + 1) * sheet.stride + x + STRIP
                    width, rows = min(STRIP, sheet.width - x), min(_PATCH_ROWS, sheet.height - y)
                    strip = start, sheet.stride, width, rows
                    stirring[patch] = step_strip(law, now & 1, source, target, strip)
    return count


@kernel(void(SHEET, int64, int64, boolean, BITMAP))
def pack_plane(sheet: Sheet, generation: int, plane: int, has_marks: bool, bitmap: Bitmap) -> None:
    cells = sheet.cells[generation & 1]
    for column in range(len(bitmap)):
        inside = uint64(-1) >> max(64 * column + 64 - sheet.width, 0)
        for y in range(sheet.height):
            at = (y + 1) * sheet.stride + STRIP + 64 * column
            bitmap[column, y] = plane_of(load(cells, at, 64), plane, has_marks) & inside

"""A *film* of a pattern lists the cells that change in each generation.

Such cells form one *rotor* if they are within two cells of each other. No neighbourhood holds cells
of two rotors, so each goes its own way. Once every rotor has come back to how it began, each will
repeat for ever with its own period, and the film gives any later generation at once.
"""

from typing import Any

import numpy as np
from numba import int64, uint8, uint32, uint64, void
from numpy.typing import NDArray

from engine.cells.bitmap import BITMAP, Bitmap
from engine.cells.cells import Cells
from engine.geometry import Rect
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.supervisor import Lease, empty, zeros
from engine.universes.dense.blocks import advance_blocks, new_blocks
from engine.universes.logic import Logic

_REACH = 2  # cells: of a rotor, and so the width of the edge that none may enter
_MOST_CHANGES, _MOST_CHANGING = 2**22, 2**17  # in a film, and cells in all its rotors
_FAILED = -1
_NUMBERS = uint32[::1]


@kernel(int64(BITMAP, BITMAP, _NUMBERS, int64))
def _list_changes(before: Bitmap, after: Bitmap, changes: Any, count: int) -> int:
    """Append their *places*, counting along the rows. It fails if they fill the list."""
    width = 64 * len(before)
    for column in range(len(before)):
        old, new = before[column], after[column]
        for y in range(len(old)):
            changed = old[y] ^ new[y]
            if changed and count + 64 > len(changes):
                return _FAILED
            while changed:
                changes[uint64(count)] = y * width + 64 * column + lowest_one(changed)
                count, changed = count + 1, changed & changed - uint64(1)
    return count


@inline
def _leader_of(leaders: Any, cell: Any) -> Any:
    while leaders[cell] != cell:
        leaders[cell] = leaders[leaders[cell]]
        cell = leaders[cell]
    return cell


@kernel(int64(_NUMBERS, uint32[:, ::1], _NUMBERS, _NUMBERS, int64))
def _number_cells(changes: Any, numbers: Any, places: Any, leaders: Any, count: int) -> int:
    """Replace places with the numbers of cells. One that is new joins the rotors around it.

    It fails if there are too many, or if one is at the edge.
    """
    height, width = numbers.shape
    for index in range(len(changes)):
        place = changes[index]
        if not numbers.flat[place]:
            y, x = place // width, place % width
            if count == len(places) or min(x, y, width - 1 - x, height - 1 - y) < _REACH:
                return _FAILED
            numbers[y, x] = leaders[count] = count
            places[count] = place
            for row in range(y - _REACH, y + _REACH + 1):
                for column in range(x - _REACH, x + _REACH + 1):
                    if numbers[row, column]:
                        leaders[_leader_of(leaders, numbers[row, column])] = count
            count += 1
        changes[index] = numbers.flat[place]
    return count


@kernel(void(_NUMBERS, int64[::1], _NUMBERS, uint8[::1], _NUMBERS, _NUMBERS))
def _find_periods(
    changes: Any, ends: Any, leaders: Any, is_flipped: Any, flipped: Any, periods: Any
) -> None:
    """For each cell, its rotor's period, or 0. `flipped` counts cells by their leader."""
    for cell in range(len(leaders)):
        leaders[cell] = _leader_of(leaders, uint32(cell))
    for age in range(1, len(ends)):
        frame = changes[ends[age - 1] : ends[age]]
        for cell in frame:
            flipped[leaders[cell]] += 1 - 2 * is_flipped[cell]
            is_flipped[cell] ^= 1
        for cell in frame:
            if not flipped[leaders[cell]] | periods[leaders[cell]]:
                periods[leaders[cell]] = age
    for cell in range(len(leaders)):
        periods[cell] = periods[leaders[cell]]


@kernel(void(_NUMBERS, int64[::1], _NUMBERS, int64[::1], BITMAP))
def _replay(changes: Any, ends: Any, places: Any, ages: Any, bitmap: Bitmap) -> None:
    """Take each cell from the start of the film to an age of its own."""
    width = uint32(64 * len(bitmap))
    for age in range(1, len(ends)):
        for cell in changes[ends[age - 1] : ends[age]]:
            if age <= ages[cell]:
                y, x = places[cell] // width, places[cell] % width
                bitmap[x >> 6, y] ^= uint64(1) << uint64(x & 63)


class Film:
    """Of the cells in a rectangle that is a whole number of words wide. The rule must not flash."""

    def __init__(self, logic: Logic, first: Bitmap, rect: Rect, start: int, length: int) -> None:
        """`first` is generation `start`, and has no cell at its edge."""
        self.rect, self.start, self.length, self._first = rect, start, length, first
        self._logic, self._blocks = logic, new_blocks(rect.width, rect.height, wraps=False)
        Lease(self._blocks.cells.nbytes).tie_to(self)
        self.last, self._next = empty(first.shape, np.uint64), empty(first.shape, np.uint64)
        self.last[:] = first
        self._changes = empty((min(length * rect.area // 16, _MOST_CHANGES),), np.uint32)
        self._ends = [0]  # of each generation's changes
        # Cells that have changed are numbered from 1.
        self._numbers, self._cells = zeros((rect.height, rect.width), np.uint32), 1
        self._places, self._leaders = zeros((2, min(rect.area, _MOST_CHANGING)), np.uint32)
        self._periods: NDArray[np.uint32] | None = None

    @property
    def is_finished(self) -> bool:
        return self._periods is not None

    @property
    def repeats(self) -> bool:
        return self._periods is not None and bool(self._periods[1:].all())

    def shoot(self, generations: int) -> bool:
        """Add up to so many. False if it is spoilt: too much has changed, or the edge has."""
        blocks, before = self._blocks, self._ends[-1]
        for _ in range(min(generations, self.length + 1 - len(self._ends))):
            advance_blocks(blocks, self._logic, 0, 1, self.last, self._next, 0, blocks.total)
            self._ends.append(_list_changes(self.last, self._next, self._changes, self._ends[-1]))
            if self._ends[-1] == _FAILED:
                return False
            self.last, self._next = self._next, self.last
        new = self._changes[before : self._ends[-1]]
        self._cells = _number_cells(new, self._numbers, self._places, self._leaders, self._cells)
        if self._cells != _FAILED and len(self._ends) > self.length:
            self._finish()
        return self._cells != _FAILED

    def count_rotors(self) -> tuple[int, int]:
        """In a finished film: those that came back, and those that did not."""
        assert self._periods is not None
        periods = self._periods[self._leaders[: self._cells] == np.arange(self._cells)][1:]
        return int(np.count_nonzero(periods)), int(np.count_nonzero(periods == 0))

    def cells_at(self, generation: int) -> Cells:
        """For a film that repeats, any generation from its start on."""
        assert self._periods is not None
        ages = (generation - self.start) % self._periods.astype(np.int64).clip(1)
        bitmap, ends = empty(self._first.shape, np.uint64), np.array(self._ends[: ages.max() + 1])
        bitmap[:] = self._first
        _replay(self._changes, ends, self._places, ages, bitmap)
        return Cells.from_bitmap(bitmap, self.rect)

    def _finish(self) -> None:
        """Find the periods, and keep only the changes that will be read."""
        ends, leaders = np.array(self._ends), self._leaders[: self._cells]
        flipped, periods = zeros((2, self._cells), np.uint32)
        _find_periods(
            self._changes, ends, leaders, zeros(leaders.shape, np.uint8), flipped, periods
        )
        self._periods, changes = periods, self._changes
        self._changes = empty((self._ends[periods.max()] if self.repeats else 0,), np.uint32)
        self._changes[:] = changes[: len(self._changes)]
        del self._numbers

"""Where cells lie in a picture. Each lattice turns an array of cells into one of pixels."""

import math
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rules import Rule, neighbours_of

Shades: TypeAlias = NDArray[np.uint8]  # as [y, x], with 0 for the board itself

_SMALLEST_CELL_WITH_GAP = 5


class Lattice(Protocol):
    def extent(self, columns: int, rows: int, size: int) -> tuple[int, int]:
        """The width and height of the picture, when a cell is `size` pixels wide."""

    def pixels(self, cells: Shades, size: int) -> Shades: ...


class Squares:
    def extent(self, columns: int, rows: int, size: int) -> tuple[int, int]:
        return columns * size, rows * size

    def pixels(self, cells: Shades, size: int) -> Shades:
        square = np.ones((size, size), np.uint8)
        if size >= _SMALLEST_CELL_WITH_GAP:
            square[-1, :] = square[:, -1] = 0
        return np.kron(cells, square).astype(np.uint8, copy=False)


class Hexagons:
    """Each row lies half a cell to the left of the one above, so six neighbours touch a cell."""

    def extent(self, columns: int, rows: int, size: int) -> tuple[int, int]:
        row, height = self._heights(size)
        return columns * size + (rows - 1) * size // 2, (rows - 1) * row + height

    def pixels(self, cells: Shades, size: int) -> Shades:
        (rows, columns), (row, height) = cells.shape, self._heights(size)
        picture = np.zeros(self.extent(columns, rows, size)[::-1], np.uint8)
        shape = self._shape(size)
        for y, line in enumerate(cells):
            left, top = (rows - 1 - y) * size // 2, y * row
            strip = (shape[:, None, :] * line[:, None]).reshape(height, -1)
            np.copyto(
                picture[top : top + height, left : left + columns * size], strip, where=strip > 0
            )
        return picture

    def _heights(self, size: int) -> tuple[int, int]:
        """From one row to the next, and from a cell's top to its bottom."""
        row = round(size * math.sqrt(3) / 2)
        return row, round(row * 4 / 3) if size >= _SMALLEST_CELL_WITH_GAP else row

    def _shape(self, size: int) -> NDArray[np.bool_]:
        height = self._heights(size)[1]
        if size < _SMALLEST_CELL_WITH_GAP:
            return np.ones((height, size), np.bool_)
        y, x = (np.abs(np.arange(side) - (side - 1) / 2) for side in (height, size))
        distance = np.maximum(x, x / 2 + y[:, None] * math.sqrt(3) / 2)  # towards the nearest side
        return np.asarray(distance < size / 2 - 0.5)


def lattice_of(rule: Rule) -> Lattice:
    return Hexagons() if neighbours_of(rule).lattice == "hexagonal" else Squares()

"""From bytes to bit planes, which is how the rest of Lifecast sees states."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.cells.bitmap import Bitmap
from engine.cells.cells import Cells
from engine.cells.view import View
from engine.geometry import Rect
from engine.kernels.compiler import inline
from engine.kernels.simd import equal, top_bits
from engine.rules import Rule

# The cells in any state but 0; those that are alive; and then each bit of the state less one.
OCCUPIED, ALIVE, FIRST_BIT = range(3)


def count_planes(rule: Rule) -> int:
    return FIRST_BIT + (rule.states - 2).bit_length()


@inline
def plane_of(cells: Any, plane: int, has_marks: bool) -> Any:
    """A bit for each of a vector's cells."""
    if plane == ALIVE:
        return top_bits(equal(cells & (1 if has_marks else 255), 1))
    occupied = equal(cells, 0) ^ -1
    if plane == OCCUPIED:
        return top_bits(occupied)
    return top_bits(occupied & (cells + 255) << 7 - (plane - FIRST_BIT))


class PlanesView:
    """One generation. Marks are in its `layers` and `cells`, but are not counted."""

    def __init__(self, planes: Sequence[View], rule: Rule) -> None:
        self._planes = planes
        self._counted = planes[ALIVE if rule.marks else OCCUPIED]
        self._has_live_state = not rule.file

    @property
    def population(self) -> int:
        return self._counted.population

    @property
    def bounds(self) -> Rect | None:
        return self._counted.bounds

    @property
    def extent(self) -> Rect | None:
        return self._planes[OCCUPIED].bounds

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        return self._counted.window(zoom, tiles)

    def layers(self, zoom: int, tiles: Rect) -> list[Bitmap]:
        if zoom == 0 or not self._planes[FIRST_BIT:]:
            return [plane.window(zoom, tiles) for plane in self._planes[FIRST_BIT:]]
        if not self._has_live_state:
            return []
        occupied, alive = (plane.window(zoom, tiles) for plane in self._planes[:FIRST_BIT])
        return [np.bitwise_xor(occupied, alive, out=occupied)]

    def bitmap(self, rect: Rect) -> Bitmap:
        return self._counted.bitmap(rect)

    def cells(self) -> Cells:
        bits = [plane.cells() for plane in self._planes[FIRST_BIT:]]
        return self._planes[OCCUPIED].cells().with_planes(bits)

"""What all kinds of universe show of themselves."""

from typing import Protocol

import numpy as np

from engine.cells.bitmap import Bitmap, cells_of, cut, halve
from engine.cells.cells import Cells
from engine.geometry import Rect
from engine.lazy import lazy


class View(Protocol):
    """One generation. It never changes, whatever its universe does next."""

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Rect | None: ...

    @property
    def extent(self) -> Rect | None:
        """The bounds, widened to take in any marks."""

    def layers(self, zoom: int, tiles: Rect) -> list[Bitmap]:
        """Like `window`, for each bit of the state less one.

        Zoomed out, a pixel that holds anything but no live cell is in state 2.
        """

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        """Tiles of 64×64 pixels. A pixel is 2**zoom cells a side, and lit if any is alive."""

    def bitmap(self, rect: Rect) -> Bitmap: ...

    def cells(self) -> Cells: ...


class BitmapView:
    """The view of a bitmap that covers a rectangle, and that nobody writes to again."""

    def __init__(self, bitmap: Bitmap, rect: Rect) -> None:
        self._zooms = [(bitmap, rect)]

    @lazy
    def population(self) -> int:
        return int(np.bitwise_count(self._zooms[0][0]).sum())

    @lazy
    def bounds(self) -> Rect | None:
        bitmap, rect = self._zooms[0]
        rows = np.flatnonzero(np.bitwise_or.reduce(bitmap, axis=0))
        if not len(rows):
            return None
        shadow = int.from_bytes(np.bitwise_or.reduce(bitmap, axis=1).tobytes(), "little")
        left, top, bottom = (shadow & -shadow).bit_length() - 1, int(rows[0]), int(rows[-1]) + 1
        return Rect(rect.x + left, rect.y + top, shadow.bit_length() - left, bottom - top)

    @property
    def extent(self) -> Rect | None:
        return self.bounds

    def layers(self, zoom: int, tiles: Rect) -> list[Bitmap]:
        return []

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        while len(self._zooms) <= zoom:
            bitmap, rect = self._zooms[-1]
            half = rect.coarsened(1)
            self._zooms.append((halve(cut(bitmap, rect, cells_of(half, 1))), half))
        return cut(*self._zooms[zoom], cells_of(tiles))

    def bitmap(self, rect: Rect) -> Bitmap:
        return cut(*self._zooms[0], rect)

    def cells(self) -> Cells:
        return Cells.from_bitmap(*self._zooms[0])

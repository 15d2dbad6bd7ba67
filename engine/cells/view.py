"""What all kinds of universe show of themselves."""

from typing import Protocol

from engine.cells.bitmap import Bitmap
from engine.cells.cells import Cells
from engine.geometry import Rect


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

"""Small pictures of a board, for someone who looks at many at once."""

import math
from time import monotonic
from typing import NamedTuple

from app.stream.frames import FrameSource, Window
from engine.cells import MAX_ZOOM, View
from engine.geometry import Rect
from engine.pictures import rows_of_bits

# In pixels. Each is a whole number of bytes, and four thirds of a whole height.
_WIDTHS = 16, 24, 32, 48, 64, 96, 128
_TILE_LEVEL = 6
_NOWHERE = Rect(0, 0, 1, 1)


class Framing(NamedTuple):
    zoom: int
    pixels: Rect

    def suits(self, cells: Rect) -> bool:
        """Until it cuts them off or dwarfs them, so that a picture does not shake."""
        wanted = framing_for(cells)
        is_close = self.pixels.width << self.zoom <= 2 * wanted.pixels.width << wanted.zoom
        return is_close and self.pixels.contains(cells.coarsened(self.zoom))


class Miniature(NamedTuple):
    generation: int
    population: int
    framing: Framing
    bits: bytes


def framing_for(cells: Rect) -> Framing:
    needed = max(cells.width, cells.height * 4 // 3) * 5 // 4 + 4
    zoom = min((needed // _WIDTHS[-1]).bit_length(), MAX_ZOOM)
    width = next((width for width in _WIDTHS if width << zoom >= needed), _WIDTHS[-1])
    height = width * 3 // 4
    x, y = cells.x + cells.width // 2 >> zoom, cells.y + cells.height // 2 >> zoom
    return Framing(zoom, Rect(x - width // 2, y - height // 2, width, height))


def miniature_of(
    view: View, generation: int, cells: Rect | None, last: Framing | None = None
) -> Miniature:
    cells = cells or _NOWHERE
    framing = last if last and last.suits(cells) else framing_for(cells)
    return Miniature(generation, view.population, framing, rows_of_bits(view, *framing))


class Miniatures:
    """Any thread may ask for one. The session's makes it, along with its next frames."""

    def __init__(self) -> None:
        self.latest: Miniature | None = None
        self.is_wanted, self._is_stale = False, True
        self.asked_at = -math.inf
        self._made_of: tuple[int, Window | None] | None = None

    def ask(self) -> bool:
        """Says whether the session must be woken: it has made no frame since the last time."""
        was_wanted, self.is_wanted, self.asked_at = self.is_wanted, True, monotonic()
        return was_wanted and self._is_stale

    def offer(self, state: FrameSource, window: Window | None) -> None:
        """What has left the `window`, such as an escaped glider, is left out."""
        self._is_stale = self._made_of != (state.revision, window)
        if not (self._is_stale and self.is_wanted):
            return
        cells = state.view.bounds
        if cells and window:
            seen = Rect(*(number << window.zoom + _TILE_LEVEL for number in window.tiles))
            cells = cells.overlap(seen) or cells
        last = self.latest.framing if self.latest else None
        self.latest = miniature_of(state.view, state.generation, cells, last)
        self._made_of, self.is_wanted, self._is_stale = (state.revision, window), False, False

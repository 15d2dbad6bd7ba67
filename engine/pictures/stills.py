"""Cells as an image."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.cells.bitmap import TILE_LEVEL, cells_of, cut
from engine.cells.cells import Cells
from engine.cells.states import in_odd_states, in_state, to_states
from engine.cells.view import View
from engine.geometry import Rect, centred
from engine.pattern import Pattern
from engine.rules import Rule
from engine.rules.palettes import palette_of
from engine.rules.tables.icons import Icons
from engine.supervisor import Lease

_TWO_COLOURS = ["#0e1117", "#ffc45c"]
_LARGEST_CELL = 24
_SMALLEST_CELL_WITH_GAP = 5


def draw(cells: Cells, rule: Rule, area: Rect, width: int, height: int) -> Image.Image:
    """The area, as large as fits in width × height with whole pixels for every cell."""
    zoom = 0
    while (pixels := area.coarsened(zoom)).width > width or pixels.height > height:
        zoom += 1
    size = min(width // pixels.width, height // pixels.height, _LARGEST_CELL)
    square = np.ones((size, size), np.uint8)
    if size >= _SMALLEST_CELL_WITH_GAP:
        square[-1, :] = square[:, -1] = 0
    lease = Lease(2 * pixels.area * size**2)  # and as much again for a crop or a comparison
    image = lease.tie_to(Image.fromarray(np.kron(_states(cells, rule, pixels, zoom), square)))
    is_plain = rule.states == 2 or (zoom and rule.file)
    colours = _TWO_COLOURS if is_plain else [swatch.dark for swatch in palette_of(rule)]
    image.putpalette(bytes.fromhex("".join(colour[1:] for colour in colours)))
    return image


def _states(cells: Cells, rule: Rule, pixels: Rect, zoom: int) -> NDArray[np.uint8]:
    """Zoomed out, a pixel shows only whether it holds a live cell, or something else."""
    if zoom and rule.file:  # which gives no state the meaning of alive
        return to_states(cells.occupied, pixels, zoom)
    if zoom and cells.planes:
        alive = in_odd_states(cells) if rule.marks else in_state(cells, 1)
        return 2 * to_states(cells.occupied, pixels, zoom) - to_states(alive, pixels, zoom)
    return to_states(cells, pixels, zoom)


def framing(bounds: Rect | None) -> Rect:
    """The bounds with a margin that looks right."""
    bounds = bounds or centred(1, 1)
    return bounds.grown(1 + max(bounds.width, bounds.height) // 20)


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def thumbnail(cells: Cells, rule: Rule, width: int, height: int) -> bytes:
    """The whole pattern in the middle of a PNG of exactly this size."""
    drawing = draw(cells, rule, framing(cells.bounds), width, height)
    left, top = (drawing.width - width) // 2, (drawing.height - height) // 2
    return png(drawing.crop((left, top, left + width, top + height)))


def still(pattern: Pattern, area: Rect | None, size: tuple[int, int]) -> bytes:
    """A PNG of an area, within this size; or of the whole pattern, at exactly this size."""
    cells, rule = pattern.cells, pattern.rule
    return png(draw(cells, rule, area, *size)) if area else thumbnail(cells, rule, *size)


def rows_of_bits(view: View, zoom: int, pixels: Rect) -> bytes:
    """Pixels of 2**zoom cells a side, eight to a byte, with the leftmost in the lowest bit."""
    tiles = pixels.coarsened(TILE_LEVEL)
    bitmap = cut(view.window(zoom, tiles), cells_of(tiles), pixels)
    return np.ascontiguousarray(bitmap.T).view(np.uint8)[:, : -(-pixels.width // 8)].tobytes()


def icon_sheet(icons: Icons) -> bytes:
    """A PNG of them in a column. It is clear where they are black, and partly so where grey."""
    colours = np.concatenate(icons.pixels)
    opacity = colours[..., 0] if icons.is_grey else 255 * colours.any(axis=-1).astype(np.uint8)
    return png(Image.fromarray(np.dstack([colours, opacity])))

"""Cells as an image."""

import io
import math

import numpy as np
from PIL import Image

from engine.annotations.looks import PALETTES, USUAL_LOOK, Look, mixed
from engine.cells.bitmap import TILE_LEVEL, cells_of, cut
from engine.cells.cells import Cells
from engine.cells.states import in_odd_states, in_state, to_states
from engine.cells.view import View
from engine.geometry import Rect, centred
from engine.pattern import Pattern
from engine.pictures.lattices import Lattice, Shades, lattice_of
from engine.rules import Rule
from engine.rules.palettes import palette_of
from engine.rules.tables.icons import Icons
from engine.supervisor import Lease

OLDEST, SHADES = 7, 16  # as on the page: 0 is dead, then come a cell's ages, and then its trail
UNFURLED_SIZE = 1200, 630  # what chat apps ask for
_AGELESS = "#ffc45c"  # between the usual palette's young and old
_LARGEST_CELL = 24


class Canvas:
    """An area, as large as fits in `size` with whole pixels for every cell.

    It `has_ages` if they are wanted and its colours are not needed for states.
    """

    def __init__(
        self, rule: Rule, area: Rect, size: tuple[int, int], look: Look, wants_ages: bool = False
    ) -> None:
        lattice, zoom = lattice_of(rule), 0
        while not (cell_size := _cell_size(lattice, area.coarsened(zoom), *size)):
            zoom += 1
        self._rule, self._lattice, self._zoom, self._cell_size = rule, lattice, zoom, cell_size
        self._pixels = area.coarsened(zoom)
        shows_states = rule.states > 2 and not (zoom and rule.file)
        self.has_ages = wants_ages and not shows_states
        colours, dark = _colours(look), PALETTES[look.palette].dark
        if shows_states:
            colours[1:] = [one.dark if dark.is_dark else one.light for one in palette_of(rule)[1:]]
        elif not wants_ages:
            colours[1:] = [_AGELESS if look == USUAL_LOOK else dark.plain]
        self._palette = bytes.fromhex("".join(colour[1:] for colour in colours))

    def states(self, cells: Cells) -> Shades:
        """Zoomed out, a pixel shows only whether it holds a live cell, or something else."""
        rule, pixels, zoom = self._rule, self._pixels, self._zoom
        if zoom and rule.file:  # which gives no state the meaning of alive
            return to_states(cells.occupied, pixels, zoom)
        if zoom and cells.planes:
            alive = in_odd_states(cells) if rule.marks else in_state(cells, 1)
            return 2 * to_states(cells.occupied, pixels, zoom) - to_states(alive, pixels, zoom)
        return to_states(cells, pixels, zoom)

    def image(self, shades: Shades) -> Image.Image:
        extent = self._lattice.extent(self._pixels.width, self._pixels.height, self._cell_size)
        lease = Lease(2 * math.prod(extent))  # as much again is for a crop or a comparison
        image = lease.tie_to(Image.fromarray(self._lattice.pixels(shades, self._cell_size)))
        image.putpalette(self._palette)
        return image


def draw(
    cells: Cells, rule: Rule, area: Rect, width: int, height: int, look: Look = USUAL_LOOK
) -> Image.Image:
    canvas = Canvas(rule, area, (width, height), look)
    return canvas.image(canvas.states(cells))


def _cell_size(lattice: Lattice, cells: Rect, width: int, height: int) -> int:
    """The largest that fits, or 0 if none does."""
    for size in range(_LARGEST_CELL, 0, -1):
        across, down = lattice.extent(cells.width, cells.height, size)
        if across <= width and down <= height:
            return size
    return 0


def _colours(look: Look) -> list[str]:
    """For each shade."""
    board, young, grown, old, trail, plain, *_ = PALETTES[look.palette].dark
    tints = [mixed(grown, old, age / (OLDEST - 2)) for age in range(OLDEST - 1)]
    steps = SHADES - OLDEST - 1
    fading = [mixed(board, trail, (steps - step) / steps / 2) for step in range(steps)]
    alive = [young, *tints] if look.colouring == "age" else [plain] * OLDEST
    return [board, *alive, *fading]


def framing(bounds: Rect | None) -> Rect:
    """The bounds with a margin that looks right."""
    bounds = bounds or centred(1, 1)
    return bounds.grown(1 + max(bounds.width, bounds.height) // 20)


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def thumbnail(cells: Cells, rule: Rule, width: int, height: int, look: Look = USUAL_LOOK) -> bytes:
    """The whole pattern in the middle of a PNG of exactly this size."""
    drawing = draw(cells, rule, framing(cells.bounds), width, height, look)
    left, top = (drawing.width - width) // 2, (drawing.height - height) // 2
    return png(drawing.crop((left, top, left + width, top + height)))


def still(pattern: Pattern, area: Rect | None, size: tuple[int, int]) -> bytes:
    """A PNG of an area, within this size; or of the whole pattern, at exactly this size."""
    cells, rule, look = pattern.cells, pattern.rule, pattern.annotations.look
    return (
        png(draw(cells, rule, area, *size, look)) if area else thumbnail(cells, rule, *size, look)
    )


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

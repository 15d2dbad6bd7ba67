"""Pictures of a pattern: a PNG of it now, or a GIF of it as it runs."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from engine.analysis.identify import identify
from engine.bitmap import TILE_LEVEL, cells_of, cut, unpack
from engine.building import advance_until
from engine.conversion import counted
from engine.drawing import draw, framing, png, thumbnail
from engine.errors import LimitError
from engine.geometry import Rect, enclosing
from engine.pattern import Pattern
from engine.quadtree.cells import NOTHING
from engine.rules import Rule
from engine.rules.tables.icons import Icons
from engine.supervisor import Lease, clock, gather, report, stage, zeros
from engine.universe import Universe, advance_in_slices, open_universe, require_generation
from engine.view import View

MAX_GIF_FRAMES = 300
_USUAL_FRAMES = 60
_SHARE_THAT_STAYS = 0.8  # unless the pattern is moving
_GIF_END = b";"


def still(pattern: Pattern, area: Rect | None, size: tuple[int, int]) -> bytes:
    """A PNG of an area, within this size; or of the whole pattern, at exactly this size."""
    cells, rule = pattern.cells, pattern.rule
    return png(draw(cells, rule, area, *size)) if area else thumbnail(cells, rule, *size)


def animation(
    pattern: Pattern,
    area: Rect | None,
    size: tuple[int, int],
    frames: int | None,
    seconds: float = math.inf,
    follow: bool = False,
    every: int = 1,
) -> bytes:
    """A GIF of the next generations. Unless told how many, an oscillator gets one period.

    With `follow`, an area whose contents would leave it is widened to hold their path.
    """
    deadline = clock() + seconds
    count = frames or _period(pattern, area) or _USUAL_FRAMES
    last = require_generation(pattern.generation + (count - 1) * every)

    def check() -> None:
        if clock() >= deadline:
            raise LimitError(f"the GIF would take over {seconds:g} seconds: use fewer frames")
        report()

    def generations(start: Pattern = pattern) -> Iterator[View]:
        universe = open_universe(start)
        for generation in range(pattern.generation, last + 1, every):
            advance_in_slices(universe, generation, check)
            yield universe.view()

    if area and follow:
        contents = replace(pattern, cells=pattern.cells.cropped(area))
        area = _widened(area, pattern.rule, generations(contents))
    shown = area or framing(enclosing(view.extent for view in generations()))

    def images() -> Iterator[Image.Image]:
        for done, view in enumerate(generations()):
            report(done / count)
            yield draw(view.cells(), pattern.rule, shown, *size)

    milliseconds = 10 * math.ceil(min(30, max(5, 100 / count)))
    with Lease() as lease:
        return gather(_gif(images(), milliseconds), lease)


def filmstrip(universe: Universe, area: Rect, frames: int, every: int, seconds: float) -> bytes:
    """A PNG of an area's next generations in a column: a pixel a cell, clear if it is dead."""
    start, deadline = universe.generation, clock() + seconds
    strip = zeros((frames, area.height, area.width), np.bool_)
    for frame in range(frames):
        advance_until(universe, start + frame * every, deadline, "the preview")
        strip[frame] = unpack(universe.view().bitmap(area), area.width)
    image = Image.fromarray(np.concatenate(strip))
    image.info["transparency"] = 0
    return png(image)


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


def _widened(area: Rect, rule: Rule, generations: Iterable[View]) -> Rect:
    last: View = NOTHING
    path = None
    for view in generations:
        path, last = enclosing([path, view.bounds]), view
    cells = counted(last.cells(), rule)
    has_left = _SHARE_THAT_STAYS * cells.population > cells.cropped(area).population
    return enclosing([area, path.grown(1) if path and has_left else None]) or area


def _period(pattern: Pattern, area: Rect | None) -> int | None:
    visible = replace(pattern, cells=pattern.cells.cropped(area)) if area else pattern
    with stage(0, 0):
        identity = identify(visible, seconds=0.5)
    repeats = identity.kind in ("still-life", "oscillator")
    return identity.period if repeats and (identity.period or 0) <= MAX_GIF_FRAMES else None


def _gif(images: Iterable[Image.Image], milliseconds: int) -> Iterator[bytes]:
    """An endless loop, written a frame at a time: `Image.save` would first collect them all."""
    last = None
    for image in images:
        changed = 0, 0, *image.size
        if last is None:
            yield from GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0]
        else:
            changed = ImageChops.difference(image, last).getbbox() or (0, 0, 1, 1)
        pieces = GifImagePlugin.getdata(image.crop(changed), changed[:2], duration=milliseconds)
        yield b"".join(pieces)
        pieces.clear()  # Pillow keeps the list until the next full collection
        last = image
    yield _GIF_END

"""Pictures of a pattern as it runs: a GIF, or a strip of frames."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from engine.analysis.identity import identify
from engine.cells.algebra import counted
from engine.cells.bitmap import unpack
from engine.cells.cells import NOTHING
from engine.cells.view import View
from engine.errors import LimitError
from engine.geometry import Rect, enclosing
from engine.pattern import Pattern
from engine.pictures.lattices import Shades
from engine.pictures.stills import OLDEST, SHADES, Canvas, framing, png
from engine.rules import Rule
from engine.supervisor import Lease, clock, gather, report, stage, zeros
from engine.universes.running import (
    advance_in_slices,
    advance_until,
    open_universe,
    require_generation,
)
from engine.universes.universe import Universe
from engine.words import t

MAX_GIF_FRAMES = 300
_USUAL_FRAMES = 60
_SHARE_THAT_STAYS = 0.8  # unless the pattern is moving
_GIF_END = b";"


class _Ages:
    """Gives the shades of one frame after another."""

    def __init__(self, has_trails: bool) -> None:
        shades = np.arange(SHADES, dtype=np.uint8)
        older = np.where(shades > OLDEST, 1, np.minimum(shades + 1, OLDEST))
        fainter = (np.maximum(shades, OLDEST) + 1) % SHADES * ((shades > 0) & has_trails)
        self._next = np.array([fainter, older], np.uint8)  # by whether it is alive, and its shade
        self._shades: Shades = np.zeros((1, 1), np.uint8)

    def __call__(self, alive: Shades) -> Shades:
        self._shades = self._next[alive, self._shades]
        return self._shades

    def lead_in(self, ending: list[Shades]) -> None:
        """Age through a loop's last frames, or its cells would all be young again at the seam."""
        for before_seam in range(-SHADES, 0):
            self(ending[before_seam % len(ending)])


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
    period = None if frames else loop_length(pattern, area)
    count = frames or period or _USUAL_FRAMES
    last = require_generation(pattern.generation + (count - 1) * every)

    def check() -> None:
        if clock() >= deadline:
            raise LimitError(
                t("the GIF would take over {seconds} seconds: use fewer frames", seconds=seconds)
            )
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

    look = pattern.annotations.look
    canvas = Canvas(pattern.rule, shown, size, look, wants_ages=True)
    aged = _Ages(look.colouring == "trails")
    if period and canvas.has_ages:
        ending = islice(generations(), max(period - SHADES, 0), None)
        aged.lead_in([canvas.states(view.cells()) for view in ending])

    def images() -> Iterator[Image.Image]:
        for done, view in enumerate(generations()):
            report(done / count)
            states = canvas.states(view.cells())
            yield canvas.image(aged(states) if canvas.has_ages else states)

    milliseconds = 10 * math.ceil(min(30, max(5, 100 / count)))
    with Lease() as lease:
        return gather(_gif(images(), milliseconds), lease)


def filmstrip(universe: Universe, area: Rect, frames: int, every: int, seconds: float) -> bytes:
    """A PNG of an area's next generations in a column: a pixel a cell, clear if it is dead."""
    start, deadline = universe.generation, clock() + seconds
    strip = zeros((frames, area.height, area.width), np.bool_)
    for frame in range(frames):
        advance_until(universe, start + frame * every, deadline)
        strip[frame] = unpack(universe.view().bitmap(area), area.width)
    image = Image.fromarray(np.concatenate(strip))
    image.info["transparency"] = 0
    return png(image)


def _widened(area: Rect, rule: Rule, generations: Iterable[View]) -> Rect:
    last: View = NOTHING
    path = None
    for view in generations:
        path, last = enclosing([path, view.bounds]), view
    cells = counted(last.cells(), rule)
    has_left = _SHARE_THAT_STAYS * cells.population > cells.cropped(area).population
    return enclosing([area, path.grown(1) if path and has_left else None]) or area


def loop_length(pattern: Pattern, area: Rect | None) -> int | None:
    """The number of frames after which an area repeats, if a GIF can have so many."""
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

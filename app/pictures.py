"""Pictures of a pattern as it runs, for the HTTP API and the command line."""

from collections.abc import Callable, Iterator
from time import monotonic

from PIL import Image

from app.config import MAX_GIF_FRAMES
from engine import Pattern, identify
from engine.errors import LimitError
from engine.geometry import Rect
from engine.pictures import draw, framing, gif
from engine.quadtree.cells import Cells
from engine.universe import open_universe, require_generation

_USUAL_FRAMES = 60


def animation(
    pattern: Pattern,
    area: Rect | None,
    size: tuple[int, int],
    frames: int | None,
    seconds: float,
    report: Callable[[float], object],
) -> bytes:
    """A GIF of the next generations. Unless told how many, an oscillator gets one period."""
    deadline = monotonic() + seconds
    count = frames or _period(pattern, area) or _USUAL_FRAMES
    require_generation(pattern.generation + count - 1)

    def generations() -> Iterator[Cells]:
        universe = open_universe(pattern)
        for generation in range(pattern.generation, pattern.generation + count):
            while universe.generation < generation and monotonic() < deadline:
                universe.advance_to(generation, 0.05)
            if monotonic() >= deadline:
                raise LimitError(f"the GIF would take over {seconds:g} seconds: use fewer frames")
            yield universe.view().cells()

    shown = area or framing(_around([cells.bounds for cells in generations()]))

    def images() -> Iterator[Image.Image]:
        for done, cells in enumerate(generations()):
            report(done / count)
            yield draw(cells, shown, *size)

    return gif(images(), count)


def _period(pattern: Pattern, area: Rect | None) -> int | None:
    visible = (
        Pattern(pattern.cells.cropped(area), pattern.rule, pattern.generation) if area else pattern
    )
    identity = identify(visible, seconds=0.5)
    repeats = identity.kind in ("still-life", "oscillator")
    return identity.period if repeats and (identity.period or 0) <= MAX_GIF_FRAMES else None


def _around(rects: list[Rect | None]) -> Rect | None:
    found = [rect for rect in rects if rect]
    if not found:
        return None
    x, y = min(rect.x for rect in found), min(rect.y for rect in found)
    right, bottom = max(rect.right for rect in found), max(rect.bottom for rect in found)
    return Rect(x, y, right - x, bottom - y)

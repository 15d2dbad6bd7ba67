"""A running pattern, for a notebook to show."""

import base64
import os
from dataclasses import dataclass, field
from operator import index
from pathlib import Path

from engine import pictures
from engine.errors import LifeError
from engine.geometry import PLANE, Rect
from engine.pattern import Pattern, require_pattern

_SMALLEST_SIDE, _LARGEST_SIDE = 64, 2048


@dataclass(frozen=True)
class Animation:
    gif: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a GIF."""
        Path(path).write_bytes(self.gif)

    def _repr_html_(self) -> str:
        """Some notebooks show no `image/gif`, but all show HTML."""
        source = f"data:image/gif;base64,{base64.b64encode(self.gif).decode()}"
        return f'<img src="{source}" alt="The pattern, running">'


def animate(
    pattern: Pattern,
    frames: int | None = None,
    every: int = 1,
    area: tuple[int, int, int, int] | None = None,
    size: tuple[int, int] = (480, 320),
) -> Animation:
    """So many pictures, `every` generations apart: by default an oscillator's period, or 60.

    They show the `area` (x, y, width, height) or all that the pattern covers, within `size` pixels.
    """
    require_pattern(pattern)
    if frames is not None and not 1 <= frames <= pictures.MAX_GIF_FRAMES:
        raise LifeError(
            f"an animation may have 1 to {pictures.MAX_GIF_FRAMES} frames: "
            "use `every` to cover more generations"
        )
    if every < 1:
        raise LifeError("`every` must be at least 1")
    if not _SMALLEST_SIDE <= min(size) <= max(size) <= _LARGEST_SIDE:
        raise LifeError(f"a side may have {_SMALLEST_SIDE} to {_LARGEST_SIDE:,} pixels")
    shown = None if area is None else Rect(*map(index, area)).overlap(PLANE)
    if area is not None and not shown:
        raise LifeError("an area needs a width and a height of at least 1, on the plane")
    return Animation(pictures.animation(pattern, shown, size, frames, every=index(every)))

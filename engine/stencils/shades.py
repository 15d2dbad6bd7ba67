"""From shades of grey to live and dead."""

from operator import index

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.errors import LifeError, LimitError

MAX_SIDE, MAX_CELLS = 16_384, 2**24


def require_length(name: str, cells: int) -> int:
    if index(cells) < 1:
        raise LifeError(f"`{name}` must be at least 1 cell, not {cells}")
    require_size(cells, 1)
    return index(cells)


def require_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise LimitError(
            f"that would be too large: words and pictures may take {MAX_SIDE:,} cells a side, "
            f"and {MAX_CELLS:,} in all"
        )


def cells_from(ink: Image.Image, threshold: float = 0.5, dither: bool = False) -> NDArray[np.bool_]:
    """A cell for each pixel, which is alive if it has more than that share of full ink."""
    if not dither:
        return np.asarray(ink) > 255 * threshold
    # No ink and full ink stay as they are, and the threshold becomes the middle grey.
    curve = np.interp(range(256), [0, 1 + 253 * threshold, 255], [0, 127.5, 255])
    return np.asarray(ink.point(curve.round().astype(int).tolist()).convert("1").convert("L")) > 0

"""A picture as cells. What is dark is ink, and what is transparent has none."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageOps, UnidentifiedImageError

from engine.errors import LifeError, LimitError
from engine.stencils.shades import cells_from, require_length, require_size

Source: TypeAlias = str | PathLike[str] | IO[bytes]

MAX_MEGAPIXELS = 120

# Pillow knows more, but some of them would have it run other programs on the file.
_FORMATS = "PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO", "PPM"
_DAMAGE = OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, struct.error


def cells_of_picture(
    source: Source, width: int, threshold: float, dither: bool, invert: bool
) -> NDArray[np.bool_]:
    if isinstance(source, str | PathLike):  # opened here, so that a missing file is not "damaged"
        with Path(source).open("rb") as file:
            return cells_of_picture(file, width, threshold, dither, invert)
    if not 0 <= threshold <= 1:
        raise LifeError(f"`threshold` must be from 0 to 1, not {threshold}")
    width = require_length("width", width)
    with _refusing():
        ink = _ink_of(_upright(source, width), invert)
    size = width, max(round(ink.height * width / ink.width), 1)
    require_size(*size)
    return cells_from(ink.resize(size, Image.Resampling.BOX), threshold, dither)


@contextmanager
def _refusing() -> Iterator[None]:
    """Each of Pillow's readers has its own way to say that a file is bad."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            yield
    except Image.DecompressionBombError:
        raise LimitError(
            f"the picture is too large: the limit is {MAX_MEGAPIXELS} megapixels"
        ) from None
    except UnidentifiedImageError:
        raise LifeError("this is not a picture such as a PNG or a JPEG, or is damaged") from None
    except _DAMAGE as error:
        raise LifeError(f"the picture is damaged, or cannot be read: {error}") from None


def _upright(file: IO[bytes], width: int) -> Image.Image:
    """A JPEG is decoded only as finely as so many cells need."""
    Image.init()
    picture = Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])
    if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
        raise Image.DecompressionBombError
    picture.draft("L", (4 * width, 4 * width))
    ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _ink_of(picture: Image.Image, invert: bool) -> Image.Image:
    opacity = None
    if picture.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to 8
        deep = np.asarray(picture)
        grey = Image.fromarray((deep >> 8).astype(np.uint8))
        opacity = Image.fromarray(deep != picture.info.get("transparency", -1)).convert("L")
    elif picture.has_transparency_data:
        grey, opacity = picture.convert("RGBA").convert("LA").split()
    else:
        grey = picture.convert("L")
    ink = grey if invert else ImageChops.invert(grey)
    return ImageChops.multiply(ink, opacity) if opacity else ink

"""Text as cells. It is drawn large, and then shrunk until its ink is as high as was asked."""

import io
import math
import unicodedata
from os import PathLike
from pathlib import Path

import numpy as np
import pymupdf_fonts
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from engine.errors import LifeError, LimitError
from engine.stencils.shades import cells_from, require_length, require_size

MAX_CHARACTERS = 1000

# FiraGO Bold has Latin, Greek, Cyrillic, Arabic, Hebrew, Devanagari, Georgian and Thai.
# Pillow's own font has no accented letter at all.
_OUR_FONT = "figbo"
_FONT_SIZES = 128, 1024  # the least and the most, in pixels
_MOST_PIXELS = 2**26
_NO_CHARACTER = "\uffff"  # for which a font draws what it does for any that it lacks


def cells_of_text(text: str, height: int, font: str | PathLike[str] | None) -> NDArray[np.bool_]:
    height = require_length("height", height)
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the text is too long: the limit is {MAX_CHARACTERS:,} characters")
    lines = unicodedata.normalize("NFC", text).expandtabs(4).strip().splitlines()
    face = _opened(font, int(np.clip(2 * height // (len(lines) or 1), *_FONT_SIZES)))
    for character in dict.fromkeys("".join(lines)):
        _require_drawable(character, face)
    ink = _drawn("\n".join(lines), face)
    width = max(round(ink.width * height / ink.height), 1)
    require_size(width, height)
    cells = cells_from(ink.resize((width, height), Image.Resampling.BILINEAR))
    if not cells.any():
        raise LifeError(
            f"the text leaves no cell alive at a `height` of {height}: give a larger one"
        )
    return cells


def _opened(font: str | PathLike[str] | None, size: int) -> ImageFont.FreeTypeFont:
    data = pymupdf_fonts.myfont(_OUR_FONT) if font is None else Path(font).read_bytes()
    try:
        return ImageFont.truetype(io.BytesIO(data), size)
    except OSError:
        raise LifeError(f"{font} is not a font that can be read") from None


def _require_drawable(character: str, face: ImageFont.FreeTypeFont) -> None:
    kind = unicodedata.category(character)
    named = f"{character!r} (U+{ord(character):04X})"
    is_shaped = kind[0] == "M" or unicodedata.bidirectional(character) in ("R", "AL")
    if face.layout_engine == ImageFont.Layout.RAQM:
        if kind == "Cf":  # a joiner or a mark of direction, which only steers the layout
            return
    elif is_shaped:
        raise LifeError(f"Pillow cannot lay out {named} without the FriBiDi library: install it")
    # Drawn alone, and with no layout, which would put a dotted circle under a mark.
    plain = face.font_variant(layout_engine=ImageFont.Layout.BASIC, size=32)
    ours, lacking = (
        (plain.getlength(one), bytes(plain.getmask(one))) for one in (character, _NO_CHARACTER)
    )
    if ours == lacking:
        raise LifeError(f"the font cannot draw {named}: give a `font` file that has it")


def _drawn(text: str, face: ImageFont.FreeTypeFont) -> Image.Image:
    """Cut down to its ink."""
    pen = ImageDraw.Draw(Image.new("L", (1, 1)))
    left, top, right, bottom = pen.textbbox((0, 0), text, face, align="center")
    size = math.ceil(right - left) + 1, math.ceil(bottom - top) + 1
    if math.prod(size) > _MOST_PIXELS:
        return _drawn(text, face.font_variant(size=face.size / 2))
    ink = Image.new("L", size)
    ImageDraw.Draw(ink).text((-left, -top), text, 255, face, align="center")
    if not (box := ink.getbbox()):
        raise LifeError("the text has nothing to draw")
    return ink.crop(box)

"""`@ICONS`: a small picture for each live state, given as XPM or by the name of a shape."""

import re
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.lazy import lazy
from engine.rules.tables.sections import Section
from engine.words import t, tn

_SIZES = 7, 15, 31
_MOST_LINES = 100_000
# Some programs use a quotation mark for a pixel.
_STRING = re.compile(r'"(?:(.*)"[\s,;}]*+$|([^"]*).*)')
_HEADER = re.compile(r"\s*" + r"\s+".join([r"([0-9]{1,6})"] * 4) + r"(?:\s.*)?")
_COLOUR = re.compile(r"(?i)\s+c\s+(?:#([0-9a-f]{6}|[0-9a-f]{12})|none)\s*")
_Y, _X = np.mgrid[-15:16, -15:16]
_SHAPES = {
    "circles": [np.hypot(_X, _Y) < 14.5],
    "diamonds": [abs(_X) + abs(_Y) < 16],
    "hexagons": [(abs(_X) < 15) & (abs(_Y) < 15) & (abs(_X - _Y) < 15)],
    "triangles": [_X < _Y, _X > _Y, _X != _Y],
}


@dataclass(frozen=True, eq=False)
class Icons:
    """Black is the background. If all the rest is grey, white stands for the state's colour."""

    pixels: NDArray[np.uint8]  # [state - 1, y, x, channel]

    @lazy
    def version(self) -> int:
        return zlib.crc32(self.pixels.tobytes())

    @lazy
    def is_grey(self) -> bool:
        return bool((self.pixels == self.pixels[..., :1]).all())


def read(section: Section, states: int) -> Icons | None:
    """The largest size that the section has. Its last icon serves any states that are left."""
    shape = ""
    pictures: list[list[tuple[int, str]]] = []
    for position, line in section.lines(_MOST_LINES):
        if line in _SHAPES:
            shape = line
        elif line == "XPM":
            pictures.append([])
        elif line.startswith('"') and pictures:
            pictures[-1].append((position, _STRING.sub(r"\1\2", line, 1)))
    by_size = {_header(section, *strings[0])[0]: strings for strings in pictures if strings}
    if size := max(by_size.keys() & _SIZES, default=0):
        pixels = _read_picture(section, by_size[size], states - 1)
    elif shape:
        pixels = 255 * np.array(_SHAPES[shape], np.uint8)[..., None].repeat(3, axis=-1)
    else:
        return None
    return Icons(pixels.take(range(states - 1), axis=0, mode="clip"))


def _header(section: Section, position: int, text: str) -> tuple[int, ...]:
    if not (numbers := _HEADER.fullmatch(text)):
        raise section.error(position, t('an XPM begins with four numbers, such as "7 14 2 1"'))
    return tuple(map(int, numbers.groups()))


def _read_picture(section: Section, strings: list[tuple[int, str]], most: int) -> NDArray[np.uint8]:
    size, height, count, width = _header(section, *strings[0])
    if not height or height % size or width not in (1, 2):
        problem = t("an XPM's height is a multiple of its width, and a pixel is 1 or 2 characters")
        raise section.error(strings[0][0], problem)
    if len(strings) <= count + height:
        raise section.error(
            strings[-1][0],
            t(
                "the XPM needs {colours} and {rows}",
                colours=tn("{count} colour", "{count} colours", count),
                rows=tn("{count} row", "{count} rows", height),
            ),
        )
    colours = {}
    for position, text in strings[1 : 1 + count]:
        if not (colour := _COLOUR.fullmatch(text, width)):
            raise section.error(position, t('an XPM\'s colour is written as "A c #FFFFFF"'))
        channels = bytes.fromhex(colour[1] or "000000")
        colours[text[:width]] = channels[:: len(channels) // 3]
    rows = []
    for position, text in strings[1 + count :][: min(height, size * most)]:
        pixels = [colours.get(text[at : at + width]) for at in range(0, size * width, width)]
        if len(text) != size * width or None in pixels:
            raise section.error(
                position,
                tn(
                    "this row is not {count} pixel in the XPM's colours",
                    "this row is not {count} pixels in the XPM's colours",
                    size,
                ),
            )
        rows.append(b"".join(filter(None, pixels)))
    return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, size, size, 3)

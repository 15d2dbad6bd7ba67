"""How a board is shown: its palette, what the colours stand for, and whether it has numbers.

A palette has colours for a dark page and for a light one. In ours, young and old cells differ in
lightness as well as hue, for those who confuse hues. LifeViewer's themes keep their own colours.
"""

from typing import Literal, NamedTuple, Self, TypeAlias

from msgspec import Struct

from engine.errors import LifeError
from engine.words import listed, t

Colouring: TypeAlias = Literal["age", "plain", "trails"]
COLOURINGS: tuple[Colouring, ...] = ("age", "plain", "trails")


class Colours(NamedTuple):
    """A cell is `young` at first, and then goes from `grown` to `old`."""

    board: str
    young: str
    grown: str
    old: str
    trail: str
    plain: str  # every live cell, if age is not shown
    beyond: str  # the edge of a bounded board
    grid: str
    text: str
    mark: str
    born: str
    dying: str

    @property
    def is_dark(self) -> bool:
        return self.text == _INKS_ON_DARK[0]


class Palette(NamedTuple):
    dark: Colours
    light: Colours

    def as_dict(self) -> dict[str, dict[str, str]]:
        return {"dark": self.dark._asdict(), "light": self.light._asdict()}


_INKS_ON_DARK = "#e9edf3", "#5cb3ff", "#4fe0a5", "#b3200e"
_INKS_ON_LIGHT = "#1b1f27", "#0b6bcb", "#08744d", "#ffd9d0"

# The first six of the colours, for a dark page and then for a light one.
_OURS = {
    "ember": (
        "0e1117 e6f2ff ffe7a3 ff9436 3f7fe0 e6f2ff",
        "f8f6f1 1c3557 8a4a3a de5409 4f8fd6 1c3557",
    ),
    "ocean": (
        "06131f f0fdff 7fe3f5 2f8fe8 2a6fb0 6fd8f7",
        "f0f8fc 06203f 0b4f94 1489b8 58b7e0 0b5aa3",
    ),
    "forest": (
        "0a130d fbffd6 c2ec6a 35a866 9a6b2f a5e06a",
        "f4f8ec 10290f 2a5f22 6b8f12 c79a4a 2a6b22",
    ),
    "blossom": (
        "170c18 fff0f6 ffaed6 d45fd0 7a5ae0 ff9ad0",
        "fdf3f6 3a0d3d 8c1a6b e0457f b08be8 a8206f",
    ),
    "aurora": (
        "0b0c1e d6fff0 5ff0c0 9a78ff 3f56d6 5ff0c0",
        "f4f4fd 1d1660 5137c2 0b9484 8f9cf0 5137c2",
    ),
    "honey": (
        "17110a fffbe0 ffd84a c97f1a a34a22 ffd23f",
        "fff8e3 33200a 75440a b8790a e8ae3c 8a520a",
    ),
    "ink": (
        "000000 ffffff d0d0d0 8f8f8f 808080 ffffff",
        "ffffff 000000 3d3d3d 7a7a7a 8c8c8c 000000",
    ),
}
# The board; young and old cells; and trails, if it has any. In LifeViewer's order, from THEME 0.
_LIFEVIEWERS = {
    "mono": "000000 ffffff ffffff",
    "blues": "000000 00ffff ffffff 0000ff",
    "fire": "000000 ff9000 ffff00 a00000",
    "poison": "000000 00ffff ffffff 008000",
    "yellow": "002080 ffff00 ffffff 800080",
    "gray": "000000 b0b0b0 f0f0f0 686868",
    "inverse": "ffffff 000000 000000",
    "day": "ffffff 0000ff 000000 00ffff",
    "occupied": "000000 f0f0f0 f0f0f0 f0f0f0",
    "red": "000000 f0f0f0 f0f0f0 a00000",
    "lifehistory": "000000 00f000 10ff10 0000a0",
    "generations": "000000 ffff00 ffffff ff0000",
    "golly": "303030 ffffff ffffff",
    "mcell": "000000 ffff00 ffff00",
    "catagolue": "c0ffee 000000 000000 a0ddcc",
    "caterer": "36393e ffffff ffffff",
    "life32": "ffffff 000080 000080",
    "margolus": "000000 ffff00 ffffff 000080",
    "pca": "000000 b0b0b0 f0f0f0 404040",
    "book": "ffffff 000000 000000 c0dcff",
}
OUR_PALETTES, THEMES = tuple(_OURS), tuple(_LIFEVIEWERS)


def mixed(start: str, end: str, part: float) -> str:
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(one + part * (other - one)) for one, other in pairs).hex()


def _colours(text: str) -> Colours:
    board, young, grown, old, trail, plain = (f"#{colour}" for colour in text.split())
    is_dark = sum(bytes.fromhex(board[1:])) < 384
    inks = _INKS_ON_DARK if is_dark else _INKS_ON_LIGHT
    beyond = mixed(board, "#000000", 0.7 if is_dark else 0.09)
    beyond = mixed(board, inks[0], 0.1) if beyond == board else beyond
    grid = mixed(board, inks[0], 0.055)
    return Colours(board, young, grown, old, trail, plain, beyond, grid, *inks)


def _as_in_lifeviewer(text: str) -> Palette:
    board, young, old, *trail = text.split()
    colours = _colours(" ".join([board, young, young, old, *(trail or [young]), young]))
    return Palette(colours, colours)


PALETTES = {name: Palette(*map(_colours, texts)) for name, texts in _OURS.items()}
PALETTES |= {name: _as_in_lifeviewer(text) for name, text in _LIFEVIEWERS.items()}


class Look(Struct, frozen=True):
    """With `counts`, cells that are large enough show how many neighbours they have."""

    palette: str = "ember"
    colouring: Colouring = "age"
    counts: bool = False

    def __post_init__(self) -> None:
        if self.palette not in PALETTES:
            ours = listed(OUR_PALETTES, "unit")
            raise LifeError(
                t(
                    "there is no palette {palette}: try {palettes}, or a theme of LifeViewer",
                    palette=repr(self.palette[:40]),
                    palettes=ours,
                )
            )

    @classmethod
    def of_theme(cls, word: str) -> Self | None:
        """From the name or the number of one of LifeViewer's, if it is one."""
        name = {str(number): theme for number, theme in enumerate(THEMES)}.get(word, word.lower())
        if name not in _LIFEVIEWERS:
            return None
        return cls(name, "trails" if len(_LIFEVIEWERS[name].split()) > 3 else "age")

    @classmethod
    def parse(cls, text: str) -> Self:
        """A palette, and then any colouring and `counts`, with commas between."""
        palette, *words = text.split(",")
        if unknown := [word for word in words if word not in (*COLOURINGS, "counts")]:
            raise LifeError(
                t(
                    "a look may be age, plain or trails, and counts, not {word}",
                    word=repr(unknown[0][:40]),
                )
            )
        named = [one for one in COLOURINGS if one in words] or COLOURINGS
        return cls(palette, named[0], "counts" in words)

    def __str__(self) -> str:
        return ",".join([self.palette, self.colouring, *["counts"] * self.counts])


USUAL_LOOK = Look()

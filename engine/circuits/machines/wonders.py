"""Two wonders from Golly's collection, in our own words. We keep no copy of their files."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.phrasebook import noted, recalled
from engine.errors import NotInLibraryError
from engine.formats import read
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules.tables.search import GOLLY_FOLDERS
from engine.words import joined, t, tc

_HOW_TO_GET = t(
    "It needs Golly's collection: install Golly on the server (apt install golly), or use "
    "Lifecast's container."
)
_PARENT = noted(tc("A label on a pattern that copies itself", "parent"), "wonder")
_COPY = noted(tc("A label on a pattern that copies itself", "copy"), "wonder")
_ADVICE_FOR_GOLLY = "requires Golly", "get Golly"


class Wonder(NamedTuple):
    """It is seen to do what it does from the last of its `sights`, by generation `shown_at`."""

    file: str
    words: str
    sights: dict[str, Rect]
    shown_at: int
    rate: int
    plays_on: bool
    labels: tuple[Label, ...] = ()

    @property
    def about(self) -> str:
        return self.words if self._path() else noted(joined([_HOW_TO_GET, recalled(self.words)]))

    def build(self) -> Pattern:
        if not (path := self._path()):
            raise NotInLibraryError(_HOW_TO_GET)
        return self.on(read(path))

    def on(self, pattern: Pattern) -> Pattern:
        views = tuple(Viewpoint.of(area, words) for words, area in self.sights.items())
        annotations = Annotations(
            labels=self.labels,
            viewpoints=views,
            opening=Opening(views[0], self.rate, self.plays_on),
            console=Console("wonder", self.shown_at),
        )
        kept = (one for one in pattern.comments if not any(map(one.count, _ADVICE_FOR_GOLLY)))
        return replace(pattern, comments=tuple(kept), annotations=annotations)

    def _path(self) -> Path | None:
        paths = (Path(folder, "Patterns", self.file) for folder in GOLLY_FOLDERS)
        return next(filter(Path.is_file, paths), None)


PROPAGATOR = Wonder(
    "HashLife/linear-propagator-p237228340.mc.gz",
    noted(t("Builds a copy of itself, under Conway's own rule. By Dave Greene, 2013.")),
    {
        noted(
            t(
                "Dave Greene's pattern builds a copy of itself. That takes 237 million "
                "generations: under a minute, or far longer on a busy server. This end does the "
                "building."
            )
        ): Rect(-400, -350, 700, 700),
        noted(
            t(
                "Its plan is a stream of gliders, nearly 15 million cells long. They are read "
                "once to build, and once more to be copied."
            )
        ): Rect(-300, -500, 14_827_000, 14_827_200),
        noted(
            t(
                "The copy grows 256 cells above its parent. At the end it has the same gliders "
                "too, and starts on a copy of its own."
            )
        ): Rect(-400, -600, 700, 800),
    },
    shown_at=237_228_617,
    rate=2**10,
    plays_on=False,
    labels=tuple(
        Label(text, 60, y, 12, zoom=0.4, scales=True)
        for text, y in ((_PARENT, -160), (_COPY, -416))
    ),
)
GALAXY = Wonder(
    "HashLife/metapixel-galaxy.mc.gz",
    noted(
        t(
            "Life running in Life: each square is a machine that acts as one cell. By Brice Due, "
            "2006."
        )
    ),
    {
        noted(
            t("Life running in Life, by Brice Due. Each square is a machine that acts as one cell.")
        ): Rect(-16384, -16384, 30720, 30720),
        noted(
            t(
                "One of the 225 squares, 2,048 cells wide. It counts its neighbours, and fills "
                "with spaceships if it is to live."
            )
        ): Rect(-10400, -10400, 2400, 2400),
        noted(
            t(
                "Together they play Kok's galaxy, which repeats after 8 of their generations. "
                "Each of those takes 35,328 of ours."
            )
        ): Rect(-16384, -16384, 30720, 30720),
    },
    shown_at=35_328,
    rate=2**16,
    plays_on=True,
)

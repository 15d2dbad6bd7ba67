"""HighLife's replicator, which Nathan Thompson found in 1994."""

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.phrasebook import noted
from engine.formats import parse
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t

_ORIGINAL = Rect(0, 0, 5, 5)
_BEGAN = noted(t("It began here"), "replicator")
_SPREAD = noted(t("Copies spread this way"), "replicator")
_VIEWS = {
    noted(
        t("This is HighLife, not Conway's rule: here a cell with six neighbours is born too.")
    ): 8,
    noted(
        t("In 12 generations it becomes two copies of itself. Where two copies meet, both vanish.")
    ): 24,
    noted(
        t("So the copies spread along a line, and every so often only the outermost two are left.")
    ): 100,
}


def build() -> Pattern:
    seed = parse("x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!")
    views = tuple(Viewpoint.of(_ORIGINAL.grown(margin), words) for words, margin in _VIEWS.items())
    labels = Label(_BEGAN, 14, -8, 14), Label(_SPREAD, -6, 20, 14)
    opening = Opening(Viewpoint.of(_ORIGINAL.grown(24)), rate=8, autostart=True)
    return Pattern(
        seed.cells,
        seed.rule,
        annotations=Annotations(labels, views, opening, Console("replicator", settles_at=0)),
    )

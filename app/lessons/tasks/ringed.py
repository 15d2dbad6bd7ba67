"""What the tasks have in common that show the given cells as rings, on an empty board."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.kind import Cell, Kind
from engine.cells import NOTHING
from engine.pattern import Pattern
from engine.words import listed, t, tn


class Ringed(Kind):
    moment, uses_given = "start", True

    generations: Annotated[int, Meta(ge=1, le=100)] = 1

    def lacks(self, given: Pattern) -> str:
        return "" if given.population else t("draw the pattern that pupils are to be shown")

    def start(self, given: Pattern) -> Pattern:
        return replace(given, cells=NOTHING)


def difference(wanted: set[Cell], found: set[Cell]) -> str:
    """How far apart they are, without giving away where."""
    lacking, extra = len(wanted - found), len(found - wanted)
    # Translators: As in "That has 2 cells missing and 1 cell too many."
    missing = tn("{count} cell missing", "{count} cells missing", lacking)
    # Translators: As in "That has 2 cells missing and 1 cell too many."
    surplus = tn("{count} cell too many", "{count} cells too many", extra)
    return listed([missing] * bool(lacking) + [surplus] * bool(extra))

"""What the tasks have in common that show the given cells as rings, on an empty board."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.kind import Cell, Kind
from app.lessons.text import counted
from engine.cells import NOTHING
from engine.pattern import Pattern


class Marking(Kind):
    moment, uses_given = "start", True

    generations: Annotated[int, Meta(ge=1, le=100)] = 1

    def lacks(self, given: Pattern) -> str:
        return "" if given.population else "draw the pattern that pupils are to be shown"

    def start(self, given: Pattern) -> Pattern:
        return replace(given, cells=NOTHING)


def difference(wanted: set[Cell], found: set[Cell]) -> str:
    """How far apart they are, without giving away where."""
    counts = {"missing": len(wanted - found), "too many": len(found - wanted)}
    return " and ".join(f"{counted(n, 'cell')} {how}" for how, n in counts.items() if n)

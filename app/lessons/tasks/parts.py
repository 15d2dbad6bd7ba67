"""The parts that a task may give pupils to build with, and telling which they have used."""

from collections import Counter
from functools import cache
from itertools import product
from typing import Literal, TypeAlias

from app.lessons.tasks.kind import Cell, cells_of
from engine.formats import parse
from engine.universes import advance
from engine.words import tn

Name: TypeAlias = Literal["glider", "block", "eater", "blinker", "boat", "beehive"]

PATTERNS: dict[Name, str] = {
    "glider": "bo$2bo$3o!",
    "block": "2o$2o!",
    "eater": "2o$obo$2bo$2b2o!",
    "blinker": "3o!",
    "boat": "2o$obo$bo!",
    "beehive": "b2o$o2bo$b2o!",
}


def so_many(name: Name, count: int) -> str:
    return {
        "glider": tn("{count} glider", "{count} gliders", count),
        "block": tn("{count} block", "{count} blocks", count),
        "eater": tn("{count} eater", "{count} eaters", count),
        "blinker": tn("{count} blinker", "{count} blinkers", count),
        "boat": tn("{count} boat", "{count} boats", count),
        "beehive": tn("{count} beehive", "{count} beehives", count),
    }[name]


def parts_in(cells: set[Cell]) -> Counter[Name | None]:
    """Cells that touch make one part. Those that are no part count under None."""
    left, found = set(cells), Counter[Name | None]()
    while left:
        piece = [left.pop()]
        for x, y in piece:
            touching = left & set(product((x - 1, x, x + 1), (y - 1, y, y + 1)))
            left -= touching
            piece += touching
        found[_names().get(_shape(piece))] += 1
    return found


@cache
def _names() -> dict[frozenset[Cell], Name]:
    """Of every part, in each of its phases and whichever way round."""
    names = {}
    for (name, text), phase in product(PATTERNS.items(), range(4)):
        cells = cells_of(advance(parse(text), phase))
        for across, down in product((1, -1), repeat=2):
            names[_shape([(across * x, down * y) for x, y in cells])] = name
            names[_shape([(down * y, across * x) for x, y in cells])] = name
    return names


def _shape(cells: list[Cell]) -> frozenset[Cell]:
    left, top = map(min, zip(*cells, strict=True))
    return frozenset((x - left, y - top) for x, y in cells)

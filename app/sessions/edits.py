"""Edits: commands with nothing left to chance, so that replaying one gives the same cells.

These are a stored format: see docs/storage.md before changing them.
"""

from typing import TypeAlias

import msgspec
import numpy as np

from engine.geometry import Rect
from engine.pattern import Pattern, centred_if_outside
from engine.quadtree.cells import NOTHING, Cells
from engine.rule import Rule
from engine.soup import soup
from engine.universe import Universe, open_universe


class _Edit(msgspec.Struct, tag=str.lower, frozen=True):
    pass


class Fill(_Edit, frozen=True):
    area: Rect
    density: float
    seed: int

    def apply(self, universe: Universe) -> Universe:
        cells = soup(self.area, self.density, self.seed)
        Erase(self.area).apply(universe).paint(cells, True)
        return universe


class Start(_Edit, frozen=True):
    """The beginning of a run. It depends on nothing before it."""

    rule: str
    generation: int = 0
    content: bytes | Fill | None = None

    def apply(self, universe: Universe | None) -> Universe:
        cells = NOTHING
        if isinstance(self.content, Fill):
            cells = soup(self.content.area, self.content.density, self.content.seed)
        elif self.content:
            cells = Cells.from_bytes(self.content)
        return holding(universe, Pattern(cells, Rule.parse(self.rule), self.generation))


class Paint(_Edit, frozen=True):
    points: bytes  # x and y, as little-endian int64
    alive: bool

    def apply(self, universe: Universe) -> Universe:
        universe.paint(Cells.from_points(np.frombuffer(self.points, "<i8")), self.alive)
        return universe


class Stamp(_Edit, frozen=True):
    cells: bytes

    def apply(self, universe: Universe) -> Universe:
        universe.paint(Cells.from_bytes(self.cells), True)
        return universe


class Erase(_Edit, frozen=True):
    area: Rect
    outside: bool = False

    def apply(self, universe: Universe) -> Universe:
        inside = universe.view().cells().cropped(self.area)
        if self.outside:
            universe.restore(inside, universe.generation)
        else:
            universe.paint(inside, False)
        return universe


class Move(_Edit, frozen=True):
    area: Rect
    x: int
    y: int
    turns: int
    flip: bool

    def apply(self, universe: Universe) -> Universe:
        whole = universe.view().cells()
        lifted, turned = whole.cropped(self.area), self.area.turned(self.turns, self.flip)
        placed = lifted.turned(self.turns, self.flip).moved(self.x - turned.x, self.y - turned.y)
        universe.restore(whole.painted(lifted, False).painted(placed, True), universe.generation)
        return universe


class Rerule(_Edit, frozen=True):
    rule: str

    def apply(self, universe: Universe) -> Universe:
        rule = Rule.parse(self.rule)
        cells = centred_if_outside(universe.view().cells(), rule.world)
        return holding(universe, Pattern(cells, rule, universe.generation))


Edit: TypeAlias = Start | Paint | Stamp | Erase | Move | Fill | Rerule


def holding(universe: Universe | None, pattern: Pattern) -> Universe:
    """A universe that holds the pattern: the same one if possible, for what it remembers."""
    if universe is None or universe.rule != pattern.rule:
        return open_universe(pattern)
    universe.restore(pattern.cells, pattern.generation)
    return universe

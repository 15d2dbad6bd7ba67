"""The one interface to a running world. The rule's grid decides which algorithm is behind it."""

import math
import operator
from dataclasses import replace
from typing import Protocol

from engine.bitmap import Bitmap
from engine.dense.board import Board
from engine.errors import LifeError, LimitError
from engine.geometry import Rect
from engine.hashlife.plane import Plane
from engine.limits import MAX_GENERATION
from engine.pattern import Pattern
from engine.quadtree.cells import Cells
from engine.rule import Rule


class View(Protocol):
    """One generation. It never changes, whatever its universe does next."""

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Rect | None: ...

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        """Tiles of 64×64 pixels. A pixel is 2**zoom cells a side, and lit if any is alive."""

    def cells(self) -> Cells: ...


class Universe(Protocol):
    rule: Rule
    generation: int

    @property
    def memory(self) -> int: ...

    def restore(self, cells: Cells, generation: int) -> None:
        """Replace the whole board."""

    def paint(self, cells: Cells, alive: bool) -> None:
        """Make these cells alive, or dead. Any that lie off the grid are ignored."""

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        """Work towards a generation for about this long. Call again to carry on.

        It always stops on a whole generation, also when it raises `LimitError`.
        """

    def view(self) -> View: ...

    def rest(self) -> None:
        """Give back the memory that only serves speed."""


def open_universe(pattern: Pattern, threads: int = 1) -> Universe:
    rule, grid = pattern.rule, pattern.rule.grid
    universe: Universe = Board(rule, grid.rect, grid.wraps, threads) if grid else Plane(rule)
    universe.restore(pattern.cells, pattern.generation)
    return universe


def require_generation(generation: int) -> int:
    if generation > MAX_GENERATION:
        raise LimitError(f"generation {generation:,} is past the last one, 2^60")
    return generation


def advance(pattern: Pattern, generations: int = 1) -> Pattern:
    """The pattern so many generations later."""
    if generations < 0:
        raise LifeError("Life cannot be run backwards")
    universe = open_universe(pattern)
    universe.advance_to(require_generation(pattern.generation + operator.index(generations)))
    return replace(pattern, cells=universe.view().cells().compact(), generation=universe.generation)

"""The one interface to a running world. The rule decides which algorithm is behind it."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from engine.dense.board import Board
from engine.errors import LifeError, LimitError
from engine.hashlife.plane import Plane
from engine.limits import MAX_GENERATION
from engine.loading import needs_bytes
from engine.pattern import Pattern
from engine.quadtree.cells import NOTHING, Cells
from engine.rules import Rule
from engine.supervisor import report
from engine.view import View


class Universe(Protocol):
    """`restore` and `paint` change nothing if they raise `LimitError`."""

    rule: Rule
    generation: int

    @property
    def memory(self) -> int: ...

    def restore(self, cells: View, generation: int) -> None:
        """Replace the whole board."""

    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        """Empty some cells, then put some in their states. Any off the grid are ignored."""

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        """Work towards a generation for about this long. Call again to carry on.

        It always stops on a whole generation, also when it raises `LimitError`.
        """

    def view(self) -> View: ...

    def rest(self) -> None:
        """Give back the memory that only serves speed."""


def open_universe(pattern: Pattern, threads: int = 1) -> Universe:
    universe = _empty_universe(pattern.rule, threads)
    universe.restore(pattern.cells, pattern.generation)
    return universe


def _empty_universe(rule: Rule, threads: int) -> Universe:
    if rule.ranged:
        from engine.ranged.board import RangedBoard

        return RangedBoard(rule)
    if needs_bytes(rule):
        from engine.states.board import ByteBoard
        from engine.states.plane import BytePlane

        return ByteBoard(rule) if rule.grid else BytePlane(rule)
    return Board(rule, rule.world, rule.grid.is_plain_torus, threads) if rule.grid else Plane(rule)


def require_generation(generation: int) -> int:
    if generation > MAX_GENERATION:
        which = f"generation {generation:,}" if generation < 10**24 else "that generation"
        raise LimitError(f"{which} is past the last one, 2^60")
    return generation


def advance_in_slices(
    universe: Universe, generation: int, between: Callable[[], None] = report
) -> None:
    """All the way, unless `between` raises. It is called some fifty times a second."""
    while universe.generation < generation:
        between()
        universe.advance_to(generation, 0.02)


def advance(pattern: Pattern, generations: int = 1) -> Pattern:
    """The pattern so many generations later."""
    if generations < 0:
        raise LifeError("Life cannot be run backwards")
    universe = open_universe(pattern)
    universe.advance_to(require_generation(pattern.generation + operator.index(generations)))
    return replace(pattern, cells=universe.view().cells().compact(), generation=universe.generation)

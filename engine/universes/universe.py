"""The one interface to a running world. The rule decides which algorithm is behind it."""

import math
from typing import Protocol

from engine.cells.cells import NOTHING, Cells
from engine.cells.view import View
from engine.kernels.loading import load
from engine.pattern import Pattern
from engine.rules import Rule
from engine.rules.grids import WALLED
from engine.universes.dense.board import DenseBoard
from engine.universes.hashlife.plane import Plane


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
        from engine.universes.ranged.board import RangedBoard

        return RangedBoard(rule)
    if needs_bytes(rule):
        from engine.universes.states.board import ByteBoard
        from engine.universes.states.plane import BytePlane

        return ByteBoard(rule) if rule.grid else BytePlane(rule)
    return (
        DenseBoard(rule, rule.world, rule.grid.is_plain_torus, threads)
        if rule.grid
        else Plane(rule)
    )


def needs_bytes(rule: Rule) -> bool:
    """Whether it is beyond the engines that keep a bit for each cell."""
    grid = rule.grid
    is_plain = not grid or grid.is_plain_torus or (grid.shape == WALLED and grid.is_finite)
    return rule.states > 2 or rule.file is not None or not is_plain


def prepare(rule: Rule) -> None:
    """Do now, reporting progress, any compiling that running this rule would stop for."""
    if rule.ranged or needs_bytes(rule):
        load("engine.universes.ranged" if rule.ranged else "engine.universes.states")

"""Running a pattern in the universe that its rule needs: at once, in slices, or to a deadline."""

import math
from collections.abc import Callable
from dataclasses import replace
from operator import index

import numpy as np
from numpy.typing import NDArray

from engine.annotations.console import Console
from engine.cells.cells import Cells
from engine.errors import LifeError, LimitError
from engine.kernels.loading import load
from engine.limits import MAX_GENERATION
from engine.pattern import Pattern, require_pattern
from engine.rules import Rule
from engine.rules.grids import WALLED
from engine.supervisor import clock, empty, report
from engine.universes.dense.board import DenseBoard
from engine.universes.hashlife.plane import Plane
from engine.universes.universe import Universe
from engine.words import t

MAX_READINGS = 100_000_000
_ENOUGH_FOR_A_COMPUTER = 12 * 2**20


def open_universe(pattern: Pattern, threads: int | None = None) -> Universe:
    """Unless told how many threads to use, the plane takes spare cores and a grid takes one."""
    universe = _empty_universe(pattern.rule, threads)
    universe.restore(pattern.cells, pattern.generation)
    universe.enough = enough_memory(pattern.annotations.console)
    return universe


def enough_memory(console: Console | None) -> float:
    """A computer's blocks are never twice in the same places, so a large cache only fills up."""
    return _ENOUGH_FOR_A_COMPUTER if console and console.program else math.inf


def _empty_universe(rule: Rule, threads: int | None) -> Universe:
    if rule.ranged:
        from engine.universes.ranged.board import RangedBoard

        return RangedBoard(rule)
    if needs_bytes(rule):
        from engine.universes.states.board import ByteBoard
        from engine.universes.states.plane import BytePlane

        return ByteBoard(rule) if rule.grid else BytePlane(rule, threads)
    if rule.grid:
        return DenseBoard(rule, rule.world, rule.grid.is_plain_torus, threads or 1)
    return Plane(rule, threads)


def needs_bytes(rule: Rule) -> bool:
    """Whether it is beyond the engines that keep a bit for each cell."""
    grid = rule.grid
    is_plain = not grid or grid.is_plain_torus or (grid.shape == WALLED and grid.is_finite)
    return rule.states > 2 or rule.file is not None or not is_plain


def prepare(rule: Rule) -> None:
    """Do now any compiling that running this rule would stop for."""
    if rule.ranged or needs_bytes(rule):
        load("engine.universes.ranged" if rule.ranged else "engine.universes.states")


def require_generation(generation: int) -> int:
    if generation > MAX_GENERATION:
        if generation >= 10**24:
            raise LimitError(t("that generation is past the last one, 2^60"))
        raise LimitError(
            t("generation {generation} is past the last one, 2^60", generation=generation)
        )
    return generation


def advance(pattern: Pattern, generations: int = 1) -> Pattern:
    """The pattern so many generations later."""
    require_pattern(pattern)
    if generations < 0:
        raise LifeError("Life cannot be run backwards")
    universe = open_universe(pattern)
    universe.advance_to(require_generation(pattern.generation + index(generations)))
    return replace(pattern, cells=universe.view().cells().compact(), generation=universe.generation)


def advance_in_slices(
    universe: Universe, generation: int, between: Callable[[], None] = report
) -> None:
    """All the way, unless `between` raises. It is called some fifty times a second."""
    while universe.generation < generation:
        between()
        universe.advance_to(generation, 0.02)


def advance_until(universe: Universe, generation: int, deadline: float) -> None:
    def check() -> None:
        if clock() > deadline:
            raise LimitError(t("that takes too long: try fewer generations, or fewer cells"))
        report()

    advance_in_slices(universe, require_generation(generation), check)


def advanced(pattern: Pattern, generations: int, seconds: float) -> Cells:
    if not generations:
        return pattern.cells
    universe, deadline = open_universe(pattern), clock() + seconds
    advance_until(universe, pattern.generation + generations, deadline)
    return universe.view().cells().compact()


def alone(cells: Cells, rule: Rule, generations: int, seconds: float) -> Cells:
    """Advanced with nothing around them, not even a grid's edges."""
    return advanced(Pattern(cells, rule.on(None)), generations, seconds) if generations else cells


def populations(pattern: Pattern, generations: int, every: int = 1) -> NDArray[np.int64]:
    """Entry n is the population n × `every` generations on, from 0 up to `generations`."""
    require_pattern(pattern)
    if index(generations) < 0:
        raise LifeError("Life cannot be run backwards")
    if index(every) < 1:
        raise LifeError("`every` must be at least 1")
    last = require_generation(pattern.generation + index(generations))
    moments = range(pattern.generation, last + 1, every)
    if len(moments) > MAX_READINGS:
        raise LimitError(f"a series may have {MAX_READINGS:,} entries: use a larger `every`")
    universe, series = open_universe(pattern), empty((len(moments),), np.int64)
    for entry, generation in enumerate(moments):
        report(entry / len(moments))
        universe.advance_to(generation)
        if (population := universe.view().population) >= 2**63:
            raise LimitError(f"a population of {population:,} is too large for an array")
        series[entry] = population
    return series

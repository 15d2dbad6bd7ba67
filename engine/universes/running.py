"""Running a pattern to some generation: all at once, in slices, or against a deadline."""

from collections.abc import Callable
from dataclasses import replace
from operator import index

import numpy as np
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.errors import LifeError, LimitError
from engine.limits import MAX_GENERATION
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import clock, empty, report
from engine.universes.universe import Universe, open_universe

MAX_READINGS = 100_000_000


def require_generation(generation: int) -> int:
    if generation > MAX_GENERATION:
        which = f"generation {generation:,}" if generation < 10**24 else "that generation"
        raise LimitError(f"{which} is past the last one, 2^60")
    return generation


def advance(pattern: Pattern, generations: int = 1) -> Pattern:
    """The pattern so many generations later."""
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


def advance_until(universe: Universe, generation: int, deadline: float, what: str) -> None:
    def check() -> None:
        if clock() > deadline:
            raise LimitError(f"{what} takes too long: try fewer generations, or fewer cells")
        report()

    advance_in_slices(universe, require_generation(generation), check)


def advanced(pattern: Pattern, generations: int, seconds: float) -> Cells:
    if not generations:
        return pattern.cells
    universe, deadline = open_universe(pattern), clock() + seconds
    advance_until(universe, pattern.generation + generations, deadline, "advancing that")
    return universe.view().cells().compact()


def alone(cells: Cells, rule: Rule, generations: int, seconds: float) -> Cells:
    """Advanced with nothing around them, not even a grid's edges."""
    return advanced(Pattern(cells, rule.on(None)), generations, seconds) if generations else cells


def populations(pattern: Pattern, generations: int, every: int = 1) -> NDArray[np.int64]:
    """Entry n is the population n × `every` generations on, from 0 up to `generations`."""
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

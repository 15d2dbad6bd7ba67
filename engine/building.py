"""What building a pattern from pieces needs: running one alone, and laying it over a board."""

from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

from engine.analysis.identify import identify
from engine.conversion import counted
from engine.errors import LifeError, LimitError
from engine.pattern import Pattern
from engine.quadtree.cells import NOTHING, Cells
from engine.rules import Rule
from engine.supervisor import clock, report
from engine.universe import Universe, advance_in_slices, open_universe, require_generation

Mode: TypeAlias = Literal["or", "xor", "copy", "and"]


class Stepped(NamedTuple):
    """A piece at some generation: so many after it began, moved by (dx, dy)."""

    generations: int
    dx: int = 0
    dy: int = 0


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


def stepped(piece: Pattern, generations: int, seconds: float) -> Stepped:
    """Life cannot be run backwards, but whatever repeats was once as it will be again."""
    if generations >= 0:
        return Stepped(generations)
    found = identify(replace(piece, rule=piece.rule.on(None)), seconds)
    if found.kind not in ("still-life", "oscillator", "spaceship"):
        raise LifeError("only an oscillator or a spaceship can be stepped back before its start")
    laps, rest = divmod(generations, found.period or 1)
    return Stepped(rest, laps * (found.dx or 0), laps * (found.dy or 0))


def laid(piece: Cells, beneath: Cells, rule: Rule, mode: Mode) -> tuple[Cells, Cells]:
    """The cells to put on the board, and those to take off it first."""
    if mode == "or":
        return piece, NOTHING
    if mode == "copy":
        return piece, beneath
    live = counted(beneath, rule)
    both = live.within(counted(piece, rule))
    return (
        (piece.painted(both, False), both)
        if mode == "xor"
        else (NOTHING, live.painted(both, False))
    )

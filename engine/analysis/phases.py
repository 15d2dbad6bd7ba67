"""A piece at another of its generations, also one before its start."""

from dataclasses import replace
from typing import NamedTuple

from engine.analysis.identity import identify
from engine.errors import LifeError
from engine.pattern import Pattern


class Stepped(NamedTuple):
    """A piece at some generation: so many after it began, moved by (dx, dy)."""

    generations: int
    dx: int = 0
    dy: int = 0


def stepped(piece: Pattern, generations: int, seconds: float) -> Stepped:
    """Life cannot be run backwards, but whatever repeats was once as it will be again."""
    if generations >= 0:
        return Stepped(generations)
    found = identify(replace(piece, rule=piece.rule.on(None)), seconds)
    if found.kind not in ("still-life", "oscillator", "spaceship"):
        raise LifeError("only an oscillator or a spaceship can be stepped back before its start")
    laps, rest = divmod(generations, found.period or 1)
    return Stepped(rest, laps * (found.dx or 0), laps * (found.dy or 0))

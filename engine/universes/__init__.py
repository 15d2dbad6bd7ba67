"""The algorithms behind `Universe`, a folder each, and the ways to run one."""

from engine.universes.running import (
    advance,
    advance_until,
    advanced,
    alone,
    enough_memory,
    open_universe,
    populations,
    prepare,
    require_generation,
)
from engine.universes.universe import Universe

__all__ = [
    "Universe",
    "advance",
    "advance_until",
    "advanced",
    "alone",
    "enough_memory",
    "open_universe",
    "populations",
    "prepare",
    "require_generation",
]

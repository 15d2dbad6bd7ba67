"""The algorithms behind `Universe`, a folder each, and the ways to run one."""

from engine.universes.hashlife.plane import Plane
from engine.universes.hashlife.sharing import SharedHeap
from engine.universes.hashlife.staffing import limit_cores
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
    "Plane",
    "SharedHeap",
    "Universe",
    "advance",
    "advance_until",
    "advanced",
    "alone",
    "enough_memory",
    "limit_cores",
    "open_universe",
    "populations",
    "prepare",
    "require_generation",
]

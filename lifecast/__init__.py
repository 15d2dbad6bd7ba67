"""Conway's Game of Life and its relatives, for scripts and notebooks.

The names here are the public API, described in docs/programming/python.md. Submodules are internal.
"""

from lifecast import _own_engine  # noqa: F401

# isort: split
from engine.analysis import Appearance, Identity
from engine.circuits import Circuit, compile_circuit
from engine.errors import LifeError
from engine.formats import encode, read, write
from engine.library import identify_and_name as identify
from engine.links import parse
from engine.pattern import Pattern
from engine.programs import Computer, compile_program
from engine.search import Recipe, SearchError, SearchResult, locate, search, search_range, searching
from engine.solve import Answer, find_completion, find_parent, find_ship, find_synthesis
from engine.universes import advance, populations
from lifecast._animation import Animation, animate
from lifecast._board import Board, State
from lifecast._connection import BoardError
from lifecast._naming import first_appearance, pattern

__all__ = [
    "Animation",
    "Answer",
    "Appearance",
    "Board",
    "BoardError",
    "Circuit",
    "Computer",
    "Identity",
    "LifeError",
    "Pattern",
    "Recipe",
    "SearchError",
    "SearchResult",
    "State",
    "advance",
    "animate",
    "compile_circuit",
    "compile_program",
    "encode",
    "find_completion",
    "find_parent",
    "find_ship",
    "find_synthesis",
    "first_appearance",
    "identify",
    "locate",
    "parse",
    "pattern",
    "populations",
    "read",
    "search",
    "search_range",
    "searching",
    "write",
]

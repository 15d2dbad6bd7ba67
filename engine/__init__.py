"""Conway's Game of Life and its two-state relatives, on numpy arrays.

The names here are the public API, described in docs/python.md. Submodules are internal.
"""

from engine.analysis.identify import Identity, identify
from engine.errors import LifeError
from engine.formats import encode, parse, read, write
from engine.pattern import Pattern
from engine.universe import advance

__all__ = [
    "Identity",
    "LifeError",
    "Pattern",
    "advance",
    "encode",
    "identify",
    "parse",
    "read",
    "write",
]

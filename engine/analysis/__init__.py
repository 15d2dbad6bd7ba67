"""What a pattern is, and what becomes of it."""

from engine.analysis.body import body_of
from engine.analysis.identity import Identity, identify, stepped
from engine.analysis.names import name_of
from engine.analysis.nearness import strays

__all__ = ["Identity", "body_of", "identify", "name_of", "stepped", "strays"]

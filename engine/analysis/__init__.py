"""What a pattern is, and what becomes of it."""

from engine.analysis.appearances import GENERATIONS, Appearance, first_appearance
from engine.analysis.body import body_of
from engine.analysis.identity import Identity, identify, stepped
from engine.analysis.names import id_of, links_to, name_of
from engine.analysis.nearness import strays
from engine.analysis.reactions import Signal

__all__ = [
    "GENERATIONS",
    "Appearance",
    "Identity",
    "Signal",
    "body_of",
    "first_appearance",
    "id_of",
    "identify",
    "links_to",
    "name_of",
    "stepped",
    "strays",
]

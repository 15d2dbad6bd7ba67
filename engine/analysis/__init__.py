"""What a pattern is, and what becomes of it."""

from engine.analysis.appearances import GENERATIONS, Appearance, first_appearance
from engine.analysis.body import body_of
from engine.analysis.identity import Identity, identify, stepped
from engine.analysis.local_names import LOCAL_NAMES, shown_name, with_shown_names
from engine.analysis.names import id_of, links_to, name_of
from engine.analysis.nearness import strays
from engine.analysis.reactions import Signal

__all__ = [
    "GENERATIONS",
    "LOCAL_NAMES",
    "Appearance",
    "Identity",
    "Signal",
    "body_of",
    "first_appearance",
    "id_of",
    "identify",
    "links_to",
    "name_of",
    "shown_name",
    "stepped",
    "strays",
    "with_shown_names",
]

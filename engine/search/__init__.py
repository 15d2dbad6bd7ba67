"""Running random soups and counting what they leave. docs/using/soups.md describes it.

The kernels here are compiled on first use, and not by importing these names.
"""

from engine.search.results import Lifespan, SearchResult, longest_beyond
from engine.search.running import SearchError, search, search_range, searching
from engine.search.sightings import locate
from engine.search.soups import SYMMETRIES, Recipe

__all__ = [
    "SYMMETRIES",
    "Lifespan",
    "Recipe",
    "SearchError",
    "SearchResult",
    "locate",
    "longest_beyond",
    "search",
    "search_range",
    "searching",
]

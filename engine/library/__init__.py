"""Built-in patterns, and folders of other people's."""

from engine.library.gallery import Exhibits, exhibits, surprise
from engine.library.index import Index, Library
from engine.library.picking import identify_and_name, identify_at
from engine.library.sources import pattern

__all__ = [
    "Exhibits",
    "Index",
    "Library",
    "exhibits",
    "identify_and_name",
    "identify_at",
    "pattern",
    "surprise",
]

"""Built-in patterns, and folders of other people's."""

from engine.library.catalogue import CLASSICS, FAMILIES, Classic
from engine.library.gallery import Exhibits, exhibits, surprise
from engine.library.index import Index, Library, Listing
from engine.library.naming import called, folded, ids_near
from engine.library.picking import identify_and_name, identify_at
from engine.library.related import related_to
from engine.library.sources import pattern

__all__ = [
    "CLASSICS",
    "FAMILIES",
    "Classic",
    "Exhibits",
    "Index",
    "Library",
    "Listing",
    "called",
    "exhibits",
    "folded",
    "identify_and_name",
    "identify_at",
    "ids_near",
    "pattern",
    "related_to",
    "surprise",
]

"""Reading and writing pattern files. Begin with `known.py`, which lists the formats."""

from engine.formats.numbers import read_pairs
from engine.formats.reading import parse, patterns_in, read, unwrapped
from engine.formats.text import trimmed
from engine.formats.writing import WRITERS, cautions_about, encode, extension_of, write, writer_for

__all__ = [
    "WRITERS",
    "cautions_about",
    "encode",
    "extension_of",
    "parse",
    "patterns_in",
    "read",
    "read_pairs",
    "trimmed",
    "unwrapped",
    "write",
    "writer_for",
]

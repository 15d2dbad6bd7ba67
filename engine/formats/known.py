"""Every format. Each is a file with `recognises` and `read`, and any `WRITERS` by extension."""

from collections.abc import Callable
from importlib import import_module

from engine.formats.writer import Writer
from engine.pattern import Pattern

# The first that recognises a text reads it.
_FILES = [
    "macrocell",
    "mcell",
    "rle",
    "apgcode",
    "points",
    "life105",
    "dblife",
    "table",
    "plaintext",
]
_FORMATS = [import_module(f"{__package__}.{name}") for name in _FILES]

WRITERS: dict[str, Writer] = {
    extension: writer
    for format in _FORMATS
    for extension, writer in getattr(format, "WRITERS", {}).items()
}


def reader_for(head: bytes) -> Callable[[bytes], Pattern] | None:
    return next((format.read for format in _FORMATS if format.recognises(head)), None)

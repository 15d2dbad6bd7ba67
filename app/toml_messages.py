"""Finds the messages of the ready lessons, the puzzles, the atlas and the gallery of rules."""

import re
import tomllib
from collections.abc import Iterator
from typing import IO, Any

_ADVICE = re.compile(r"^\s*# Translators: (.*)\n(.*)", re.MULTILINE)
# The keys that hold messages in our TOML files, and what a translator is told of each.
_WORDED_KEYS = {
    "title": "The title of a lesson, a step or a puzzle, in up to 100 characters",
    "text": "Instructions for pupils",
    "hints": "A hint for pupils",
    "notes": "Notes for the teacher",
    "choices": "An answer to choose, which must differ from the others",
    "answer": "An answer that pupils type",
    "about": "A caption",
    "story": "A paragraph of the atlas",
}


def messages_in_toml(
    file: IO[bytes], *_: object, **__: object
) -> Iterator[tuple[int, str, tuple[str, ...], list[str]]]:
    """A Babel extractor. A `# Translators:` comment is for the messages on the line below it."""
    source = file.read().decode()
    advice = _ADVICE.findall(source)
    for key, text, table in _texts_in(tomllib.loads(source)):
        if key == "name" and "rule" in table:
            yield 1, "tc", ("The name of a rule", text), []
        elif key in _WORDED_KEYS:
            owner = table.get("title") or table.get("name")
            where = f", for “{owner}”" if owner and owner != text else ""
            comments = [comment for comment, line in advice if f'"{text}"' in line]
            yield 1, "t", (" ".join(text.split()),), [f"{_WORDED_KEYS[key]}{where}.", *comments]


def _texts_in(table: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each with its key and its table."""
    for key, value in table.items():
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, dict):
                yield from _texts_in(one)
            elif isinstance(one, str) and one:
                yield key, one, table

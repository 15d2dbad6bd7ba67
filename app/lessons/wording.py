"""Whose words a step has. Ours are phrases, and are translated. A teacher's are left alone."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import msgspec

from engine.words import from_file

T = TypeVar("T")

# Babel finds the same ones in the files: see app/toml_messages.py.
_WORDED = {"title", "text", "notes", "hints", "choices", "answer"}


def as_ours(document: T) -> T:
    """A lesson that comes with Lifecast, all of whose words are in the catalogues."""
    return cast(T, _reworded(document, from_file))


def keeping_ours(corrected: T, original: object, say: Callable[[str], str]) -> T:
    """A form sends back our words in the teacher's language. Those that are unchanged stay ours."""
    ours: dict[str, str] = {}
    _reworded(original, lambda text: ours.setdefault(say(text), text))
    return cast(T, _reworded(corrected, lambda text: ours.get(text, text)))


def _reworded(value: Any, reword: Callable[[str], str], name: str = "") -> Any:
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value)
        return type(value)(**{key: _reworded(one, reword, key) for key, one in fields.items()})
    if type(value) in (list, tuple):
        return type(value)(_reworded(one, reword, name) for one in value)
    is_words = name in _WORDED and isinstance(value, str)
    return reword(value) if is_words and value else value

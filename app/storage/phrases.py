"""Storing our own words as messages and values, so that each reader gets them in their language.

In a stored document, a phrase is an object where a string would be: `{"said": [how, what, values]}`
names the `Speaker`'s method and its arguments. What a person wrote stays a string.
"""

from operator import methodcaller
from typing import Any, TypeVar, cast

import msgspec

from engine.words import Phrase, Speaker

T = TypeVar("T")

_KEY = "said"


class _Recorder:
    """Stands in for a speaker, and gives back what it was asked to say."""

    def __getattr__(self, how: str) -> Any:
        return lambda *what, **values: {_KEY: [how, what, values]}


def recorded(phrase: Phrase) -> Any:
    """An `enc_hook` for msgspec."""
    return phrase.said_by(cast(Speaker, _Recorder()))


def revived(data: Any) -> Any:
    """Decoded JSON, with a phrase wherever one was recorded."""
    if isinstance(data, list):
        return [revived(one) for one in data]
    if not isinstance(data, dict):
        return data
    if _KEY not in data:
        return {name: revived(value) for name, value in data.items()}
    how, what, values = revived(data[_KEY])
    return Phrase(methodcaller(how, *what, **values))


def encode(document: object) -> bytes:
    return msgspec.json.encode(document, enc_hook=recorded)


def decode(stored: bytes | str, kind: type[T]) -> T:
    return msgspec.convert(revived(msgspec.json.decode(stored)), kind)

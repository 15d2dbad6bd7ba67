"""What we say to people, kept so that it can be said again in another language.

`t`, `tc` and `tn` make a `Phrase`: a string that reads as English, and remembers how it was made.
A message is a whole sentence or label with `{named}` placeholders, written out in the call so that
Babel finds it. A value may be a phrase, an exception, a number, or text that is never translated.
Numbers are written as the language writes them, so give a coordinate, line or year as `str(n)`.

Whatever `str` does to a phrase, such as `+`, `join` or an f-string, leaves only its English. Use
`listed`, `joined` and `sentence` instead, and `message_of(error)` for `str(error)`. msgspec hands a
phrase to its `enc_hook`: give it `str` to keep English, or a speaker's `say`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from operator import methodcaller
from typing import Any, Literal, TypeAlias

PLACEHOLDER = re.compile(r"\{(\w+)\}")

ListStyle: TypeAlias = Literal["standard", "or", "unit"]  # a, b and c; a, b or c; a, b, c


class Speaker:
    """Speaks English. Another language overrides the methods from `listed` on."""

    def say(self, text: str) -> str:
        """A phrase as plain text in this language. Any other string is left as it is."""
        return text.said_by(self) if isinstance(text, Phrase) else text

    def t(self, message: str, /, **values: Any) -> str:
        return self._filled(self._translation(message) or message, values)

    def tc(self, context: str, message: str, /, **values: Any) -> str:
        return self._filled(self._translation(message, context) or message, values)

    def tn(self, one: str, other: str, count: int, /, **values: Any) -> str:
        text = self._plural(one, count) or (one if count == 1 else other)
        return self._filled(text, {"count": count, **values})

    def joined(self, sentences: Sequence[str]) -> str:
        return " ".join(map(self._written, sentences)).replace("。 ", "。")

    def sentence(self, fragment: str) -> str:
        text = self.tc("A refusal, ended as a sentence", "{refusal}.", refusal=fragment)
        return text[0].upper() + text[1:]

    def beside_english(self, name: str, has_capital: bool) -> str:
        text = self.say(name)
        if text.casefold() != name.casefold():
            # Translators: A name in your language, and then in English.
            text = self.t("{local} ({english})", local=name, english=str(name))
        return text[0].upper() + text[1:] if has_capital else text

    def _filled(self, text: str, values: Mapping[str, Any]) -> str:
        return PLACEHOLDER.sub(lambda found: self._written(values.get(found[1], found[0])), text)

    def _written(self, value: Any) -> str:
        if isinstance(value, Phrase):
            return value.said_by(self)
        if isinstance(value, Real):
            return self._number(int(value) if isinstance(value, Integral) else float(value))
        return self._verbatim(value if isinstance(value, str) else str(value))

    def listed(self, items: Sequence[Any], style: ListStyle = "standard") -> str:
        words = [self._written(item) for item in items]
        last = {"standard": " and ", "or": " or ", "unit": ", "}[style]
        return last.join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

    def _translation(self, message: str, context: str = "") -> str | None:
        return None

    def _plural(self, one: str, count: int) -> str | None:
        return None

    def _number(self, number: float) -> str:
        return (
            f"{number:,}" if isinstance(number, int) else f"{number:,.3f}".rstrip("0").rstrip(".")
        )

    def _verbatim(self, text: str) -> str:
        return text


_ENGLISH = Speaker()


class Phrase(str):
    said_by: Callable[[Speaker], str]

    def __new__(cls, said_by: Callable[[Speaker], str]) -> "Phrase":
        phrase = super().__new__(cls, said_by(_ENGLISH))
        phrase.said_by = said_by
        return phrase

    def __reduce__(self) -> tuple[Any, ...]:
        return Phrase, (self.said_by,)


def t(message: str, /, **values: Any) -> str:
    return Phrase(methodcaller("t", message, **_kept(values)))


def tc(context: str, message: str, /, **values: Any) -> str:
    """For English that means different things in different places."""
    return Phrase(methodcaller("tc", context, message, **_kept(values)))


def tn(one: str, other: str, count: int, /, **values: Any) -> str:
    """For a message whose form depends on `{count}`."""
    return Phrase(methodcaller("tn", one, other, int(count), **_kept(values)))


def from_file(message: str, context: str = "") -> str:
    """For a message that stands in one of our TOML files, where it may run over several lines."""
    words = " ".join(message.split())
    return Phrase(methodcaller("tc", context, words) if context else methodcaller("t", words))


def listed(items: Iterable[Any], style: ListStyle = "standard") -> str:
    return Phrase(methodcaller("listed", tuple(items), style))


def joined(sentences: Iterable[str | None]) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    return Phrase(methodcaller("joined", tuple(filter(None, sentences))))


def sentence(fragment: str) -> str:
    """A refusal has no capital and no full stop. This gives it both."""
    return Phrase(methodcaller("sentence", fragment))


def beside_english(name: str, has_capital: bool = False) -> str:
    """A translated name with its English after it, which is what books and forums call it."""
    return Phrase(methodcaller("beside_english", name, has_capital))


def message_of(error: BaseException) -> str:
    """`str(error)`, but still a phrase if it was raised with one."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else str(error)


def _kept(values: dict[str, Any]) -> dict[str, Any]:
    """An exception's traceback, or any large object, must not live as long as the phrase."""

    def kept(value: Any) -> Any:
        if isinstance(value, BaseException):
            return message_of(value)
        return value if isinstance(value, str | Real) else str(value)

    return {name: kept(value) for name, value in values.items()}

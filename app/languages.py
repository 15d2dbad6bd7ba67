"""The languages that the page speaks: English, and one for each gettext catalogue in `locales`.

Catalogues are read as they are written, so there is nothing to compile. Views translate with the
functions of `template_globals`, and scripts with those of the same names in js/core/words.js.
Python makes phrases with engine/words.py, and a `Language` says them as they leave the server.
"""

import gettext
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from decimal import MAX_PREC, localcontext
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.lists import format_list
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from markupsafe import Markup, escape

from engine.words import ListStyle, Speaker

FOLDER = Path(__file__).with_name("locales")
ENGLISH = "en"
COOKIE = "language"  # the choice made in More

# Between them, these fall in every plural category that a language has for whole numbers.
SAMPLE_COUNTS = [*range(200), 1_000_000]
_ARABIC_DIGITS = {ord("0") + digit: 0x660 + digit for digit in range(10)}


class Language(Speaker):
    def __init__(self, tag: str, catalogue: Catalog) -> None:
        self.tag = tag
        self._locale = Locale.parse(tag, sep="-")
        self.region = self._locale  # whose way of writing numbers the visitor is used to
        self.direction = self._locale.text_direction
        # gettext numbers a message's plural forms, and browsers name them as CLDR does.
        form_of = gettext.c2py(catalogue.plural_expr)
        self._forms = {self._locale.plural_form(n): form_of(n) for n in reversed(SAMPLE_COUNTS)}
        self._messages = dict(map(self._entry, filter(_is_translated, catalogue)))

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(json.dumps(self._messages).encode()).digest()

    def entry(self, message: str, context: str = "") -> str | dict[str, str]:
        """For a script: the translation, or its plural forms by category, or else the English."""
        return self._translation(message, context) or message

    def in_region(self, region: Locale) -> "Language":
        regional = copy(self)
        regional.region = region
        return regional

    def t_html(self, message: str, /, **values: Any) -> Markup:
        """For a sentence with markup in it. Its values are still escaped."""
        escaped = {name: escape(self._written(value)) for name, value in values.items()}
        return Markup(self.t(message, **escaped))

    def listed(self, items: Sequence[Any], style: ListStyle = "standard") -> str:
        if self.tag == ENGLISH:
            return super().listed(items, style)
        return format_list([self._written(item) for item in items], style, self._locale)

    def _translation(self, message: str, context: str = "") -> str | None:
        return self._messages.get(f"{context}\x04{message}" if context else message)

    def _plural(self, one: str, count: int) -> str | None:
        return self._messages.get(one, {}).get(self._locale.plural_form(count))

    def _number(self, number: float) -> str:
        with localcontext(prec=MAX_PREC):  # a generation may have more digits than the default
            if self.region.territory and self.region.default_numbering_system == "arab":
                text = format_decimal(number, locale=self.region, numbering_system="arab")
                return text.translate(_ARABIC_DIGITS)
            return format_decimal(number, locale=self.region)

    def _verbatim(self, text: str) -> str:
        """Set apart, a name or a rule keeps its own order in a sentence that runs the other way."""
        is_set_apart = text and self.direction == "rtl" and not isinstance(text, Markup)
        return (
            f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}" if is_set_apart else text
        )

    def _entry(self, message: Message) -> tuple[str, Any]:
        if isinstance(message.id, str):
            return "\x04".join(filter(None, [message.context, message.id])), message.string
        forms = message.string or ()
        return message.id[0], {category: forms[at] for category, at in self._forms.items()}


def path_of(tag: str) -> Path:
    return FOLDER / tag.replace("-", "_") / "LC_MESSAGES" / "messages.po"


def _is_translated(message: Message) -> bool:
    forms = message.string if isinstance(message.string, tuple | list) else [message.string]
    return bool(message.id) and not message.fuzzy and all(forms)


@cache
def catalogues() -> dict[str, Path]:
    paths = sorted(FOLDER.glob("*/LC_MESSAGES/messages.po"))
    return {path.parents[1].name.replace("_", "-"): path for path in paths}


@cache
def _read(tag: str) -> Language:
    if tag not in catalogues():
        return Language(tag, Catalog(locale=tag))
    with catalogues()[tag].open("rb") as file:
        return Language(tag, read_po(file))


def spoken(tag: str) -> Language:
    """English, unless there is a catalogue with just that tag."""
    return _read(tag if tag in catalogues() else ENGLISH)


@cache
def languages() -> dict[str, str]:
    """Each one's name for itself, by its tag."""
    names = {
        tag: Locale.parse(tag, sep="-").display_name or tag for tag in [ENGLISH, *catalogues()]
    }
    return {tag: name[0].upper() + name[1:] for tag, name in names.items()}


def language_for(accepted: Iterable[tuple[str, float]], chosen: str | None = None) -> Language:
    """The visitor's first choice that we have, in their own region's form or else in any.

    What they have `chosen` on the page comes before what their browser has `accepted`.
    """
    ours = {tag.lower(): tag for tag in [ENGLISH, *catalogues()]}
    tags = [tag.lower() for tag, quality in [(chosen or "", 1), *accepted] if quality]
    for wanted in tags:
        related = [tag for tag in ours if tag.split("-")[0] == wanted.split("-")[0]]
        if related:
            return _regional(spoken(ours[wanted if wanted in ours else related[0]]), tags)
    return spoken(ENGLISH)


def _regional(language: Language, tags: list[str]) -> Language:
    """Mexico writes 1,234.5 where Spain writes 1.234,5. js/core/locale.js chooses likewise."""
    for tag in tags:
        if tag.startswith(f"{language.region.language}-"):
            with suppress(ValueError, UnknownLocaleError):
                return language.in_region(Locale.parse(tag, sep="-"))
    return language


def mark(response: Any, language: Language) -> None:
    """Tell browsers and caches that a response is in a language, and what chose it."""
    response.content_language = language.tag
    response.vary.update(["Accept-Language", "Cookie"])


def template_globals(language: Callable[[], Language]) -> dict[str, Any]:
    """Each asks for the language anew, since Jinja shares its macros between visitors."""

    def translating(name: str) -> Callable[..., str]:
        return lambda *words, **values: getattr(language(), name)(*words, **values)

    return {"language": language, "languages": languages} | {
        name: translating(name) for name in ("t", "t_html", "tc", "tn")
    }

"""Finding a control by its English name, on a page in any language."""

import re
from collections import defaultdict
from functools import cache

from app import catalogues
from engine.words import PLACEHOLDER


@cache
def _translations(tag):
    """By the English, whatever its context or its plural form."""
    found = defaultdict(set)
    for message in catalogues.read(tag):
        for english in message.id if message.pluralizable else [message.id]:
            found[english] |= set(message.string if message.pluralizable else [message.string])
    return found


def _with_any_values(text):
    return ".+".join(map(re.escape, PLACEHOLDER.split(text)[::2]))


def label(locale, english, exact=False):
    """What Playwright should look for. Text that is no message of ours stays as it is."""
    if (tag := locale.split("-")[0]) == "en" or not isinstance(english, str):
        return english
    known = _translations("zh-Hans" if tag == "zh" else tag)
    said = known.get(english) or [
        translation
        for message, translations in known.items()
        if re.search(r"\w\w", PLACEHOLDER.sub("", message))
        and re.fullmatch(_with_any_values(message), english)
        for translation in translations
    ]
    choices = "|".join([re.escape(english), *sorted(map(_with_any_values, said))])
    choices = re.sub("[\xa0\u202f]", r"\\s", choices)  # names have plain spaces for these
    return re.compile(rf"^\s*(?:{choices})\s*$" if exact else choices)


def label_on(page, english, exact=False):
    return label(page.evaluate("document.documentElement.lang"), english, exact)

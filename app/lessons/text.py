"""Tidying and comparing what people type."""

import re
import unicodedata

from engine.words import Phrase

# Control characters, and those that would turn the rest of a line around.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Spaces, marks of direction, and Arabic's vowel signs and stretching stroke.
_OPTIONAL = re.compile("[\\s\u061c\u200b-\u200f\u2066-\u2069\u064b-\u0652\u0640]")
# Keyboards differ in their apostrophes and digits, and Arabic's alif is often left bare.
_ALIKE = str.maketrans("’أإآ٠١٢٣٤٥٦٧٨٩", "'ااا0123456789")  # noqa: RUF001


def one_line(text: str) -> str:
    """Our own words need no tidying, and would no longer be translated."""
    return text if isinstance(text, Phrase) else " ".join(_UNFIT.sub(" ", text).split())


def plainest(text: str) -> str:
    """Without capitals, a closing full stop, or anything else that a writer may leave out."""
    letters = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text).casefold())
    return letters.translate(_ALIKE).lstrip("¡").rstrip(".!。")

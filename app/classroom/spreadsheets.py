"""Writing a CSV file as the spreadsheets of a language and region expect to find it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TypeAlias

from babel import Locale
from babel.dates import format_skeleton
from babel.numbers import get_decimal_symbol

from engine.words import Speaker, t, tc

Field: TypeAlias = str | int | None

# Spreadsheets part columns with a semicolon wherever the decimal mark is a comma, and here too.
_SEMICOLON_LANGUAGES, _SEMICOLON_REGIONS = {"ar"}, {"CH", "LI"}
_MARKS_OF_DIRECTION = re.compile("[\u061c\u200e\u200f\u2066-\u2069]")
_TRUTHS = (
    tc("As spreadsheets write a truth value", "TRUE"),
    tc("As spreadsheets write a truth value", "FALSE"),
)


class Spreadsheet:
    def __init__(self, speaker: Speaker, locale: Locale) -> None:
        self._speaker, self._locale = speaker, locale
        self._is_english = locale.language == "en"
        self.decimal_mark = "." if self._is_english else get_decimal_symbol(locale)
        self._truths = {word.upper() for one in _TRUTHS for word in (one, speaker.say(one))}

    def said(self, text: str) -> str:
        """Some spreadsheets show marks of direction as boxes, and read no date that has one."""
        said = self._speaker.say(text)
        return said if said is text else _MARKS_OF_DIRECTION.sub("", said)

    def text(self, text: str) -> str:
        """An apostrophe keeps a spreadsheet from taking it for a formula, a number or a truth."""
        text = self.said(text)
        is_safe = not text or (text[0].isalpha() and text.upper() not in self._truths)
        return text if is_safe else f"'{text}"

    def time(self, seconds: int) -> str:
        """With its zone, to be read by a person."""
        return f"{self._time(seconds)} UTC"

    def time_in_column(self, seconds: int) -> str:
        """English has no one order for dates. In other languages they can be calculated with."""
        return self.time(seconds) if self._is_english else self._time(seconds)

    def heading_of_times(self, heading: str) -> str:
        return heading if self._is_english else t("{heading} (UTC)", heading=heading)

    def file(self, rows: Iterable[Sequence[Field]]) -> bytes:
        writer = csv.writer(
            text := io.StringIO(), delimiter=self._separator(), quoting=csv.QUOTE_NONNUMERIC
        )
        writer.writerows([self.said(x) if isinstance(x, str) else x for x in row] for row in rows)
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel mangles accents

    def _separator(self) -> str:
        language, region = self._locale.language, self._locale.territory
        is_listed = language in _SEMICOLON_LANGUAGES or region in _SEMICOLON_REGIONS
        return ";" if self.decimal_mark == "," or (is_listed and not self._is_english) else ","

    def _time(self, seconds: int) -> str:
        time = datetime.fromtimestamp(seconds, UTC)
        if self._is_english:
            return f"{time:%Y-%m-%d %H:%M:%S}"
        day = format_skeleton("yMd", time, locale=self._locale)
        return f"{_MARKS_OF_DIRECTION.sub('', day)} {time:%H:%M:%S}"

import re
import unicodedata
from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.form import Form, Number
from app.lessons.tasks.kind import RIGHT, Guide, Question
from app.protocol.classes import Verdict
from engine.pattern import Pattern
from engine.words import t, tc

_GROUPED = re.compile(r"[-+]?(?!0)\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?")
_GROUPED_BEFORE_COMMA = re.compile(r"[-+]?(?!0)\d{1,3}(?:[. ]\d{3})+,\d+")
# Minus, Arabic's decimal and thousands marks, the Swiss apostrophe, and marks of direction.
_SIGNS = str.maketrans("−\u066b\u066c'’", "-.   ", "\u061c\u200e\u200f")
_PLAIN = re.compile(r"[-+]?\d*\.?\d+")


class NumberTask(Question, tag="number"):
    """Answer with a number, which may be `within` so much of the `answer`."""

    answer: Annotated[float, Meta(ge=-1e15, le=1e15)] | None = None
    within: Annotated[float, Meta(ge=0, le=1e15)] = 0

    form = Form(
        t("Answer by number"),
        [
            Number("answer", t("Right answer")),
            Number("within", tc("how far off an answer may be", "Give or take")),
        ],
    )

    def lacks(self, given: Pattern) -> str:
        return t("give the right answer") if self.answer is None else ""

    def guide(self, given: Pattern) -> Guide:
        return Guide(asks="number")

    def mark(self, answer: str) -> Verdict:
        if (number := _read(answer)) is None:
            advice = t(
                "Type just a number, in digits, such as {whole} or {half}.", whole=12, half=0.5
            )
            return Verdict(False, advice)
        if abs(number - Decimal(str(self.answer))) <= Decimal(str(self.within)):
            return Verdict(True, RIGHT)
        return Verdict(False, t("Not yet. Use the board to find out, and try again."))


def _read(typed: str) -> Decimal | None:
    """A comma parts thousands if it can, and is otherwise a decimal point. Pages send neither."""
    text = unicodedata.normalize("NFKC", typed).translate(_SIGNS)
    if _GROUPED_BEFORE_COMMA.fullmatch(text) and not _GROUPED.fullmatch(text):
        return Decimal(re.sub("[. ]", "", text).replace(",", "."))
    text = re.sub("[, ]", "", text) if _GROUPED.fullmatch(text) else text.replace(",", ".")
    return Decimal(text) if _PLAIN.fullmatch(text) else None


KIND = NumberTask

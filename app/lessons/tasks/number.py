import re
import unicodedata
from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.kind import Guide, Question
from app.protocol.classes import Verdict
from engine.pattern import Pattern

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?")
_PLAIN = re.compile(r"[-+]?\d*\.?\d+")


class NumberTask(Question, tag="number"):
    """Answer with a number, which may be `within` so much of the `answer`."""

    answer: Annotated[float, Meta(ge=-1e15, le=1e15)] | None = None
    within: Annotated[float, Meta(ge=0, le=1e15)] = 0

    def lacks(self, given: Pattern) -> str:
        return "give the right answer" if self.answer is None else ""

    def guide(self, given: Pattern) -> Guide:
        return Guide(asks="number")

    def mark(self, answer: str) -> Verdict:
        if (number := _read(answer)) is None:
            return Verdict(False, "Type just a number, in digits, such as 12 or 0.5.")
        if abs(number - Decimal(str(self.answer))) <= Decimal(str(self.within)):
            return Verdict(True, "Yes! That is right.")
        return Verdict(False, "Not yet. Use the board to find out, and try again.")


def _read(typed: str) -> Decimal | None:
    """A comma parts thousands if it can, and is otherwise a decimal point."""
    text = unicodedata.normalize("NFKC", typed).replace("−", "-")
    text = re.sub("[, ]", "", text) if _GROUPED.fullmatch(text) else text.replace(",", ".")
    return Decimal(text) if _PLAIN.fullmatch(text) else None


KIND = NumberTask

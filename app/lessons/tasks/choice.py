from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.form import Form, Lines, Number
from app.lessons.tasks.kind import RIGHT, THANKS, Guide, Question
from app.lessons.text import one_line
from app.protocol.classes import Verdict
from engine.pattern import Pattern
from engine.words import t


class ChoiceTask(Question, tag="choice"):
    """Answer with one of the `choices`. `answer` counts from 1. With none, it is a poll."""

    choices: Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=10)] = ()
    answer: Annotated[int, Meta(ge=1, le=10)] | None = None

    form = Form(
        t("Answer by choice"),
        [
            Lines("choices", t("Choices, one a line")),
            Number("answer", t("Number of the right one. With none, it is a poll.")),
        ],
    )

    def lacks(self, given: Pattern) -> str:
        if len(set(self._offered) - {""}) < max(len(self.choices), 2):
            return t("give it at least two choices, all different")
        if (self.answer or 0) > len(self.choices):
            return t("the right answer must be from 1 to {last}", last=len(self.choices))
        return ""

    def guide(self, given: Pattern) -> Guide:
        return Guide(asks="choice", choices=self._offered)

    def mark(self, answer: str) -> Verdict:
        if answer not in self._offered:
            return Verdict(False, t("Choose one of the answers that are offered."))
        if self.answer is None:
            return Verdict(True, THANKS)
        if answer == self._offered[self.answer - 1]:
            return Verdict(True, RIGHT)
        return Verdict(False, t("Not that one. Use the board to find out, and choose again."))

    def spelt_answers(self) -> tuple[str, ...]:
        return self._offered

    def mark_again(self, answer: str, was_right: bool) -> bool:
        """Mending the spelling of a choice must not cost anyone their mark."""
        return self.mark(answer).solved if answer in self._offered else was_right

    @property
    def _offered(self) -> tuple[str, ...]:
        return tuple(map(one_line, self.choices))


KIND = ChoiceTask

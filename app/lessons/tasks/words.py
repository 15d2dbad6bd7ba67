from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.form import Form, Lines
from app.lessons.tasks.kind import RIGHT, THANKS, Guide, Question
from app.lessons.text import plainest
from app.protocol.classes import Title, Verdict
from engine.pattern import Pattern
from engine.words import t


class WordsTask(Question, tag="words"):
    """Answer in words. `answer` lists those that are right. With none, any is taken."""

    answer: Title | Annotated[tuple[Title, ...], Meta(max_length=20)] = ()

    form = Form(
        t("Answer in words"),
        [Lines("answer", t("Right answers, one a line. With none, any answer is taken."))],
    )

    def guide(self, given: Pattern) -> Guide:
        return Guide(asks="words")

    def spelt_answers(self) -> tuple[str, ...]:
        return (self.answer,) if isinstance(self.answer, str) else self.answer

    def mark(self, answer: str) -> Verdict:
        if not any(right := self.spelt_answers()):
            return Verdict(True, THANKS)
        if plainest(answer) in map(plainest, right):
            return Verdict(True, RIGHT)
        return Verdict(False, t("That is not the answer that was expected. Try other words."))


KIND = WordsTask

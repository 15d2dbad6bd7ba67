import unicodedata
from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.kind import Guide, Question
from app.protocol.classes import Title, Verdict
from engine.pattern import Pattern


class WordsTask(Question, tag="words"):
    """Answer in words. `answer` lists those that are right. With none, any is taken."""

    answer: Title | Annotated[tuple[Title, ...], Meta(max_length=20)] = ()

    def guide(self, given: Pattern) -> Guide:
        return Guide(asks="words")

    def mark(self, answer: str) -> Verdict:
        right = [self.answer] if isinstance(self.answer, str) else self.answer
        if not any(right):
            return Verdict(True, "Thank you. You can still change your answer.")
        if _plain(answer) in map(_plain, right):
            return Verdict(True, "Yes! That is right.")
        return Verdict(False, "That is not the answer that was expected. Try other words.")


def _plain(text: str) -> str:
    """Without capitals, spaces or a closing full stop."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".!")


KIND = WordsTask

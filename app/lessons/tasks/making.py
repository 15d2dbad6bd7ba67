"""What the tasks have in common that ask for one kind of object."""

from app.lessons.tasks.describing import describe
from app.lessons.tasks.fate import fate_of, lifespan
from app.lessons.tasks.kind import EMPTY, NOT_YET, YES, Attempt, Kind
from app.protocol.classes import Verdict
from engine.analysis import Identity
from engine.pattern import Pattern
from engine.universes import advance
from engine.words import joined, t, tn


class Making(Kind):
    def may_be_wanted(self, board: Pattern) -> bool:
        """A quick test, which spares identifying most boards that are not."""
        raise NotImplementedError

    def is_wanted(self, found: Identity, board: Pattern) -> bool:
        raise NotImplementedError

    def advice(self, found: Identity, board: Pattern) -> str:
        """For a board that neither is nor becomes what is wanted."""
        raise NotImplementedError

    def judge(self, attempt: Attempt) -> Verdict:
        _, board, seconds = attempt
        if not board.population:
            return Verdict(False, EMPTY)
        found = fate_of(board, seconds)
        if self.is_wanted(found, board):
            return Verdict(True, joined([YES, describe(found, board)]), cost=board.population)
        if found.kind == "settles" and (wait := lifespan(found, board)):
            settled = advance(board, wait)
            if self.may_be_wanted(settled) and self.is_wanted(fate_of(settled, 1), settled):
                soon = tn(
                    "Nearly! That is still changing, but it will be right after {count} "
                    "generation.",
                    "Nearly! That is still changing, but it will be right after {count} "
                    "generations.",
                    wait,
                )
                return Verdict(False, joined([soon, t("Play it, and check again.")]))
        advice = (
            t("Try something smaller.") if found.kind == "unknown" else self.advice(found, board)
        )
        return Verdict(False, joined([NOT_YET, describe(found, board), advice]))

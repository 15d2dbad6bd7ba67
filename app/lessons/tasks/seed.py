from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.fate import fate_of, lifespan
from app.lessons.tasks.form import Form, Number
from app.lessons.tasks.kind import (
    EMPTY,
    YES,
    Attempt,
    Guide,
    Kind,
    Outline,
    cells_of,
    count_outside,
)
from app.protocol.classes import Verdict
from engine.geometry import centred
from engine.pattern import Pattern
from engine.words import joined, t, tc, tn


class SeedTask(Kind, tag="seed"):
    """Find the longest-lived seed in a square round (0, 0). Lasting `generations` solves it."""

    moment, brings_board, is_scored = "drawn", True, True

    box: Annotated[int, Meta(ge=3, le=32)]
    generations: Annotated[int, Meta(ge=1, le=10_000)] = 100

    form = Form(
        tc("a seed is a small starting pattern", "Longest-lived seed"),
        [Number("box", t("Side of the box"), 4), Number("generations", t("Generations to reach"))],
    )

    def words(self) -> tuple[str, str]:
        return (
            t("Find the longest-lived seed in a {side}×{side} box", side=self.box),
            t("How long can you keep it changing? Then try to beat your best."),
        )

    def guide(self, given: Pattern) -> Guide:
        rule = tn(
            "Draw only inside the box, and reach {count} generation.",
            "Draw only inside the box, and reach {count} generations.",
            self.generations,
        )
        return Guide([rule], [Outline("", centred(self.box, self.box))])

    def judge(self, attempt: Attempt) -> Verdict:
        _, board, seconds = attempt
        if not board.population:
            return Verdict(False, EMPTY)
        if outside := count_outside(centred(self.box, self.box), cells_of(board)):
            problem = tn(
                "That has {count} cell outside the {side}×{side} box. Draw only inside it.",
                "That has {count} cells outside the {side}×{side} box. Draw only inside it.",
                outside,
                side=self.box,
            )
            return Verdict(False, problem)
        found, cost = fate_of(board, seconds), board.population
        if found.kind == "growing":
            return Verdict(True, t("Remarkable! That never settles: it grows for ever."), cost=cost)
        is_known = found.kind != "unknown"
        score = lifespan(found, board) if is_known else found.unsettled_after or 0
        lasts = tn("That lasts {count} generation.", "That lasts {count} generations.", score)
        if not is_known:
            lasts = tn(
                "That lasts at least {count} generation.",
                "That lasts at least {count} generations.",
                score,
            )
        if score < self.generations:
            # Translators: {goal} is a number of generations.
            challenge = t("Can you reach {goal}?", goal=self.generations)
            return Verdict(False, joined([lasts, challenge]), score)
        return Verdict(True, joined([YES, lasts, t("Can you beat it?")]), score, cost)


KIND = SeedTask

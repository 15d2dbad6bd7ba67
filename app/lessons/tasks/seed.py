from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.fate import fate_of, lifespan
from app.lessons.tasks.kind import EMPTY, Attempt, Guide, Kind, Outline, cells_of, count_outside
from app.lessons.text import counted
from app.protocol.classes import Verdict
from engine.geometry import centred
from engine.pattern import Pattern


class SeedTask(Kind, tag="seed"):
    """Find the longest-lived seed in a square round (0, 0). Lasting `generations` solves it."""

    moment, brings_board, is_scored = "drawn", True, True

    box: Annotated[int, Meta(ge=3, le=32)]
    generations: Annotated[int, Meta(ge=1, le=10_000)] = 100

    def words(self) -> tuple[str, str]:
        return (
            f"Find the longest-lived seed in a {self.box}×{self.box} box",
            "How long can you keep it changing? Then try to beat your best.",
        )

    def guide(self, given: Pattern) -> Guide:
        rule = f"Draw only inside the box, and reach {counted(self.generations, 'generation')}."
        return Guide([rule], [Outline("", centred(self.box, self.box))])

    def judge(self, attempt: Attempt) -> Verdict:
        _, board, seconds = attempt
        if not board.population:
            return Verdict(False, EMPTY)
        if outside := count_outside(centred(self.box, self.box), cells_of(board)):
            problem = f"That has {counted(outside, 'cell')} outside the {self.box}×{self.box} box."
            return Verdict(False, f"{problem} Draw only inside it.")
        found, cost = fate_of(board, seconds), board.population
        if found.kind == "growing":
            return Verdict(True, "Remarkable! That never settles: it grows for ever.", cost=cost)
        is_known = found.kind != "unknown"
        score = lifespan(found, board) if is_known else found.unsettled_after or 0
        lasts = f"That lasts {'' if is_known else 'at least '}{counted(score, 'generation')}."
        if score < self.generations:
            return Verdict(False, f"{lasts} Can you reach {self.generations:,}?", score)
        return Verdict(True, f"Yes! {lasts} Can you beat it?", score, cost)


KIND = SeedTask

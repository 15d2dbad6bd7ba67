from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.form import Form, Number
from app.lessons.tasks.kind import Guide
from app.lessons.tasks.making import Making
from engine.analysis import Identity
from engine.pattern import Pattern
from engine.universes import advance
from engine.words import t, tn


class OscillatorTask(Making, tag="oscillator"):
    """Make an oscillator of this period."""

    period: Annotated[int, Meta(ge=2, le=1000)]

    form = Form(t("Make an oscillator"), [Number("period", t("Period"), 2)])

    def words(self) -> tuple[str, str]:
        return t("Make an oscillator of period {period}", period=self.period), t(
            "Find a shape that repeats."
        )

    def guide(self, given: Pattern) -> Guide:
        return Guide(
            [
                tn(
                    "It comes back to the same place after {count} step, no sooner.",
                    "It comes back to the same place after {count} steps, no sooner.",
                    self.period,
                )
            ]
        )

    def may_be_wanted(self, board: Pattern) -> bool:
        return advance(board, self.period).same_cells(board)

    def is_wanted(self, found: Identity, board: Pattern) -> bool:
        return found.kind == "oscillator" and found.period == self.period

    def advice(self, found: Identity, board: Pattern) -> str:
        return t("You need period {period}, so try another shape.", period=self.period)


KIND = OscillatorTask

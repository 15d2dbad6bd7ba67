from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.form import Form, Number
from app.lessons.tasks.kind import Guide
from app.lessons.tasks.making import Making
from engine.analysis import Identity
from engine.pattern import Pattern
from engine.words import t, tc, tn


class StillLifeTask(Making, tag="still-life"):
    """Make one still life of so many cells."""

    cells: Annotated[int, Meta(ge=4, le=1000)]

    form = Form(t("Make a still life"), [Number("cells", tc("how many", "Cells"), 7)])

    def words(self) -> tuple[str, str]:
        return (
            tn(
                "Make a still life of {count} cell",
                "Make a still life of {count} cells",
                self.cells,
            ),
            t("Draw a shape that stays the same when you press Step."),
        )

    def guide(self, given: Pattern) -> Guide:
        return Guide(
            [
                tn(
                    "One shape of exactly {count} cell, which never changes.",
                    "One shape of exactly {count} cells, which never changes.",
                    self.cells,
                )
            ]
        )

    def may_be_wanted(self, board: Pattern) -> bool:
        return board.population == self.cells

    def is_wanted(self, found: Identity, board: Pattern) -> bool:
        return found.kind == "still-life" and board.population == self.cells and not found.census

    def advice(self, found: Identity, board: Pattern) -> str:
        if found.kind == "still-life":
            return tn(
                "You need one shape of {count} cell.",
                "You need one shape of {count} cells.",
                self.cells,
            )
        return t("Each live cell needs 2 or 3 neighbours, and no empty cell may have exactly 3.")


KIND = StillLifeTask

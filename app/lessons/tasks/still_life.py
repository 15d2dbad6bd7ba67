from typing import Annotated

from msgspec import Meta

from app.lessons.tasks.kind import Guide
from app.lessons.tasks.making import Making
from engine.analysis import Identity
from engine.pattern import Pattern


class StillLifeTask(Making, tag="still-life"):
    """Make one still life of so many cells."""

    cells: Annotated[int, Meta(ge=4, le=1000)]

    def words(self) -> tuple[str, str]:
        return (
            f"Make a still life of {self.cells} cells",
            "Draw a shape that stays the same when you press Step.",
        )

    def guide(self, given: Pattern) -> Guide:
        return Guide([f"One shape of exactly {self.cells} cells, which never changes."])

    def may_be_wanted(self, board: Pattern) -> bool:
        return board.population == self.cells

    def is_wanted(self, found: Identity, board: Pattern) -> bool:
        return found.kind == "still-life" and board.population == self.cells and not found.census

    def advice(self, found: Identity, board: Pattern) -> str:
        if found.kind == "still-life":
            return f"You need one shape of {self.cells} cells."
        return "Each live cell needs 2 or 3 neighbours, and no empty cell may have exactly 3."


KIND = StillLifeTask

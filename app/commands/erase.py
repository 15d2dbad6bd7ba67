"""Emptying an area, or all around it."""

from app.commands.bounds import on_board
from app.commands.kinds import Editing, Resolved, Target
from app.history import edits
from app.history.notes import Change
from app.protocol.incoming import Area
from engine.annotations import Selection


class Erase(Editing):
    """Kill the cells in an area, or all those outside it."""

    area: Area
    outside: bool = False

    def resolved(self, target: Target) -> Resolved:
        area = on_board(self.area, target.rule)
        kept = Selection(area, target.universe.generation, not self.outside)
        return Resolved(edits.Erase(area, self.outside), Change(kept=kept))

"""Running a part of the board by itself."""

from msgspec import field

from app.commands.bounds import on_board
from app.commands.kinds import Editing, Resolved, Target
from app.history import edits
from app.history.notes import Carry, Change
from app.protocol.incoming import Ahead, Area
from app.protocol.limits import TRIAL_SECONDS
from engine.annotations import Selection
from engine.geometry import Transform
from engine.pattern import Pattern
from engine.universes import advanced


class Advance(Editing):
    """Advance only the cells in an area, or only those outside it. The generation stays."""

    area: Area
    generations: Ahead = field(default_factory=lambda: Ahead(1))
    outside: bool = False

    def resolved(self, target: Target) -> Resolved:
        rule, now, generations = target.rule, target.universe.generation, int(self.generations)
        area, board = on_board(self.area, rule), target.universe.view().cells()
        inside = board.cropped(area)
        cells = board.painted(inside, False) if self.outside else inside
        later = advanced(Pattern(cells, rule, now), generations, TRIAL_SECONDS)
        carry = Carry(Transform(), -generations, Selection(area, now, self.outside))
        edit = edits.Stamp(later.to_bytes(), lifted=area, outside=self.outside)
        return Resolved(edit, Change(carried=carry))

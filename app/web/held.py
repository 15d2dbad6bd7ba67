"""A piece that is held over a board, as the `paste` or `move` that would put it down."""

from dataclasses import dataclass, replace

import msgspec

from app import commands
from app.commands.kinds import Target
from app.commands.placing import Placing
from app.protocol.errors import RefusalError
from app.protocol.incoming import rect_of
from app.protocol.limits import MAX_TRIAL_SIDE, TRIAL_SECONDS
from app.session.descriptions import Snapshot
from engine.cells import NOTHING, Cells, carried_over
from engine.geometry import Rect
from engine.lazy import lazy
from engine.library import identify_at
from engine.pattern import Pattern
from engine.rules import Rule
from engine.solve.gliders import repeats
from engine.universes import Universe, open_universe
from engine.words import t


@dataclass(frozen=True)
class Held:
    command: Placing
    brought: Pattern  # by a paste
    board: Snapshot

    @property
    def rule(self) -> Rule:
        return self.board.blank.rule

    @property
    def is_lifted(self) -> bool:
        """From the board itself."""
        return isinstance(self.command, commands.Move)

    def picked_up(self) -> tuple[Cells, Rect]:
        """Its cells before they are stepped or moved, and the rectangle that holds them."""
        if isinstance(self.command, commands.Move):
            frame = rect_of(self.command.area)
            return self._cells.cropped(frame), frame
        cells = carried_over(self.brought.cells, self.brought.rule, self.rule)
        return cells, cells.bounds or Rect(0, 0, 1, 1)

    def board_in(self, area: Rect) -> Pattern:
        """Without the piece. All of a grid is kept, since its edges may be joined."""
        cells = self._cells if self.rule.grid else self._cells.cropped(area)
        return replace(self.board.blank, cells=cells.painted(self._lifted(), False))

    def put_on(self, board: Pattern) -> Universe:
        universe = open_universe(replace(board, cells=board.cells.painted(self._lifted(), True)))
        self.command.resolved(Target(self.rule, universe, self.brought)).edit.apply(universe)
        return universe

    def placed(self) -> Pattern:
        """By itself, as it would land."""
        added = replace(self, command=msgspec.structs.replace(self.command, mode="or"))
        return replace(self.board.blank, cells=added.put_on(self.board.blank).view().cells())

    def colliders(self) -> tuple[Pattern, Pattern, bool]:
        """The board's nearest object and the piece, or the piece's two, and whether it is those."""
        piece = self.placed()
        if not (box := piece.bounds):
            raise RefusalError(t("nothing is alive in this piece"))
        x, y = box.x + box.width // 2, box.y + box.height // 2
        area = Rect(x, y, 1, 1).grown(MAX_TRIAL_SIDE // 2)
        is_pair = not repeats(piece)
        others = (piece if is_pair else self.board_in(area)).cropped(area)
        if not len(points := others.to_points()):
            raise RefusalError(
                t("hold the piece near something to collide with, or select two objects")
            )
        nearest_x, nearest_y = points[abs(points - (x, y)).sum(axis=1).argmin()].tolist()
        found = identify_at(others, nearest_x, nearest_y, TRIAL_SECONDS)
        assert found
        if is_pair:
            piece = replace(piece, cells=piece.cells.painted(found[0].cells, False))
        return found[0], piece, is_pair

    @lazy
    def _cells(self) -> Cells:
        return self.board.view.cells()

    def _lifted(self) -> Cells:
        return self.picked_up()[0] if self.is_lifted else NOTHING

"""Putting a piece down, whether it was brought or is lifted from the board."""

from typing import Annotated, TypeAlias

from msgspec import Meta, field
from msgspec.structs import astuple

from app.commands.bounds import on_board, require_on_board
from app.commands.kinds import Editing, Resolved, Target, WithPattern
from app.history import edits
from app.history.notes import Carry, Change, keyed
from app.protocol.incoming import Ahead, Area, Integer
from app.protocol.limits import TRIAL_SECONDS
from engine.annotations import Selection
from engine.cells import Mode, carried_over, transformed
from engine.geometry import Rect, Transform
from engine.rules import states_after
from engine.universes import alone

Turns: TypeAlias = Annotated[int, Meta(ge=0, le=3, description="Quarter turns, clockwise")]


class Paste(WithPattern):
    """Add a pattern's cells: advanced alone, flipped, turned, and with their top left at (x, y)."""

    x: Integer
    y: Integer
    turns: Turns = 0
    flip: bool = False
    generations: Ahead = field(default_factory=Ahead)
    mode: Mode = "or"
    replacing: Area | None = None  # is emptied first

    def resolved(self, target: Target) -> Resolved:
        pattern, rule, generations = target.brought, target.rule, int(self.generations)
        cells = carried_over(pattern.cells, pattern.rule, rule)
        cells = alone(cells, rule, generations, TRIAL_SECONDS)
        transform = _placing(frame := cells.bounds or Rect(0, 0, 1, 1), self)
        require_on_board(transform.rect(frame), rule)
        placed = transformed(cells, transform, states_after(rule, self.turns, self.flip))
        delay = target.universe.generation - pattern.generation - generations
        labels, viewpoints, _, console = astuple(pattern.annotations.transformed(transform, delay))
        machine = console if console and console.lamps else None
        change = Change(labels=keyed(labels), viewpoints=keyed(viewpoints), console=machine)
        emptied = on_board(self.replacing, rule) if self.replacing else None
        return Resolved(edits.Stamp(placed.to_bytes(), self.mode, lifted=emptied), change)


class Move(Editing):
    """Lift an area, advance, flip and turn it, and put it down with its top left at (x, y)."""

    area: Area
    x: Integer
    y: Integer
    turns: Turns = 0
    flip: bool = False
    generations: Ahead = field(default_factory=Ahead)
    mode: Mode = "or"

    def resolved(self, target: Target) -> Resolved:
        """What has to be advanced is stored as it came out, so that replaying it is quick."""
        rule, universe, generations = target.rule, target.universe, int(self.generations)
        area = on_board(self.area, rule, whole=True)
        transform, states = _placing(area, self), states_after(rule, self.turns, self.flip)
        box = transform.rect(area)
        lifted = Selection(area, universe.generation)
        change = Change(carried=Carry(transform, -generations, lifted))
        if self.mode == "or" and not generations:
            require_on_board(box, rule)
            return Resolved(edits.Move(area, box.x, box.y, self.turns, self.flip, states), change)
        cells = alone(universe.view().cells().cropped(area), rule, generations, TRIAL_SECONDS)
        placed = transformed(cells, transform, states)
        require_on_board(placed.bounds, rule)
        edit = edits.Stamp(placed.to_bytes(), self.mode, box.overlap(rule.world), area)
        return Resolved(edit, change)


Placing: TypeAlias = Paste | Move


def _placing(frame: Rect, command: Placing) -> Transform:
    return Transform.placing(frame, int(command.x), int(command.y), command.turns, command.flip)

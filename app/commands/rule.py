"""Changing the rule and the grid, with as much of the pattern as can come along."""

from typing import Annotated, Literal

from msgspec import Meta

from app.commands.kinds import Editing, Resolved, Target
from app.history import edits, rulebook
from app.history.notes import Carry, Change
from app.protocol.errors import Code, RefusalError
from engine import rules
from engine.analysis import strays
from engine.cells import Cells, converted
from engine.geometry import Rect, Transform, centred
from engine.words import t, tn


class Rule(Editing):
    """Change the rule and the grid, as in B36/S23:T64,64. `crop` lets cells or marks go."""

    rule: Annotated[str, Meta(description="A .rule file's text may follow, or stand alone")]
    crop: bool = False
    marks: Annotated[Literal["History", "Super"] | None, Meta(description="To lay over it")] = None

    def parsed(self) -> rules.Rule:
        rule = rules.Rule.parse(self.rule)
        return rule.marked(self.marks) if self.marks else rule

    def resolved(self, target: Target) -> Resolved:
        rule, universe = target.brought.rule, target.universe
        old, cells = universe.rule, universe.view().cells()
        kept = converted(cells, old, rule)
        if not self.crop and old.states > 2 and kept != cells:
            raise RefusalError(
                _loss(old, rule, cells.population - kept.population), Code.WOULD_LOSE_STATES
            )
        moves = _strays(cells, old, rule)
        if not _fits(bounds := edits.rejoined(kept, moves).bounds, rule):
            moves, bounds = (), kept.bounds
        if bounds and not (self.crop or _fits(bounds, rule)):
            raise RefusalError(
                t(
                    "the pattern is {width}×{height} cells, too large for the {grid} grid: "
                    "set `crop` to cut it down",
                    width=bounds.width,
                    height=bounds.height,
                    grid=rule.grid,
                ),
                Code.WOULD_CROP,
            )
        centring = Transform.into(rule.world, bounds)
        edit = edits.Rerule(rule.full_name, moves, rulebook.text_of(rule), centring[:2])
        return Resolved(edit, Change(carried=Carry(centring) if any(centring) else None))


def _loss(old: rules.Rule, new: rules.Rule, cells: int) -> str:
    name = new.on(None).full_name
    if old.marks:
        return t(
            "the board has marks that {rule} does not have: set `crop` to drop them", rule=name
        )
    return tn(
        "the board has {count} cell in a state that {rule} does not have: set `crop` to drop it",
        "the board has {count} cells in states that {rule} does not have: set `crop` to drop them",
        cells,
        rule=name,
    )


def _strays(cells: Cells, rule: rules.Rule, new_rule: rules.Rule) -> tuple[edits.Stray, ...]:
    """The moves that keep whole the objects on the edges of a torus that is being left."""
    old, new, moves = rule.grid, new_rule.grid, []
    if not (old and old.is_plain_torus) or old == new:
        return ()
    for (dx, dy), part in strays(cells, old, rule.reach).items():
        if new and new.is_plain_torus:  # an edge that stays joined as it was cuts nothing
            dx, dy = dx * (new.width != old.width), dy * (new.height != old.height)
        if dx or dy:
            moves.append(edits.Stray(part.to_bytes(), dx, dy))
    return tuple(moves)


def _fits(bounds: Rect | None, rule: rules.Rule) -> bool:
    return not bounds or rule.world.contains(centred(bounds.width, bounds.height))

"""Random cells, for a new run or for an area."""

import secrets
from typing import Annotated, TypeAlias

from msgspec import Meta

from app.commands.bounds import on_board
from app.commands.kinds import (
    Editing,
    Resolved,
    Starting,
    Target,
)
from app.history import edits
from app.protocol.errors import Code, RefusalError
from app.protocol.incoming import Area
from app.protocol.limits import (
    MAX_FILL_CELLS,
)
from engine.geometry import Rect, centred
from engine.rules import Rule
from engine.words import t

Density: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Seed: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]

_DEFAULT_FILL = centred(256, 256)


class Random(Starting):
    """Start a new run from a random fill."""

    density: Density = 0.5
    area: Area | None = None
    seed: Seed | None = None

    def resolved(self, target: Target) -> Resolved:
        rule = target.rule
        whole = rule.grid.within(_DEFAULT_FILL) if rule.grid else _DEFAULT_FILL
        return Resolved(edits.Start.under(rule, content=_fill(self, rule, whole)))


class Fill(Editing):
    """Replace an area with random cells."""

    area: Area
    density: Density = 0.5
    seed: Seed | None = None

    def resolved(self, target: Target) -> Resolved:
        return Resolved(_fill(self, target.rule, target.rule.world))


def _fill(command: Random | Fill, rule: Rule, default: Rect) -> edits.Fill:
    area = on_board(command.area, rule) if command.area else default
    # A row costs at least a word, however narrow it is.
    if not rule.is_finite and max(area.width, 64) * max(area.height, 64) > MAX_FILL_CELLS:
        problem = t("the area is too large: a random fill may cover 4,096×4,096 cells")
        raise RefusalError(problem, Code.OVER_LIMIT)
    seed = secrets.randbits(53) if command.seed is None else command.seed
    return edits.Fill(area, command.density, seed, rule.unmarked().states)

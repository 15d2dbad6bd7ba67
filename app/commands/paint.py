"""Drawing cells one by one."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

from app.commands.bounds import off_board
from app.commands.kinds import Editing, Resolved, Target
from app.history import edits
from app.protocol.errors import RefusalError
from app.protocol.incoming import INTEGER_SCHEMA
from app.protocol.limits import MAX_CELLS_PER_COMMAND
from engine.cells import no_such_state
from engine.formats import read_pairs
from engine.words import t

_PAIR = {"type": "array", "items": INTEGER_SCHEMA, "minItems": 2, "maxItems": 2}
# Left as text for a kernel to read: making so many Python objects would hold up other boards.
Pairs: TypeAlias = Annotated[
    msgspec.Raw,
    Meta(extra_json_schema={"type": "array", "items": _PAIR, "maxItems": MAX_CELLS_PER_COMMAND}),
]


class Set(Editing):
    """Make cells alive or dead, or put them in a `state`."""

    cells: Pairs
    alive: bool = True
    state: Annotated[int, Meta(ge=0, le=255)] | None = None
    more: Annotated[bool, Meta(description="A playing board waits for your next `set`")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.state and not self.alive:
            raise ValueError(t("Give either `alive` or `state`"))

    def resolved(self, target: Target) -> Resolved:
        rule = target.rule
        points, world = read_pairs(bytes(self.cells), MAX_CELLS_PER_COMMAND), rule.world
        x, y = points.T
        outside = (x < world.x) | (x >= world.right) | (y < world.y) | (y >= world.bottom)
        if outside.any():
            place = str(tuple(points[outside.argmax()].tolist()))
            raise off_board(t("the cell {place} is outside the board", place=place), rule)
        state = int(self.alive) if self.state is None else self.state
        if state >= rule.states:
            raise RefusalError(no_such_state(state, rule))
        pairs = points.astype("<i8", copy=False).tobytes()
        return Resolved(edits.Paint(pairs, state > 0, state or 1))

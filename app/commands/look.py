"""How the board is shown."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from app.commands.kinds import Noting
from app.history.notes import Change
from app.protocol import replies
from engine import annotations
from engine.annotations import PALETTES, Colouring


class Look(Noting):
    """Change how the board is shown to everyone. `counts` puts neighbour counts on its cells."""

    palette: Annotated[str, Meta(extra_json_schema={"enum": [*PALETTES]})] | None = None
    colouring: Colouring | None = None
    counts: bool | None = None

    def change(self, notes: replies.Notes, generation: int) -> Change:
        given = {name: getattr(self, name) for name in annotations.Look.__struct_fields__}
        changes = {name: value for name, value in given.items() if value is not None}
        return Change(look=annotations.Look(**asdict(notes.look) | changes))

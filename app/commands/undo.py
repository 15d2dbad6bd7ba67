"""Taking edits back. `history/undo.py` plans what each of these does."""

from typing import Annotated

from msgspec import Meta

from app.commands.kinds import Reversing


class Undo(Reversing):
    """Take back your last edit, or anyone's later clear, random, load or rule."""

    edit: Annotated[int, Meta(ge=1, description="Just the one that an `event` named")] | None = None
    loads: Annotated[bool, Meta(description="Whether it may take back a `load`")] = True


class Redo(Reversing):
    """Put back what you last undid."""


class Restore(Reversing):
    """Bring back a displaced edit, by undoing the edits to the past that displaced it."""

    edit: Annotated[int, Meta(ge=1, description="From the socket's `displaced` message")]

"""A run's name, author and comments."""

from typing import Annotated

from msgspec import Meta

from app.commands.kinds import Noting
from app.history.notes import Change
from app.protocol import replies
from app.protocol.limits import MAX_COMMENTS
from engine.annotations import MAX_LABEL
from engine.formats import trimmed
from engine.words import tn


class Notes(Noting):
    """Change any of the run's name, author and comments."""

    name: Annotated[str, Meta(max_length=MAX_LABEL)] | None = None
    author: Annotated[str, Meta(max_length=MAX_LABEL)] | None = None
    comments: Annotated[tuple[str, ...], Meta(max_length=MAX_COMMENTS)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(map(len, self.comments or ())) > MAX_COMMENTS:
            raise ValueError(
                tn(
                    "`comments` may have {count} character in all",
                    "`comments` may have {count} characters in all",
                    MAX_COMMENTS,
                )
            )

    def change(self, notes: replies.Notes, generation: int) -> Change:
        lines = trimmed("\n".join(self.comments or ()).splitlines())
        name, author = (text and " ".join(text.split()) for text in (self.name, self.author))
        return Change(name, author, None if self.comments is None else lines)

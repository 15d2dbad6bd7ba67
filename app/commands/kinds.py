"""The kinds of command. A command's kind says when it may be applied, and what it has to define."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from app.history import edits
from app.history.notes import Change
from app.protocol import replies
from app.protocol.incoming import TOO_LONG, Message
from app.protocol.limits import MAX_DIGITS, MAX_ID
from engine.annotations import Console
from engine.pattern import Pattern
from engine.rules import Rule
from engine.universes import Universe
from engine.words import t, tn


class Base(Message, kw_only=True):
    id: Annotated[str, Meta(min_length=1, max_length=MAX_ID)] | int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.id, int) and abs(self.id) >= TOO_LONG:
            raise ValueError(
                tn(
                    "`id` may have at most {count} digit",
                    "`id` may have at most {count} digits",
                    MAX_DIGITS,
                )
            )


class Target(NamedTuple):
    """What an edit is made for."""

    rule: Rule
    universe: Universe
    brought: Pattern  # by a load or a paste. A change of rule brings an empty one.
    console: Console | None = None


class Resolved(NamedTuple):
    """What lies on the cells goes with them, so an edit may come with a change to the notes."""

    edit: edits.Edit
    change: Change = Change()


class Editing(Base):
    """It changes the cells."""

    def resolved(self, target: Target) -> Resolved:
        """Check it against the board, and settle whatever it leaves open. Nothing changes yet."""
        raise NotImplementedError


class Starting(Editing):
    """It starts a run, so it must not look at the universe, which may be behind the present."""


class Noting(Base):
    """It changes only the notes."""

    def change(self, notes: replies.Notes, generation: int) -> Change:
        raise NotImplementedError


class Reversing(Base):
    """It changes which entries of the log are in effect."""


class WithPattern(Editing, kw_only=True):
    pattern: Annotated[str, Meta(description="A pattern file's text")] | None = None
    library: Annotated[str, Meta(description="Instead, the id of a library pattern")] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(source is not None for source in self._sources()) != 1:
            raise ValueError(t("Give either `pattern` or `library`"))

    def _sources(self) -> tuple[str | None, ...]:
        return self.pattern, self.library

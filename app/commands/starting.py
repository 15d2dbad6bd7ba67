"""Starting a run from nothing, or from a pattern."""

from typing import Annotated

from msgspec import Meta

from app.commands.kinds import Resolved, Starting, Target, WithPattern
from app.history import edits


class Clear(Starting):
    """Pause, and start a new run from an empty board."""

    def resolved(self, target: Target) -> Resolved:
        return Resolved(edits.Start.under(target.rule))


class Load(WithPattern, Starting):
    """Pause, and start a new run from a pattern, with its rule."""

    formula: Annotated[str, Meta(description="Instead, the formula of a circuit")] | None = None
    program: Annotated[str, Meta(description="Instead, a program for a computer")] | None = None

    def _sources(self) -> tuple[str | None, ...]:
        return self.pattern, self.library, self.formula, self.program

    def resolved(self, target: Target) -> Resolved:
        return Resolved(edits.Start.of(target.brought))

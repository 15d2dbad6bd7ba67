"""Moving through time. The session's `Player` carries these out."""

from typing import Annotated

from msgspec import Meta, field

from app.commands.kinds import Base
from app.protocol.incoming import Integer
from app.protocol.limits import MAX_RATE


class Step(Base):
    """Pause, and move by some generations. A negative number steps back."""

    generations: Integer = field(default_factory=lambda: Integer(1))


class Goto(Base):
    """Pause, and move to a generation of this run."""

    generation: Integer


class Play(Base):
    """Run while someone watches, pausing at generation `until` if it is given."""

    until: Integer | None = None


class Pause(Base):
    """Stop the clock, or a jump."""


class Speed(Base):
    """Set the generations a second; null is as fast as possible."""

    rate: Annotated[int, Meta(ge=1, le=MAX_RATE)] | None
    for_run: Annotated[bool, Meta(description="Other runs keep the speed that they had")] = False

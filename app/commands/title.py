"""Naming the board. The session's `Player` carries it out."""

from typing import Annotated

from msgspec import Meta

from app.commands.kinds import Base
from app.protocol.limits import MAX_TITLE


class Title(Base):
    """Name the board."""

    title: Annotated[str, Meta(max_length=MAX_TITLE)]

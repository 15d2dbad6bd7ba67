"""What a page says on a replay's socket. docs/programming/protocol.md describes it."""

from typing import Annotated

from msgspec import Meta

from app.protocol.incoming import Message


class Seek(Message):
    """Go to a share of the way through, if one is given, and play or pause there."""

    at: Annotated[float, Meta(ge=0, le=1)] | None = None
    playing: bool = False

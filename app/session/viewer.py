"""Someone with a session open."""

from collections.abc import Mapping
from enum import IntEnum
from time import monotonic
from typing import Protocol

import msgspec

from app.history.authors import ANONYMOUS
from app.protocol.messages import Camera
from app.stream.feed import Feed
from engine.words import Phrase, t


class Farewell(IntEnum):
    """WebSocket close codes. A page reconnects after any below 4000."""

    RESTARTING = 1012
    TRY_LATER = 1013
    BAD_LINK = 4400
    LINK_REPLACED = 4403
    UNKNOWN = 4404
    DAMAGED = 4500


class Link(Protocol):
    """A connection. Both methods may be called from any thread, and neither blocks or raises."""

    def send(self, message: bytes | str) -> None: ...

    def close(self, code: int, reason: str) -> None: ...


def as_text(message: Mapping[str, object]) -> str:
    """One with phrases in it is a phrase itself, which each link says in its own language."""
    try:
        return msgspec.json.encode(message).decode()
    except TypeError:
        return Phrase(lambda speaker: msgspec.json.encode(message, enc_hook=speaker.say).decode())


class Viewer:
    def __init__(
        self, link: Link, can_edit: bool, edit_digest: str = "", owners_link: str = ""
    ) -> None:
        """`owners_link` is the editing ID, which only an owner needs to be told."""
        self.owners_link = owners_link
        self.link, self.can_edit, self.edit_digest = link, can_edit, edit_digest
        self.feed = Feed(link.send)
        self.number = 0
        self.author, self.name = ANONYMOUS, ""
        self.camera: Camera | None = None
        self.title = ""  # in a class, what they are called whatever their name
        self.is_held = False  # if so they can do nothing, and the board does not run for them
        self.acted_at = monotonic()

    @property
    def shown_name(self) -> str:
        return self.title or self.name or t("Guest {number}", number=str(self.number))

    def tell(self, message: Mapping[str, object]) -> None:
        self.link.send(as_text(message))

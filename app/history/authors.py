"""What a session remembers about each person: their latest command ids, and what they can redo."""

import hashlib
from functools import lru_cache, partial

import msgspec

from app.history.records import Records, parsed
from app.protocol.incoming import CommandId

ANONYMOUS = ""
REMEMBERED_IDS = 256
_REMEMBERED_UNDOS = 1000


def author_of(token: str | None) -> str:
    """A short, fixed-size name for whoever presents this token."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:12] if token else ANONYMOUS


class Undone(msgspec.Struct, array_like=True):
    index: int
    left_tick: int | None  # where the board was, if the undo took it back


class Author(msgspec.Struct, omit_defaults=True):
    ids: list[CommandId] = []  # of commands that were applied whole
    undone: list[Undone] = []
    unfinished: list[CommandId] = []  # of jumps that set out and have not arrived


class Authors:
    def __init__(self, records: Records) -> None:
        self._records = records
        self.get = lru_cache(maxsize=256)(partial(_load, records))

    def note_begun(self, name: str, identifier: CommandId | None) -> None:
        if identifier is not None:
            self.get(name).unfinished.append(identifier)
            self.store(name)

    def note_done(self, name: str, identifier: CommandId | None) -> None:
        if identifier is not None:
            author = self.get(name)
            author.unfinished = [other for other in author.unfinished if other != identifier]
            author.ids.append(identifier)
            self.store(name)

    def store(self, name: str) -> None:
        """Once a board's storage is full, people are remembered only while it stays open."""
        author = self.get(name)
        del author.ids[:-REMEMBERED_IDS], author.unfinished[:-REMEMBERED_IDS]
        del author.undone[:-_REMEMBERED_UNDOS]
        if self._records.has_room:
            self._records.put(f"author/{name}", msgspec.json.encode(author))


def _load(records: Records, name: str) -> Author:
    data = records.get(f"author/{name}")
    return parsed(data, Author) if data else Author()

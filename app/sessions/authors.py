"""What a session remembers about each person: their latest command ids, and what they can redo."""

import hashlib
from functools import lru_cache

import msgspec

from app.sessions.records import Records, parsed

ANONYMOUS = ""
REMEMBERED_IDS = 256
_REMEMBERED_UNDOS = 1000


def author_of(token: str | None) -> str:
    """A short, fixed-size name for whoever presents this token."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:12] if token else ANONYMOUS


class Undone(msgspec.Struct, array_like=True):
    index: int
    left_tick: int | None  # where the board was, if the undo took it back


class Author(msgspec.Struct):
    ids: list[str | int] = []
    undone: list[Undone] = []


class Authors:
    def __init__(self, records: Records) -> None:
        self._records = records
        self.get = lru_cache(maxsize=256)(self._load)

    def store(self, name: str) -> None:
        author = self.get(name)
        del author.ids[:-REMEMBERED_IDS], author.undone[:-_REMEMBERED_UNDOS]
        self._records.put(f"author/{name}", msgspec.json.encode(author))

    def _load(self, name: str) -> Author:
        data = self._records.get(f"author/{name}")
        return parsed(data, Author) if data else Author()

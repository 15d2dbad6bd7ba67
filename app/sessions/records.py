"""A session's named records, as its own thread sees them: changes first, then what is stored."""

from collections.abc import Callable, Collection
from typing import Any, TypeAlias

import msgspec

from app.errors import DamagedError

Change: TypeAlias = bytes | None  # None deletes


class Records:
    def __init__(self, fetch: Callable[[Collection[str]], dict[str, bytes]] | None = None) -> None:
        self.unsaved: dict[str, Change] = {}
        self._fetch = fetch

    def put(self, name: str, change: Change) -> None:
        if change is None and self._fetch is None:
            self.unsaved.pop(name, None)
        else:
            self.unsaved[name] = change

    def get_many(self, names: Collection[str]) -> dict[str, bytes]:
        stored = [name for name in names if name not in self.unsaved]
        found = self._fetch(stored) if stored and self._fetch else {}
        changed = {name: self.unsaved[name] for name in names if name in self.unsaved}
        return found | {name: data for name, data in changed.items() if data is not None}

    def get(self, name: str) -> bytes | None:
        return self.get_many([name]).get(name)

    def mark_saved(self, changes: dict[str, Change]) -> None:
        for name, change in changes.items():
            if name in self.unsaved and self.unsaved[name] is change:
                del self.unsaved[name]

    @property
    def unsaved_bytes(self) -> int:
        return sum(len(change) for change in self.unsaved.values() if change)


def parsed(data: bytes | None, kind: Any, codec: Any = msgspec.json) -> Any:
    """Records are JSON, for its unbounded integers, unless they hold cells: then MessagePack."""
    try:
        return codec.decode(data or b"", type=kind)
    except msgspec.DecodeError as error:
        raise DamagedError(f"this session's stored data is damaged ({error})") from None

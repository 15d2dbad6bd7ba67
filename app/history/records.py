"""A session's named records, as its own thread sees them: changes first, then what is stored."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol, TypeAlias

import msgspec

from app.protocol.errors import DamagedError
from engine.words import t

Change: TypeAlias = bytes | None  # None deletes

# A record is copied by the database, by its driver and by us on the way in or out.
COPIES_IN_TRANSIT = 3


class Store(Protocol):
    """Where one session's records are kept."""

    size: int
    is_read_only: bool

    def read(self, names: Collection[str]) -> dict[str, bytes]: ...

    def sizes(self, names: Collection[str]) -> dict[str, int]: ...

    def write(self, changes: Mapping[str, Change]) -> None:
        """All or nothing."""


class Records:
    def __init__(
        self, store: Store | None = None, allowed_size: Callable[[], float] = lambda: math.inf
    ) -> None:
        """Without a store, they live in memory alone."""
        self.store, self.allowed_size = store, allowed_size
        self.unsaved: dict[str, Change] = {}
        self.unsaved_bytes = 0
        self._unhurried: set[str] = set()

    @property
    def has_room(self) -> bool:
        return (self.store.size if self.store else 0) + self.unsaved_bytes <= self.allowed_size()

    def put(self, name: str, change: Change, unhurried: bool = False) -> None:
        """Unhurried changes are saved one at a time, so that none holds the database for long."""
        self._forget(name)
        if change is not None or self.store:
            self.unsaved[name] = change
            self.unsaved_bytes += len(change or b"")
            if unhurried:
                self._unhurried.add(name)

    def next_batch(self) -> dict[str, Change]:
        later = set(list(self._unhurried)[1:])
        return {name: change for name, change in self.unsaved.items() if name not in later}

    @property
    def has_more_batches(self) -> bool:
        return bool(self._unhurried)

    def get_many(self, names: Collection[str]) -> dict[str, bytes]:
        stored = [name for name in names if name not in self.unsaved]
        return (self.store.read(stored) if stored and self.store else {}) | self._changed(names)

    def get(self, name: str) -> bytes | None:
        return self.get_many([name]).get(name)

    def sizes(self, names: Collection[str]) -> dict[str, int]:
        stored = [name for name in names if name not in self.unsaved]
        changed = {name: len(data) for name, data in self._changed(names).items()}
        return (self.store.sizes(stored) if stored and self.store else {}) | changed

    def mark_saved(self, changes: dict[str, Change]) -> None:
        for name, change in changes.items():
            if name in self.unsaved and self.unsaved[name] is change:
                self._forget(name)

    def _changed(self, names: Collection[str]) -> dict[str, bytes]:
        return {name: data for name in names if (data := self.unsaved.get(name)) is not None}

    def _forget(self, name: str) -> None:
        self._unhurried.discard(name)
        self.unsaved_bytes -= len(self.unsaved.pop(name, None) or b"")


def parsed(data: bytes | None, kind: Any, codec: Any = msgspec.json) -> Any:
    """Records are JSON, for its unbounded integers, unless they hold cells: then MessagePack."""
    try:
        return codec.decode(data or b"", type=kind)
    except msgspec.DecodeError as error:
        raise DamagedError(
            t("this board's stored data is damaged ({cause})", cause=error)
        ) from None

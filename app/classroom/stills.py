"""Pictures of boards as they are stored: those of absent pupils, and those on other servers."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from app.history.document import HEAD
from app.hosting.access import key_of
from app.hosting.hub import Hub
from app.protocol.errors import RefusalError
from app.stream.miniatures import Miniature, miniature_of
from engine.analysis import body_of
from engine.errors import LifeError

_MOST_KEPT = 4096  # of up to 1.5 KB each


class Stills:
    """A board is read only when it has been saved anew. It is never claimed, and never runs."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._as_saved = lru_cache(_MOST_KEPT)(self._take)

    def of(self, boards: Collection[str]) -> Iterator[tuple[str, Miniature]]:
        """By watch ID. Any that cannot be opened just now are left out."""
        saves = self._hub.database.checksums(list(map(key_of, boards)), HEAD)
        for board in boards:
            with suppress(RefusalError, LifeError):
                yield board, self._as_saved(board, saves.get(key_of(board)))

    def _take(self, board: str, _save: bytes | None) -> Miniature:
        with self._hub.opened(self._hub.find(board)) as session:
            snapshot = session.snapshot()
        pattern = snapshot.pattern()
        return miniature_of(pattern.counted, pattern.generation, body_of(pattern.counted))

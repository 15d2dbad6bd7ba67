"""A session's past as it stands, to be played again without touching the session."""

from collections.abc import Collection

import msgspec

from app.history.document import HEAD, Document
from app.history.records import Records


class Recording(Records):
    """Reads a session's records. It has no store, so whatever is put in it stays in memory.

    Make it on the session's own thread. Its present is the furthest that the run has been.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._beneath = Records(document.records.store)
        self._beneath.unsaved = dict(document.records.unsaved)
        entries, end = len(document.timeline.log.entries), document.last_tick
        head = msgspec.structs.replace(document.head, entries=entries, tick=end, playing=False)
        self.put(HEAD, msgspec.json.encode(head))

    def get_many(self, names: Collection[str]) -> dict[str, bytes]:
        return self._beneath.get_many(names) | super().get_many(names)

    def sizes(self, names: Collection[str]) -> dict[str, int]:
        return self._beneath.sizes(names) | super().sizes(names)

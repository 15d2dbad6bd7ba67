"""The *drawing*: a board as its last edit left it, before it ran on to the present."""

from app.history.document import Document
from app.history.recording import Recording
from app.session.descriptions import Snapshot, snapshot
from app.session.motion import SLICE
from engine.errors import LimitError
from engine.supervisor import clock, report
from engine.words import t

_NOT_BY_HAND = frozenset({"start", "clear", "load", "random", "rule"})


class Drawing:
    """Make it on the session's own thread. Any thread may then work it out."""

    def __init__(self, document: Document) -> None:
        log, present = document.timeline.log, document.head.tick
        edits = [entry for index in log.line if (entry := log.entries[index]).tick <= present]
        self.is_by_hand = any(entry.kind not in _NOT_BY_HAND for entry in edits)
        self._tick, self._recording = edits[-1].tick, Recording(document)

    def snapshot(self, seconds: float) -> Snapshot:
        document = Document(self._recording, lambda _work, _then: None)  # it stores nothing
        timeline, deadline = document.timeline, clock() + seconds
        document.head.tick = self._tick
        timeline.head_for(self._tick)
        while not document.is_caught_up:
            if clock() > deadline:
                raise LimitError(t("going back to the drawing takes too long"))
            report()
            timeline.work(self._tick, SLICE)
        return snapshot(document)

"""A session as it is stored: a small head record, and the timeline that it points into."""

import msgspec

from app.config import MAX_TITLE
from app.errors import DamagedError
from app.sessions.authors import ANONYMOUS, Authors
from app.sessions.checkpoints import Aside, Checkpoints, Moment
from app.sessions.graph import Graph
from app.sessions.log import Log
from app.sessions.records import Records, parsed
from app.sessions.resolve import start_of
from app.sessions.timeline import Timeline
from engine.pattern import Pattern
from engine.quadtree.cells import NOTHING
from engine.universe import View

FORMAT = 1


class Versioned(msgspec.Struct):
    format: int


class Head(Versioned, kw_only=True):
    tick: int = 0
    entries: int = 1
    checkpoints: list[Moment] = []
    graph: list[tuple[int, int]] = []
    playing: bool = False
    rate: int | None = 30
    title: str = ""
    source: str | None = None  # the watch ID of the session that this is a copy of


class Notes(msgspec.Struct, frozen=True):
    """What came with the file that started a run."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()


class Document:
    def __init__(self, records: Records, aside: Aside) -> None:
        data = records.get("head")
        if parsed(data, Versioned).format > FORMAT:
            raise DamagedError("this session was saved by a newer Lifecast: upgrade to open it")
        self.records = records
        self.head: Head = parsed(data, Head)
        self.authors = Authors(records)
        log, checkpoints = (
            Log(records, self.head.entries),
            Checkpoints(records, self.head.checkpoints, aside),
        )
        self.timeline = Timeline(log, checkpoints, Graph(self.head.graph), self.head.tick)
        self._notes: tuple[int, Notes] | None = None

    @property
    def run(self) -> int:
        return self.timeline.log.line[0]

    @property
    def notes(self) -> Notes:
        if self._notes is None or self._notes[0] != self.run:
            data = self.records.get(f"notes/{self.run}")
            self._notes = self.run, parsed(data, Notes) if data else Notes()
        return self._notes[1]

    @property
    def title(self) -> str:
        return self.head.title or self.notes.name[:MAX_TITLE]

    def snapshot(self) -> tuple[Pattern, View]:
        """The present pattern, all but its cells, and a view of those."""
        universe, notes = self.timeline.universe, self.notes
        about = self.title, notes.author, notes.comments
        return Pattern(NOTHING, universe.rule, universe.generation, *about), universe.view()

    def store_head(self, tick: int) -> None:
        self.head.tick, self.head.entries = tick, len(self.timeline.log.entries)
        self.head.graph = self.timeline.graph.samples
        self.records.put("head", msgspec.json.encode(self.head))


def store_notes(records: Records, run: int, pattern: Pattern) -> None:
    notes = Notes(pattern.name, pattern.author, pattern.comments)
    if notes != Notes():
        records.put(f"notes/{run}", msgspec.json.encode(notes))


def new_records(pattern: Pattern, head: Head) -> Records:
    """The records of a session that starts from a pattern."""
    records = Records()
    Log(records, 0).append(0, ANONYMOUS, "start", start_of(pattern))
    store_notes(records, 0, pattern)
    records.put("head", msgspec.json.encode(head))
    return records


def contents(records: Records) -> dict[str, bytes]:
    return {name: data for name, data in records.unsaved.items() if data is not None}

"""A session as it is stored: a small head record, and the timeline that it points into."""

import msgspec

from app.history.authors import ANONYMOUS, Authors
from app.history.checkpoints import Checkpoints, InBackground, Moment
from app.history.edits import Edit, Start
from app.history.graph import Graph, keep_future
from app.history.log import Log
from app.history.notes import Change, Notebook, changed, notes_of, require_room, store
from app.history.records import COPIES_IN_TRANSIT, Records, parsed
from app.history.timeline import Timeline
from app.protocol.errors import Code, DamagedError, RefusalError
from app.protocol.incoming import CommandId
from app.protocol.limits import MAX_TITLE
from app.protocol.replies import Notes
from app.storage import phrases
from engine.annotations import recalled
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease
from engine.words import t, tc

FORMAT = 3
HEAD = "head"
_REMEMBERED_PACES = 100


class Versioned(msgspec.Struct):
    format: int


class Destination(msgspec.Struct, array_like=True):
    """A jump that has not arrived, and that nothing has overtaken. Sending it again carries on."""

    author: str
    id: CommandId
    tick: int


class Head(Versioned, kw_only=True):
    tick: int = 0  # the present
    entries: int = 1
    checkpoints: list[Moment] = []
    graph: list[tuple[int, int]] = []
    playing: bool = False
    until: int | None = None  # the tick at which playing stops
    rate: int | None = 30
    paces: dict[int, int | None] = {}  # the rates of runs that have their own, such as a machine's
    title: str = ""
    title_phrase: str = ""  # as stored, if that title was ours and can be translated
    source: str | None = None  # the watch ID of the session that this is a copy of
    destination: Destination | None = None
    saves: int = 0  # so that a server that only reads can tell that anything has changed


class Document:
    def __init__(self, records: Records, in_background: InBackground) -> None:
        data = records.get(HEAD)
        if parsed(data, Versioned).format > FORMAT:
            raise DamagedError(
                tc("In 120 bytes", "this board was saved by a newer Lifecast: upgrade to open it")
            )
        self.records = records
        self.head: Head = parsed(data, Head)
        self.authors = Authors(records)
        checkpoints = Checkpoints(records, self.head.checkpoints, in_background)
        self.timeline = Timeline(
            Log(records, self.head.entries), checkpoints, Graph(self.head.graph)
        )
        self.notebook = Notebook(records, self.timeline.log)

    @property
    def is_caught_up(self) -> bool:
        """Whether the board in memory is the present one, with every edit in the log applied."""
        return self.timeline.is_at(self.head.tick)

    @property
    def generation(self) -> int:
        return self.timeline.generation_of(self.head.tick)

    @property
    def rule(self) -> Rule:
        return self.timeline.rule_at(self.head.tick)

    @property
    def last_tick(self) -> int:
        """The furthest that this run is known to have been."""
        timeline = self.timeline
        sampled = (tick for tick, _ in timeline.graph.samples[-1:])
        return max(self.head.tick, timeline.log.at(-1).tick, *sampled)

    @property
    def gaps(self) -> list[tuple[int, int]]:
        return self.timeline.graph.gaps(self.timeline.first_tick, self.last_tick)

    @property
    def run(self) -> int:
        return self.timeline.log.line[0]

    @property
    def rate(self) -> int | None:
        return self.head.paces.get(self.run, self.head.rate)

    @property
    def notes(self) -> Notes:
        return self.notebook.at(self.head.tick)

    @property
    def title(self) -> str:
        return self.head.title or self.notes.name[:MAX_TITLE]

    @property
    def shown_title(self) -> str:
        """A phrase, for as long as the title is the one that we gave it."""
        if not self.head.title:
            return recalled(self.title)
        ours = self.head.title_phrase and phrases.decode(self.head.title_phrase, str)
        return ours if ours == self.title else self.title

    def set_rate(self, rate: int | None, for_run: bool) -> None:
        head = self.head
        if for_run or self.run in head.paces:
            head.paces = dict([*head.paces.items()][-_REMEMBERED_PACES:]) | {self.run: rate}
        else:
            head.rate = rate

    def edit(self, edit: Edit, change: Change, kind: str, author: str, brought: Pattern) -> None:
        """Apply an edit at the present, and log it. If this raises, nothing has changed."""
        self._require_room()
        timeline, tick = self.timeline, self.head.tick
        if has_notes := change != Change():
            require_room(self.notes, changed(self.notes, change))
        left, look = timeline.log.lineage, self.notes.opening.look
        timeline.edit(tick, edit, author, kind, has_notes)
        keep_future(self.records, timeline.graph, tick, left)
        if isinstance(edit, Start):
            store(self.records, self.run, notes_of(brought, look))
        elif has_notes:
            store(self.records, timeline.log.line[-1], change)
        self._forget_redos(author)

    def annotate(self, change: Change, author: str) -> None:
        """The same for a change to the notes alone."""
        self._require_room()
        log = self.timeline.log
        require_room(self.notes, changed(self.notes, change))
        store(self.records, len(log.entries), change)
        log.append_timeless(self.head.tick, author)
        self._forget_redos(author)

    def _require_room(self) -> None:
        if not self.records.has_room:
            problem = t("this board's history has filled its storage: make a copy to go on")
            raise RefusalError(problem, Code.HISTORY_FULL)

    def _forget_redos(self, author: str) -> None:
        if redoable := self.authors.get(author).undone:
            redoable.clear()
            self.authors.store(author)

    def store_head(self) -> None:
        self.head.entries, self.head.saves = len(self.timeline.log.entries), self.head.saves + 1
        self.head.format, self.head.graph = FORMAT, self.timeline.graph.samples
        self.records.put(HEAD, msgspec.json.encode(self.head))

    def copy_of_scratch(self) -> Records:
        """All of a board that has no store, and whose records are therefore all unsaved."""
        self.store_head()
        copy = Records()
        for name, data in self.records.unsaved.items():
            copy.put(name, data)
        return copy


def begin(records: Records, pattern: Pattern, head: Head) -> Start:
    """Fill the records of a new session, and give its first edit."""
    start, log = Start.of(pattern), Log(records, 0)
    log.append(0, ANONYMOUS, "start", log.prepare(start))
    store(records, 0, notes_of(pattern))
    records.put(HEAD, msgspec.json.encode(head))
    return start


def new_session(pattern: Pattern, head: Head) -> Records:
    """The records of a session to be stored. Raises now if it would be too large to open."""
    records = Records()
    start = begin(records, pattern, head)
    Lease(COPIES_IN_TRANSIT * records.unsaved_bytes).tie_to(records)
    start.apply(None)
    return records

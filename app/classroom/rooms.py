"""A *room* is one class on one server: the pupils' pages and the teacher's walls that are here.

It follows the stored class, tells each pupil what has changed, and stores who is here. So rooms on
several servers agree within a second, without knowing of each other.
"""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import monotonic, sleep

from app.classroom.outline import (
    ATTENTION_SECONDS,
    Whereabouts,
    handout_in,
    wants_attention,
    work_of,
)
from app.protocol.errors import RefusalError
from app.protocol.limits import PUPIL_IDLE_SECONDS
from app.session.session import Session
from app.session.viewer import Viewer
from app.storage.classes import ClassStore, Roster
from app.storage.schema import now

logger = logging.getLogger(__name__)

_POLL, _GATHERING = 1, 0.05  # seconds
# Who is here is stored again so often, and is believed for so long, in case the server dies.
_REPORT_EVERY, _REPORT_LASTS = 5, 15


@dataclass(eq=False)
class Seat:
    """A pupil's page."""

    board: str
    viewer: Viewer
    session: Session
    told: dict[str, object] | None = None

    def hold(self, is_held: bool) -> None:
        if is_held:
            self.viewer.acted_at = monotonic()  # listening is not being idle
        if self.viewer.is_held != is_held:
            self.viewer.is_held = is_held
            self.session.refresh()


class Room:
    def __init__(self, store: ClassStore, key: str) -> None:
        self.roster: Roster | None = None
        self.is_deleted = False
        self.seats: list[Seat] = []  # replaced whole, for any thread to read
        self._store, self._key = store, key
        self._walls = 0
        self._lock, self._nudged = threading.Lock(), threading.Event()
        self._is_over = False
        self._reported: dict[int, Whereabouts] = {}
        self._report_due = 0.0
        threading.Thread(target=self._live, name="room", daemon=True).start()

    @contextmanager
    def seating(self, seat: Seat) -> Iterator[None]:
        with self._lock:
            self.seats = [*self.seats, seat]
            self._read()
            self._tell([seat])
        self.nudge()
        try:
            yield
        finally:
            with self._lock:
                self.seats = [other for other in self.seats if other is not seat]
            self.nudge()

    @contextmanager
    def watching(self) -> Iterator[None]:
        with self._lock:
            self._walls += 1
            self._read()
        self._report_due = 0
        self.nudge()
        try:
            yield
        finally:
            with self._lock:
                self._walls -= 1

    def whereabouts(self) -> dict[int, Whereabouts]:
        """A pupil with two pages is at the one that they used last."""
        work = self.roster.work_by_board if self.roster else {}
        idle_since = monotonic() - PUPIL_IDLE_SECONDS
        return {
            found.pupil: Whereabouts(seat.viewer.acted_at < idle_since, found.handout)
            for seat in sorted(self.seats, key=lambda seat: seat.viewer.acted_at)
            if (found := work.get(seat.board))
        }

    def nudge(self) -> None:
        self._nudged.set()

    def end(self) -> None:
        self._is_over = True
        self.nudge()

    def _live(self) -> None:
        is_last = False
        while not is_last:
            if self._nudged.wait(_POLL):
                sleep(_GATHERING)
            self._nudged.clear()
            is_last = self._is_over
            try:
                with suppress(RefusalError):  # storage has failed, or the class has gone
                    self._report()
                with self._lock:
                    self._read()
                    self._tell(self.seats)
            except Exception:
                logger.exception("A class's room failed")

    def _read(self) -> None:
        """While storage fails, what we last knew stands."""
        with suppress(RefusalError):
            row = self._store.find(self._key)
            self.is_deleted = row is None
            if row and not (self.roster and self.roster.row == row):
                self.roster = self._store.roster(row)

    def _tell(self, seats: list[Seat]) -> None:
        if not (roster := self.roster):
            for seat in seats:
                seat.hold(False)
            return
        is_held = wants_attention(roster.row)
        briefs = [handout_in(one).brief() for one in roster.handouts]
        for seat in seats:
            seat.hold(is_held)
            work = roster.work_by_board.get(seat.board)
            if work is None or (pupil := roster.pupils.get(work.pupil)) is None:
                continue
            message = {
                "type": "class",
                "name": roster.shown_names[pupil.number],
                "handout": work.handout,
                "handouts": briefs,
                "work": work_of(roster, pupil.number),
                "pace": roster.row.pace,
                "due_at": roster.row.due_at,
                "return_code": pupil.return_code,
                "shown": roster.row.board if is_held else None,
            }
            if message != seat.told:
                seat.told = message
                seat.viewer.tell(message)

    def _report(self) -> None:
        here = self.whereabouts()
        if here == self._reported and (self._is_over or monotonic() < self._report_due):
            return
        alike: defaultdict[Whereabouts, list[int]] = defaultdict(list)
        for pupil, where in here.items():
            alike[where].append(pupil)
        with self._store.changing(self._key) as change:
            if left := self._reported.keys() - here.keys():
                change.update_pupils(left, here_until=0)
            for where, pupils in alike.items():
                change.update_pupils(pupils, here_until=now() + _REPORT_LASTS, **where._asdict())
            if self._walls and wants_attention(change.row):
                change.update(attention_until=now() + ATTENTION_SECONDS)
        self._reported, self._report_due = here, monotonic() + _REPORT_EVERY


class Rooms:
    """A room lasts while anyone is in it."""

    def __init__(self, store: ClassStore) -> None:
        self._store, self._lock = store, threading.Lock()
        self._rooms: dict[str, Room] = {}
        self._inside: Counter[str] = Counter()

    @contextmanager
    def entered(self, key: str) -> Iterator[Room]:
        with self._lock:
            room = self._rooms[key] = self._rooms.get(key) or Room(self._store, key)
            self._inside[key] += 1
        try:
            yield room
        finally:
            with self._lock:
                self._inside[key] -= 1
                if not self._inside[key]:
                    del self._inside[key]
                    self._rooms.pop(key).end()

    def nudge(self, key: str) -> None:
        """The class has just been changed."""
        if room := self._rooms.get(key):
            room.nudge()

    def whereabouts(self, key: str) -> dict[int, Whereabouts]:
        room = self._rooms.get(key)
        return room.whereabouts() if room else {}

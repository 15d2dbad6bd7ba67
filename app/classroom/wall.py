"""The teacher's wall: the class and a miniature of every pupil's board, on one connection.

It is no viewer of those boards, so it keeps none of them running.
"""

from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from time import monotonic, sleep, thread_time
from typing import Protocol

import msgspec

from app.classroom.outline import ClassOutline, outline_of
from app.classroom.rooms import Room
from app.history.document import HEAD
from app.hosting.access import key_of
from app.hosting.hub import Hub
from app.hosting.janitor import BEAT_SECONDS
from app.protocol.errors import RefusalError
from app.session.viewer import Farewell, Link, as_text
from app.storage.classes import Roster
from app.stream.miniatures import Miniature, miniature_of
from engine.analysis import body_of
from engine.errors import LifeError
from engine.words import t

_MOST_KEPT = 4096  # of up to 1.5 KB each
# Between rounds: so many seconds, or so many times what a round costs if that is longer.
_INTERVAL, _REST = 1 / 8, 10
_STILLS_INTERVAL = 1
_MOST_UNSEEN = 8  # messages of miniatures
_LONGEST_MESSAGE = 256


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


class Connection(Link, Protocol):
    @property
    def is_closed(self) -> bool: ...


class Look(msgspec.Struct):
    """All that a wall says: the last message of miniatures that it had, and whose it wants.

    Handout -1 is whichever each pupil is at.
    """

    seen: int
    handout: int


class Wall:
    def __init__(self, link: Connection, room: Room, stills: Stills, days: int) -> None:
        self._link, self._room, self._stills, self._days = link, room, stills, days
        self._look, self._sent = Look(seen=0, handout=0), 0
        self._outline: ClassOutline | None = None
        self._outlined: object = None  # what the outline was made of
        self._shown: dict[str, Miniature] = {}
        self._stored: dict[str, Miniature] = {}
        self._reading: Future[None] | None = None
        self._stills_due = self._beat_due = 0.0

    def hear(self, text: bytes | str) -> bool:
        """From any thread."""
        if len(text) <= _LONGEST_MESSAGE:
            with suppress(msgspec.DecodeError, UnicodeError):
                self._look = msgspec.json.decode(text, type=Look)
        return True

    def hold(self, digest: str) -> None:
        """Until either side closes, or the teacher's secret no longer has this digest.

        Stills may have a past to replay, so they are read on another thread.
        """
        reader = ThreadPoolExecutor(1, "stills")
        try:
            while not (self._link.is_closed or self._room.is_deleted):
                started, spent = monotonic(), thread_time()
                if roster := self._room.roster:
                    if roster.row.digest != digest:
                        self._link.close(
                            Farewell.LINK_REPLACED, t("the teacher's link has been replaced")
                        )
                        return
                    self._tell_outline(roster)
                    self._tell_miniatures(roster, reader)
                if started >= self._beat_due:
                    self._beat_due = started + BEAT_SECONDS - _INTERVAL
                    self._link.send(as_text({"type": "beat"}))
                rest = min(max(_INTERVAL, _REST * (thread_time() - spent)), BEAT_SECONDS)
                sleep(max(started + rest - monotonic(), 0))
        finally:
            reader.shutdown(wait=False)
        if self._room.is_deleted:
            self._link.send(as_text({"type": "deleted"}))
            self._link.close(Farewell.UNKNOWN, t("this class has been deleted"))

    def _tell_outline(self, roster: Roster) -> None:
        here = self._room.whereabouts()
        if (facts := (roster.row, here, int(monotonic()))) == self._outlined:
            return
        self._outlined, outline = facts, outline_of(roster, here, self._days)
        if outline != self._outline:
            self._outline = outline
            self._link.send(as_text({"type": "class", **msgspec.structs.asdict(outline)}))

    def _tell_miniatures(self, roster: Roster, reader: ThreadPoolExecutor) -> None:
        if self._sent - self._look.seen >= _MOST_UNSEEN:
            return
        wanted, pupils = self._look.handout, self._outline.pupils if self._outline else []
        places = ((pupil.number, pupil.place if wanted < 0 else wanted) for pupil in pupils)
        boards = [roster.work[place].board for place in places if place in roster.work]
        sessions = {seat.board: seat.session for seat in self._room.seats}
        if monotonic() >= self._stills_due and not (self._reading and not self._reading.done()):
            self._stills_due = monotonic() + _STILLS_INTERVAL
            elsewhere = [board for board in boards if board not in sessions]
            self._reading = reader.submit(self._read_stills, elsewhere) if elsewhere else None
        changed = []
        for board in boards:
            stored = self._stored.pop(board, None)
            latest = sessions[board].miniature() if board in sessions else stored
            if latest and latest != self._shown.get(board):
                self._shown[board] = latest
                changed.append(_for_page(board, latest))
        if changed:
            self._sent += 1
            message = {"type": "miniatures", "number": self._sent, "boards": changed}
            self._link.send(as_text(message))

    def _read_stills(self, boards: list[str]) -> None:
        with suppress(RefusalError):  # storage has failed, and the last pictures stand
            for board, still in self._stills.of(boards):
                self._stored[board] = still
                if self._link.is_closed:
                    return


def _for_page(board: str, miniature: Miniature) -> dict[str, object]:
    return {
        "watch_id": board,
        "generation": str(miniature.generation),
        "population": str(miniature.population),
        "width": miniature.framing.pixels.width,
        "bits": miniature.bits,
    }

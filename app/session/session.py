"""One open session, as other threads see it: commands, a few queries, and its viewers."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from app.history.document import Document
from app.history.recording import Recording
from app.history.records import Records
from app.protocol.errors import Code, refusal_for
from app.protocol.limits import MAX_WAIT_SECONDS
from app.protocol.messages import Point
from app.protocol.replies import History, Notes, Readings, Summary
from app.session import descriptions
from app.session.board import OpenBoard, restarting
from app.session.drawing import Drawing
from app.session.player import still_replaying
from app.session.presence import Presence
from app.session.queries import Needs, Query
from app.session.requests import Receipt, Request, fail
from app.session.scheduler import Host, Scheduler
from app.session.viewer import Farewell, Viewer
from app.stream.miniatures import Miniature
from engine.rules import Rule
from engine.supervisor import supervised
from engine.words import message_of

T = TypeVar("T")


class Session:
    """However it ends, all who are waiting for an answer get one."""

    _kind_of_board = OpenBoard

    def __init__(self, host: Host, records: Records) -> None:
        """Reads the log, and raises if it cannot. The board catches up on the session's thread."""
        self._presence, self._scheduler = Presence(), Scheduler(host)
        self._unanswered: set[Future[Any]] = set()
        with supervised(host.supervisor):
            self._board = self._kind_of_board(host, self._scheduler, records, self._presence)
        self._thread = threading.Thread(target=self._live, args=[host], name="session", daemon=True)
        self._thread.start()

    @property
    def viewers(self) -> list[Viewer]:
        return self._presence.viewers

    @property
    def is_idle(self) -> bool:
        """Whether closing it now would lose no work."""
        return self._board.is_idle

    @property
    def is_ending(self) -> bool:
        return self._board.is_over

    def submit(self, request: Request) -> Future[Receipt]:
        """Apply a command in its turn. It succeeds only once it is stored."""
        self._expect(request.answer, lambda: self._board.take(request))
        return request.answer

    def carry_out(self, request: Request) -> Receipt:
        return _result(self.submit(request))

    def title(self) -> str:
        return self._ask(Needs.RECORDS, lambda document: document.shown_title)

    def rule(self) -> Rule:
        return self._ask(Needs.RECORDS, lambda document: document.rule)

    def notes(self) -> Notes:
        return self._ask(Needs.RECORDS, lambda document: document.notes)

    def recording(self) -> Recording:
        return self._ask(Needs.RECORDS, Recording)

    def drawing(self) -> Drawing:
        return self._ask(Needs.RECORDS, Drawing)

    def read_machine(self) -> Readings:
        return self._ask(Needs.PRESENT, lambda _: self._board.motion.meter.read())

    def history(self) -> History:
        return self._ask(
            Needs.RECORDS, partial(descriptions.history, graph_filler=self._board.graph_filler)
        )

    def summary(self) -> Summary:
        return self._ask(Needs.SHOWN, descriptions.summary)

    def snapshot(self) -> descriptions.Snapshot:
        return self._ask(Needs.PRESENT, descriptions.snapshot)

    def copy_of_scratch(self) -> Records:
        return self._ask(Needs.PRESENT, Document.copy_of_scratch)

    def miniature(self) -> Miniature | None:
        """The latest, without waiting. Asking has a newer one made, if the board has changed."""
        if self._board.frames.miniatures.ask():
            self.refresh()
        return self._board.frames.miniatures.latest

    def join(self, viewer: Viewer) -> None:
        if not self._scheduler.post(lambda: self._board.admit(viewer)):
            self._send_away(viewer)

    def leave(self, viewer: Viewer) -> None:
        self._scheduler.post(lambda: self._presence.leave(viewer))

    def rename(self, viewer: Viewer, name: str) -> None:
        self._scheduler.post(lambda: self._presence.rename(viewer, name))

    def point(self, viewer: Viewer, point: Point) -> None:
        self._scheduler.post(lambda: self._presence.point(viewer, point))

    def lead(self, viewer: Viewer, on: bool) -> None:
        self._scheduler.post(lambda: self._presence.lead(viewer, on))

    def refresh(self) -> None:
        """A viewer's window has moved, or it has caught up."""
        self._scheduler.post(self._board.frames.want)

    def rest(self) -> None:
        """Give back the memory that only serves speed."""
        self._scheduler.post(self._board.rest)

    def close(self) -> None:
        self._scheduler.post(lambda: self._board.end(restarting()))

    def wait_until_closed(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _expect(self, answer: Future[Any], task: Callable[[], None]) -> None:
        self._unanswered.add(answer)
        answer.add_done_callback(self._unanswered.discard)
        if not self._scheduler.post(task):
            fail(answer, self._board.ending or restarting())

    def _ask(self, needs: Needs, read: Callable[[Document], T]) -> T:
        answer: Future[T] = Future()
        self._expect(answer, lambda: self._board.queries.waiting.append(Query(needs, read, answer)))
        try:
            return _result(answer, MAX_WAIT_SECONDS)
        except TimeoutError:
            answer.cancel()
            raise still_replaying() from None

    def _live(self, host: Host) -> None:
        board = self._board
        try:
            with supervised(host.supervisor):
                try:
                    self._scheduler.run(board)
                finally:
                    board.end(restarting())
                    board.finish()
        except Exception as error:
            refusal_for(error)
        self._scheduler.close()
        for answer in self._unanswered.copy():
            fail(answer, board.ending or restarting())
        for viewer in self.viewers:
            self._send_away(viewer)

    def _send_away(self, viewer: Viewer) -> None:
        reason = self._board.ending or restarting()
        farewell = Farewell.DAMAGED if reason.code is Code.DAMAGED else Farewell.RESTARTING
        viewer.link.close(farewell, message_of(reason))


def _result(answer: Future[T], seconds: float | None = None) -> T:
    """Raises a copy, or the future, its error and the callers' frames would all form a cycle."""
    if error := answer.exception(seconds):
        raise refusal_for(error)
    return answer.result()

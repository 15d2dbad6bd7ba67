"""One page's side of a socket: each message is checked and passed on to its session."""

import threading
import time
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import TypeAlias

import msgspec

from app import commands
from app.history.authors import author_of
from app.hosting.access import held, watching_only
from app.protocol import messages
from app.protocol.errors import Code, RefusalError, refusal_for
from app.protocol.incoming import CommandId, decode, decoder_for, name_of
from app.protocol.limits import MAX_COMMAND_BYTES
from app.session.requests import Receipt, Request
from app.session.session import Session
from app.session.viewer import Viewer
from app.stream.frames import Window, shared
from app.web.guards import count_new_session, count_request
from app.web.links.writing import query_for
from app.web.services import services
from app.web.websocket.wire import Wire
from app.web.work import as_job, unpacked
from engine.geometry import Rect
from engine.supervisor import telling
from engine.words import joined, message_of, t, tn

Incoming: TypeAlias = commands.Command | messages.NonCommand

MAX_UNANSWERED = 64
_SHORT_MESSAGE = 4096
_FREE_TILES = 64


class Throttle:
    """Makes a sender that is too quick wait, so that nothing it sent is lost."""

    def __init__(self, per_second: int) -> None:
        self._per_second, self._count, self._ends = per_second, 0, 0.0

    def pause_needed(self) -> float:
        now = time.monotonic()
        if now >= self._ends:
            self._count, self._ends = 0, now + 1
        self._count += 1
        return self._ends - now if self._count >= self._per_second else 0


class Conversation:
    _incoming = decoder_for(Incoming)

    def __init__(self, link: Wire, viewer: Viewer, session: Session, scratch: bool) -> None:
        self._link, self._viewer, self._session, self._scratch = link, viewer, session, scratch
        self._commands = Throttle(services().settings.commands_per_second)
        self._window_tiles = services().window_tiles
        self._unanswered = threading.Semaphore(MAX_UNANSWERED)

    def hold(
        self, notices: tuple[str, ...] = (), within: AbstractContextManager[None] | None = None
    ) -> None:
        """`within` is entered once the viewer has joined, and before anything is read."""
        self._session.join(self._viewer)
        try:
            if notices:
                self._session.summary()  # so that the welcome has gone first
                self._viewer.tell({"type": "notice", "text": joined(notices)})
            with within or nullcontext():
                self._listen()
        finally:
            self._session.leave(self._viewer)

    def _listen(self) -> None:
        self._link.listen(self._glance)
        while (text := self._link.receive()) is not None:
            try:
                if len(text) > MAX_COMMAND_BYTES:
                    problem = t("the message is too large: the limit is 4 MB")
                    raise RefusalError(problem, Code.TOO_LARGE)
                self._handle(decode(self._incoming, text))
            except Exception as error:
                self._refuse(_id_in(text), error)

    def _glance(self, text: bytes | str) -> bool:
        """Deal with the frequent, simple messages without waking this conversation's thread."""
        if len(text) <= _SHORT_MESSAGE:
            with suppress(RefusalError):
                message = decode(self._incoming, text)
                if isinstance(message, messages.Seen | messages.View | messages.Point):
                    self._handle(message)
                    return True
        return False

    def _handle(self, message: Incoming) -> None:
        viewer, session = self._viewer, self._session
        match message:
            case messages.Seen():
                viewer.feed.acknowledge(message.frames)
                if viewer.feed.starved:
                    session.refresh()
            case messages.View():
                tiles = Rect(*map(int, message.tiles))
                self._window_tiles.hold(self._link, max(tiles.area - _FREE_TILES, 0))
                viewer.feed.window = shared(Window(message.zoom, tiles))
                session.refresh()
            case messages.Hello():
                viewer.author = author_of(message.author)
                session.rename(viewer, message.name)
            case _ if not viewer.can_edit:
                raise watching_only()
            case messages.Point():
                session.point(viewer, message)
            case messages.Lead():
                session.lead(viewer, message.on)
            case messages.Keep():
                self._keep(message)
            case messages.Freeze():
                self._freeze(message)
            case _:
                self._submit(message)

    def _submit(self, command: commands.Command) -> None:
        viewer = self._viewer
        if viewer.is_held:
            raise held()
        viewer.acted_at = time.monotonic()
        services().metrics.commands.labels(name_of(command)).inc()
        with telling(lambda text: viewer.tell({"type": "notice", "text": text})):
            command, pattern = unpacked(command, self._session.rule)
        if not self._unanswered.acquire(timeout=5):
            problem = tn(
                "over {count} command is waiting to be answered",
                "over {count} commands are waiting to be answered",
                MAX_UNANSWERED,
            )
            raise RefusalError(problem, Code.OVER_LIMIT)
        answer = self._session.submit(Request(command, viewer.author, pattern, viewer))
        answer.add_done_callback(partial(self._answer, command.id, pattern.notices))
        self._slow_down()

    def _slow_down(self) -> None:
        if pause := self._commands.pause_needed():
            limit = services().settings.commands_per_second
            self._viewer.tell(
                {
                    "type": "notice",
                    "text": tn(
                        "Slowing down: the limit is {count} command a second.",
                        "Slowing down: the limit is {count} commands a second.",
                        limit,
                    ),
                }
            )
            time.sleep(pause)

    def _answer(
        self,
        identifier: CommandId | None,
        notices: tuple[str, ...],
        answer: Future[Receipt],
    ) -> None:
        self._unanswered.release()
        if (error := answer.exception()) is None:
            summary, revision = answer.result()
            ack = {"revision": revision, "generation": str(summary.generation), "notices": notices}
            self._viewer.tell({"type": "ack", "id": identifier, **ack})
        elif not self._session.is_ending and refusal_for(error).code is not Code.RESTARTING:
            self._refuse(identifier, error)  # otherwise the page sends it again after reconnecting

    def _refuse(self, identifier: CommandId | None, error: BaseException) -> None:
        refusal = refusal_for(error)
        reason = {"status": refusal.code.status, "error": message_of(refusal), "code": refusal.code}
        if refusal.generation is not None:
            reason["generation"] = str(refusal.generation)
        self._viewer.tell({"type": "error", "id": identifier, **reason})

    def _keep(self, message: messages.Keep) -> None:
        if not self._scratch:
            raise RefusalError(t("this board is already being kept"))
        count_new_session()
        if message.generation is not None:
            seconds, jump = services().settings.jump_seconds, commands.Goto(message.generation)
            self._session.carry_out(Request(jump, viewer=self._viewer, jump_seconds=seconds))
        elif message.pause:
            self._session.carry_out(Request(commands.Pause(), viewer=self._viewer))
        access = services().hub.create(self._session.copy_of_scratch())
        ids = {"id": access.id, "watch_id": access.watch_id, "owner_id": access.owner_id}
        self._viewer.tell({"type": "kept", **ids})

    def _freeze(self, message: messages.Freeze) -> None:
        count_request()
        board = self._session.snapshot()
        link = {
            "query": as_job(lambda: query_for(board)),
            "generation": str(board.blank.generation),
        }
        self._viewer.tell({"type": "ack", "id": message.id, **link})


def _id_in(text: bytes | str) -> str | int | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(text, type=messages.Identified).id
    return None

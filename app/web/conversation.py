"""One page's side of a socket: each message is checked and passed on to its session."""

import threading
import time
from contextlib import suppress
from functools import partial

import msgspec

from app.config import MAX_COMMAND_BYTES
from app.errors import RefusalError, TooLargeError
from app.sessions import commands, messages
from app.sessions.authors import author_of
from app.sessions.document import FORMAT, Head
from app.sessions.links import watching_only
from app.sessions.player import Request
from app.sessions.saver import Waiter
from app.sessions.session import Outcome, Session
from app.sessions.viewer import Viewer
from app.stream.frames import Window
from app.web import inputs
from app.web.guards import count_new_session
from app.web.services import services
from app.web.wire import Wire
from engine import LifeError, Pattern
from engine.geometry import Rect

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
    def __init__(self, link: Wire, viewer: Viewer, session: Session, scratch: bool) -> None:
        self._link, self._viewer, self._session, self._scratch = link, viewer, session, scratch
        self._commands = Throttle(services().settings.commands_per_second)
        self._window_tiles = services().window_tiles
        self._unanswered = threading.Semaphore(MAX_UNANSWERED)

    def hold(self) -> None:
        self._session.join(self._viewer)
        self._link.listen(self._glance)
        try:
            while (text := self._link.receive()) is not None:
                try:
                    if len(text) > MAX_COMMAND_BYTES:
                        raise TooLargeError("the message is too large: the limit is 4 MB")
                    self._handle(commands.decode(messages.INCOMING, text))
                except (RefusalError, LifeError) as error:
                    self._refuse(_id_in(text), error)
        finally:
            self._session.leave(self._viewer)

    def _glance(self, text: bytes | str) -> bool:
        """Deal with the frequent, simple messages without waking this conversation's thread."""
        if len(text) <= _SHORT_MESSAGE:
            with suppress(RefusalError):
                message = commands.decode(messages.INCOMING, text)
                if isinstance(message, messages.Seen | messages.View | messages.Point):
                    self._handle(message)
                    return True
        return False

    def _handle(self, message: messages.Incoming) -> None:
        viewer, session = self._viewer, self._session
        match message:
            case messages.Seen():
                viewer.feed.acknowledge(message.frames)
                if viewer.feed.starved:
                    session.refresh()
            case messages.View():
                tiles = Rect(*map(int, message.tiles))
                self._window_tiles.hold(self._link, max(tiles.area - _FREE_TILES, 0))
                viewer.feed.window = Window(message.zoom, tiles)
                session.refresh()
            case messages.Hello():
                viewer.author = author_of(message.author)
                session.post(partial(session.presence.rename, viewer, message.name))
            case _ if not viewer.can_edit:
                raise watching_only()
            case messages.Point():
                session.post(partial(session.presence.point, viewer, message))
            case messages.Lead():
                session.post(partial(session.presence.lead, viewer, message.on))
            case messages.Keep():
                self._keep(message.pause)
            case _:
                self._submit(message)

    def _submit(self, command: commands.Command) -> None:
        services().metrics.commands.labels(commands.name_of(command)).inc()
        viewer, pattern = self._viewer, inputs.pattern_in(command) or Pattern()
        if not self._unanswered.acquire(timeout=5):
            raise RefusalError(f"over {MAX_UNANSWERED} commands are waiting to be answered")

        def make_request(answer: Waiter) -> Request:
            return Request(
                command, answer, viewer.author, viewer.number, viewer.shown_name, pattern
            )

        self._session.submit(make_request, partial(self._answer, command.id, pattern.notices))
        if pause := self._commands.pause_needed():
            limit = services().settings.commands_per_second
            viewer.tell(
                {"type": "notice", "text": f"Slowing down: the limit is {limit} commands a second."}
            )
            time.sleep(pause)

    def _answer(
        self, identifier: str | int | None, notices: tuple[str, ...], outcome: Outcome
    ) -> None:
        if not outcome.stored and not self._session.is_ending:
            # It has been applied, so it is acknowledged as soon as storage works again.
            def retry(failure: RefusalError | None) -> None:
                self._answer(
                    identifier, notices, outcome._replace(error=failure, stored=not failure)
                )

            self._session.when_stored(retry)
            return
        self._unanswered.release()
        if outcome.error is None:
            ack = {"id": identifier, "revision": outcome.revision, "notices": notices}
            self._viewer.tell({"type": "ack", **ack})
        elif not self._session.is_ending:  # otherwise the page sends it again after reconnecting
            self._refuse(identifier, outcome.error)

    def _refuse(self, identifier: str | int | None, error: RefusalError | LifeError) -> None:
        status, details = (
            (error.status, error.details) if isinstance(error, RefusalError) else (400, {})
        )
        refusal = {"id": identifier, "status": status, "error": str(error)}
        self._viewer.tell({"type": "error", **refusal, **{k: str(v) for k, v in details.items()}})

    def _keep(self, pause: bool) -> None:
        if not self._scratch:
            raise RefusalError("this board is already being kept")
        count_new_session()
        was = self._session.read(lambda player: player.head)
        head = Head(FORMAT, playing=was.playing and not pause, rate=was.rate)
        with services().job():
            access = services().hub.create(self._session.pattern(), head)
        self._viewer.tell({"type": "kept", "id": access.id, "watch_id": access.watch_id})


def _id_in(text: bytes | str) -> str | int | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(text, type=messages.Identified).id
    return None

"""The WebSocket routes. Each holds its thread, and reads messages, until the page leaves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from flask import Blueprint, g, request
from flask.blueprints import BlueprintSetupState
from flask_sock import Sock

from app.classroom.rooms import Seat
from app.classroom.wall import Wall
from app.history.document import FORMAT, Head, new_session
from app.history.records import Records
from app.hosting.access import Access
from app.hosting.memory import Account
from app.protocol.errors import Code, RefusalError, refusal_for
from app.protocol.messages import SCRATCH_RATE, Clock
from app.protocol.validation import problem_in
from app.session.replay import Replay
from app.session.session import Session
from app.session.viewer import Farewell, Viewer
from app.web.guards import visitor
from app.web.language import visitors_language
from app.web.links.reading import pattern_in, query_in
from app.web.services import services
from app.web.websocket.conversation import Conversation
from app.web.websocket.replay import ReplayConversation
from app.web.websocket.wire import NoReader, Wire
from app.web.work import as_job, ready_to_run
from engine.pattern import Pattern
from engine.supervisor import supervised
from engine.words import message_of, t

routes = Blueprint("socket", __name__)
_sock = Sock()

_FAREWELLS = {Code.NOT_FOUND: Farewell.UNKNOWN, Code.DAMAGED: Farewell.DAMAGED}
_SCRATCH_FAREWELLS = _FAREWELLS | dict.fromkeys(
    [Code.BAD_REQUEST, Code.OVER_LIMIT], Farewell.BAD_LINK
)


@routes.record_once
def configure(state: BlueprintSetupState) -> None:
    state.app.config["SOCK_SERVER_OPTIONS"] = {"thread_class": NoReader}


@routes.before_request
def prepare() -> None:
    # Deflate would compress every frame again for each viewer.
    request.environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)


@contextmanager
def _admitted(access: Access | None = None) -> Iterator[None]:
    """A pupil's page opens a second socket to show the teacher's board. Those count apart."""
    is_shown = access and access.row.class_key and not access.can_edit
    borrower = f"{visitor()} in class" if is_shown else visitor()
    with services().sockets.borrow(), services().sockets_by_address.borrow(borrower=borrower):
        yield


@contextmanager
def _seated(access: Access, viewer: Viewer, board: Session) -> Iterator[None]:
    board.title()  # so that the welcome has gone first
    with (
        services().school.rooms.entered(access.row.class_key) as room,
        room.seating(Seat(access.watch_id, viewer, board)),
    ):
        yield


@contextmanager
def _connection(websocket: Any, farewells: dict[Code, Farewell]) -> Iterator[Wire]:
    """Refusals go in the closing frame, since a page cannot read a failed handshake."""
    with services().switchboards.place() as switchboard:
        with supervised(Account(services().budget)):
            link = Wire(websocket.sock, websocket.ws, switchboard.review, visitors_language())
        g.has_left = lambda: link.is_closed
        try:
            yield link
        except Exception as error:
            refusal = refusal_for(error)
            link.close(farewells.get(refusal.code, Farewell.TRY_LATER), message_of(refusal))
        finally:
            link.finish()
            services().window_tiles.hold(link, 0)
            websocket.connected = False


@_sock.route("/s/<identifier>/socket", bp=routes)
def session(websocket: Any, identifier: str) -> None:
    with _connection(websocket, _FAREWELLS) as link:
        access = services().hub.find(identifier)
        if "replay" in request.args:
            _replay(link, access)
            return
        viewer = Viewer(
            link, access.can_edit, access.row.edit_digest, access.id if access.owner_id else ""
        )
        viewer.title = access.title
        viewer.is_held = access.is_pupil  # until their class is known to be at work
        with _admitted(access), services().hub.opened(access, to_run=True) as board:
            seat = _seated(access, viewer, board) if access.is_pupil else None
            Conversation(link, viewer, board, scratch=False).hold(within=seat)


def _replay(link: Wire, access: Access) -> None:
    """The board's run, for this socket alone. Whatever its ID, it only watches."""
    hub = services().hub
    with (
        _admitted(access),
        hub.opened(access, to_run=True) as live,
        hub.scratch(live.recording(), Replay) as replay,
    ):
        ReplayConversation(link, replay, live).hold()


@_sock.route("/class/<identifier>/socket", bp=routes)
def wall(websocket: Any, identifier: str) -> None:
    school = services().school
    with (
        _connection(websocket, _FAREWELLS) as link,
        _admitted(),
        school.rooms.entered((taught := school.find(identifier)).key) as room,
        room.watching(),
    ):
        shown = Wall(link, room, services().stills, services().settings.class_days)
        link.listen(shown.hear)
        shown.hold(taught.digest)


@_sock.route("/socket", bp=routes)
def scratch(websocket: Any) -> None:
    """A board that lasts as long as its socket."""
    with _connection(websocket, _SCRATCH_FAREWELLS) as link, _admitted():
        records, notices = scratch_records()
        with services().hub.scratch(records, Session) as board:
            Conversation(link, Viewer(link, can_edit=True), board, scratch=True).hold(notices)


def scratch_records() -> tuple[Records, tuple[str, ...]]:
    """Those that the request asks for, and any notices about their pattern."""
    if query := query_in(request.query_string):
        clock = _clock()
        return as_job(lambda: _linked(query, clock))
    empty = "empty" in request.args
    head = Head(FORMAT, playing=not empty and "still" not in request.args, rate=SCRATCH_RATE)
    return new_session(Pattern() if empty else services().library.welcome, head), ()


def _linked(query: str, clock: Clock) -> tuple[Records, tuple[str, ...]]:
    """The board catches up with the clock by itself, as a stored one does on opening."""
    pattern = ready_to_run(pattern_in(query))
    tick = max((clock.generation or 0) - pattern.generation, 0)
    head = Head(FORMAT, tick=tick, playing=clock.playing, rate=clock.rate)
    return new_session(pattern, head), pattern.notices if clock.generation is None else ()


def _clock() -> Clock:
    try:
        return msgspec.convert(request.args.to_dict(), Clock, strict=False)
    except msgspec.ValidationError as error:
        raise RefusalError(t("bad query: {problem}", problem=problem_in(error))) from None

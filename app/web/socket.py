"""The WebSocket routes. Each holds its thread, and reads messages, until the page leaves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, request
from flask.blueprints import BlueprintSetupState
from flask_sock import Sock

from app.errors import DamagedError, NotFoundError, RefusalError
from app.sessions.document import FORMAT, Head
from app.sessions.viewer import Farewell, Viewer
from app.web.conversation import Conversation
from app.web.guards import visitor
from app.web.services import services
from app.web.wire import NoReader, Wire
from engine import Pattern

routes = Blueprint("socket", __name__)
_sock = Sock()

_WELCOME_RATE = 15
_FAREWELLS = {NotFoundError: Farewell.UNKNOWN, DamagedError: Farewell.DAMAGED}


@routes.record_once
def configure(state: BlueprintSetupState) -> None:
    state.app.config["SOCK_SERVER_OPTIONS"] = {"thread_class": NoReader}


@routes.before_request
def prepare() -> None:
    # Deflate would compress every frame again for each viewer.
    request.environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)


@contextmanager
def _admitted() -> Iterator[None]:
    with services().sockets.borrow(), services().sockets_by_address.borrow(borrower=visitor()):
        yield


@contextmanager
def _connection(websocket: Any) -> Iterator[Wire]:
    """Refusals go in the closing frame, since a page cannot read a failed handshake."""
    link = Wire(websocket.sock, websocket.ws, services().switchboard)
    try:
        yield link
    except RefusalError as error:
        link.close(_FAREWELLS.get(type(error), Farewell.TRY_LATER), str(error))
    finally:
        link.finish()
        services().window_tiles.hold(link, 0)
        websocket.connected = False


@_sock.route("/s/<identifier>/socket", bp=routes)
def session(websocket: Any, identifier: str) -> None:
    with _connection(websocket) as link, _admitted():
        access = services().hub.find(identifier)
        viewer = Viewer(link, access.can_edit, access.row.edit_digest)
        Conversation(link, viewer, services().hub.open(access), scratch=False).hold()


@_sock.route("/socket", bp=routes)
def scratch(websocket: Any) -> None:
    """A board that lasts as long as its socket: the welcome, or with `?empty` the tour's."""
    hub, empty = services().hub, "empty" in request.args
    with _connection(websocket) as link, _admitted():
        head = Head(FORMAT, playing=not empty and "still" not in request.args, rate=_WELCOME_RATE)
        board = hub.open_scratch(Pattern() if empty else services().library.welcome, head)
        try:
            Conversation(link, Viewer(link, can_edit=True), board, scratch=True).hold()
        finally:
            hub.close_scratch(board)

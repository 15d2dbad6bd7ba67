"""The HTTP API's sessions and commands. The docstrings appear in the OpenAPI description."""

from concurrent.futures import Future
from functools import partial
from time import monotonic
from typing import Any

import msgspec
from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from app.config import MAX_COMMAND_BYTES, MAX_TITLE
from app.errors import RefusalError, TooLargeError
from app.sessions import commands
from app.sessions.authors import author_of
from app.sessions.document import FORMAT, Head
from app.sessions.links import Access
from app.sessions.player import Request
from app.sessions.session import Outcome
from app.sessions.status import Summary, history, summary
from app.web import inputs
from app.web.guards import count_new_session
from app.web.services import services
from engine import Pattern

routes = Blueprint("api", __name__, url_prefix="/api/sessions")


def _state(access: Access, board: Summary, pattern: Pattern | None = None) -> dict[str, Any]:
    return {
        "id": access.id,
        "url": url_for("pages.session", identifier=access.id, _external=True),
        "watch_id": access.watch_id,
        "watch_url": url_for("pages.session", identifier=access.watch_id, _external=True),
        **board._asdict(),
        **({"notices": pattern.notices} if pattern and pattern.notices else {}),
    }


def _create(pattern: Pattern, source: str | None = None) -> ResponseReturnValue:
    with services().job():
        access = services().hub.create(pattern, Head(FORMAT, source=source))
    title = pattern.name[:MAX_TITLE]
    board = Summary(pattern.generation, pattern.population, str(pattern.rule), False, title, source)
    location = url_for(".state", identifier=access.id)
    return _state(access, board, pattern), 201, {"Location": location}


def _apply(access: Access, command: commands.Command, pattern: Pattern | None) -> dict[str, Any]:
    services().metrics.commands.labels(commands.name_of(command)).inc()
    make_request = partial(
        Request,
        command,
        author=author_of(request.headers.get("Lifecast-Author")),
        pattern=pattern or Pattern(),
        deadline=monotonic() + services().settings.jump_seconds,
    )
    future: Future[Outcome] = Future()
    services().hub.open(access).submit(make_request, future.set_result)
    outcome = future.result()
    if outcome.error:
        raise outcome.error
    return _state(access, outcome.summary, pattern)


@routes.post("")
def create() -> ResponseReturnValue:
    """Create a paused session from a pattern file, or an empty one from an empty body."""
    count_new_session()
    content = inputs.body()
    return _create(inputs.parse(content) if content else Pattern())


@routes.get("/<identifier>")
def state(identifier: str) -> ResponseReturnValue:
    """The session's state."""
    access = services().hub.find(identifier)
    return _state(access, services().hub.open(access).read(summary))


@routes.post("/<identifier>/commands")
def command(identifier: str) -> ResponseReturnValue:
    """Apply one command. The answer comes once it is stored."""
    access = services().hub.find(identifier)
    access.require_editor()
    text = inputs.body()
    if len(text) <= MAX_COMMAND_BYTES:
        given = commands.decode(commands.COMMANDS, text)
    else:
        try:
            given = commands.decode(commands.WITH_PATTERNS, text)
        except RefusalError as error:
            raise TooLargeError(f"only `load` and `paste` may be over 4 MB ({error})") from None
    return _apply(access, given, inputs.pattern_in(given))


@routes.put("/<identifier>/pattern")
def load(identifier: str) -> ResponseReturnValue:
    """The `load` command, with a pattern file as the body."""
    access = services().hub.find(identifier)
    access.require_editor()
    return _apply(access, commands.Load(pattern=""), inputs.parse(inputs.body()))


@routes.post("/<identifier>/fork")
def fork(identifier: str) -> ResponseReturnValue:
    """Copy the present generation into an independent session."""
    access = services().hub.find(identifier)
    count_new_session()
    return _create(services().hub.open(access).pattern(), source=access.watch_id)


@routes.post("/<identifier>/relink")
def relink(identifier: str) -> ResponseReturnValue:
    """Replace the editing link. The old one stops working at once."""
    hub = services().hub
    access = hub.find(identifier)
    access.require_editor()
    board = hub.open(access).read(summary)
    return _state(hub.replace_edit_link(access), board)


@routes.get("/<identifier>/history")
def past(identifier: str) -> ResponseReturnValue:
    """The present run's extent, population graph and edited generations."""
    hub = services().hub
    return hub.open(hub.find(identifier)).read(history)


@routes.get("/<identifier>/notes")
def notes(identifier: str) -> ResponseReturnValue:
    """The name, author and comments of the file that started the present run."""
    hub = services().hub
    found = hub.open(hub.find(identifier)).read(lambda player: player.document.notes)
    return msgspec.structs.asdict(found)

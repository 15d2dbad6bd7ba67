"""The HTTP API's sessions and commands. The docstrings appear in the OpenAPI description."""

from collections.abc import Callable

from flask import Blueprint, url_for
from msgspec.structs import asdict, replace

from app import commands
from app.history.document import FORMAT, Head, new_session
from app.history.records import Records
from app.hosting.access import Access
from app.protocol.incoming import name_of
from app.protocol.limits import MAX_TITLE
from app.protocol.replies import History, Notes, Readings, SessionState, Summary
from app.session.descriptions import summary_of
from app.session.requests import Request
from app.web.guards import count_new_session
from app.web.links.reading import pasted
from app.web.routes.inputs import Author, Command, Editor, File, Job, Once, Secret, Watcher
from app.web.routes.typed import Created, typed
from app.web.services import services
from app.web.work import as_job, ready_to_run, rule_of, snapshot_of, unpacked
from engine.pattern import Pattern

routes = Blueprint("api", __name__, url_prefix="/api/sessions")


def _state(access: Access, board: Summary, notices: tuple[str, ...] = ()) -> SessionState:
    return SessionState(
        id=access.id,
        url=url_for("pages.session", identifier=access.id, _external=True),
        watch_id=access.watch_id,
        watch_url=url_for("pages.session", identifier=access.watch_id, _external=True),
        owner_id=access.owner_id,
        notices=notices,
        **asdict(board if access.owns else replace(board, source=None)),
    )


def state_of(access: Access) -> SessionState:
    with services().hub.opened(access) as session:
        return _state(access, session.summary())


def _create(
    get_pattern: Callable[[], Pattern], token: str | None, head: Head
) -> Created[SessionState]:
    def prepare() -> tuple[Records, Summary, tuple[str, ...]]:
        pattern = ready_to_run(get_pattern())
        about = pattern.generation, pattern.population, pattern.rule
        board = summary_of(*about, False, pattern.name[:MAX_TITLE], head.source)
        return new_session(pattern, head), board, pattern.notices

    count_new_session()
    records, board, notices = as_job(prepare)
    access = services().hub.create(records, token)
    return Created(_state(access, board, notices), url_for(".state", identifier=access.id))


def apply(access: Access, author: str, command: commands.Command, pattern: Pattern) -> SessionState:
    services().school.require_free(access)
    services().metrics.commands.labels(name_of(command)).inc()
    seconds = services().settings.jump_seconds
    request = Request(command, author, pattern, title=access.title, jump_seconds=seconds)
    with services().hub.opened(access, to_run=True) as session:
        return _state(access, session.carry_out(request).summary, pattern.notices)


@routes.post("")
@typed
def create(content: File, token: Once, _job: Job) -> Created[SessionState]:
    """Create a paused session from a pattern file, or an empty one from an empty body."""
    return _create(lambda: pasted(content) if content else Pattern(), token, Head(FORMAT))


@routes.get("/<identifier>")
@typed
def state(access: Watcher) -> SessionState:
    """The session's state."""
    return state_of(access)


@routes.delete("/<identifier>")
@typed
def delete(access: Watcher) -> None:
    """Delete the session and its past, for its owner. Copies of it stay."""
    access.require_owner()
    services().hub.delete(access)


@routes.post("/<identifier>/commands")
@typed
def command(access: Editor, author: Author, given: Command, _job: Job) -> SessionState:
    """Apply one command. The answer comes once it is stored."""
    return apply(access, author, *unpacked(given, lambda: rule_of(access)))


@routes.put("/<identifier>/pattern")
@typed
def load(access: Editor, author: Author, content: File, _job: Job) -> SessionState:
    """The `load` command, with a pattern file as the body."""
    pattern = as_job(lambda: ready_to_run(pasted(content)), rule_of(access))
    return apply(access, author, commands.Load(pattern=""), pattern)


@routes.post("/<identifier>/fork")
@typed
def fork(access: Watcher, token: Once, _job: Job) -> Created[SessionState]:
    """Copy the present generation into an independent session."""
    board = snapshot_of(access)
    head = Head(FORMAT, rate=board.rate, paces=board.paces, source=access.watch_id)
    return _create(board.pattern, token, head)


@routes.post("/<identifier>/relink")
@typed
def relink(access: Editor, secret: Secret) -> SessionState:
    """Replace the editing link. The old one stops working at once."""
    with services().hub.opened(access) as session:
        board = session.summary()
    return _state(services().hub.replace_edit_link(access, secret), board)


@routes.get("/<identifier>/history")
@typed
def past(access: Watcher) -> History:
    """The present run's extent, population graph and edited generations."""
    with services().hub.opened(access) as session:
        return session.history()


@routes.get("/<identifier>/notes")
@typed
def notes(access: Watcher) -> Notes:
    """The present run's name, author, comments, labels and viewpoints."""
    with services().hub.opened(access) as session:
        return session.notes()


@routes.get("/<identifier>/readings")
@typed
def readings(access: Watcher) -> Readings:
    """What the cells say of a machine's switches and lamps."""
    with services().hub.opened(access) as session:
        return session.read_machine()

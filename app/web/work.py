"""Work that routes and sockets have in common, and running it as a job of the present request."""

import select
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from selectors import EVENT_READ, DefaultSelector
from typing import Any, TypeVar

from flask import g, request
from msgspec.structs import replace

from app import commands
from app.commands import Command
from app.commands.kinds import WithPattern
from app.hosting.access import Access
from app.hosting.cpu_queue import Work
from app.protocol.limits import MAX_ID
from app.session.descriptions import Snapshot
from app.session.drawing import Drawing
from app.web.guards import visitor
from app.web.links.reading import pasted
from app.web.services import services
from engine.circuits import compile_circuit
from engine.pattern import Pattern
from engine.programs import compile_program
from engine.rules import Rule, holding_rule_file, looking_in
from engine.universes import prepare

T = TypeVar("T")


def as_job(work: Callable[[], T], for_rule: Rule | None = None, kind: Work = Work.SMALL_JOB) -> T:
    """It is cancelled if whoever asked for it hangs up. It knows any file that `for_rule` has."""
    file = for_rule.file if for_rule else None
    with looking_in(services().settings.rules), holding_rule_file(file):
        return services().jobs.run(work, visitor(), job_name(), _has_left(), kind)


def as_search(work: Callable[[float], T]) -> T:
    """A job that is told how many seconds to take."""
    with services().searches.borrow():
        return as_job(lambda: work(services().jobs.seconds_for_a_round()), kind=Work.SEARCH)


def job_name() -> str:
    """What the query calls the job, within the session that the path names, if any."""
    identifier = (request.view_args or {}).get("identifier", "")
    return f"{identifier}/{request.args.get('job', '')[:MAX_ID]}"


def snapshot_of(access: Access) -> Snapshot:
    with services().hub.opened(access) as session:
        return session.snapshot()


def drawing_of(access: Access) -> Drawing:
    with services().hub.opened(access) as session:
        return session.drawing()


def rule_of(access: Access) -> Rule:
    with services().hub.opened(access) as session:
        return session.rule()


def unpacked(command: Command, boards_rule: Callable[[], Rule]) -> tuple[Command, Pattern]:
    """A command without its file's text, and the pattern that it brought."""
    if isinstance(command, commands.Rule):
        blank = as_job(lambda: ready_to_run(Pattern(rule=command.parsed())), boards_rule())
        return replace(command, rule=""), blank
    if not isinstance(command, WithPattern):
        return command, Pattern()

    def fetch() -> Pattern:
        pattern = _brought_by(command)
        return ready_to_run(pattern) if isinstance(command, commands.Load) else pattern

    brought = as_job(fetch, None if command.pattern is None else boards_rule())
    if isinstance(command, commands.Load):
        return commands.Load(id=command.id, pattern=""), brought
    return replace(command, pattern="", library=None), brought


def _brought_by(command: WithPattern) -> Pattern:
    if command.library is not None:
        return services().library.pattern(command.library)
    if isinstance(command, commands.Load) and command.formula is not None:
        return compile_circuit(command.formula).pattern
    if isinstance(command, commands.Load) and command.program is not None:
        return compile_program(command.program).pattern
    return pasted(command.pattern or "")


def ready_to_run(pattern: Pattern) -> Pattern:
    """So that any compiling holds up a job, and not a board that others are watching."""
    prepare(pattern.rule)
    return pattern


def _has_left() -> Callable[[], bool]:
    return g.get("has_left") or (lambda: _has_hung_up(request.environ))


def _has_hung_up(environ: Mapping[str, Any]) -> bool:
    """For a request whose body has been read."""
    real = environ.get("gunicorn.socket") or environ.get("werkzeug.socket")
    if real is None:
        return False
    if hasattr(select, "POLLRDHUP"):  # Linux sees the end even behind unread data, as TLS leaves
        poll = select.poll()
        poll.register(real, select.POLLRDHUP)
        return bool(poll.poll(0))
    with DefaultSelector() as selector, suppress(ConnectionError):
        selector.register(real, EVENT_READ)
        # A TLS socket's own `recv` cannot peek.
        return bool(selector.select(0)) and not socket.socket.recv(real, 1, socket.MSG_PEEK)
    return True

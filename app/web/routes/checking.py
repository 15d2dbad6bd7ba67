"""Checking an answer as a job that nobody waits long for."""

from collections.abc import Callable
from time import monotonic
from typing import Annotated, TypeAlias, TypeVar

from flask import request

from app.protocol.classes import Reply
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import CHECK_SECONDS
from app.web.guards import visitor
from app.web.routes.inputs import json_body
from app.web.routes.typed import Input
from app.web.services import services
from app.web.work import job_name
from engine.rules import looking_in
from engine.words import t

T = TypeVar("T")

_REPLY = json_body(Reply)


def _reply() -> object:
    return _REPLY.read() if request.content_length else Reply()


# A schema that is empty says that the body may be left out.
AnyReply: TypeAlias = Annotated[Reply, Input("body", "application/json", {}, _reply)]


def in_time(work: Callable[[], T]) -> T:
    """Time in the queue counts too, which the engine's own deadlines leave out."""
    deadline = monotonic() + CHECK_SECONDS
    try:
        with looking_in(services().settings.rules):
            return services().jobs.run(work, visitor(), job_name(), lambda: monotonic() > deadline)
    except RefusalError as error:
        if error.code is not Code.INTERRUPTED:
            raise
    problem = t("that took too long to check: try again, or try something smaller")
    raise RefusalError(problem, Code.TIMED_OUT)

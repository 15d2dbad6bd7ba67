"""Any error as an answer: a page for a person, and JSON for a program."""

import logging

from flask import Blueprint, Response, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from wsproto.utilities import RemoteProtocolError

from app.protocol.errors import Code, DamagedError, Error, RefusalError, refusal_for
from app.storage.database import StorageError
from app.web.guards import route_pattern
from app.web.language import say
from app.web.routes.typed import as_json
from engine.words import message_of, t

logger = logging.getLogger(__name__)
routes = Blueprint("refusals", __name__)

_HTTP_REFUSALS = {
    404: (t("there is nothing at this address"), Code.NOT_FOUND),
    405: (t("this address does not take that method"), Code.WRONG_METHOD),
    413: (t("the request is too large"), Code.TOO_LARGE),
}
_TAKE_A_PATTERN = ("pages.welcome", "pages.embed_link")


@routes.app_errorhandler(Exception)
def refuse(error: Exception) -> Response:
    if isinstance(error, StorageError | DamagedError):
        logger.error("%s failed: %s", route_pattern(), getattr(error, "cause", error))
    refusal = _refusal_for(error)
    status, message = refusal.code.status, message_of(refusal)
    if request.blueprint == "pages" or (status == 404 and not request.path.startswith("/api/")):
        is_dead_link = status == 404 and request.endpoint == "pages.session"
        dead_id = (request.view_args or {})["identifier"] if is_dead_link else ""
        is_bad_pattern = status in (400, 404) and request.endpoint in _TAKE_A_PATTERN
        about = {"dead_id": dead_id, "is_bad_pattern": is_bad_pattern}
        page = render_template("problem.html", status=status, message=say(message), **about)
        return make_response(page, status)
    response = as_json(Error(message, refusal.code, refusal.generation), status)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _refusal_for(error: Exception) -> RefusalError:
    if isinstance(error, HTTPException):
        if error.code in _HTTP_REFUSALS:
            return RefusalError(*_HTTP_REFUSALS[error.code])
        return RefusalError(t("bad request: {problem}", problem=error.description or error.name))
    if isinstance(error, RemoteProtocolError):
        return RefusalError(t("bad WebSocket handshake: {cause}", cause=error))
    return refusal_for(error)

"""What every request passes through: origin and rate checks, security headers, and errors."""

import ipaddress
import logging
from contextlib import ExitStack
from time import perf_counter

from flask import Blueprint, Response, g, make_response, render_template, request
from limits import RateLimitItemPerHour, RateLimitItemPerMinute
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from wsproto.utilities import RemoteProtocolError

from app.protocol.errors import Code, DamagedError, Error, RefusalError, refusal_for
from app.storage.database import StorageError
from app.web.language import say
from app.web.routes.typed import as_json
from app.web.services import services
from engine.words import message_of, t, tn

logger = logging.getLogger(__name__)
routes = Blueprint("guards", __name__)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "media-src blob:; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}
_HTTP_REFUSALS = {
    404: (t("there is nothing at this address"), Code.NOT_FOUND),
    405: (t("this address does not take that method"), Code.WRONG_METHOD),
    413: (t("the request is too large"), Code.TOO_LARGE),
}
_UNMETERED = ("assets.asset", "operations.health")
_FRAMEABLE = ("pages.embed", "pages.embed_link")
_TAKE_A_PATTERN = ("pages.welcome", "pages.embed_link")


def visitor() -> str:
    """The address that limits apply to. One IPv6 subscriber has a whole /64."""
    address = request.remote_addr or ""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)


def count_request() -> None:
    most = services().settings.requests_per_minute
    if not services().rates.hit(RateLimitItemPerMinute(most), visitor()):
        problem = tn(
            "one address may make {count} request a minute: wait a little",
            "one address may make {count} requests a minute: wait a little",
            most,
        )
        raise RefusalError(problem, Code.TOO_OFTEN)


def count_new_session() -> None:
    most = services().settings.new_sessions_per_hour
    if not services().rates.hit(RateLimitItemPerHour(most), visitor()):
        problem = tn(
            "one address may make {count} new board an hour: wait a little",
            "one address may make {count} new boards an hour: wait a little",
            most,
        )
        raise RefusalError(problem, Code.TOO_OFTEN)


def is_socket() -> bool:
    return request.blueprint == "socket"


@routes.before_app_request
def admit() -> None:
    g.started, g.held = perf_counter(), ExitStack()
    if is_socket() or request.method not in ("GET", "HEAD", "OPTIONS"):
        _refuse_foreign_origin()
    if request.endpoint not in _UNMETERED:
        count_request()
        if not is_socket():
            g.held.enter_context(services().requests.borrow())


def _refuse_foreign_origin() -> None:
    # Browsers vouch for our own pages with this header, which scripts cannot set. They need it,
    # since a page that sends no referrer may send `Origin: null`.
    if request.headers.get("Sec-Fetch-Site") == "same-origin":
        return
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
        raise RefusalError(t("requests from other sites are refused"), Code.FOREIGN_ORIGIN)


@routes.teardown_app_request
def release(_error: BaseException | None) -> None:
    g.get("held", ExitStack()).close()


@routes.after_app_request
def finish(response: Response) -> Response:
    ancestors, option = ("'self'", "SAMEORIGIN") if g.get("is_on_wall") else ("'none'", "DENY")
    framing = "" if request.endpoint in _FRAMEABLE else f"; frame-ancestors {ancestors}"
    response.headers.update({"Content-Security-Policy": _POLICY + framing, **_HEADERS})
    response.headers.setdefault("Cache-Control", "no-store")
    if framing:
        response.headers["X-Frame-Options"] = option
    if request.is_secure:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    if request.view_args and "identifier" in request.view_args:
        response.headers["X-Robots-Tag"] = "noindex"
    if not is_socket():
        timer = services().metrics.requests.labels(_route(), response.status_code)
        timer.observe(perf_counter() - g.started)
    return response


def _route() -> str:
    """The route's pattern. The path itself holds a secret, and is never logged."""
    return request.url_rule.rule if request.url_rule else "unknown"


@routes.app_errorhandler(Exception)
def refuse(error: Exception) -> Response:
    if isinstance(error, StorageError | DamagedError):
        logger.error("%s failed: %s", _route(), getattr(error, "cause", error))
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

"""What every request passes through: origin and rate checks, and security headers."""

import ipaddress
from contextlib import ExitStack
from time import perf_counter

from flask import Blueprint, Response, g, request
from limits import RateLimitItemPerHour, RateLimitItemPerMinute

from app.protocol.errors import Code, RefusalError
from app.web.services import services
from engine.words import t, tn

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
_UNMETERED = ("assets.asset", "operations.health")
_FRAMEABLE = ("pages.embed", "pages.embed_link")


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
        timer = services().metrics.requests.labels(route_pattern(), response.status_code)
        timer.observe(perf_counter() - g.started)
    return response


def route_pattern() -> str:
    """The path itself holds a secret, and is never logged."""
    return request.url_rule.rule if request.url_rule else "unknown"

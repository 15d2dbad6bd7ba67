"""A WSGI application that stands in for the real one until that has loaded."""

import base64
import hashlib
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse

import jinja2
import msgspec
from flask import Flask, Request, Response

from app.languages import COOKIE, language_for, mark, template_globals
from app.protocol.errors import Code, Error

_APP = Path(__file__).parents[1]
_FOR_PROGRAMS = "/api/", "/healthz", "/metrics"
_RETRY_SECONDS = 5


class Gate:
    """Requests wait for kernels that come from the cache, but not for ones that are compiled."""

    def __init__(self) -> None:
        self.flask: Flask | None = None
        self._progress = 0, 0
        self._has_an_answer = threading.Event()

    def report(self, ready: int, total: int) -> None:
        self._progress = ready, total
        self._has_an_answer.set()

    def open(self, flask: Flask) -> None:
        self.flask = flask
        self._has_an_answer.set()

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        self._has_an_answer.wait()
        answer = self.flask or _not_yet(Request(environ), *self._progress)
        return answer(environ, start_response)


def _not_yet(request: Request, ready: int, total: int) -> Response:
    language = language_for(request.accept_languages, request.cookies.get(COOKIE))
    if request.path.startswith(_FOR_PROGRAMS) or request.method not in ("GET", "HEAD"):
        problem = language.t(
            "the server is starting: {ready} of {total} kernels are compiled",
            ready=ready,
            total=total,
        )
        body = msgspec.json.encode(Error(problem, Code.STARTING))
        response = Response(body, mimetype="application/json")
    else:
        template, policy = _page()
        words = template_globals(lambda: language)
        response = Response(template.render(words, ready=ready, total=total))
        response.headers["Content-Security-Policy"] = policy
    mark(response, language)
    response.status_code = Code.STARTING.status
    response.headers.update(
        {
            "Retry-After": str(_RETRY_SECONDS),
            "Lifecast-Starting": f"{ready}/{total}",
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
    )
    return response


@cache
def _page() -> tuple[jinja2.Template, str]:
    """It holds all that it needs, so that it works at any address. Embeds may frame it."""
    text, style, script, icon = (
        (_APP / name).read_text(encoding="utf-8")
        for name in (
            "templates/starting.html",
            "static/css/base.css",
            "startup/wait.js",
            "static/icon.svg",
        )
    )
    template = jinja2.Template(text, autoescape=True)
    template.globals.update(style=style, script=script, icon=icon)
    allowed = f"style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    return template, f"default-src 'none'; {allowed}; connect-src 'self'; base-uri 'none'"


def _hash(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"

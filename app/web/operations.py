"""Routes about the server itself."""

from flask import Blueprint, Response, abort, current_app, request
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from app.web.openapi import describe
from app.web.services import services

routes = Blueprint("operations", __name__)


@routes.get("/healthz")
def health() -> ResponseReturnValue:
    """The kernels were ready before the app was, so only storage needs asking."""
    services().hub.database.find("")
    return {"status": "ok"}


@routes.get("/metrics")
def metrics() -> Response:
    if not services().settings.metrics:
        abort(404)
    return Response(generate_latest(services().metrics.registry), content_type=CONTENT_TYPE_LATEST)


@routes.get("/api/openapi.json")
def openapi() -> ResponseReturnValue:
    """This description."""
    return describe(current_app, request.script_root or "/")

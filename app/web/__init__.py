"""Thin Flask adapters over the sessions: pages, the HTTP API and the WebSocket."""

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from app.config import Settings
from app.web import guards, language, refusals
from app.web.routes import (
    assets,
    atlas,
    building,
    classes,
    exports,
    fates,
    handouts,
    keys,
    lessons,
    library,
    operations,
    pages,
    programs,
    puzzles,
    rules,
    sessions,
    solve,
    soups,
)
from app.web.services import Services
from app.web.websocket import endpoints


def build(settings: Settings) -> Flask:
    flask = Flask("app", static_folder=None)
    flask.extensions["lifecast"] = Services(settings)
    if hops := settings.trusted_proxies:
        trusting = ProxyFix(flask.wsgi_app, x_for=hops, x_proto=1, x_host=1, x_prefix=1)
        flask.wsgi_app = trusting  # type: ignore[method-assign]
    api = sessions, classes, keys, fates, exports, building, library, rules, soups, operations
    teaching = handouts, lessons, puzzles
    everywhere = guards, refusals, language, assets
    for module in (*everywhere, pages, atlas, *api, solve, programs, *teaching, endpoints):
        flask.register_blueprint(module.routes)
    return flask

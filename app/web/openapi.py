"""The OpenAPI description, made from the routes, their docstrings and the command types."""

import re
from typing import Any

import msgspec
from flask import Flask
from werkzeug.routing import Rule

from app.sessions.commands import INTEGER_SCHEMA, Command


class State(msgspec.Struct):
    """A session. For a watcher, `id` and `url` are the watch ones."""

    id: str
    url: str
    watch_id: str
    watch_url: str
    generation: int
    population: int
    rule: str
    playing: bool
    title: str
    source: str | None
    notices: list[str] = []


class Error(msgspec.Struct):
    """`generation` is where an unfinished jump stopped."""

    error: str
    generation: int | msgspec.UnsetType = msgspec.UNSET


_QUERIES = {
    "exports.picture": "area width height",
    "exports.film": "area width height frames job",
    "exports.progress": "job",
    "exports.file": "area",
    "exports.identity": "area at",
    "exports.qr_code": "view",
}
_TAKE_A_FILE = ("api.create", "api.load", "library.preview")
_CREATE = ("api.create", "api.fork")
_GIVE_STATE = (*_CREATE, "api.state", "api.command", "api.load", "api.relink")


def describe(flask: Flask, root: str) -> dict[str, Any]:
    (command, state, error), schemas = msgspec.json.schema_components(
        [Command, State, Error],
        schema_hook=lambda _: INTEGER_SCHEMA,
        ref_template="#/components/schemas/{name}",
    )
    paths: dict[str, dict[str, Any]] = {}
    for rule in flask.url_map.iter_rules():
        if not rule.rule.startswith("/api/"):
            continue
        success = {"description": "Done"} | (_json(state) if rule.endpoint in _GIVE_STATE else {})
        operation = {
            "operationId": rule.endpoint,
            "summary": flask.view_functions[rule.endpoint].__doc__,
            "parameters": _parameters(rule),
            "responses": {
                "201" if rule.endpoint in _CREATE else "200": success,
                "default": {"description": "Refused", **_json(error)},
            },
        }
        if rule.endpoint == "api.command":
            operation["requestBody"] = {"required": True, **_json(command)}
        elif rule.endpoint in _TAKE_A_FILE:
            operation["requestBody"] = {"content": {"application/octet-stream": {}}}
        [method] = (rule.methods or set()) - {"HEAD", "OPTIONS"}
        path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        paths.setdefault(path, {})[method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "Lifecast", "version": "1"},
        "servers": [{"url": root}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _parameters(rule: Rule) -> list[dict[str, Any]]:
    places = [(name, "path") for name in sorted(rule.arguments)]
    places += [(name, "query") for name in _QUERIES.get(rule.endpoint, "").split()]
    places += [("Lifecast-Author", "header")] * (rule.endpoint in ("api.command", "api.load"))
    return [
        {"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}}
        for name, place in places
    ]

"""The OpenAPI description, derived from the typed routes."""

import re
from collections import defaultdict
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, TypeAlias, get_args, get_origin

import msgspec
from flask import Flask

from app.protocol.errors import Error
from app.protocol.incoming import INTEGER_SCHEMA
from app.web.routes.typed import Created, Input, Media, signature_of

Json: TypeAlias = dict[str, Any]


def describe(flask: Flask, root: str) -> Json:
    # Types are described in one go at the end, since two may share a name, as `Step` does.
    kinds: list[Any] = []
    blanks: list[Json] = []

    def schema_of(kind: Any) -> Json:
        if isinstance(kind, dict):
            return kind
        kinds.append(kind)
        blanks.append({})
        return blanks[-1]

    paths: defaultdict[str, Json] = defaultdict(dict)
    for rule in flask.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            [method] = (rule.methods or set()) - {"HEAD", "OPTIONS"}
            operation = _operation(flask.view_functions[rule.endpoint], schema_of)
            path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
            paths[path][method.lower()] = {"operationId": rule.endpoint, **operation}
    schemas, components = msgspec.json.schema_components(
        kinds, schema_hook=lambda _: INTEGER_SCHEMA, ref_template="#/components/schemas/{name}"
    )
    for blank, schema in zip(blanks, schemas, strict=True):
        blank.update(schema)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Lifecast", "version": "1"},
        "servers": [{"url": root}],
        "paths": paths,
        "components": {"schemas": components},
    }


def _operation(route: Callable[..., object], schema_of: Callable[[Any], Json]) -> Json:
    inputs, result = signature_of(route)
    refused = {"description": "Refused", "content": _content(Error, schema_of)}
    status, done = "204", dict[str, Any](description="Done")
    if get_origin(result) is Created:
        status, done["content"] = "201", _content(get_args(result)[0], schema_of)
    elif result is not NoneType:
        status, done["content"] = "200", _content(result, schema_of)
    operation: Json = {
        "summary": route.__doc__,
        "parameters": [
            _parameter(one, schema_of) for one in inputs.values() if one.place != "body"
        ],
        "responses": {status: done, "4XX": refused, "5XX": refused},
    }
    for body in (one for one in inputs.values() if one.place == "body"):
        content = {body.name: {"schema": schema_of(body.schema)}}
        operation["requestBody"] = {"required": bool(body.schema), "content": content}
    return operation


def _parameter(source: Input, schema_of: Callable[[Any], Json]) -> Json:
    place, schema = source.place, schema_of(source.schema)
    return {"name": source.name, "in": place, "required": place == "path", "schema": schema}


def _content(result: Any, schema_of: Callable[[Any], Json]) -> Json:
    kinds = get_args(result) if isinstance(result, UnionType) else [result]
    if issubclass(get_origin(kinds[0]) or kinds[0], Media):
        return {kind.default_mimetype: {} for kind in kinds}
    return {"application/json": {"schema": schema_of(result)}}

"""Routes that say by their annotations what they take and give, for Flask and OpenAPI alike.

Each parameter is annotated with an `Input`. The result is a struct, a `Media` or None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar, get_type_hints

import msgspec
from flask import Response
from werkzeug.utils import secure_filename

from app.web.language import say
from engine.supervisor import Lease

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Input:
    place: Literal["path", "query", "header", "body"]
    name: str  # for a body, its media type
    schema: Any  # a type, or a JSON Schema
    read: Callable[[], object]


@dataclass
class Created(Generic[T]):
    reply: T
    location: str


class Media(Response):
    """Its content counts as memory in use until it has been sent."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.call_on_close(Lease(len(content)).release)

    def to_save_as(self, name: str) -> Self:
        self.headers.set("Content-Disposition", "attachment", filename=secure_filename(name))
        return self


class Png(Media):
    default_mimetype = "image/png"


class Gif(Media):
    default_mimetype = "image/gif"


class Svg(Media):
    default_mimetype = "image/svg+xml"


class Text(Media):
    default_mimetype = "text/plain"


class Csv(Media):
    default_mimetype = "text/csv"


class Gzip(Media):
    default_mimetype = "application/gzip"


class Signature(NamedTuple):
    inputs: dict[str, Input]
    result: Any


def signature_of(route: Callable[..., object]) -> Signature:
    hints = get_type_hints(route, include_extras=True)
    result = hints.pop("return")
    return Signature({name: hint.__metadata__[0] for name, hint in hints.items()}, result)


def typed(route: Callable[..., object]) -> Callable[..., Response]:
    inputs = signature_of(route).inputs

    @wraps(route)
    def view(**_path: str) -> Response:
        match route(**{name: source.read() for name, source in inputs.items()}):
            case Response() as response:
                return response
            case None:
                return Response(status=204)
            case Created(reply, location):
                return as_json(reply, 201, Location=location)
            case reply:
                return as_json(reply)

    return view


def as_json(reply: object, status: int = 200, **headers: str) -> Response:
    body = msgspec.json.encode(reply, enc_hook=say)
    return Response(body + b"\n", status, headers, "application/json")

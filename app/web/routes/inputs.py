"""What a request may bring, as annotations for the parameters of typed routes."""

import re
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeAlias

import msgspec
from flask import g, request

from app import commands
from app.commands import placing
from app.history.authors import author_of
from app.hosting.access import ID_PATTERN, SECRET_PATTERN, Access
from app.hosting.memory import Account
from app.protocol.errors import Code, RefusalError
from app.protocol.incoming import decode, decoded_size, decoder_for, rect_of
from app.protocol.limits import MAX_COMMAND_BYTES, MEGABYTE
from app.protocol.validation import problem_in
from app.session.shortage import PATIENCE
from app.storage.schema import ClassRow
from app.web.routes.typed import Input
from app.web.services import services
from app.web.work import job_name, rule_of
from engine.geometry import Rect
from engine.rules import Rule
from engine.supervisor import Lease, gather, supervised
from engine.words import t, tn

_COMMANDS = decoder_for(commands.Command)
_WITH_PATTERNS = decoder_for(commands.Load | commands.Paste)
_BYTES_AT_ONCE = 2**16
_NUMBER = "[1-9][0-9]{0,8}"

AnyId: TypeAlias = Annotated[str, msgspec.Meta(pattern=f"^{ID_PATTERN}$", max_length=30)]


class TaughtClass(NamedTuple):
    id: str
    row: ClassRow


def segment(name: str, **schema: Any) -> Input:
    return Input("path", name, {"type": "string", **schema}, partial(_segment, name))


def numbered(name: str) -> Input:
    def read() -> int:
        if not re.fullmatch(_NUMBER, text := _segment(name)):
            raise RefusalError(t("there is nothing with that number"), Code.NOT_FOUND)
        return int(text)

    return Input("path", name, {"type": "string", "pattern": f"^{_NUMBER}$"}, read)


def json_body(kind: type, kilobytes: int = 64) -> Input:
    def read() -> object:
        if len(text := _body()) > 1024 * kilobytes:
            raise RefusalError(
                t("the body is too large: the limit is {kilobytes} KB", kilobytes=kilobytes),
                Code.TOO_LARGE,
            )
        try:
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise RefusalError(t("bad request: {problem}", problem=problem_in(error))) from None

    return Input("body", "application/json", kind, read)


def integer(name: str, default: int, least: int, most: int) -> Input:
    def read() -> int:
        [value] = _integers(name, 1) or [default]
        if not least <= value <= most:
            raise RefusalError(
                t("`{name}` must be from {least} to {most}", name=name, least=least, most=most)
            )
        return value

    schema = {"type": "integer", "minimum": least, "maximum": most, "default": default}
    return Input("query", name, schema, read)


def text(name: str, default: str, **schema: Any) -> Input:
    described = {"type": "string", "default": default, **schema}
    return Input("query", name, described, lambda: request.args.get(name, default))


def integers(name: str, *parts: str) -> Input:
    pattern, about = f"^{_list_pattern(len(parts))}$", ",".join(parts)
    schema = {"type": "string", "pattern": pattern, "description": about}
    return Input("query", name, schema, partial(_integers, name, len(parts)))


def _segment(name: str) -> str:
    return (request.view_args or {})[name]


def _list_pattern(count: int) -> str:
    return ",".join(["-?[0-9]{1,20}"] * count)


def _integers(name: str, count: int) -> tuple[int, ...] | None:
    text = request.args.get(name)
    if text is None:
        return None
    if not re.fullmatch(_list_pattern(count), text):
        raise RefusalError(
            tn(
                "`{name}` must be a whole number",
                "`{name}` must be {count} whole numbers with commas between",
                count,
                name=name,
            )
        )
    return tuple(map(int, text.split(",")))


def _area() -> Rect | None:
    numbers = _integers("area", 4)
    return rect_of(numbers) if numbers else None


def _access() -> Access:
    return services().hub.find(_segment("identifier"))


def _taught() -> TaughtClass:
    identifier = _segment("identifier")
    return TaughtClass(identifier, services().school.find(identifier))


def _boards_rule() -> Rule | None:
    identifier = request.args.get("session")
    return None if identifier is None else rule_of(services().hub.find(identifier))


def _editor() -> Access:
    access = _access()
    access.require_editor()
    return access


def _secret() -> str | None:
    secret = request.args.get("secret")
    if secret is not None and not re.fullmatch(SECRET_PATTERN, secret):
        raise RefusalError(t("`secret` must be 20 letters and digits"))
    return secret


def _once() -> str | None:
    token = request.headers.get("Idempotency-Key")
    if token is not None and not re.fullmatch(_ONCE["pattern"], token):
        raise RefusalError(t("`Idempotency-Key` is a secret: give it 20 or more random characters"))
    return token


def _author() -> str:
    return author_of(request.headers.get("Lifecast-Author"))


def _body() -> bytes:
    """The raw bytes, whatever the content type claims."""
    megabytes = services().settings.upload_mb
    limit = megabytes * MEGABYTE
    too_large = t("the upload is too large: the limit is {megabytes} MB", megabytes=megabytes)
    length = request.content_length
    if length is not None and length > limit:
        raise RefusalError(too_large, Code.TOO_LARGE)
    chunked = length is None and "Transfer-Encoding" in request.headers
    if chunked or (length or 0) > MEGABYTE:
        g.held.enter_context(services().upload_bytes.borrow(length or limit))
    request.max_content_length = limit + _BYTES_AT_ONCE
    stream = request.stream

    def read() -> bytes:
        piece = stream.read(_BYTES_AT_ONCE)
        if stream.tell() > limit:
            raise RefusalError(too_large, Code.TOO_LARGE)
        return piece

    with supervised(Account(services().budget, PATIENCE)):
        lease = g.held.enter_context(Lease())
    return gather(iter(read, b""), lease)


def _command() -> commands.Command:
    text = _body()
    with supervised(Account(services().budget, PATIENCE)):
        g.held.enter_context(Lease(decoded_size(text) - len(text)))
    if len(text) <= MAX_COMMAND_BYTES:
        return decode(_COMMANDS, text)
    try:
        return decode(_WITH_PATTERNS, text)
    except RefusalError as error:
        problem = t("only `load` and `paste` may be over 4 MB ({cause})", cause=error)
        raise RefusalError(problem, Code.TOO_LARGE) from None


def _placing() -> placing.Placing:
    if not isinstance(command := _command(), placing.Placing):
        raise RefusalError(t("the body must be a `paste` or a `move` command"))
    return command


_ID = {"type": "string", "pattern": f"^{ID_PATTERN}$"}
_SECRET = {"type": "string", "pattern": f"^{SECRET_PATTERN}$"}
_ONCE = {"type": "string", "pattern": "^[!-~]{20,200}$"}
_AREA = integers("area", "x", "y", "width", "height")
_JOB = {"type": "string", "description": "A name by which to follow the job's progress"}

Watcher: TypeAlias = Annotated[Access, Input("path", "identifier", _ID, _access)]
Editor: TypeAlias = Annotated[Access, Input("path", "identifier", _ID, _editor)]
Teacher: TypeAlias = Annotated[TaughtClass, Input("path", "identifier", _ID, _taught)]
BoardsRule: TypeAlias = Annotated[Rule | None, Input("query", "session", _ID, _boards_rule)]
Secret: TypeAlias = Annotated[str | None, Input("query", "secret", _SECRET, _secret)]
Once: TypeAlias = Annotated[str | None, Input("header", "Idempotency-Key", _ONCE, _once)]
Author: TypeAlias = Annotated[str, Input("header", "Lifecast-Author", str, _author)]
Area: TypeAlias = Annotated[Rect | None, Input("query", "area", _AREA.schema, _area)]
Job: TypeAlias = Annotated[str, Input("query", "job", _JOB, job_name)]
File: TypeAlias = Annotated[bytes, Input("body", "application/octet-stream", {}, _body)]
Placing: TypeAlias = Annotated[
    placing.Placing, Input("body", "application/json", placing.Placing, _placing)
]
Command: TypeAlias = Annotated[
    commands.Command, Input("body", "application/json", commands.Command, _command)
]

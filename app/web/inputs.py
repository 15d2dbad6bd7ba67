"""Reading what a request brings: its body, its query, and any pattern that a command carries."""

import re

from flask import g, request
from werkzeug.exceptions import RequestEntityTooLarge

import engine
from app.config import MEGABYTE
from app.errors import RefusalError, TooLargeError
from app.sessions import commands
from app.web.services import services
from engine import Pattern
from engine.geometry import Rect


def body() -> bytes:
    """The raw bytes, whatever the content type claims."""
    megabytes = services().settings.upload_mb
    limit = megabytes * MEGABYTE
    too_large = TooLargeError(f"the upload is too large: the limit is {megabytes} MB")
    length = request.content_length
    if length is not None and length > limit:
        raise too_large
    chunked = length is None and "Transfer-Encoding" in request.headers
    if chunked or (length or 0) > MEGABYTE:
        g.held.enter_context(services().upload_bytes.borrow(length or limit))
    request.max_content_length = limit + 1  # a chunked body is cut off there without complaint
    try:
        data = request.get_data(cache=False)
    except RequestEntityTooLarge:
        raise too_large from None
    if len(data) > limit:
        raise too_large
    return data


def parse(content: bytes | str) -> Pattern:
    with services().job():
        return engine.parse(content)


def pattern_in(command: commands.Command) -> Pattern | None:
    if not isinstance(command, commands.WithPattern):
        return None
    if command.library is not None:
        with services().job():
            return services().library.pattern(command.library)
    return parse(command.pattern or "")


def integers(name: str, count: int) -> tuple[int, ...] | None:
    text = request.args.get(name)
    if text is None:
        return None
    if not re.fullmatch(",".join(["-?[0-9]{1,20}"] * count), text):
        wanted = "a whole number" if count == 1 else f"{count} whole numbers with commas between"
        raise RefusalError(f"`{name}` must be {wanted}")
    return tuple(map(int, text.split(",")))


def integer(name: str, default: int, least: int, most: int) -> int:
    [value] = integers(name, 1) or [default]
    if not least <= value <= most:
        raise RefusalError(f"`{name}` must be from {least:,} to {most:,}")
    return value


def area() -> Rect | None:
    numbers = integers("area", 4)
    return commands.rect_of(numbers) if numbers else None

"""Opening links on this server, whose library may have more than the built-in patterns."""

import string
from urllib.parse import quote

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LINK
from app.web.services import services
from engine import links
from engine.pattern import Pattern
from engine.words import tn

_PARAMETERS = ("length", "look", "pattern", "rle", "rule")


def query_in(query_string: bytes) -> str:
    """Those parameters alone, spelled as they came, so that passing them on adds no length."""
    text = quote(query_string, string.punctuation.replace("#", "")).replace("&amp;", "&")
    query = "&".join(filter(_is_ours, text.split("&")))
    if len(query) > MAX_LINK:
        problem = tn(
            "the link's pattern takes {count} character: the limit is {most}",
            "the link's pattern takes {count} characters: the limit is {most}",
            len(query),
            most=MAX_LINK,
        )
        raise RefusalError(problem, Code.OVER_LIMIT)
    return query


def _is_ours(part: str) -> bool:
    """A link may be cut even inside the name of its first parameter."""
    return any(f"{name}=".startswith(part[: len(name) + 1] or "&") for name in _PARAMETERS)


def pattern_in(query: str) -> Pattern:
    """Reading one is a job."""
    return links.pattern_in(query, services().library.pattern)


def pasted(content: str | bytes) -> Pattern:
    """The pattern in a file or a link. Reading one is a job."""
    return links.parse(content, services().library.pattern)

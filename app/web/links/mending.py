"""Putting right what browsers, chat apps and people do to a link on its way."""

import re
from contextlib import suppress

from engine.errors import LifeError
from engine.rules import Rule

LEFT_BY_CHAT_APPS = "/.,;:!)]}>*_~'\"’”… "

_COMMENTS = re.compile(r"(?:\s*+#.*+)*+\s*+")
# The line break after a header often becomes a space, or is lost altogether.
_HEADER = re.compile(
    r"(?im)(?P<size>x *+= *+[0-9]++[ ,;]++y *+= *+[0-9]++)"
    r"(?:[ ,;]++rule *+= *+(?P<rule>B3/S23(?=[0-3bo][0-9bo]*+[$!])|.*?(?=$| [\w.]*+[$!])))?"
)
_MOST_LEFT = 4


def mended_rule(text: str) -> str:
    """The first spelling that is a rule, or failing that the plainest.

    A space may have been the `+` of `T20+5,14`, and a last `*` may be that of `K40,20*`.
    """
    plainest = text.rstrip(LEFT_BY_CHAT_APPS)
    ends = range(min(len(text), len(plainest) + _MOST_LEFT), len(plainest) - 1, -1)
    for trimmed in (text[:end].lstrip() for end in ends):
        for spelling in dict.fromkeys([trimmed.replace(" ", "+"), trimmed]):
            with suppress(LifeError):
                Rule.parse(spelling)
                return spelling
    return plainest


def mended_rle(text: str, rule: str) -> tuple[str, bool]:
    """The text with a header on a line of its own, and whether it came with one.

    A `rule` that is given takes the place of the header's.
    """
    text = text.replace("\r\n", "\n")
    start = _COMMENTS.match(text).end()  # type: ignore[union-attr]
    header = _HEADER.match(text, start)
    size, cells = (header["size"], text[header.end() :]) if header else ("x=0,y=0", text[start:])
    if not rule and header and header["rule"]:
        rule = mended_rule(header["rule"])
    if "!" not in cells:  # after which nothing counts
        cells = cells.rstrip(LEFT_BY_CHAT_APPS)
    line = f"{size}, rule = {rule}" if rule else size
    return f"{text[:start]}{line}\n{cells.lstrip()}", header is not None

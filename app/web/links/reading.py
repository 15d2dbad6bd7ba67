"""The pattern that a link holds, after whatever browsers, chat apps and people did to it."""

import re
import string
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, quote

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LINK
from app.web.services import services
from engine.analysis import name_of
from engine.errors import LifeError, LimitError
from engine.formats import parse
from engine.geometry import centred
from engine.pattern import Pattern
from engine.rules import Rule

LEFT_BY_CHAT_APPS = "/.,;:!)]}>*_~'\"’”… "
APGCODE = re.compile(r"x[spq][0-9]+_[0-9a-z]+")
_PARAMETERS = ("pattern", "rle", "rule")
_LIKE_AN_APGCODE = re.compile(r"x[spq][0-9]")
# A link has no lines for its reader to count.
_LINE_NUMBER = re.compile(r"^line [0-9]+: ")
_COMMENTS = re.compile(r"(?:\s*+#.*+)*+\s*+")
# The line break after a header often becomes a space, or is lost altogether.
_HEADER = re.compile(
    r"(?im)(?P<size>x *+= *+[0-9]++[ ,;]++y *+= *+[0-9]++)"
    r"(?:[ ,;]++rule *+= *+(?P<rule>B3/S23(?=[0-3bo][0-9bo]*+[$!])|.*?(?=$| [\w.]*+[$!])))?"
)
_MOST_LEFT = 4


def query_in(query_string: bytes) -> str:
    """Those parameters alone, spelled as they came, so that passing them on adds no length."""
    text = quote(query_string, string.punctuation.replace("#", "")).replace("&amp;", "&")
    query = "&".join(part for part in text.split("&") if part.partition("=")[0] in _PARAMETERS)
    if len(query) > MAX_LINK:
        problem = f"the link's pattern takes {len(query):,} characters: the limit is {MAX_LINK:,}"
        raise RefusalError(problem, Code.OVER_LIMIT)
    return query


def pattern_in(query: str) -> Pattern:
    """Reading one is a job."""
    fields = dict(parse_qsl(query, keep_blank_values=True))
    if "pattern" in fields and "rle" in fields:
        raise RefusalError("the link has both `pattern` and `rle`: it may have only one")
    name, rle = fields.get("pattern", "").strip().rstrip(LEFT_BY_CHAT_APPS), fields.get("rle", "")
    rule = _mended_rule(fields["rule"]) if fields.get("rule") else ""
    if _LIKE_AN_APGCODE.match(name):
        return _from_apgcode(name, rule)
    if name:
        return _under(rule, services().library.pattern(name))
    if rle.strip():
        return _from_rle(rle, rule)
    if "rle" in fields:
        raise RefusalError("the link's `rle` is empty: if it began with #, write each # as %23")
    raise RefusalError("the link names no pattern: it needs `pattern` or `rle`")


def _from_apgcode(code: str, rule: str) -> Pattern:
    if not APGCODE.fullmatch(code):
        raise RefusalError(f"{code[:40]!r} is not one whole apgcode")
    pattern = _under(rule, _parsed(code, "apgcode"))
    if name := name_of(code, pattern.rule):
        return replace(pattern, name=name[0].upper() + name[1:], comments=(code,))
    return pattern


def _from_rle(text: str, rule: str) -> Pattern:
    mended, has_header = _mended_rle(text, rule)
    pattern = _parsed(mended, "RLE")
    bounds = pattern.cells.bounds
    if has_header or "#CXRLE" in text or not (bounds and pattern.rule.grid):
        return pattern
    # With no size to go by, it has been read into the grid's corner.
    return replace(pattern, cells=pattern.cells.at(*centred(bounds.width, bounds.height)[:2]))


def _under(rule: str, pattern: Pattern) -> Pattern:
    return pattern.with_rule(rule) if rule else pattern


def _parsed(text: str, kind: str) -> Pattern:
    try:
        return parse(text)
    except LimitError:
        raise
    except LifeError as error:
        problem = _LINE_NUMBER.sub("", str(error))
        raise LifeError(f"its {kind} cannot be read: {problem}") from None


def _mended_rule(text: str) -> str:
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


def _mended_rle(text: str, rule: str) -> tuple[str, bool]:
    """The text with a header on a line of its own, and whether it came with one.

    A `rule` that is given takes the place of the header's.
    """
    text = text.replace("\r\n", "\n")
    start = _COMMENTS.match(text).end()  # type: ignore[union-attr]
    header = _HEADER.match(text, start)
    size, cells = (header["size"], text[header.end() :]) if header else ("x=0,y=0", text[start:])
    if not rule and header and header["rule"]:
        rule = _mended_rule(header["rule"])
    if "!" not in cells:  # after which nothing counts
        cells = cells.rstrip(LEFT_BY_CHAT_APPS)
    line = f"{size}, rule = {rule}" if rule else size
    return f"{text[:start]}{line}\n{cells.lstrip()}", header is not None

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
from engine.rules import LIFE, Rule

LEFT_BY_CHAT_APPS = "/.,;:!)]}>*_~'\"’”… "
APGCODE = re.compile(r"x[spq][0-9]+_[0-9a-z]+")
_PARAMETERS = ("length", "pattern", "rle", "rule")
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
    query = "&".join(filter(_is_ours, text.split("&")))
    if len(query) > MAX_LINK:
        problem = f"the link's pattern takes {len(query):,} characters: the limit is {MAX_LINK:,}"
        raise RefusalError(problem, Code.OVER_LIMIT)
    return query


def _is_ours(part: str) -> bool:
    """A link may be cut even inside the name of its first parameter."""
    return any(f"{name}=".startswith(part[: len(name) + 1] or "&") for name in _PARAMETERS)


def pattern_in(query: str) -> Pattern:
    """Reading one is a job."""
    fields = dict(parse_qsl(query, keep_blank_values=True))
    if "pattern" in fields and "rle" in fields:
        raise RefusalError("the link has both `pattern` and `rle`: it may have only one")
    name, rle = fields.get("pattern", "").strip().rstrip(LEFT_BY_CHAT_APPS), fields.get("rle", "")
    if fields.get("length", str(len(name))) != str(len(name)):
        raise RefusalError("the link is cut off: its `pattern` does not have its `length`")
    rule, mark, file = fields.get("rule", "").partition("@RULE")
    rule = _mended_rule(rule.strip("\n")) if rule else ""
    if rle.strip():
        return _from_rle(f"{rle}\n{mark}{file}", rule)
    rule += mark and f"\n{mark}{file}"
    if re.match("x[spq][0-9]", name):
        return _from_apgcode(name, rule)
    if name:
        pattern = services().library.pattern(name)
        return pattern.with_rule(rule) if rule else pattern
    if "rle" in fields:
        raise RefusalError("the link's `rle` is empty: if it began with #, write each # as %23")
    raise RefusalError("the link names no pattern: it needs `pattern` or `rle`. Is it cut off?")


def _from_apgcode(code: str, rule: str) -> Pattern:
    if not APGCODE.fullmatch(code):
        raise RefusalError(f"{code[:40]!r} is not one whole apgcode")
    pattern = _parsed(code, "apgcode").with_rule(rule or LIFE)
    if name := name_of(code, pattern.rule):
        return replace(pattern, name=name[0].upper() + name[1:], comments=(code,))
    return pattern


def _from_rle(text: str, rule: str) -> Pattern:
    """A `rule` that is given takes the place of the header's."""
    text = text.replace("\r\n", "\n")
    start = _COMMENTS.match(text).end()  # type: ignore[union-attr]
    header = _HEADER.match(text, start)
    size, cells = (header["size"], text[header.end() :]) if header else ("x=0,y=0", text[start:])
    if not rule and header and header["rule"]:
        rule = _mended_rule(header["rule"])
    line = f"{size}, rule = {rule}" if rule else size
    pattern = _parsed(f"{text[:start]}{line}\n{cells.lstrip()}", "RLE")
    if "!" not in re.sub("#.*", "", cells.partition("@RULE")[0]):
        raise RefusalError("the link is cut off: its RLE has no closing !, which is written %21")
    bounds = pattern.cells.bounds
    if header or "#CXRLE" in text or not (bounds and pattern.rule.grid):
        return pattern
    # With no size to go by, it has been read into the grid's corner.
    return replace(pattern, cells=pattern.cells.at(*centred(bounds.width, bounds.height)[:2]))


def _parsed(text: str, kind: str) -> Pattern:
    try:
        return parse(text)
    except LimitError:
        raise
    except LifeError as error:
        problem = re.sub("^line [0-9]+: ", "", str(error))  # a link has no lines to count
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

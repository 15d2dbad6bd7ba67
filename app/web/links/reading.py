"""The pattern that a link holds. Reading one is a job."""

import re
from dataclasses import replace

from app.protocol.errors import RefusalError
from app.web.links.mending import LEFT_BY_CHAT_APPS, mended_rle, mended_rule
from app.web.links.query import fields_of
from app.web.services import services
from engine.analysis import name_of
from engine.errors import LifeError, LimitError
from engine.formats import parse
from engine.geometry import centred
from engine.pattern import Pattern

APGCODE = re.compile(r"x[spq][0-9]+_[0-9a-z]+")
_LIKE_AN_APGCODE = re.compile(r"x[spq][0-9]")
# A link has no lines for its reader to count.
_LINE_NUMBER = re.compile(r"^line [0-9]+: ")


def pattern_in(query: str) -> Pattern:
    fields = fields_of(query)
    if "pattern" in fields and "rle" in fields:
        raise RefusalError("the link has both `pattern` and `rle`: it may have only one")
    name, rle = fields.get("pattern", "").strip().rstrip(LEFT_BY_CHAT_APPS), fields.get("rle", "")
    rule = mended_rule(fields["rule"]) if fields.get("rule") else ""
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
    mended, has_header = mended_rle(text, rule)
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

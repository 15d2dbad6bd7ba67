"""The pattern that a link holds, after whatever browsers, chat apps and people did to it.

That is one of our own frozen links, a page of the atlas, or the address of an object or a soup on
Catagolue. Each says all that there is to know, so nothing is ever fetched.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias
from urllib.parse import parse_qsl, unquote

from engine import formats, library
from engine.analysis import name_of
from engine.annotations import Look
from engine.errors import LifeError, LimitError
from engine.geometry import centred
from engine.pattern import Pattern
from engine.rules import LIFE, Rule
from engine.search import Recipe
from engine.words import t

Named: TypeAlias = Callable[[str], Pattern]  # what opens a library id

LEFT_BY_CHAT_APPS = "/.,;:!)]}>*_~'\"’”… "
APGCODE = re.compile(r"x[spq][0-9]+_[0-9a-z]+")
_COMMENTS = re.compile(r"(?:\s*+#.*+)*+\s*+")
# The line break after a header often becomes a space, or is lost altogether.
_HEADER = re.compile(
    r"(?im)(?P<size>x *+= *+[0-9]++[ ,;]++y *+= *+[0-9]++)"
    r"(?:[ ,;]++rule *+= *+(?P<rule>B3/S23(?=[0-3bo][0-9bo]*+[$!])|.*?(?=$| [\w.]*+[$!])))?"
)
_MOST_LEFT = 4
_LONGEST_MESSAGE = 2**16
# On a line that is no comment, since a file's notes may say where it came from.
_LINK = re.compile(
    r"(?im)^(?![ \t]*+[#!])[^\n]*?(?P<link>(?<![\w.-])(?:"
    r"(?:https?://)?(?:catagolue\.(?:hatsya|appspot)\.com|gol\.hatsya\.co\.uk)/(?P<path>[^\s?#]*+)"
    r"|https?://[^\s?]{1,500}+\?(?=(?:[^\s#?]*?[&;])?(?:pattern|rle)=)(?P<query>[^\s#<>\[\]]*+)"
    r"|(?:https?://[^\s?#]{1,500}?|(?<!\S))/patterns/(?P<page>[\w%'+-]++)(?!/\w)"
    r")\S*+)"
)
_OBJECT = re.compile(r"object/(?P<code>[^/]+)(?:/(?P<rule>[^/]+))?(?:/.*)?")
_SOUP = re.compile(r"hashsoup/(?P<symmetry>[^/]+)/(?P<seed>[^/]*)(?P<last>[0-9])/(?P<rule>[^/]+)")


def parse(content: str | bytes, named: Named = library.pattern) -> Pattern:
    """A pattern from the content of a file, in any supported format, or from a link."""
    return linked(content, named) or formats.parse(content)


def linked(content: str | bytes, named: Named = library.pattern) -> Pattern | None:
    """That of the first link in a message, unless the message holds a pattern or a rule file."""
    if len(content) > _LONGEST_MESSAGE:
        return None
    text = content.decode(errors="replace") if isinstance(content, bytes) else content
    if "/" not in text or "\0" in text or not (found := _LINK.search(text)):
        return None
    if any(formats.patterns_in(text.replace(found["link"], "link"), 1)):
        return None
    if found["page"]:
        return named(unquote(found["page"]).rstrip(LEFT_BY_CHAT_APPS))
    if found["path"] is None:
        return pattern_in(found["query"].replace("&amp;", "&"), named)
    return _from_catagolue(
        re.split(r"[\]\[<>)]", unquote(found["path"]))[0].rstrip(LEFT_BY_CHAT_APPS)
    )


def _from_catagolue(path: str) -> Pattern:
    if not (page := _OBJECT.fullmatch(path) or _SOUP.fullmatch(path)):
        raise LifeError(t("that Catagolue page is not of one object or one soup"))
    rule = page["rule"] or LIFE.name
    # Its names for other families of rules are not ours, and could be misread.
    if rule != LIFE.name and not re.fullmatch("b[-0-8a-z]*s[-0-8a-z]*", rule):
        raise LifeError(
            t("Catagolue's rule {rule} cannot be read: only B/S rules can", rule=repr(rule[:40]))
        )
    if page.re is _SOUP:
        return Recipe(rule, page["seed"], page["symmetry"]).soup(int(page["last"]))
    if not re.match("x[spq][0-9]", page["code"]):
        raise LifeError(
            t(
                "{code} does not hold its cells: only the apgcode of a still life, "
                "an oscillator or a spaceship does. Paste the RLE from its page instead",
                code=repr(page["code"][:40]),
            )
        )
    return _from_apgcode(page["code"], rule)


def pattern_in(query: str, named: Named) -> Pattern:
    """The query is all that follows the `?` of a frozen link."""
    fields = dict(parse_qsl(query, keep_blank_values=True))
    pattern = _named_by(fields, named)
    if "look" not in fields:
        return pattern
    look = Look.parse(fields["look"].rstrip(LEFT_BY_CHAT_APPS))
    return replace(pattern, annotations=pattern.annotations.with_look(look))


def _named_by(fields: dict[str, str], named: Named) -> Pattern:
    if "pattern" in fields and "rle" in fields:
        raise LifeError(t("the link has both `pattern` and `rle`: it may have only one"))
    name, rle = fields.get("pattern", "").strip().rstrip(LEFT_BY_CHAT_APPS), fields.get("rle", "")
    if fields.get("length", str(len(name))) != str(len(name)):
        raise LifeError(t("the link is cut off: its `pattern` does not have its `length`"))
    rule, mark, file = fields.get("rule", "").partition("@RULE")
    rule = _mended_rule(rule.strip("\n")) if rule else ""
    if rle.strip():
        return _from_rle(f"{rle}\n{mark}{file}", rule)
    rule += mark and f"\n{mark}{file}"
    if re.match("x[spq][0-9]", name):
        return _from_apgcode(name, rule)
    if name:
        pattern = named(name)
        return pattern.with_rule(rule) if rule else pattern
    if "rle" in fields:
        raise LifeError(t("the link's `rle` is empty: if it began with #, write each # as %23"))
    raise LifeError(t("the link names no pattern: it needs `pattern` or `rle`. Is it cut off?"))


def _from_apgcode(code: str, rule: str) -> Pattern:
    if not APGCODE.fullmatch(code):
        raise LifeError(t("{code} is not one whole apgcode", code=repr(code[:40])))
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
        raise LifeError(t("the link is cut off: its RLE has no closing !, which is written %21"))
    bounds = pattern.cells.bounds
    if header or "#CXRLE" in text or not (bounds and pattern.rule.grid):
        return pattern
    # With no size to go by, it has been read into the grid's corner.
    return replace(pattern, cells=pattern.cells.at(*centred(bounds.width, bounds.height)[:2]))


def _parsed(text: str, kind: str) -> Pattern:
    try:
        return formats.parse(text)
    except LimitError:
        raise
    except LifeError as error:
        problem = error.without_line or error  # a link has no lines to count
        raise LifeError(
            t("its {format} cannot be read: {problem}", format=kind, problem=problem)
        ) from None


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

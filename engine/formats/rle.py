"""Run-length encoding, with Golly's `#CXRLE` line for position and generation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from engine.cells.cells import Cells
from engine.errors import LifeError
from engine.formats.header import Header, tagged_lines
from engine.formats.runs import DIGITS, Alphabet, NotACellError, Runs, read_cells
from engine.formats.text import decode, end_of_comments, error_at
from engine.geometry import Rect, centred
from engine.limits import MAX_HEADER_BYTES
from engine.pattern import Pattern
from engine.rules import Rule

SEVERAL = "The text holds several patterns. This is the first."
_BARE = re.compile(rb"(?=[0-9$\s]*+[bo.A])[0-9bo.A\s]*+(?:!|\$[0-9bo.A$\s]*+(?:!|\Z))")
_STATES = Alphabet(
    b"b.", b"o", b"$", space=b" \t\n", comment=b"#", end=b"!", digits=DIGITS, prefixes=b"pqrstuvwxy"
)
_TWO_STATES = _STATES._replace(alive=b"oAxy")
_SPARE_LETTERS = set(b"opqrstuvwxyz")

# The size line, `x = 3, y = 3, rule = B3/S23`, has to be told from prose that looks like it.
_SIZE = re.compile(
    rb"(?im)^[ \t]*+[#!][^\n]*+"  # a comment, in which nothing counts
    rb"|(?:\b|(?<=select all))x *+= *+(?P<width>[0-9]{1,20})"
    rb"[ \t,;]++y *+= *+(?P<height>[0-9]{1,20})"
)
_KEY = rb"[ \t,;]{1,20}+[a-z]\w{0,20}+[ \t]{0,20}+=(?!=)"
# A value reaches the next key or the end of the line, unless the cells follow on the same line.
_FIELD = re.compile(
    rb"(?im)[ \t,;]*+(?P<key>[a-z]\w*+)[ \t]*+=[ \t]*+"
    rb"(?P<value>[^\n$!#]{0,600}?(?=%s|$)|\S++)" % _KEY
)
_PUNCTUATION = re.compile(rb"[ \t,;]*+")
_CELLS = re.compile(
    rb"(?:\s|#[^\n]*+)*+(?:[\w.*]*+\$|[0-9bo.A-X\s]{0,80}+(?:[$!]|\Z)|[0-9bo.A-X\s]{80}|[0-9]++\w!)"
)
_LONGEST_NUMBER = 100  # with the spaces before it
_LINE_START = re.compile(rb"(?i)\s*+(?:code: *+select all *+)?")


class SizeLine(NamedTuple):
    start: int
    end: int
    width: int
    height: int
    rule: str


def size_lines(text: bytes) -> Iterator[SizeLine]:
    """Those that cells follow. Failing any, the first that has a line to itself."""
    doubtful, is_any_sure, end = None, False, MAX_HEADER_BYTES
    at, reach = 0, min(text.rfind(b"=", 0, end) + _LONGEST_NUMBER, end)
    while size := _SIZE.search(text, at, reach):
        at, rule = size.end(), b""
        if not size["width"]:
            continue
        while field := _FIELD.match(text, at, end):
            is_rule = b"rulestring".startswith(field["key"].lower()) or field["key"] == b"rules"
            at, rule = field.end(), field["value"] if is_rule else rule
        at = _PUNCTUATION.match(text, at, end).end()  # type: ignore[union-attr]
        width, height = map(int, size.groups())
        line = SizeLine(size.start(), at, width, height, decode(rule).strip(" \t,;"))
        if _CELLS.match(text, at, end):
            is_any_sure = True
            yield line
        elif not doubtful and _is_alone(text, line):
            doubtful = line
    if doubtful and not is_any_sure:
        yield doubtful


def _is_alone(text: bytes, line: SizeLine) -> bool:
    before = text[max(line.start - 200, 0) : line.start].rpartition(b"\n")[2]
    return bool(_LINE_START.fullmatch(before)) and text[line.end : line.end + 1] in b"\n#"


def is_bare(head: bytes) -> bool:
    """Whether the cells begin at once, with no size line."""
    start = end_of_comments(head)
    is_picture = re.compile(rb"[.o\s]*+(?<=\s)!").match(head, start)
    return bool(_BARE.match(head, start) and not is_picture)


def recognises(head: bytes) -> bool:
    return is_bare(head) or any(size_lines(head))


def read(text: bytes) -> Pattern:
    size = next(size_lines(text), None)
    start = size.end if size else end_of_comments(text)
    header, position = _read_comments(text[:start])
    width, height = (size.width, size.height) if size else (0, 0)
    if size and size.rule:
        header.set_rule(size.rule)
    x, y = position or _placement(header, width, height)
    cells, runs = _read_cells(text, start, header.rule, Rect(x, y, width, height))
    if not runs.finished:
        if runs.inside_count or runs.rows < height:
            where = "inside a count" if runs.inside_count else f"after {runs.rows} of {height} rows"
            problem = f"the file is cut off: it ends {where}, with no !"
            raise error_at(text, len(text.rstrip()), problem)
        header.notices.append("The RLE has no closing !, so its end may have been cut off.")
    afterword = text[runs.end : runs.end + MAX_HEADER_BYTES]
    if any(size_lines(afterword)):
        header.notices.append(SEVERAL)
    else:
        header.comments += [note.strip() for tag, note in tagged_lines(afterword) if tag == "C"]
    return header.pattern(cells, (x, y))


def _read_comments(text: bytes) -> tuple[Header, tuple[int, int] | None]:
    header, position = Header(), None
    for tag, rest in tagged_lines(text):
        if tag == "CXRLE":
            if generation := re.search(r"Gen *= *(\S*)", rest):
                header.set_generation(generation[1])
            if match := re.search(r"Pos *= *(-?[0-9]{1,40}) *, *(-?[0-9]{1,40})", rest):
                position = int(match[1]), int(match[2])
            elif "Pos" in rest:
                raise LifeError(f"cannot read the position in #CXRLE {rest[:60]!r}")
        elif tag == "r":
            header.set_rule(rest)
        elif tag not in ("P", "R"):  # positions from other programs, which Golly ignores too
            header.add_tagged(tag, rest)
    return header, position


def _placement(header: Header, width: int, height: int) -> tuple[int, int]:
    """As in Golly: the origin on the plane; on a grid, the middle if the stated size fits."""
    if header.rule.grid is None:
        return 0, 0
    box, grid = centred(width, height), header.rule.grid
    return (box if box.area and grid.rect.contains(box) else centred(grid.width, grid.height))[:2]


def _read_cells(text: bytes, start: int, rule: Rule, stated: Rect) -> tuple[Cells, Runs]:
    alphabet = _STATES if rule.states > 2 else _TWO_STATES
    try:
        return read_cells(text, start, alphabet, stated[:2], rule)
    except NotACellError:
        if rule.states == 2 and (found := _read_other_letters(text, start, stated)):
            return found
        raise


def _read_other_letters(text: bytes, start: int, stated: Rect) -> tuple[Cells, Runs] | None:
    """Some files mark parts with p to z, or use one other mark throughout in place of o.

    Prose and damage are letters too, so the result must be whole and fit the stated size.
    """
    sample = re.sub(rb"#.*", b"", text[start : start + MAX_HEADER_BYTES]).partition(b"!")[0]
    marks = set(re.sub(rb"[0-9$\sb.]", b"", sample))
    live = bytes(marks - {ord("B")})
    is_one_mark = len(live) == 1 and (live.islower() or live in b"O*")
    if marks <= _SPARE_LETTERS or is_one_mark:
        with suppress(NotACellError):
            alphabet = _STATES._replace(dead=b"bB.", alive=live, prefixes=b"")
            cells, runs = read_cells(text, start, alphabet, stated[:2])
            if runs.finished and stated.contains(cells.bounds):
                return cells, runs
    return None

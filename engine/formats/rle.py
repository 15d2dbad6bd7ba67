"""Run-length encoding, with Golly's `#CXRLE` line for position and generation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint8, uint64

from engine.cells.cells import Cells
from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y
from engine.errors import LifeError
from engine.formats.header import Header, carried, join_lines, tagged_lines, tagged_notes
from engine.formats.runs import DIGITS, LETTERS, Alphabet, NotACellError, Runs, read_cells
from engine.formats.text import decode, end_of_comments, error_at, too_large_for
from engine.formats.writer import Writer, beyond_golly
from engine.geometry import Rect, centred
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.limits import MAX_HEADER_BYTES, MAX_TEXT_BYTES, MAX_WORDS
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease, empty, report
from engine.words import t, tn

SEVERAL = t("The text holds several patterns. This is the first.")
_BARE = re.compile(rb"(?=[0-9$\s]*+[bo.A])[0-9bo.A\s]*+(?:!|\$[0-9bo.A$\s]*+(?:!|\Z))")
_STATES = Alphabet(
    b"b.", b"o", b"$", space=b" \t\n", comment=b"#", end=b"!", digits=DIGITS, prefixes=b"pqrstuvwxy"
)
_TWO_STATES = _STATES._replace(alive=b"oAxy")
_SPARE_LETTERS = set(b"opqrstuvwxyz")
_MOST_BYTES_A_WORD = 192  # two for each cell, two counts of 20 digits, and line ends
_COLUMNS = 70
_DEAD, _LIVE, _EMPTY, _ROW, _END, _A, _FIRST_PREFIX, _NEWLINE, _ZERO = b"bo.$!Ap\n0"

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
    header = _read_comments(text[:start])
    width, height = (size.width, size.height) if size else (0, 0)
    if size and size.rule:
        header.set_rule(size.rule)
    x, y = header.position or _placement(header, width, height)
    cells, runs = _read_cells(text, start, header.rule, Rect(x, y, width, height))
    if not runs.finished:
        if not size or (cells and not height):
            raise LifeError(t("the RLE has neither its size nor a closing !, so it may be cut off"))
        if runs.inside_count or runs.rows < height:
            problem = (
                t("the file is cut off: it ends inside a count, with no !")
                if runs.inside_count
                else tn(
                    "the file is cut off: it ends after {rows} of {count} row, with no !",
                    "the file is cut off: it ends after {rows} of {count} rows, with no !",
                    height,
                    rows=runs.rows,
                )
            )
            raise error_at(text, len(text.rstrip()), problem)
        header.notices.append(t("The RLE has no closing !, so its end may have been cut off."))
    afterword = text[runs.end : runs.end + MAX_HEADER_BYTES]
    if any(size_lines(afterword)):
        header.notices.append(SEVERAL)
    else:
        header.comments += [note for tag, note in tagged_lines(afterword) if tag == "C"]
    return header.pattern(cells, (x, y))


def _read_comments(text: bytes) -> Header:
    header = Header()
    for tag, rest in tagged_lines(text):
        if tag == "CXRLE":
            if generation := re.search(r"Gen *= *(\S*)", rest):
                header.set_generation(generation[1])
            if match := re.search(r"Pos *= *(-?[0-9]{1,40}) *, *(-?[0-9]{1,40})", rest):
                header.position = int(match[1]), int(match[2])
            elif "Pos" in rest:
                raise LifeError(
                    t("cannot read the position in #CXRLE {text}", text=repr(rest[:60]))
                )
        elif tag == "r":
            header.set_rule(rest)
        elif tag not in ("P", "R"):  # positions from other programs, which Golly ignores too
            header.add_tagged(tag, rest)
    return header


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


def write(pattern: Pattern) -> bytes:
    bounds = pattern.cells.bounds or Rect(0, 0, 0, 0)
    generation = f" Gen={pattern.generation}" if pattern.generation else ""
    size = f"x = {bounds.width}, y = {bounds.height}, rule = {pattern.rule.full_name}"
    place = f"#CXRLE Pos={bounds.x},{bounds.y}{generation}"
    head = join_lines([place, *tagged_notes(pattern), size])
    if pattern.cells.count_words() > MAX_WORDS:
        raise too_large_for("RLE")
    words = pattern.cells.words()
    report(0.5)
    tail = carried(pattern.rule)
    room = MAX_TEXT_BYTES - len(head) - len(tail)
    body = empty((min(room, _MOST_BYTES_A_WORD * (len(words) + 1)),), np.uint8)
    states = np.empty(0, np.uint8)
    if pattern.rule.states > 2:
        from engine.universes.states.listing import states_of  # which compiles on first use

        states = states_of(pattern.cells, words)
    length = _encode(words, states, bounds.x, bounds.y, body)
    if length > len(body):
        raise too_large_for("RLE")
    with Lease(length):
        return b"".join([head, body[:length].data, tail])


@inline
def _append_run(out: Any, cursor: tuple[int, int], run: Any, tag: int) -> tuple[int, int]:
    """A cursor is (bytes written, column). A tag may have a prefix in its second byte."""
    if not run:
        return cursor
    (at, column), digits, rest = cursor, 0, run if run > uint64(1) else uint64(0)
    while rest:
        digits, rest = digits + 1, rest // uint64(10)
    length = digits + 1 + (tag > 255)
    wraps = column + length > _COLUMNS
    if at + length + 2 > len(out):
        return len(out) + 1, 0
    out[at] = _NEWLINE
    at += wraps
    for place in range(digits - 1, -1, -1):
        out[at + place], run = _ZERO + int64(run % uint64(10)), run // uint64(10)
    out[at + digits] = tag >> 8
    out[at + length - 1] = tag
    return at + length, (0 if wraps else column) + length


@inline
def _tag(state: int) -> int:
    prefix, letter = divmod(state - 1, LETTERS)
    return (_FIRST_PREFIX + prefix - 1 << 8 if prefix else 0) | _A + letter


@kernel(int64(WORDS, uint8[::1], int64, int64, uint8[::1]))
def _encode(words: Words, states: Any, left: int, top: int, out: Any) -> int:
    """`states` has each cell's, or is empty. A length past the end of `out` did not fit."""
    cursor, x, y, listed, blank = (0, 0), left, top, 0, _EMPTY if len(states) else _DEAD
    run, run_tag = 0, _LIVE  # cells that end at x and are still unwritten
    for index in range(len(words)):
        bits, row = uint64(words[index, BITS]), words[index, Y]
        while bits:
            offset = lowest_one(bits)
            start = words[index, X] + offset
            if len(states):
                length, tag, bits = 1, _tag(int64(states[listed])), bits & bits - uint64(1)
            else:
                length, tag = lowest_one(~(bits >> offset)), _LIVE
                bits &= bits + (uint64(1) << offset)
            if row != y or start != x or tag != run_tag:
                cursor, run = _append_run(out, cursor, uint64(run), run_tag), 0
                cursor = _append_run(out, cursor, uint64(row) - uint64(y), _ROW)
                gap = uint64(start) - uint64(x if row == y else left)
                cursor = _append_run(out, cursor, gap, blank)
            x, y, run, run_tag, listed = start + length, row, run + length, tag, listed + 1
    at = _append_run(out, _append_run(out, cursor, uint64(run), run_tag), uint64(1), _END)[0]
    if at < len(out):
        out[at] = _NEWLINE
    return at + 1


def _cautions(pattern: Pattern) -> Iterator[str]:
    bounds = pattern.cells.bounds
    return beyond_golly(bounds, is_too_long=bool(bounds and max(bounds[2:]) >= 2**31))


WRITERS = {"rle": Writer(write, _cautions)}

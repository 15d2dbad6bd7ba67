"""Find the patterns in a text, which may be a plain file, or a forum post with prose and markup.

A *passage* is the part of the text that holds one pattern. Passages must begin within the first
`MAX_HEADER_BYTES`.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from engine.formats import macrocell, mcell, points, rle
from engine.formats.known import reader_for
from engine.formats.sheets import is_row
from engine.formats.text import decode, end_of_comments
from engine.limits import MAX_HEADER_BYTES
from engine.supervisor import report

MAX_BLOCKS = 1000
_LONGEST_POST = 100_000  # a longer RLE is a file, in which no pictures are looked for

_COMMENT = rb"^[ \t]*+[#!][^\n]*+"
_OPENING = re.compile(rb"(?im)%s|(\[code[^\]\n]{0,40}\]|```(?:\w*+[ \t]*+$)?|`)" % _COMMENT)
_LOOSE_RLE = re.compile(rb"(?m)%s|(?<![^\s:(\"])((?:[0-9bo$]++[ \t]*+\n?[ \t]*+)++)(!?)" % _COMMENT)
_REST_OF_RLE = re.compile(rb"(?:[^!#]++|#[^\n]*+)*+!?")
_HASH_LINES_ABOVE = re.compile(rb"(?:\s*+[^\n]*#[ \t]*+(?=\n|\Z))*+")  # matched backwards
_PROSE = re.compile(
    rb"(?im)^(?![ \t]*+[#!]|[^\n]*(?<![a-np-wyz.])\.\.[.o*]"
    rb"|x[spq][0-9]++_)[^\n]*?"
    rb"\b(?!true\b|false\b|(?-i:[boxOX]++)\b)[a-z]{2}[^\n]*+"
)
_NEXT_LINE = re.compile(rb"\n?[^\n]*+")
_AXES = re.compile(rb"(?i)(?<![a-z])(?:y(?![a-z])|row)")
_THREE_ROWS = re.compile(rb"(?m)^(?:[ \t]*+\S[^\n]*+\n){2}[ \t]*+\S")
_ONLY_ROWS = re.compile(
    rb"(?im)(?:%s|[0-9hjkl]*+@!|[1-9][0-9]*+(?=[.O])|[-._o*x@#01,;$\s\x80-\xff]|true|false)*+"
    % _COMMENT
)
_END_OF_ROW = rb"[ \t,;][01][ \t,;]{1,20}+[01][ \t]{0,20}+(?:\n|\Z)"
_TABLE = re.compile(rb"%s[^\n]*%s" % (_END_OF_ROW, _END_OF_ROW))
# A script's fragments are not the pattern that it builds.
_PROGRAM = re.compile(rb"(?m)^(?:import \w|from [\w.]++ import |(?:local|const|var) \w++ *+=)")
_RULE = re.compile(
    rb"(?i)\b(?!B3/?S23\b)B[0-8][-0-8a-z]*+/S[-0-8a-z]*+|\brule *+[:=] *+[^\s,]++(?:,[^\s,]++)*+"
)


class Passage(NamedTuple):
    start: int
    end: int

    def head(self, text: bytes) -> bytes:
        return text[self.start : min(self.end, MAX_HEADER_BYTES)]

    def of(self, text: bytes) -> bytes:
        """With its lines numbered as they are in the whole text."""
        if self == (0, len(text)):
            return text
        return b"\n" * text.count(b"\n", 0, self.start) + text[self.start : self.end]


def passages(text: bytes) -> Iterator[Passage]:
    """In order, and without those that only repeat an earlier one, as a quotation does."""
    seen = set()
    for start, end, is_set_apart in islice(_parts(text), 2 * MAX_BLOCKS):
        report()
        for passage in _passages_in(text, Passage(start, end), is_set_apart):
            if (words := tuple(passage.head(text).split())) not in seen:
                seen.add(words)
                yield passage


def blocks(text: bytes) -> Iterator[Passage]:
    """What markup sets apart, whatever it holds."""
    parts = islice(_parts(text), 2 * MAX_BLOCKS)
    return (Passage(start, end) for start, end, is_set_apart in parts if is_set_apart)


def _passages_in(text: bytes, part: Passage, is_set_apart: bool) -> Iterator[Passage]:
    head = part.head(text)
    if macrocell.recognises(head) or mcell.recognises(head):
        yield part
    elif starts := _rle_starts(head):
        ends = [*(part.start + at for at in starts), part.end]
        yield from (Passage(*pair) for pair in pairwise(ends))
        if len(head) < _LONGEST_POST:
            yield from (one for one in _drawn(head, part) if not rle.recognises(one.head(text)))
    else:
        yield from [part] if is_set_apart and reader_for(head) else _drawn(head, part)


def _drawn(head: bytes, part: Passage) -> Iterator[Passage]:
    """Those that lie between a part's lines of prose, and are too regular to be more of it."""
    if _PROGRAM.search(head):
        return
    cuts = [0, *(at for line in _prose_lines(head) for at in line.span()), len(head)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        lines = head[start:end]
        is_regular = _ONLY_ROWS.fullmatch(lines) or _TABLE.search(lines)
        is_drawn = is_regular and _THREE_ROWS.search(lines) and not points.recognises(lines)
        if (is_drawn and reader_for(lines)) or points.is_declared(lines):
            yield Passage(part.start + start, part.end if end == len(head) else part.start + end)


def _prose_lines(text: bytes) -> Iterator[re.Match[bytes]]:
    """A row with a word in it is none, and nor is a list's heading: leaving them out misreads."""
    for line in _PROSE.finditer(text):
        above = text[text.rfind(b"\n", 0, max(line.start() - 1, 0)) + 1 : line.start()]
        below = _NEXT_LINE.match(text, line.end())[0]  # type: ignore[index]
        is_heading = _AXES.search(line[0]) and points.is_declared(line[0] + below)
        if not (is_heading or is_row(line[0], above) or is_row(line[0], below)):
            yield line


def rule_beside(text: bytes, passage: Passage) -> str | None:
    """A rule that the prose names, when the passage itself names none."""
    if passage == (0, len(text)) or re.search(rb"(?i)rule|#R", passage.of(text)[:MAX_HEADER_BYTES]):
        return None
    named = _RULE.search(text, 0, min(passage.start, MAX_HEADER_BYTES))
    return decode(named[0][:60]) if named else None


def _parts(text: bytes) -> Iterator[tuple[int, int, bool]]:
    """Cuts the text at its markup. A code block is set apart, and so is a text that has none."""
    at, head = 0, text[:MAX_HEADER_BYTES]
    has_markup = b"`" in head or b"[code" in head.lower()
    searched = 0 if has_markup else len(head)
    while opening := _OPENING.search(head, searched):
        searched = opening.end()
        if not (mark := opening[1]):
            continue
        closer = rb"(?i)\[/code\]" if mark.startswith(b"[") else mark[:3]
        closing = re.compile(closer).search(text, searched)
        if mark == b"`" and not closing:
            continue
        yield at, opening.start(), False
        end, at = closing.span() if closing else (len(text), len(text))
        # A lone `x` or `0` in a sentence is no picture.
        yield searched, end, mark != b"`" or bool(re.search(rb"[!_\n]", head[searched:end]))
        searched = at
    yield at, len(text), at == 0


def _rle_starts(text: bytes) -> list[int]:
    """Where each RLE begins, together with its comments."""
    headed = [line[:2] for line in rle.size_lines(text)]
    if rle.is_bare(text):
        headed = [(0, end_of_comments(text)), *headed]
    starts, at = [], 0
    for (start, body), (limit, _) in pairwise([*headed, (len(text), 0), (0, 0)]):
        starts += [_with_comments(text, at, found) for found in _loose_rles(text, at, start)]
        if start < len(text):
            # Notes may lie anywhere above a file's own size line.
            starts.append(_with_comments(text, at, start) if starts else 0)
            at = _REST_OF_RLE.match(text, body, limit).end()  # type: ignore[union-attr]
    return starts


def _loose_rles(text: bytes, start: int, end: int) -> Iterator[int]:
    """Those with no size line. One that may be the tail of a damaged RLE does not count."""
    if text.find(b"$", start, end) < 0 or _PROGRAM.search(text, start, end):
        return
    for found in _LOOSE_RLE.finditer(text, start, end):
        if found[2] and b"o" in found[1] and b"$" in found[1]:
            before = text[max(start, found.start() - 200) : found.start()]
            if not re.search(rb"[$=]|[bo][0-9]", b" ".join(before.split(b"\n")[-2:])):
                yield found.start()


def _with_comments(text: bytes, earliest: int, start: int) -> int:
    above = _HASH_LINES_ABOVE.match(text[earliest:start][::-1])
    return start - (above.end() if above else 0)

"""Plaintext (`.cells`), and pictures as people type them: a mark for each cell."""

import re
from collections.abc import Iterator

import numpy as np

from engine.errors import LifeError, LimitError
from engine.formats.header import carried, header_of_comments, join_lines, labelled_notes
from engine.formats.runs import Alphabet, read_cells
from engine.formats.text import MAX_TEXT_MB, end_of_comments, error_at
from engine.formats.writer import Writer
from engine.geometry import Rect
from engine.limits import MAX_GRID_SIDE, MAX_HEADER_BYTES, MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.supervisor import Lease
from engine.words import t, tc, tn

_DEAD_MARKS, _LIVE_MARKS, _BLANKS = b".-_", b"Oo*Xx@", b" \t"
_SYMBOLS = {"·": b".", "□": b".", "⬜": b".", "■": b"O", "●": b"O", "⬛": b"O", "\ufe0f": b""}
_ROW = re.compile(rb"[-._Oo*Xx@# \t]++(?:\n|\Z)")
_NOT_A_ROW_OF_HASHES = re.compile(rb"(?:[ \t]*+(?:![^\n]*+|#[-._# \t]*+[^\n]++)?+\n)*+")


def recognises(head: bytes) -> bool:
    head = _in_ascii(head)
    start, live = _start_and_live_marks(head)
    marks = set(re.sub(rb"!.*", b"", head[start:]))
    is_comment = live == b"#" and not marks <= set(b"#\n" + _DEAD_MARKS + _BLANKS)
    return bool(_ROW.match(head, start) and marks & set(live + b".") and not is_comment)


def read(text: bytes) -> Pattern:
    start = _start_and_live_marks(text)[0]
    header, text = header_of_comments(text[:start]), _in_ascii(text)
    start, live = _start_and_live_marks(text)
    comments = b"!" if live == b"#" else b"!#"
    sample = re.sub(b"[%s].*" % comments, b"", text[start : start + MAX_HEADER_BYTES])
    alphabet = Alphabet(_DEAD_MARKS + _BLANKS, live, comment=comments)
    indent = min(_indents(sample), default=0)
    if not set(sample) & set(_DEAD_MARKS):
        header.notices += _doubts_about_blanks(sample, set(sample) & set(live))
    elif gap := re.search(rb"\S[ \t]++\S", sample):
        if re.search(rb"\S\S", sample) or len(set(_indents(sample))) > 1:
            problem = t("a row has both dots and spaces: remove the spaces")
            raise error_at(text[:start] + sample, start + gap.start(), problem)
        alphabet, indent = alphabet._replace(dead=_DEAD_MARKS, space=_BLANKS), 0
    if sample.lstrip().startswith(b"#") and b"#" in text[:start]:
        header.notices.append(
            t("Lines with nothing but # and dots were read as cells, not comments.")
        )
    return header.unplaced_pattern(read_cells(text, start, alphabet, (-indent, 0))[0])


def _in_ascii(text: bytes) -> bytes:
    for symbol, mark in _SYMBOLS.items():
        if symbol.encode()[:1] in text:
            with Lease(2 * len(text)):
                text = text.replace(symbol.encode(), mark)
    return text


def _start_and_live_marks(text: bytes) -> tuple[int, bytes]:
    """A `#` begins a comment, unless no other mark stands for a live cell."""
    start = end_of_comments(text)
    rows = re.sub(rb"[!#].*", b"", text[start : start + MAX_HEADER_BYTES])
    if set(rows) & set(_LIVE_MARKS):
        return start, _LIVE_MARKS
    comments = _NOT_A_ROW_OF_HASHES.match(text, 0, start)
    assert comments
    return comments.end(), b"#"


def _indents(sample: bytes) -> list[int]:
    return list(map(len, re.findall(rb"(?m)^[ \t]*+(?=\S)", sample)))


def _doubts_about_blanks(sample: bytes, marks: set[int]) -> list[str]:
    """For a picture in which only a space can be a dead cell."""
    has_gaps = re.search(rb"\S[ \t]++\S", sample)
    if len(marks) > 1 and not has_gaps and len(set(_indents(sample))) == 1:
        first, second, *_ = sorted(map(chr, marks))
        raise LifeError(
            t(
                "either {first} or {second} could be the live cells: use . for dead",
                first=repr(first),
                second=repr(second),
            )
        )
    if has_gaps and not re.search(rb"\S\S", sample):
        return [t("Every space was read as a dead cell. If some only part the cells, use dots.")]
    return []


def write(pattern: Pattern) -> bytes:
    bounds = pattern.bounds or Rect(0, 0, 1, 1)
    lines = labelled_notes(pattern, "!", "!Rule: ")
    if pattern.rule.grid or pattern.rule.is_triangular:
        lines.append(f"!Position: {bounds.x},{bounds.y}")
    head, tail = join_lines(lines), carried(pattern.rule, b"!|")
    size = len(head) + bounds.area + bounds.height + len(tail)
    if size > MAX_TEXT_BYTES or max(bounds.width, bounds.height) > MAX_GRID_SIDE:
        raise LimitError(
            tn(
                "the pattern is too large for plaintext, which is limited to {count} cell a "
                "side and {megabytes} MB: save it as macrocell (.mc) instead",
                "the pattern is too large for plaintext, which is limited to {count} cells a "
                "side and {megabytes} MB: save it as macrocell (.mc) instead",
                MAX_GRID_SIDE,
                megabytes=MAX_TEXT_MB,
            )
        )
    with Lease(2 * size):
        picture = np.full((bounds.height, bounds.width + 1), ord("."), np.uint8)
        np.copyto(picture[:, :-1], ord("O"), where=pattern.cells.to_array(bounds))
        picture[:, -1] = ord("\n")
        return b"".join([head, picture.ravel().data, tail])


def _cautions(pattern: Pattern) -> Iterator[str]:
    if pattern.rule != LIFE:
        yield t(
            "Golly will run this file as {life}, not {rule}. RLE keeps the rule for it.",
            life=LIFE,
            rule=pattern.rule,
        )


WRITERS = {"cells": Writer(write, _cautions, tc("The format of .cells files", "plaintext"))}

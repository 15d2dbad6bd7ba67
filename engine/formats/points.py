"""A list of x and y for each live cell: Life 1.06, CSV, or pairs in brackets."""

import re
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np
from numba import int64

from engine.cells.cells import Cells
from engine.formats.header import carried, join_lines, labelled_notes
from engine.formats.life105 import read_header
from engine.formats.numbers import (
    HASH,
    NEWLINE,
    NO_NUMBER,
    peek,
    read_number,
    skip_line,
    skip_spaces,
)
from engine.formats.table import refuse_spreadsheet_errors
from engine.formats.text import TEXT, as_array, end_of_comments, error_at, too_large_for
from engine.kernels.compiler import kernel
from engine.limits import MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.supervisor import Lease, empty, gather, report

# These two are matched once punctuation has become white space.
_HEADING = re.compile(
    rb"(?i)\s*+(?:x[ \t]++y|col\w*+[ \t]++row|(y[ \t]++x|row[ \t]++col\w*+))[ \t]*+\n"
)
_POINT = re.compile(rb"\s*+[-+]?[0-9]++[ \t]++[-+]?[0-9]++[ \t]*+(\n|\Z)")
_PUNCTUATION = bytes.maketrans(b',;"([{)]}', b"      \n\n\n")
_LIFE_106 = re.compile(rb"\s*+#Life 1\.06")
_POINTS_AT_ONCE = 2000
_SHORTEST_LINE = len("0 0\n")


def is_declared(head: bytes) -> bool:
    """Whether the text says that it lists points."""
    body = head[end_of_comments(head) :].translate(_PUNCTUATION)
    return bool(_LIFE_106.match(head) or _HEADING.match(body + b"\n"))


def recognises(head: bytes) -> bool:
    body = head[end_of_comments(head) :]
    is_pair = _POINT.match(body.translate(_PUNCTUATION))
    pairs = [tuple(re.findall(rb"\w+", line)) for line in body.strip().split(b"\n", 5)[:5]]
    # Only a table repeats a pair of 0 and 1, or leaves a column empty.
    is_table = _is_binary(body) and (len(set(pairs)) < len(pairs) or _has_blank_fields(body))
    return is_declared(head) or bool(is_pair and not is_table)


def _is_binary(body: bytes) -> bool:
    return not re.search(rb"[-2-9]|[01]{2}", body)


def _has_blank_fields(body: bytes) -> bool:
    return bool(re.search(rb"(?m)^[ ]*+[,;]|[0-9][,;]{2}|[0-9][,;][ ]*+$", body))


def read(text: bytes) -> Pattern:
    refuse_spreadsheet_errors(text)
    header, start = read_header(text), end_of_comments(text)
    with Lease(2 * len(text)):
        body = text[start:].translate(_PUNCTUATION) + b"\n"
        heading = _HEADING.match(body)
        skipped = heading.end() if heading else 0
        numbers = as_array(body)[skipped:]
        count, fault = _scan(numbers, np.empty((0, 2), np.int64))
        if fault >= 0:
            problem = "expected an x and a y, each a whole number within ±2^62"
            raise error_at(text, start + skipped + fault, problem)
        report(0.4)
        points = empty((count, 2), np.int64)
        _scan(numbers, points)
    if not (heading or _LIFE_106.match(text)) and np.isin(points[:5], (0, 1)).all() and count < 5:
        header.notices.append("The two columns were read as x and y, not as a table of cells.")
    return header.pattern(Cells.from_points(points[:, ::-1] if heading and heading[1] else points))


@kernel(numba.types.UniTuple(int64, 2)(TEXT, int64[:, ::1]))
def _scan(text: Any, points: Any) -> tuple[int, int]:
    """Fills `points` as far as they fit. Returns their number, and where any fault is."""
    at = count = 0
    while at < len(text):
        start = at = skip_spaces(text, at)
        if peek(text, at) != NEWLINE and peek(text, at) != HASH:
            x, at = read_number(text, at)
            y, at = read_number(text, at)
            if NO_NUMBER in (x, y) or peek(text, at) != NEWLINE:
                return count, start
            if count < len(points):
                points[count, 0], points[count, 1] = x, y
            count += 1
        at = skip_line(text, at)
    return count, -1


def write_life106(pattern: Pattern) -> bytes:
    head = join_lines(["#Life 1.06", *labelled_notes(pattern, "#D ", "#R ")])
    return _write(pattern, "Life 1.06", head, b"%d %d\n", carried(pattern.rule, b"#|"))


def write_csv(pattern: Pattern) -> bytes:
    """Without notes, which a spreadsheet could take for formulas."""
    return _write(pattern, "CSV", b"x,y\n", b"%d,%d\n", b"")


def _write(pattern: Pattern, format_name: str, head: bytes, line: bytes, tail: bytes) -> bytes:
    if pattern.population * _SHORTEST_LINE > MAX_TEXT_BYTES:
        raise too_large_for(format_name)

    def pieces() -> Iterator[bytes]:
        yield head
        points, room = pattern.to_points(), MAX_TEXT_BYTES - len(head) - len(tail)
        for start in range(0, len(points), _POINTS_AT_ONCE):
            report(start / len(points))
            batch = points[start : start + _POINTS_AT_ONCE]
            lines = line * len(batch) % tuple(batch.ravel().tolist())
            if (room := room - len(lines)) < 0:
                raise too_large_for(format_name)
            yield lines
        yield tail

    with Lease() as lease:
        return gather(pieces(), lease)

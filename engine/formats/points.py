"""A list of x and y for each live cell: Life 1.06, CSV, or pairs in brackets."""

import re
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np
from numba import int64
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.formats import sheets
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
from engine.formats.sheets import Sheet, axes_in, is_row, require_whole, sheet_of
from engine.formats.text import TEXT, as_array, error_at, too_large_for
from engine.formats.writer import Writer, beyond_golly
from engine.kernels.compiler import inline, kernel
from engine.limits import MAX_COORDINATE, MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.supervisor import Lease, empty, gather, report
from engine.words import listed, t

_PUNCTUATION = bytes.maketrans(b',;"([{)]}', b"      \n\n\n")
# These are matched once punctuation has become white space.
_NUMBER = rb"[-+]?[0-9]++(?:\.[0-9]*+)?(?:[eE][-+]?[0-9]++)?"
_POINT = re.compile(rb"\s*+%s[ \t]++%s[ \t]*+(\n|\Z)" % (_NUMBER, _NUMBER))
_INDEXED_POINT = re.compile(rb"\s*+\S++[ \t]" + _POINT.pattern)
_LIFE_106 = re.compile(rb"\s*+#Life 1\.06")
_POINTS_AT_ONCE = 2000
_SHORTEST_LINE = len("0 0\n")
_X, _Y, _ALIVE, _OTHER = range(4)  # what a column holds
_DOT, _E, _MINUS, _SPACE, _ZERO = b".e- 0"


def is_declared(head: bytes) -> bool:
    """Whether the text says that it lists points."""
    return bool(_LIFE_106.match(head) or axes_in(sheet_of(head).names))


def recognises(head: bytes) -> bool:
    if not re.search(rb"(?i)[0-9y]|row", head):  # as in most pictures
        return False
    if _LIFE_106.match(head) or axes_in((sheet := sheet_of(head)).names):
        return True
    body = sheet.text[sheet.start :]
    first, second, *_ = *body.split(b"\n", 2), b""
    rows = _spaced(second if is_row(first, second) else body)
    if sheet.size or not (_INDEXED_POINT if sheet.index_width else _POINT).match(rows):
        return False
    pairs = [tuple(re.findall(r"[\w.]+", " ".join(row))) for row in sheet.sample]
    numbers = str(pairs).encode() if sheet.index_width else body
    is_binary = not re.search(rb"[-2-9]|1[01]|\+0*1", numbers)
    has_blank_fields = re.search(rb"(?m)^[ ]*+[,;]|[0-9][,;]{2}|[0-9][,;][ ]*+$", body)
    # Only a table repeats a pair of 0 and 1, or leaves a column empty.
    return not (is_binary and (len(set(pairs)) < len(pairs) or has_blank_fields))


def read(text: bytes) -> Pattern:
    require_whole(text)
    header, sheet = read_header(text), sheet_of(text)
    columns = _columns_of(sheet, header.notices)
    with Lease(3 * len(text)):
        body = _spaced(sheet.text[sheet.start :])
        if _ALIVE in columns:
            body = body.lower().replace(b"true", b"1   ").replace(b"false", b"0    ")
        count, fault = _scan(as_array(body), columns, np.empty((0, 2), np.int64))
        if fault >= 0:
            problem = t("expected an x and a y, each a whole number within ±2^62")
            if _ALIVE in columns:
                problem = t(
                    "expected an x and a y, each a whole number within ±2^62, "
                    "and 1 or 0 for alive or dead"
                )
            raise error_at(sheet.text, sheet.start + fault, problem)
        report(0.4)
        points = empty((count, 2), np.int64)
        _scan(as_array(body), columns, points)
    if not (sheet.names or _LIFE_106.match(text)):
        if count < 5 and np.isin(points, (0, 1)).all():
            header.notices.append(
                t("The two columns were read as x and y, not as a table of cells.")
            )
        elif not sheet.index_width and sheet.sample[0] == ["0", "1"]:
            header.notices.append(
                t("The first row was read as a cell, not as the columns' numbers.")
            )
    return header.pattern(Cells.from_points(points))


def _spaced(rows: bytes) -> bytes:
    """Of the same length. Where semicolons part the fields, a comma is a decimal point."""
    has_decimal_commas = re.match(rb"[^\n]{0,200}?(?:[0-9],0++;|;[0-9]++,0)", rows)
    return (rows.replace(b",", b".") if has_decimal_commas else rows).translate(_PUNCTUATION)


def _columns_of(sheet: Sheet, notices: list[str]) -> NDArray[np.int64]:
    """What each holds."""
    columns = [_ALIVE if name in sheets.ALIVE_NAMES else _OTHER for name in sheet.names] or [_X, _Y]
    x, y = axes_in(sheet.names) or (0, 1)
    columns[x], columns[y] = _X, _Y
    others = [name for name, holds in zip(sheet.names, columns, strict=False) if holds == _OTHER]
    if others := [name[:40] for name in others[:10] if name not in sheets.INDEX_NAMES]:
        notices.append(
            t("Every row was read as a cell, whatever its {columns}.", columns=listed(others))
        )
    if not axes_in(sheet.names) and (sheet.names or sheet.index_width):
        notices.append(
            t("The last two columns were read as x and y.")
            if sheet.index_width
            else t("The two columns were read as x and y.")
        )
    return np.array([_OTHER] * bool(sheet.index_width) + columns, np.int64)


@inline
def _read_whole(text: Any, start: int) -> tuple[int, int]:
    """As `read_number`, but it may be written as 12.0 or 1.2e+01."""
    value, at = read_number(text, start)
    if peek(text, at) not in (_DOT, _E, _E - 32) or value == NO_NUMBER:
        return value, at
    if peek(text, at - 1) <= _SPACE:
        return value, at
    first = last = at + (peek(text, at) == _DOT)
    while 0 <= peek(text, last) - _ZERO <= 9:
        last += 1
    power, at = read_number(text, last + 1) if peek(text, last) | 32 == _E else (0, last)
    value, is_whole = abs(value), 0 <= power <= 18
    for place in range(first, max(last, first + power) if is_whole else first):
        digit = peek(text, place) - _ZERO if place < last else 0
        if place < first + power:
            value = min(value, MAX_COORDINATE // 10 + 1) * 10 + digit
        elif digit:
            is_whole = False
    if not is_whole or value > MAX_COORDINATE:
        return NO_NUMBER, at
    return -value if peek(text, start) == _MINUS else value, skip_spaces(text, at)


@kernel(numba.types.UniTuple(int64, 2)(TEXT, int64[::1], int64[:, ::1]))
def _scan(text: Any, columns: Any, points: Any) -> tuple[int, int]:
    """Fills `points` as far as they fit. Returns their number, and where any fault is."""
    at = count = 0
    while at < len(text):
        start = at = skip_spaces(text, at)
        if peek(text, at) != NEWLINE and peek(text, at) != HASH:
            x, y, alive = 0, 0, 1
            for holds in columns:
                if holds == _OTHER:
                    value = 0 if peek(text, at) > _SPACE else NO_NUMBER
                    while peek(text, at) > _SPACE:
                        at += 1
                    at = skip_spaces(text, at)
                else:
                    value, at = _read_whole(text, at)
                if value == NO_NUMBER or (holds == _ALIVE and not 0 <= value <= 1):
                    return count, start
                x, y = value if holds == _X else x, value if holds == _Y else y
                alive &= value if holds == _ALIVE else 1
            if peek(text, at) != NEWLINE:
                return count, start
            if alive and count < len(points):
                points[count, 0], points[count, 1] = x, y
            count += alive
        at = skip_line(text, at)
    return count, -1


def _write_life106(pattern: Pattern) -> bytes:
    head = join_lines(["#Life 1.06", *labelled_notes(pattern, "#D ", "#R ")])
    return _write(pattern, "Life 1.06", head, b"%d %d\n", carried(pattern.rule, b"#|"))


def _write_csv(pattern: Pattern) -> bytes:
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


def _csv_cautions(pattern: Pattern) -> Iterator[str]:
    if pattern.rule != LIFE:
        yield t(
            "CSV holds only the cells, so the file will open as {life}, not {rule}.",
            life=LIFE,
            rule=pattern.rule,
        )


_AS_106 = Writer(_write_life106, lambda pattern: beyond_golly(pattern.bounds), "Life 1.06")
WRITERS = {"lif": _AS_106, "life": _AS_106, "csv": Writer(_write_csv, _csv_cautions, "CSV")}

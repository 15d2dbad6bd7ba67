"""A table of 0 and 1: packed, spaced, in brackets, or as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from engine.errors import LifeError, LimitError
from engine.formats.header import header_of_comments
from engine.formats.runs import Alphabet, read_cells
from engine.formats.text import decode, end_of_comments, error_at
from engine.limits import MAX_HEADER_BYTES
from engine.pattern import Pattern
from engine.supervisor import Lease, gather, report

MAX_SIDE = 100_000
_BYTES_A_FIELD = 32
_FIELD = rb'"?(?:[-+]?[0-9][-+0-9.e]*+|[-.xo*#]|true|false)"?'
_FIRST_ROW = re.compile(rb'(?i)(?:[ \t,;$\[\](){}\n]|""|%s(?![.xo*#]))++$' % _FIELD, re.MULTILINE)
_ROW_END = re.compile(r"[$!\]})][ \t,;!\]})]*+")
_WORDS = {"": 0, ".": 0, "-": 0, "false": 0, "x": 1, "o": 1, "*": 1, "#": 1, "true": 1}
_ROWS = Alphabet(dead=b"\0", alive=b"\1")
_FEWEST_LABELS = 3  # 0, 1 could as well be cells


def recognises(head: bytes) -> bool:
    body = head[end_of_comments(head) :]
    has_marks = re.search(rb"(?i)[xo*#][,;]|[,;][xo*#]", body) or (
        re.search(rb"\S\t++\S", body) and b"." not in body
    )
    has_fields = has_marks or re.search(rb"(?i)[0-9]|true|false", body)
    return bool(has_fields and _FIRST_ROW.match(body.partition(b"!")[0]))


def read(text: bytes) -> Pattern:
    refuse_spreadsheet_errors(text)
    start = end_of_comments(text)
    header, delimiter = header_of_comments(text[:start]), _delimiter(text, start)
    first = [fields for _, fields in islice(_rows(text, start, delimiter), _FEWEST_LABELS + 1)]
    top = bool(delimiter) and (_are_labels(first[0]) or _are_labels(first[0][1:]))
    left = bool(delimiter) and _are_labels([(row or [""])[0] for row in first[top:]])
    widths: set[int] = set()

    def packed_rows() -> Iterator[bytes]:
        for line, fields in islice(_rows(text, start, delimiter), top, None):
            widths.add(len(fields[left:]))
            try:
                yield bytes(map(_cell, fields[left:])) + b"\n"
            except LifeError as error:
                raise LifeError(f"line {line}: {error}") from None

    with Lease() as lease:
        cells, _ = read_cells(gather(packed_rows(), lease), 0, _ROWS)
    if not delimiter and sum(map(bool, first)) == 1:
        raise LifeError("digits alone are no pattern: a table of 0 and 1 needs a line for each row")
    if top or left:
        header.notices.append("The table's row or column numbers were left out.")
    if len(widths - {0}) > 1:
        header.notices.append("The table's rows differ in length. Short ones end in dead cells.")
    elif delimiter and widths - {0} == {2}:
        header.notices.append("The two columns were read as cells, not as x and y.")
    return header.unplaced_pattern(cells)


def refuse_spreadsheet_errors(text: bytes) -> None:
    """At the start of a line, one would pass for a comment."""
    for found in re.finditer(rb"#(?:N/A|[A-Z/0]{3,6}[!?])", text):
        if text[max(found.start() - 1, 0) : found.start()] in b"\n":
            raise error_at(text, found.start(), f"{decode(found[0])} is a spreadsheet's error")


def _delimiter(text: bytes, start: int) -> str:
    """Empty if the digits are packed."""
    sample = _ROW_END.sub("\n", decode(text[start : start + MAX_HEADER_BYTES]))
    signs = {";": ";", ",": ",", "\t": r"\S\t++\S", " ": r"[\w.] ++\w"}
    return next((mark for mark, sign in signs.items() if re.search(sign, sample)), "")


def _rows(text: bytes, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and fields."""
    file, count = io.BytesIO(text), 0
    file.seek(start)
    for number, line in enumerate(file, text.count(b"\n", 0, start) + 1):
        report(file.tell() / len(text) / 2)
        if len(line) > _BYTES_A_FIELD * MAX_SIDE:
            raise _too_large()
        *ended, rest = _ROW_END.split(decode(line).rstrip(" \n"))
        rows = [row.lstrip(" [({") for row in (*ended, rest)]
        for row in filter(None, rows) if ended or "[" in rest else rows:
            fields, count = _fields(row, delimiter), count + 1
            if max(count, len(fields)) > MAX_SIDE:
                raise _too_large()
            yield number, fields


def _fields(row: str, delimiter: str) -> list[str]:
    if delimiter in ("", " "):
        return row.split() if delimiter else list(row.strip().strip('"'))
    try:
        return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise LifeError(f"the table cannot be read: {error}") from None


def _too_large() -> LimitError:
    return LimitError(f"a table of 0 and 1 may have at most {MAX_SIDE:,} cells a side")


def _are_labels(fields: list[str]) -> bool:
    """Whether they count up from 0 or 1, as the numbers of rows or columns do."""
    counts = ([str(first + n) for n in range(len(fields))] for first in (0, 1))
    return len(fields) >= _FEWEST_LABELS and [field.strip() for field in fields] in counts


@lru_cache(maxsize=64)
def _cell(field: str) -> int:
    word = field.strip().lower()
    if number := re.fullmatch(r"([01])(?:[.,]0*(?:e\+00)?)?", word):
        return int(number[1])
    if word not in _WORDS:
        raise LifeError(f"{field[:20]!r} is not a cell: a table of digits may hold only 0 and 1")
    return _WORDS[word]

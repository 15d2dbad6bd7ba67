"""A table of 0 and 1: packed, spaced, in brackets, or as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from engine.errors import LifeError, LimitError, on_line
from engine.formats.header import header_of_comments
from engine.formats.runs import Alphabet, read_cells
from engine.formats.sheets import GAP, is_row, require_whole, sheet_of
from engine.formats.text import decode, end_of_comments
from engine.limits import MAX_HEADER_BYTES
from engine.pattern import Pattern
from engine.supervisor import Lease, gather, report
from engine.words import listed, message_of, t, tn

MAX_SIDE = 100_000
_BYTES_A_FIELD = 32
_FIELD = rb'"?(?:[-+]?[0-9][-+0-9.e]*+|[-.xo*#]|true|false)"?'
_ROWS_OF_FIELDS = re.compile(rb'(?i)(?:[ \t,;$\[\](){}\n]|""|%s(?![.xo*#]))*+' % _FIELD)
_ROW_END = re.compile(r"[$!\]})][ \t,;!\]})]*+")
_MARKS = dict.fromkeys(["", "0", ".", "-", "false"], "") | {"true": "1"} | {m: m for m in "1xo*#"}
_ROWS = Alphabet(dead=b"\0", alive=b"\1")


def recognises(head: bytes) -> bool:
    body = head[end_of_comments(head) :]
    has_marks = re.search(rb"(?i)[xo*#][,;]|[,;][xo*#]", body) or (
        re.search(rb"\S\t++\S", body) and b"." not in body
    )
    has_fields = has_marks or re.search(rb"(?i)[0-9]|true|false", body)
    if not has_fields or (sheet := sheet_of(head)).names:
        return bool(has_fields)
    # Anything but a field is prose, unless it is in a row, which must be refused and not dropped.
    rows = sheet.text[sheet.start :].partition(b"!")[0]
    end = _ROWS_OF_FIELDS.match(rows).end()  # type: ignore[union-attr]
    *_, above, start = b"", *rows[:end].rsplit(b"\n", 2)
    rest, below, *_ = *rows[end:].split(b"\n", 2), b""
    line = start + rest
    is_abridged = GAP.match(line) and re.match(rb"[ \[]*+(?:[0-9]|True|False)", line)
    return bool(end and not rest) or bool(is_abridged) or is_row(line, above) or is_row(line, below)


def read(text: bytes) -> Pattern:
    require_whole(text)
    header, sheet = header_of_comments(text[: end_of_comments(text)]), sheet_of(text)
    delimiter = _delimiter(sheet.text, sheet.start)
    widths: Counter[int] = Counter()
    live_marks: set[str] = set()

    def packed_rows() -> Iterator[bytes]:
        for line, fields in _rows(sheet.text, sheet.start, delimiter):
            if sheet.index_width and not "".join(fields).strip():
                continue  # where rows are numbered, a blank line is none
            del fields[: sheet.index_width]
            widths[len(fields)] += 1
            try:
                live_marks.update(filter(None, map(_live_mark, set(fields))))
            except LifeError as error:
                raise on_line(line, message_of(error)) from None
            if len(live_marks) > 1:  # as when the letter O was typed for 0
                marks = listed(sorted(live_marks))
                raise on_line(
                    line, t("the table has both {marks}: use 1 and 0 throughout", marks=marks)
                )
            yield bytes(map(bool, map(_live_mark, fields))) + b"\n"

    with Lease() as lease:
        cells, _ = read_cells(gather(packed_rows(), lease), 0, _ROWS)
    del widths[0]
    if not delimiter and widths.total() == 1:
        raise LifeError(
            t("digits alone are no pattern: a table of 0 and 1 needs a line for each row")
        )
    if sheet.size and sorted(sheet.size) != sorted([widths.total(), *widths]):
        first, second = map(str, sheet.size)
        raise LifeError(
            t(
                "the table is not {first} by {second}, as its first line says",
                first=first,
                second=second,
            )
        )
    if sheet.is_guessed:
        header.notices.append(t("The table's row or column numbers were left out."))
    if len(widths) > 1:
        header.notices.append(t("The table's rows differ in length. Short ones end in dead cells."))
    elif delimiter and widths.keys() == {2}:
        header.notices.append(t("The two columns were read as cells, not as x and y."))
    return header.unplaced_pattern(cells)


def _delimiter(text: bytes, start: int) -> str:
    """Empty if the digits are packed."""
    sample = _ROW_END.sub("\n", decode(text[start : start + MAX_HEADER_BYTES]))
    signs = {";": ";", ",": ",", "\t": r"\S\t++\S", " ": r"[\w.] ++\w"}
    return next((mark for mark, sign in signs.items() if re.search(sign, sample)), "")


def _rows(text: bytes, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and fields."""
    file, count = io.BytesIO(text), 0
    file.seek(start)
    is_array = text[start : start + 200].lstrip().startswith(b"[")
    for number, line in enumerate(file, text.count(b"\n", 0, start) + 1):
        report(file.tell() / len(text) / 2)
        if len(line) > _BYTES_A_FIELD * MAX_SIDE:
            raise _too_large()
        *ended, rest = _ROW_END.split(decode(line).rstrip(" \n"))
        rows = [row.lstrip(" [({") for row in (*ended, rest)]
        for row in filter(None, rows) if ended or is_array or "[" in rest else rows:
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
        raise LifeError(t("the table cannot be read: {cause}", cause=error)) from None


def _too_large() -> LimitError:
    return LimitError(
        tn(
            "a table of 0 and 1 may have at most {count} cell a side",
            "a table of 0 and 1 may have at most {count} cells a side",
            MAX_SIDE,
        )
    )


@lru_cache(maxsize=64)
def _live_mark(field: str) -> str:
    """Empty for a dead cell."""
    word = field.strip().strip('"').lower()
    if number := re.fullmatch(r"([01])(?:[.,]0*(?:e\+00)?)?", word):
        word = number[1]
    if word not in _MARKS:
        raise LifeError(
            t(
                "{field} is not a cell: a table of digits may hold only 0 and 1",
                field=repr(field[:20]),
            )
        )
    return _MARKS[word]

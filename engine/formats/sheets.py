"""What spreadsheets, pandas, R and numpy put around rows of numbers.

That may be code, a line of sizes, a *heading* that names or numbers the columns, and an *index*
that numbers the rows. A table of cells and a list of points are both read from what is left.
"""

import re
from itertools import islice, pairwise
from typing import NamedTuple

from engine.formats.text import decode, end_of_comments, error_at
from engine.limits import MAX_HEADER_BYTES
from engine.supervisor import Lease
from engine.words import t

_SAMPLE = 5  # rows
_FEWEST_LABELS = 3  # 0, 1 could as well be cells
_BYTES_A_LINE = 256  # that `re.sub` takes for its pieces

_LINE = re.compile(rb'(?m)^(?![ \t]*+#[ A-Za-z])[ \t,;"]*+[^\s,;"][^\n]*+')
_CODE_BEFORE = re.compile(rb"[ \t]*+(?:[\w.]++ *+= *+)?+(?:[\w.]++\()*+(?=\[\s*+[\[(])")
_CODE_AFTER = re.compile(rb"(?<=\]),\s*+(?:dtype|shape)=[^\]]*+\Z")
_WRAPPED_ROW = re.compile(rb"\[[^\[\]()\n]*+\n[^\[\]()]*+\]")
_R_LABEL = re.compile(rb"\[(?:(,)([0-9]++)|([0-9]++),)\]")
_NUMBER = re.compile(r"[-+]?[0-9][-+0-9.,e]*+|true|false")
_ROW_OF_NUMBERS = re.compile(rb'(?i)(?:[\s,;"]*+(?:%s))++[\s,;"]*+' % _NUMBER.pattern.encode())
_MISSING = re.compile(r"[-+]?(?:nan|inf)|<?n/?a>?|none|null")
_NAME = re.compile(r"(?!(?:true|false)$)[^\W0-9][\w .:()/-]{0,100}+")
_SENTENCE = re.compile(rb'(?i)(?=.*\b[a-z]{2,}\b)[^,;\t"]*+')
_UNIT = r"(?:[_ .]\(?\w{1,20}\)?)?"
_AXES = [re.compile(rf"(?:\w{{1,20}}[_ .])?{axis}{_UNIT}") for axis in "xy"]
_GRID_AXES = [re.compile(rf"{axis}s?{_UNIT}") for axis in ("col(?:umn)?", "row")]
GAP = re.compile(rb"(?m)^[^#!\n]*?(?<![^\s,])\.\.\.(?![^\s,])")  # in a long array's printout
INDEX_NAMES = ("id", "index")
ALIVE_NAMES = ("alive", "is_alive", "live", "state", "value")


class Sheet(NamedTuple):
    text: bytes  # without any code
    start: int  # of the first row
    sample: list[list[str]]  # the first rows, without the index
    names: list[str]  # of the other columns, in small letters
    index_width: int = 0  # with any empty columns to its left
    size: tuple[int, ...] = ()
    is_guessed: bool = False  # whether only their counting up tells labels from numbers


def axes_in(names: list[str]) -> tuple[int, int] | None:
    """Which of these columns hold x and y."""
    for forms in (_AXES, _GRID_AXES):
        x, y = ([n for n, name in enumerate(names) if form.fullmatch(name)] for form in forms)
        if len(x) == len(y) == 1 and x != y:
            return x[0], y[0]
    return None


def sheet_of(text: bytes) -> Sheet:
    text = _without_code(text)
    start = end_of_comments(text)
    lines = list(islice(_LINE.finditer(text, start, start + MAX_HEADER_BYTES), _SAMPLE + 1))
    rows = [[field for field in fields_of(line[0]) if field != "..."] or [""] for line in lines]
    rows = rows or [[""]]
    margin = min(next((n for n, field in enumerate(row) if field), 0) for row in rows)
    first, *rest = rows = [row[margin:] for row in rows]
    if size := _size_in(first, rest):
        return Sheet(text, lines[1].start(), rest, [], size=size)
    if heading := _heading(lines, first, rest):
        names, has_index = heading
        sample, start = [row[has_index:] for row in rest], lines[0].end() + 1
        is_guessed = all(map(str.isdecimal, names))
        return Sheet(text, start, sample, names, has_index * (margin + 1), (), is_guessed)
    if max(map(len, rows)) > 2 and _count_up([row[0] for row in rows if row]):
        return Sheet(text, start, [row[1:] for row in rows], [], margin + 1, is_guessed=True)
    return Sheet(text, start, rows, _names_in_comments(text[:start], first))


def fields_of(line: bytes) -> list[str]:
    """Up to the last that is not empty."""
    row = decode(line).strip().lower()
    delimiter = next((mark for mark in ";,\t" if mark in row), None)
    return [field.strip(' \t"') for field in row.rstrip(' \t,;"').split(delimiter)] or [""]


def is_row(line: bytes, neighbour: bytes) -> bool:
    """Whether a line with words in it is of one piece with a row of numbers next to it."""
    if not _ROW_OF_NUMBERS.fullmatch(neighbour):
        return False
    fields = fields_of(line)
    has_values = any(_NUMBER.fullmatch(field) or _MISSING.fullmatch(field) for field in fields)
    return 1 < len(fields) == len(fields_of(neighbour)) and has_values


def require_whole(text: bytes) -> None:
    """A spreadsheet's error at the start of a line would pass for a comment."""
    for found in re.finditer(rb"#(?:N/A|[A-Z/0]{3,6}[!?])", text):
        if text[max(found.start() - 1, 0) : found.start()] in b"\n":
            raise error_at(
                text, found.start(), t("{text} is a spreadsheet's error", text=decode(found[0]))
            )
    head = text[:MAX_HEADER_BYTES]
    if b"..." in head and (gap := GAP.search(head)):
        problem = t("it was printed with ... for some of its numbers: save it to a file instead")
        raise error_at(text, gap.start(), problem)


def _without_code(text: bytes) -> bytes:
    """With each row of an array on one line, and R's labels as its other writers spell them."""
    start = end_of_comments(text)
    code = _CODE_BEFORE.match(text, start)
    if not (code or _R_LABEL.search(text, start, start + 200)):
        return text
    with Lease(3 * len(text) + _BYTES_A_LINE * text.count(b"\n")):
        if not code:
            return _R_LABEL.sub(lambda at: b"V" + at[2] if at[1] else b'"%s"' % at[3], text)
        after = _CODE_AFTER.search(text, max(len(text) - 200, 0))
        rows = text[code.end() : after.start() if after else None]
        return text[:start] + _WRAPPED_ROW.sub(_on_its_last_line, rows)


def _on_its_last_line(row: re.Match[bytes]) -> bytes:
    return b"\n" * row[0].count(b"\n") + row[0].replace(b"\n", b" ")


def _size_in(first: list[str], rest: list[list[str]]) -> tuple[int, ...]:
    """Of a first line such as `4 5`, one of whose numbers is the width of the row below it."""
    if not (rest and len(first) == 2 and all(re.fullmatch("[0-9]{1,9}", one) for one in first)):
        return ()
    size, width = tuple(map(int, first)), len(rest[0] if rest[0][1:] else "".join(rest[0]))
    return size if width > 2 and width in size else ()


def _heading(
    lines: list[re.Match[bytes]], first: list[str], rest: list[list[str]]
) -> tuple[list[str], bool] | None:
    """The columns' names if the first row has them, and whether there is an index."""
    if len(first) < 2 or not rest:
        return (first, False) if _are_bare_axes(first) else None
    heading, row = lines[0][0], lines[1][0]
    width, is_counted = max(map(len, rest)), _count_up([one[0] for one in rest if one])
    is_set_apart = row.lstrip().startswith(b'"') or _indent(heading) > _indent(row)
    if width == len(first) + 1 and first[0] and (is_counted or is_set_apart):
        names, has_index = first, True  # over which there is nothing
    else:
        is_named = not _NUMBER.fullmatch(first[0]) and not axes_in(first)
        is_index = is_counted or first[0] in (*INDEX_NAMES, "row")
        has_index = not first[0] or (is_named and is_index and width > 2)
        names = first[has_index:]
    has_fractions = re.fullmatch("[0-9]+[.,]0", rest[0][-1]) and not rest[0][2:]
    if _count_up(names, 2 if (has_index and is_counted) or has_fractions else _FEWEST_LABELS):
        return names, has_index or (is_counted and width > 2)
    are_names = all(_NAME.fullmatch(name) and not _MISSING.fullmatch(name) for name in names)
    if not (are_names and 1 < len(names) == len(set(names))) or set(names) == {"x", "o"}:
        return None
    is_above_cells = 1 < width <= len(names) + has_index and any(map(_NUMBER.fullmatch, rest[0]))
    is_prose = not has_index and _SENTENCE.fullmatch(heading.strip())
    if (is_above_cells and (axes_in(names) or not is_prose)) or _are_bare_axes(names):
        return names, has_index
    return None


def _are_bare_axes(names: list[str]) -> bool:
    """Such a heading is sure, whatever lies below it."""
    return len(names) == 2 and all(map(str.isalpha, names)) and bool(axes_in(names))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _count_up(fields: list[str], fewest: int = _FEWEST_LABELS) -> bool:
    """Whether they do so from 0 or 1, as the numbers of rows or columns do."""
    counts = ([str(first + n) for n in range(len(fields))] for first in (0, 1))
    return len(fields) >= fewest and fields in counts


def _names_in_comments(comments: bytes, row: list[str]) -> list[str]:
    """numpy writes its heading as a comment, and people may say `one row, column to a line`."""
    if b"#Life" in comments or not all(_NUMBER.fullmatch(field.strip("()[]")) for field in row):
        return []
    for line in reversed(decode(comments[-1000:]).lower().split("\n")):
        words = [word for word in re.findall(r"\w+", line) if word not in ("and", "then")]
        if len(words) == len(row) == 3 and axes_in(words) and words[2] in ALIVE_NAMES:
            return words
        for pair in map(list, pairwise(words) if len(row) == 2 else ()):
            if axes_in(pair) and (len(words) == 2 or not pair[0].endswith("s")):
                return pair
    return []

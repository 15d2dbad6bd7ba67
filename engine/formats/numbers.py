"""Reading whole numbers out of a text, without making a Python object of each."""

from typing import Any

import numpy as np
from numba import int64
from numpy.typing import NDArray

from engine.errors import LifeError, LimitError
from engine.formats.text import TEXT, as_array
from engine.kernels.compiler import inline, kernel
from engine.limits import MAX_COORDINATE
from engine.supervisor import empty
from engine.words import t, tn

NEWLINE, HASH = b"\n#"
NO_NUMBER = -(2**63)
_SPACE, _TAB, _MINUS, _PLUS, _ZERO, _OPEN, _CLOSE, _COMMA, _QUOTE = b' \t-+0[],"'
_SHORTEST_PAIR = len("[0,0],")


@inline
def peek(text: Any, at: int) -> int:
    """The byte at a position, as if the text ended in newlines."""
    return int64(text[at]) if at < len(text) else NEWLINE


@inline
def skip_spaces(text: Any, at: int) -> int:
    while peek(text, at) == _SPACE or peek(text, at) == _TAB:
        at += 1
    return at


@inline
def skip_line(text: Any, at: int) -> int:
    while peek(text, at) != NEWLINE:
        at += 1
    return at + 1


@inline
def read_number(text: Any, at: int) -> tuple[int, int]:
    """A number within ±2^62, or NO_NUMBER, and the position after it and any spaces."""
    sign = -1 if peek(text, at) == _MINUS else 1
    at += sign < 0 or peek(text, at) == _PLUS
    value, start = 0, at
    while 0 <= peek(text, at) - _ZERO <= 9:
        value = min(value, MAX_COORDINATE // 10 + 1) * 10 + peek(text, at) - _ZERO
        at += 1
    valid = at > start and value <= MAX_COORDINATE
    return sign * value if valid else NO_NUMBER, skip_spaces(text, at)


def read_pairs(json: bytes, most: int) -> NDArray[np.int64]:
    """Rows (x, y) from a valid JSON array, in which a number may also be a decimal string."""
    points = empty((min(most, len(json) // _SHORTEST_PAIR), 2), np.int64)
    count = _scan(as_array(json), points)
    if count < 0:
        raise LifeError(
            t(
                "`cells[{index}]` must be [x, y], each an integer or a decimal string within ±2^62",
                index=str(~count),
            )
        )
    if count > most:
        raise LimitError(
            tn(
                "`cells` may hold at most {count} cell",
                "`cells` may hold at most {count} cells",
                most,
            )
        )
    return points[:count]


@inline
def _expect(text: Any, at: int, character: int) -> int:
    """The position after a character and any white space around it; or past the end."""
    while at < len(text) and text[at] <= _SPACE:
        at += 1
    if peek(text, at) != character:
        return len(text) + 1
    at += 1
    while at < len(text) and text[at] <= _SPACE:
        at += 1
    return at


@inline
def _coordinate(text: Any, at: int) -> tuple[int, int]:
    quoted = peek(text, at) == _QUOTE
    number, end = read_number(text, at + quoted)
    is_plain = peek(text, at + quoted) != _PLUS and not (quoted and peek(text, end - 1) == _SPACE)
    if number == NO_NUMBER or not is_plain or (quoted and peek(text, end) != _QUOTE):
        return 0, len(text) + 1
    return number, end + quoted


@kernel(int64(TEXT, int64[:, ::1]))
def _scan(text: Any, points: Any) -> int:
    """Fills `points` as far as they fit. Returns their number, or ~index of one that is bad."""
    at, count = _expect(text, 0, _OPEN), 0
    while _expect(text, at, _CLOSE) > len(text):
        x, at = _coordinate(text, _expect(text, _expect(text, at, _COMMA) if count else at, _OPEN))
        y, at = _coordinate(text, _expect(text, at, _COMMA))
        at = _expect(text, at, _CLOSE)
        if at > len(text):
            return ~count
        if count < len(points):
            points[count, 0], points[count, 1] = x, y
        count += 1
    return count

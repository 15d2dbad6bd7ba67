"""Scanning helpers for the kernels that read lines of whole numbers."""

from typing import Any

from numba import int64

from engine.kernels.compiler import inline
from engine.limits import MAX_COORDINATE

NEWLINE, HASH = b"\n#"
NO_NUMBER = -(2**63)
_SPACE, _TAB, _MINUS, _PLUS, _ZERO = b" \t-+0"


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

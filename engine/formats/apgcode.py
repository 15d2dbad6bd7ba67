"""apgcodes, such as `xq4_153`: a kind and period, then the cells in extended Wechsler format.

Cells go in strips five rows high, parted by `z`. Each character is a column, lowest bit on top,
and `w`, `x` and `y?` stand for runs of empty columns.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.errors import LimitError
from engine.formats.text import decode, end_of_comments, error_at
from engine.limits import MAX_HEADER_BYTES
from engine.pattern import Pattern
from engine.supervisor import Lease, report
from engine.words import t, tn

_START = re.compile(rb"\s*+x[spq][0-9]++_")
_BYTES_A_SYMBOL = 800  # for up to five points, as Python objects
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_SYMBOLS = np.frombuffer(_DIGITS.encode(), np.uint8)
_GAPS = {"w": 2, "x": 3, **{f"y{digit}": 4 + extra for extra, digit in enumerate(_DIGITS)}}
_GAP, _GAP_NAMES = re.compile("0{2,39}"), {length: name for name, length in _GAPS.items()}


def recognises(head: bytes) -> bool:
    return bool(_START.match(head, end_of_comments(head)))


def read(text: bytes) -> Pattern:
    if len(text) > MAX_HEADER_BYTES:
        raise LimitError(
            tn(
                "an apgcode may have at most {count} character",
                "an apgcode may have at most {count} characters",
                MAX_HEADER_BYTES,
            )
        )
    start = end_of_comments(text)
    code = decode(text[start:]).strip()
    match = re.fullmatch(r"x([spq])([0-9]{1,18})_((?:[0-9a-xz]|y[0-9a-z])++)", code)
    if match is None:
        raise error_at(text, start, t("{code} is not one whole apgcode", code=repr(code[:40])))
    with Lease(_BYTES_A_SYMBOL * len(code)):
        cells = Cells.from_points(_points(match[3]))
    if match[1] == "s" and int(match[2]) != cells.population:
        problem = tn(
            "the apgcode promises {count} cell but has {found}; is it cut off?",
            "the apgcode promises {count} cells but has {found}; is it cut off?",
            int(match[2]),
            found=cells.population,
        )
        raise error_at(text, start, problem)
    return Pattern(cells, name=code[:100])


def _points(wechsler: str) -> list[tuple[int, int]]:
    points, x, top = [], 0, 0
    for symbol in re.findall("y?.", wechsler):
        if symbol == "z":
            x, top = 0, top + 5
        elif symbol in _GAPS:
            x += _GAPS[symbol]
        else:
            points += [(x, top + y) for y in range(5) if int(symbol, 32) >> y & 1]
            x += 1
    return points


def canonical(
    prefix: str, phases: Iterable[NDArray[np.int64]], symmetries: NDArray[np.int64]
) -> str:
    """The shortest, then alphabetically first, code of any phase's points under any symmetry."""
    codes = (code for points in phases for code in _wechsler(points @ symmetries))
    return f"{prefix}_{min(codes, key=lambda code: (len(code), code))}"


def _wechsler(images: NDArray[np.int64]) -> Iterator[str]:
    """A code for each of some equally long lists of points."""
    report()
    x, y = (images - images.min(axis=1, keepdims=True)).T
    columns = np.zeros((len(images), y.max() // 5 + 1, x.max() + 1), np.int64)
    np.add.at(columns, (np.arange(len(images)), y // 5, x), 1 << y % 5)
    for strips in _SYMBOLS[columns].view(f"S{columns.shape[2]}")[..., 0].tolist():
        plain = b"z".join([strip.rstrip(b"0") for strip in strips]).rstrip(b"z").decode()
        yield _GAP.sub(lambda gap: _GAP_NAMES[len(gap[0])], plain)

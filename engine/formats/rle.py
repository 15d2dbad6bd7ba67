"""Run-length encoding, with Golly's `#CXRLE` line for position and generation."""

import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from engine.cells.algebra import no_such_state
from engine.cells.cells import Cells
from engine.cells.states import from_planes
from engine.errors import LifeError
from engine.formats.header import Header, tagged_lines
from engine.formats.runs import (
    ALIVE,
    COMMENT,
    DEAD,
    DIGIT,
    END,
    NEW_ROW,
    SPACE,
    Runs,
    UnexpectedCharacterError,
    alphabet,
    read_runs,
    state_alphabet,
    state_at,
)
from engine.formats.size_line import size_lines
from engine.formats.text import end_of_comments, error_at
from engine.geometry import Rect, centred
from engine.limits import MAX_HEADER_BYTES
from engine.pattern import Pattern
from engine.rules import Rule

SEVERAL = "The text holds several patterns. This is the first."
_BARE = re.compile(rb"(?=[0-9$\s]*+[bo.A])[0-9bo.A\s]*+(?:!|\$[0-9bo.A$\s]*+(?:!|\Z))")
_SYNTAX = {DIGIT: b"0123456789", NEW_ROW: b"$", SPACE: b" \t\n", COMMENT: b"#", END: b"!"}
_TWO_STATES = alphabet({**_SYNTAX, DEAD: b"b.", ALIVE: b"oAxy"})
_PREFIXES = b"pqrstuvwxy"
_SPARE_LETTERS = set(b"opqrstuvwxyz")


def is_bare(head: bytes) -> bool:
    """Whether the cells begin at once, with no size line."""
    start = end_of_comments(head)
    is_picture = re.compile(rb"[.o\s]*+(?<=\s)!").match(head, start)
    return bool(_BARE.match(head, start) and not is_picture)


def recognises(head: bytes) -> bool:
    return is_bare(head) or any(size_lines(head, 0, len(head)))


def read(text: bytes) -> Pattern:
    size = next(size_lines(text, 0, MAX_HEADER_BYTES), None)
    start = size.end if size else end_of_comments(text)
    header, position = _read_comments(text[:start])
    width, height = (size.width, size.height) if size else (0, 0)
    if size and size.rule:
        header.set_rule(size.rule)
    x, y = position or _placement(header, width, height)
    cells, runs = _read_cells(text, start, header.rule, Rect(x, y, width, height))
    if not runs.finished:
        if runs.inside_count or runs.rows < height:
            where = "inside a count" if runs.inside_count else f"after {runs.rows} of {height} rows"
            problem = f"the file is cut off: it ends {where}, with no !"
            raise error_at(text, len(text.rstrip()), problem)
        header.notices.append("The RLE has no closing !, so its end may have been cut off.")
    afterword = text[runs.end : runs.end + MAX_HEADER_BYTES]
    if any(size_lines(afterword, 0, len(afterword))):
        header.notices.append(SEVERAL)
    else:
        header.comments += [note.strip() for tag, note in tagged_lines(afterword) if tag == "C"]
    return header.pattern(cells, (x, y))


def _read_comments(text: bytes) -> tuple[Header, tuple[int, int] | None]:
    header, position = Header(), None
    for tag, rest in tagged_lines(text):
        if tag == "CXRLE":
            if generation := re.search(r"Gen *= *(\S*)", rest):
                header.set_generation(generation[1])
            if match := re.search(r"Pos *= *(-?[0-9]{1,40}) *, *(-?[0-9]{1,40})", rest):
                position = int(match[1]), int(match[2])
            elif "Pos" in rest:
                raise LifeError(f"cannot read the position in #CXRLE {rest[:60]!r}")
        elif tag == "r":
            header.set_rule(rest)
        elif tag not in ("P", "R"):  # positions from other programs, which Golly ignores too
            header.add_tagged(tag, rest)
    return header, position


def _placement(header: Header, width: int, height: int) -> tuple[int, int]:
    """As in Golly: the origin on the plane; on a grid, the middle if the stated size fits."""
    if header.rule.grid is None:
        return 0, 0
    box, grid = centred(width, height), header.rule.grid
    return (box if box.area and grid.rect.contains(box) else centred(grid.width, grid.height))[:2]


def _read_cells(text: bytes, start: int, rule: Rule, stated: Rect) -> tuple[Cells, Runs]:
    runs: Runs | None = None

    def cells_in(wanted: NDArray[np.bool_]) -> Cells:
        nonlocal runs
        plain = {**_SYNTAX, DEAD: b"b.", ALIVE: b"o"} if wanted[1] else {**_SYNTAX, DEAD: b"b.o"}
        meanings = state_alphabet(plain, _PREFIXES, wanted) if rule.states > 2 else _TWO_STATES
        runs = read_runs(text, start, len(text), meanings, stated.x, stated.y)
        return Cells.from_words(runs.words)

    try:
        cells = from_planes(rule.states, cells_in)
    except UnexpectedCharacterError as error:
        if rule.states == 2 and (runs := _read_other_letters(text, start, stated)):
            return Cells.from_words(runs.words), runs
        if state := state_at(text, error.position, _PREFIXES):
            raise error_at(text, error.position, no_such_state(state, rule)) from None
        raise
    assert runs
    return cells, runs


def _read_other_letters(text: bytes, start: int, stated: Rect) -> Runs | None:
    """Some files mark parts with p to z, or use one other mark throughout in place of o.

    Prose and damage are letters too, so the result must be whole and fit the stated size.
    """
    sample = re.sub(rb"#.*", b"", text[start : start + MAX_HEADER_BYTES]).partition(b"!")[0]
    marks = set(re.sub(rb"[0-9$\sb.]", b"", sample))
    live = bytes(marks - {ord("B")})
    is_one_mark = len(live) == 1 and (live.islower() or live in b"O*")
    if marks <= _SPARE_LETTERS or is_one_mark:
        with suppress(UnexpectedCharacterError):
            meanings = alphabet({**_SYNTAX, DEAD: b"bB.", ALIVE: live})
            runs = read_runs(text, start, len(text), meanings, stated.x, stated.y)
            if runs.finished and stated.contains(Cells.from_words(runs.words).bounds):
                return runs
    return None

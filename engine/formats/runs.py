"""Read rows of cells written as characters, with or without run counts."""

from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64, uint8, uint64
from numpy.typing import NDArray

from engine.cells.algebra import no_such_state
from engine.cells.cells import Cells
from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y
from engine.cells.states import from_planes
from engine.errors import LifeError, LimitError
from engine.formats.text import TEXT, as_array, decode, error_at
from engine.kernels.compiler import inline, kernel
from engine.limits import MAX_COORDINATE, MAX_GRID_SIDE, MAX_WORDS
from engine.rules import LIFE, Rule
from engine.supervisor import empty, report
from engine.words import t

# What a character means, in the order of an alphabet, and then other ways in which scanning stops.
UNEXPECTED, DEAD, ALIVE, NEW_ROW, ROW_IF_BEGUN, SPACE, COMMENT, END, DIGIT = range(9)
_EXHAUSTED, _TOO_MANY_CELLS, _OFF_THE_PLANE = range(9, 12)
# A letter from A to X is a state, and `_LETTER + n` is a prefix to one that adds n × 24.
_LETTER, LETTERS = 12, 24
_STATES_AT = 256  # in a table of meanings, after the characters: each state's DEAD or ALIVE

DIGITS = b"0123456789"
_FULL_GRID_WORDS = MAX_GRID_SIDE * (MAX_GRID_SIDE // 64 + 1)
_NEWLINE, _ZERO, _A = b"\n0A"


class Alphabet(NamedTuple):
    """The characters that have each meaning in a format."""

    dead: bytes
    alive: bytes  # in state 1
    new_row: bytes = b"\n"
    row_if_begun: bytes = b""
    space: bytes = b""
    comment: bytes = b""
    end: bytes = b""
    digits: bytes = b""
    prefixes: bytes = b""  # if there are any, letters are states


class NotACellError(LifeError):
    pass


class Runs(NamedTuple):
    words: Words
    end: int
    finished: bool  # by an END character
    inside_count: bool
    rows: int


def read_cells(
    text: bytes,
    start: int,
    alphabet: Alphabet,
    corner: tuple[int, int] = (0, 0),
    rule: Rule = LIFE,
    states: list[int] | None = None,
) -> tuple[Cells, Runs]:
    """To the end of the text. `states` gives the rule's for each of the file's, if they differ."""

    def cells_in(wanted: NDArray[np.bool_]) -> Cells:
        chosen = bytes(wanted[states] if states else wanted)
        last[:] = [read_runs(text, start, len(text), alphabet, corner, rule, chosen)]
        return Cells.from_words(last[0].words)

    last: list[Runs] = []
    return from_planes(rule.states, cells_in), last[0]


def read_runs(
    text: bytes,
    start: int,
    end: int,
    alphabet: Alphabet,
    corner: tuple[int, int],
    rule: Rule = LIFE,
    wanted: bytes = b"\0\1",
) -> Runs:
    """Scans twice: first only to count, so that a bad file is refused before memory is taken."""
    if max(map(abs, corner)) > MAX_COORDINATE:
        raise error_at(
            text, start, t("the position is past the edge of the plane, ±2^62"), LimitError
        )
    # A short file may fill the largest grid; only a long one can honestly hold more.
    allowed = min(MAX_WORDS, _FULL_GRID_WORDS + end - start)
    arguments = as_array(text)[:end], start, _meanings(alphabet, wanted), *corner, allowed
    stop, position, count, pending, rows = _scan(*arguments, np.empty((0, 3), np.int64))
    if stop not in (END, _EXHAUSTED):
        raise _refusal(text, position, stop, alphabet.prefixes, rule)
    report(0.2 + 0.2 * end / max(len(text), 1))
    words = empty((count, 3), np.int64)
    _scan(*arguments, words)
    return Runs(words, position, stop == END, bool(pending), rows)


@lru_cache
def _meanings(alphabet: Alphabet, wanted: bytes) -> NDArray[np.uint8]:
    """The states that are wanted count as alive, and any past the last are unexpected."""
    table = np.full(2 * _STATES_AT + LETTERS, UNEXPECTED, np.uint8)
    table[_STATES_AT:][: len(wanted)] = np.where(list(wanted), ALIVE, DEAD)
    table[_A : _A + LETTERS] = _LETTER if alphabet.prefixes else UNEXPECTED
    table[list(alphabet.prefixes)] = _LETTER + 1 + np.arange(len(alphabet.prefixes))
    for meaning, characters in enumerate(alphabet[:-1], DEAD):
        table[list(characters)] = DEAD if meaning == ALIVE and not wanted[1] else meaning
    return table


def _refusal(text: bytes, at: int, stop: int, prefixes: bytes, rule: Rule) -> LifeError:
    if stop == _TOO_MANY_CELLS:
        return error_at(text, at, t("the run count makes the pattern too large"), LimitError)
    if stop == _OFF_THE_PLANE:
        problem = t("the run count is too large: coordinates end at ±2^62")
        return error_at(text, at, problem, LimitError)
    if prefixes and 0 <= (letter := text[at] - _A) < LETTERS:
        state = LETTERS * (prefixes.find(text[at - 1 : at] or b" ") + 1) + letter + 1
        return error_at(text, at, no_such_state(state, rule), NotACellError)
    symbol = decode(text[at : at + 4])[0]
    return error_at(text, at, t("{symbol} is not a cell", symbol=repr(symbol)), NotACellError)


@inline
def _emit(words: Words, count: int, x: int, y: int, bits: int) -> int:
    if bits and count < len(words):
        words[count, X], words[count, Y], words[count, BITS] = x, y, bits
    return count + (bits != 0)


@kernel(numba.types.UniTuple(int64, 5)(TEXT, int64, uint8[::1], int64, int64, int64, WORDS))
def _scan(
    text: Any, at: int, meanings: Any, left: int, top: int, allowed: int, words: Words
) -> tuple[int, int, int, int, int]:
    """Returns why it stopped, where, the number of words, any unused count, and the rows begun."""
    x, y, run, stop = left, top, uint64(0), _EXHAUSTED
    word_x = bits = count = 0
    while at < len(text):
        meaning = int64(meanings[text[at]])
        if meaning == ROW_IF_BEGUN:
            meaning = SPACE if x == left else NEW_ROW
        elif meaning >= _LETTER:
            at += meaning > _LETTER and at + 1 < len(text) and meanings[text[at + 1]] == _LETTER
            state = (meaning - _LETTER) * LETTERS + text[at] - _A + 1
            is_whole = meanings[text[at]] == _LETTER
            meaning = int64(meanings[_STATES_AT + state]) if is_whole else UNEXPECTED
        if meaning == DIGIT:
            run = min(run, uint64(10**18)) * uint64(10) + uint64(text[at] - _ZERO)
        elif meaning == COMMENT:
            while at + 1 < len(text) and text[at + 1] != _NEWLINE:
                at += 1
        elif meaning in (END, UNEXPECTED):
            stop = meaning
            break
        elif meaning != SPACE:
            room = uint64(MAX_COORDINATE + 1) - uint64(y if meaning == NEW_ROW else x)
            run = max(run, uint64(1))
            if run > room or (meaning == ALIVE and y > MAX_COORDINATE):
                stop = _OFF_THE_PLANE
                break
            if meaning == NEW_ROW:
                count, bits = _emit(words, count, word_x, y, bits), 0
                x, y = left, int64(uint64(y) + run)
            elif meaning == DEAD:
                x = int64(uint64(x) + run)
            elif count + int64(run >> 6) > allowed:
                stop = _TOO_MANY_CELLS
                break
            length, run = int64(run) if meaning == ALIVE else 0, uint64(0)
            while length:
                if x & -64 != word_x:
                    count, bits, word_x = _emit(words, count, word_x, y, bits), 0, x & -64
                part = min(length, 64 - (x & 63))
                bits |= int64(uint64(-1) >> 64 - part) << (x & 63)
                x, length = x + part, length - part
        at += 1
    return stop, at, _emit(words, count, word_x, y, bits), int64(run), y - top + (x != left)

"""Reading a `@TABLE`.

Each transition is expanded for the values of its bound variables (those that it names twice), and
then for the table's symmetry. What is left has a set of states for each input.
"""

import re
from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import ceil, prod

import numpy as np
from numpy.typing import NDArray

from engine.errors import LifeError, LimitError
from engine.limits import MAX_STATES
from engine.rules.tables.sections import Section
from engine.rules.tables.symmetries import NEIGHBOURHOODS, Orders, shuffles, turns
from engine.rules.tables.table import OUTPUT_BITS, Table
from engine.supervisor import Lease, report, zeros
from engine.words import listed, message_of, t, tn

MAX_LINES = 30_000
MAX_VARIABLES = 10_000
MAX_TRANSITIONS = 2**21
MAX_TRANSITIONS_BY_STATES = 2**26

_LONGEST_LINE = 4000
_BYTES_A_TRANSITION = 64  # while they are expanded
_DESCRIPTOR = re.compile(r"(?i)(n_states|neighbou?rhood|symmetries)\s*:\s*(.*)")
_VARIABLE = re.compile(r"(?i)var\s+([^\s=,{}]+)(.*)")


def read(section: Section) -> Table:
    reader = _Reader()
    with Lease() as lease:
        for position, line in section.lines(MAX_LINES):
            try:
                reader.read_line(line.partition("#")[0].rstrip())
            except LifeError as error:
                raise section.error(position, message_of(error), type(error)) from None
            lease.resize(_BYTES_A_TRANSITION * (reader.expanded >> 14 << 14))
        if missing := reader.missing:
            raise section.error(0, t("the table has no {keyword} line", keyword=missing))
        return reader.table()


def respelled(lines: str) -> str:
    """With the descriptors as Golly spells them, and commas in every transition."""

    def respell(line: re.Match[str]) -> str:
        if descriptor := _DESCRIPTOR.fullmatch(line[0].rstrip()):
            return f"{descriptor[1].lower().replace('bour', 'bor')}:{descriptor[2]}"
        words = line[0].split()
        return ",".join(words[0] if len(words[0]) > 3 and words[0].isdecimal() else words)

    return re.sub(r"(?im)^(?!var )[^#,\n]++(?=#|$)", respell, lines)


class _Reader:
    """Sets of states are numbered. A set of one has the number of its state."""

    def __init__(self) -> None:
        self.expanded = 0
        self._states, self._neighbourhood, self._symmetry = 0, "", ""
        self._values: dict[str, tuple[int, ...]] = {}  # of each variable
        self._sets = {frozenset([state]): state for state in range(MAX_STATES)}
        self._set_of: dict[str, int] = {}  # each variable, and each state in digits
        self._listed = 0
        self._combinations = cache(_combinations)
        self._rows = array("H")  # the transitions before symmetry: sets, then the output
        self._likenesses: dict[tuple[int, ...], int] = {}  # numbers those that `shuffles` gets
        self._kinds = array("B")  # one of those numbers for each row

    @property
    def missing(self) -> str:
        if not self._states:
            return "n_states"
        return "neighborhood" if not self._neighbourhood else "" if self._symmetry else "symmetries"

    @property
    def _places(self) -> tuple[int, ...]:
        return NEIGHBOURHOODS[self._neighbourhood].places

    def read_line(self, line: str) -> None:
        if len(line) > _LONGEST_LINE:
            raise LimitError(
                tn(
                    "a line may have {count} character",
                    "a line may have {count} characters",
                    _LONGEST_LINE,
                )
            )
        if descriptor := _DESCRIPTOR.fullmatch(line):
            self._describe(descriptor[1].lower(), descriptor[2])
        elif self.missing:
            raise LifeError(
                t(
                    "a {keyword} line must come before {text}",
                    keyword=self.missing,
                    text=repr(line[:40]),
                )
            )
        elif variable := _VARIABLE.fullmatch(line):
            self._define(variable[1], re.findall(r"[^\s=,{}]+", variable[2]))
        else:
            words = line.replace(",", " ").split(None, len(self._places) + 1)
            is_packed = self._states <= 10 and "," not in line and len(words[0]) > 1
            self._add(words[0] if is_packed and words[0].isdecimal() else words)

    def _describe(self, key: str, value: str) -> None:
        before = self._states, self._neighbourhood, self._symmetry
        if key == "n_states":
            self._states = int(value) if re.fullmatch("[0-9]{1,9}", value) else 0
            if not 2 <= self._states <= MAX_STATES:
                raise LifeError(t("n_states must be from 2 to {most}", most=MAX_STATES))
        elif key.startswith("neighbo"):
            self._neighbourhood, self._symmetry = _one_of(value, list(NEIGHBOURHOODS)), ""
        elif self._neighbourhood:
            self._symmetry = _one_of(value, NEIGHBOURHOODS[self._neighbourhood].symmetries)
        else:
            raise LifeError(t("the neighborhood line must come before symmetries"))
        if self._set_of and before != (self._states, self._neighbourhood, self._symmetry):
            raise LifeError(
                t("{key} cannot change after the first variable or transition", key=key)
            )

    def _define(self, name: str, words: list[str]) -> None:
        lists = [self._values.get(word) or (self._number(word),) for word in words]
        self._listed += sum(map(len, lists))
        if len(self._values) == MAX_VARIABLES or self._listed > MAX_TRANSITIONS // 4:
            raise LimitError(
                tn(
                    "a table may have {count} variable, which lists {states} states in all",
                    "a table may have {count} variables, which list {states} states in all",
                    MAX_VARIABLES,
                    states=MAX_TRANSITIONS // 4,
                )
            )
        if not lists:
            raise LifeError(t("the variable {name} has no states", name=repr(name[:40])))
        self._values[name] = values = tuple(dict.fromkeys(chain(*lists)))
        self._set_of[name] = self._sets.setdefault(frozenset(values), len(self._sets))

    def _number(self, word: str) -> int:
        """The number of the set that a word stands for."""
        if word not in self._set_of:
            if not (digits := re.fullmatch(r"([0-9]{1,9})[\]);]?", word)):  # as Golly forgives
                raise LifeError(t("{word} is neither a state nor a variable", word=repr(word[:40])))
            if (state := int(digits[1])) >= self._states:
                raise LifeError(
                    t(
                        "there is no state {word}: n_states is {states}",
                        word=word,
                        states=self._states,
                    )
                )
            self._set_of[word] = state
        return self._set_of[word]

    def _add(self, words: Sequence[str]) -> None:
        if len(words) < (wanted := len(self._places) + 1):
            raise LifeError(
                tn(
                    "a transition needs {count} entry, and this has {found}",
                    "a transition needs {count} entries, and this has {found}",
                    wanted,
                    found=len(words),
                )
            )
        words = words[:wanted]
        # In the order in which Golly tries them: the first by name changes fastest.
        bound = sorted({w for w in words if w in self._values and words.count(w) > 1}, reverse=True)
        # Each entry is the number of a set, or counts back to a bound variable.
        entries = [bound.index(w) - len(bound) if w in bound else self._number(w) for w in words]
        if entries[-1] >= MAX_STATES:
            raise LifeError(
                t("the output {word} must also be one of the inputs", word=repr(words[-1][:40]))
            )
        likeness: tuple[int, ...] = ()
        if self._symmetry == "permute":
            entries[1:-1] = around = sorted(entries[1:-1])
            likeness = tuple(map(around.index, around))
        choices = [self._values[name] for name in bound]
        count = prod(map(len, choices))
        self._make_room(count * len(self._orders(likeness)))
        kind = self._likenesses.setdefault(likeness, len(self._likenesses))
        self._kinds.frombytes(bytes([kind]) * count)
        if bound:
            row = np.array(entries, np.int16)
            values = self._combinations(tuple(choices)).take(np.minimum(row, -1), axis=1)
            self._rows.frombytes(np.where(row < 0, values, row).tobytes())
        else:
            self._rows.extend(entries)

    def _orders(self, likeness: tuple[int, ...]) -> Orders:
        return shuffles(likeness) if likeness else turns(self._symmetry, len(self._places) - 1)

    def _make_room(self, count: int) -> None:
        self.expanded += count
        most = min(MAX_TRANSITIONS, MAX_TRANSITIONS_BY_STATES // self._states)
        if self.expanded > most:
            raise LimitError(
                tn(
                    "with its bound variables and symmetries the table has over {count} "
                    "transition, which is the limit for {states} states",
                    "with its bound variables and symmetries the table has over {count} "
                    "transitions, which is the limit for {states} states",
                    most,
                    states=self._states,
                )
            )

    def table(self) -> Table:
        columns, states = self._with_symmetries(), self._states
        allows = np.zeros((states, len(self._sets)), np.bool_)
        for members, number in self._sets.items():
            allows[[state for state in members if state < states], number] = True
        inputs = (column.astype(np.intp) for column in columns[:-1])
        rows = chain(
            (row.take(sets) for sets in inputs for row in allows),
            (columns[-1] & 1 << bit != 0 for bit in range(OUTPUT_BITS)),
        )
        shape = len(self._places) * states + OUTPUT_BITS, ceil(self.expanded / 64)
        bits = zeros(shape, np.uint64)
        for target, row in zip(bits.view(np.uint8), rows, strict=True):
            target[: ceil(self.expanded / 8)] = np.packbits(row, bitorder="little")
            report()
        return Table(states, self._places, bits)

    def _with_symmetries(self) -> NDArray[np.uint16]:
        """A row for each input and for the output, and a column for each transition."""
        rows = np.frombuffer(self._rows, np.uint16).reshape(-1, len(self._places) + 1)
        kinds, orders = np.frombuffer(self._kinds, np.uint8), [*map(self._orders, self._likenesses)]
        kind_of_each = kinds.repeat(np.array([*map(len, orders)], np.intp)[kinds])
        columns = np.empty((rows.shape[1], self.expanded), np.uint16)
        for kind, order in enumerate(orders):
            sources = np.pad(order + 1, [(0, 0), (1, 1)], constant_values=(0, -1))
            chosen, places = rows[kinds == kind], np.flatnonzero(kind_of_each == kind)
            for column, source in zip(columns, sources.T, strict=True):
                column[places] = chosen[:, source].ravel()
        return columns


def _combinations(choices: tuple[tuple[int, ...], ...]) -> NDArray[np.int16]:
    """A row for each way to choose, in which the last choice changes fastest."""
    grids = np.meshgrid(*(np.array(values, np.int16) for values in choices), indexing="ij")
    return np.stack(grids, axis=-1).reshape(-1, len(choices))


def _one_of(value: str, known: Sequence[str]) -> str:
    if value not in known:
        raise LifeError(
            t(
                "{value} is not one of {choices}",
                value=repr(value[:40]),
                choices=listed(known, "unit"),
            )
        )
    return value

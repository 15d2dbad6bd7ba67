"""Larger than Life and HROT: births and survivals by a count over a wide neighbourhood.

With more than two states, a cell that fails to survive dies slowly, as in Generations.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.errors import LifeError, LimitError
from engine.limits import MAX_STATES
from engine.rules import grids
from engine.rules.grids import TORUS, WALLED, Edges, Grid
from engine.words import listed, t, tn

Weights: TypeAlias = NDArray[np.int32]

LONGEST_RULE = 2000  # as in Golly

_FAMILY = re.compile(r"(?i)\s*+(?:r\s*+[0-9]++\s*+,|[0-9]++(?:\s*+,\s*+[0-9]++){4})")
_START = "R(?P<range>[0-9]+),C(?P<states>[0-9]+)"
_LIMITS, _LIST = r"[0-9]+\.\.[0-9]+", "(?:[0-9]+(?:-[0-9]+)?(?:,[0-9]+(?:-[0-9]+)?)*)?"
_LTL = re.compile(rf"{_START},M(?P<middle>[01]),S(?P<S>{_LIMITS}),B(?P<B>{_LIMITS}),N(?P<N>.*)")
_HROT = re.compile(rf"{_START},(?P<middle>)S(?P<S>{_LIST}),B(?P<B>{_LIST})(?:,N(?P<N>.*)|,)?")
_EVANS = re.compile(",".join(["([0-9]+)"] * 5))
MOORE, TRIANGULAR, GAUSSIAN, CUSTOM, WEIGHTED = "MLG@W"
_LONGEST_RANGE = 500
_SHORTER_RANGES = {TRIANGULAR: 250, GAUSSIAN: 50}
# The weight of the cell at (x, y) from the middle, for range r.
_SHAPES: dict[str, Callable[[Any, Any, int], Any]] = {
    MOORE: lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,  # von Neumann
    "C": lambda x, y, r: x * x + y * y <= r * r + r,  # circular
    "2": lambda x, y, r: x * x + y * y <= r * r,  # Euclidean
    "B": lambda x, y, r: (x + y) % 2 == 1,  # checkerboard
    "D": lambda x, y, r: (x + y) % 2 == 0,  # aligned checkerboard
    "+": lambda x, y, r: x * y == 0,  # cross
    "X": lambda x, y, r: abs(x) == abs(y),  # saltire
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),  # star
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),  # hash
    "H": lambda x, y, r: abs(x - y) <= r,  # hexagonal
    "A": lambda x, y, r: (x * y == 0) | (x == y),  # asterisk
    "3": lambda x, y, r: np.where(np.maximum(x, y) > 0, x == y, x * y == 0),  # tripod
    TRIANGULAR: lambda x, y, r: (abs(y) <= r) & (abs(x) + abs(y) <= 2 * r + (y < 0)),
    GAUSSIAN: lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}
_CUSTOM_SHAPE = re.compile(
    r"(?P<letter>[@W])(?P<digits>[0-9A-F]*)(?:,(?P<states>[0-9A-F]*))?(?P<tiling>[HL]?)"
)


class Neighbourhood(NamedTuple):
    """A square of weights around the cell."""

    letter: str
    range: int
    digits: str = ""
    state_weights: tuple[int, ...] = (0, 1)  # any later state weighs nothing
    # Then the weights are upside down where x + y is odd, counting from a grid's top left.
    is_triangular: bool = False

    @property
    def reach(self) -> int:
        """How many cells away a neighbour can be."""
        return self.range * (2 if self.letter == TRIANGULAR else 1)

    def weights(self) -> Weights:
        """As [y, x]. The middle has whichever weight keeps the shape simple."""
        side = 2 * self.reach + 1
        if self.letter == WEIGHTED:
            return _signed_numbers(self.digits, side * side).reshape(side, side)
        if self.letter == CUSTOM:
            bits = np.unpackbits(np.frombuffer(bytes.fromhex(self.digits), np.uint8))
            return np.insert(bits, len(bits) // 2, 0).astype(np.int32).reshape(side, side)
        steps = np.arange(side, dtype=np.int32) - self.reach
        shape = _SHAPES[self.letter](steps, steps[:, None], self.range)
        return np.broadcast_to(shape, (side, side)).astype(np.int32)


@dataclass(frozen=True)
class Counts:
    """A set of neighbour counts. They can run into millions, so they are kept as spans."""

    spans: tuple[tuple[int, int], ...]  # each one's first and last, in order and not touching

    @staticmethod
    def of(spans: Iterable[tuple[int, int]]) -> Counts:
        merged: list[tuple[int, int]] = []
        for first, last in sorted(spans):
            if merged and first <= merged[-1][1] + 1:
                merged[-1] = merged[-1][0], max(merged[-1][1], last)
            elif first <= last:
                merged.append((first, last))
        return Counts(tuple(merged))

    def within(self, least: int, most: int) -> Counts:
        return Counts.of((max(first, least), min(last, most)) for first, last in self.spans)

    def shifted(self, amount: int) -> Counts:
        return Counts.of((first + amount, last + amount) for first, last in self.spans)

    def negated(self, most: int) -> Counts:
        """The others from 0 to `most`."""
        spans = self.within(0, most).spans
        firsts, lasts = [last + 1 for _, last in spans], [first - 1 for first, _ in spans]
        return Counts.of(zip([0, *firsts], [*lasts, most], strict=True))

    def reversed(self, most: int) -> Counts:
        """Those from 0 to `most`, counted down from `most`."""
        return Counts.of((most - last, most - first) for first, last in self.within(0, most).spans)

    def __or__(self, other: Counts) -> Counts:
        return Counts.of(self.spans + other.spans)

    def __contains__(self, count: int) -> bool:
        return any(first <= count <= last for first, last in self.spans)

    def __str__(self) -> str:
        return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in self.spans)


class Outcomes(NamedTuple):
    births: Counts
    survivals: Counts


class Ranged(NamedTuple):
    name: str
    states: int
    neighbourhood: Neighbourhood
    # By the sum over all of the neighbourhood's weights, from even generations and from odd ones.
    outcomes: tuple[Outcomes, Outcomes]
    strobes: bool

    def parse_grid(self, suffix: str) -> Grid | None:
        """As in Golly, a side is at least twice the reach, even if it is given as 0."""
        if not re.search("[0-9]", suffix):
            return grids.parse(suffix)
        grid = grids.parse(suffix) or Grid(suffix[0].upper(), Edges(0), Edges(0))
        if grid.shape not in (TORUS, WALLED) or grid.across.shift or grid.down.shift:
            raise LifeError(
                t(
                    "bad grid {grid}: Larger than Life runs only on a plain torus or within walls",
                    grid=repr(suffix),
                )
            )
        least = 2 * self.neighbourhood.reach
        return Grid(grid.shape, Edges(max(grid.width, least)), Edges(max(grid.height, least)))


def recognises(text: str) -> bool:
    return bool(_FAMILY.match(text))


def parse(name: str) -> Ranged | None:
    """None if the name is of another family."""
    if not recognises(name):
        return None
    try:
        return _parse(name.upper())
    except LifeError as error:
        raise type(error)(
            t("bad rule {name}: {cause}", name=repr(name[:60]), cause=error)
        ) from None


def _parse(name: str) -> Ranged:
    if evans := _EVANS.fullmatch(name):
        name = evans.expand(r"R\1,C0,M1,S\4..\5,B\2..\3,NM")
    if not (match := _LTL.fullmatch(name) or _HROT.fullmatch(name)):
        raise LifeError(
            t("write Larger than Life as R5,C0,M1,S34..58,B34..45,NM or R2,C0,S5-8,B6,9")
        )
    if (states := max(int(match["states"]), 2)) > MAX_STATES:
        raise LimitError(
            tn(
                "it may have at most {count} state",
                "it may have at most {count} states",
                MAX_STATES,
            )
        )
    shape = MOORE if match["N"] is None else match["N"]
    neighbourhood = _parse_neighbourhood(shape, int(match["range"]), states)

    weights, middle = neighbourhood.weights(), int(match["middle"] or 0)
    # Only these two have a weight of their own for the middle, and only one of them ignores M.
    is_weighted = neighbourhood.letter in (WEIGHTED, GAUSSIAN)
    uncounted = 0 if is_weighted else int(weights.flat[weights.size // 2])
    added = 0 if neighbourhood.letter == WEIGHTED else middle
    most = int(weights.clip(0).sum()) * max(neighbourhood.state_weights) - uncounted
    given = Outcomes(
        _counts("B", match["B"], 0, most + middle), _counts("S", match["S"], middle, most + middle)
    )
    if 0 in given.births and states > 2:
        raise LifeError(t("B0 goes only with two states"))
    even, odd = (
        Outcomes(births, survivals.shifted(uncounted - added))
        for births, survivals in _without_b0(given, most)
    )
    if int(weights.sum()) * neighbourhood.state_weights[0] in even.births | odd.births:
        raise LifeError(t("the weight of state 0 would bring all of empty space to life"))

    name = f"R{neighbourhood.range},C{states if states > 2 else 0},"
    if match.re is _LTL:
        births, survivals = ("{}..{}".format(*counts.spans[0]) for counts in given)
        name += f"M{middle},S{survivals},B{births},N{shape}"
    else:
        name += f"S{given.survivals},B{given.births}" + ("" if shape == MOORE else f",N{shape}")
    strobes = 0 in given.births and most not in given.survivals
    return Ranged(name, states, neighbourhood, (even, odd), strobes)


def _counts(letter: str, text: str, least: int, most: int) -> Counts:
    found = re.findall("([0-9]+)[-.]*([0-9]*)", text)
    spans = [(int(first), int(last or first)) for first, last in found]
    if any(first > last for first, last in spans):
        raise LifeError(t("the lower limit of {letter} must come before the upper", letter=letter))
    if any(first < least or last > most for first, last in spans):
        raise LifeError(
            t(
                "{letter} must be from {least} to {most} in this neighbourhood",
                letter=letter,
                least=least,
                most=most,
            )
        )
    return Counts.of(spans)


def _without_b0(given: Outcomes, most: int) -> tuple[Outcomes, Outcomes]:
    """Golly's emulation, as in `lifelike.without_b0`. Like Golly's, it takes no account of M1."""
    if 0 not in given.births:
        return given, given
    births, survivals = (counts.negated(most) for counts in given)
    with_middle = given.survivals.within(most + 1, most + 1)
    if most in given.survivals:
        both = Outcomes(survivals.reversed(most), births.reversed(most) | with_middle)
        return both, both
    back = Outcomes(given.survivals.reversed(most), given.births.reversed(most))
    return Outcomes(births, survivals | with_middle), back


def _parse_neighbourhood(text: str, range_: int, states: int) -> Neighbourhood:
    """What follows the N, in capitals."""
    longest = _SHORTER_RANGES.get(text, _LONGEST_RANGE)
    if not 1 <= range_ <= longest:
        kind = LimitError if range_ else LifeError
        raise kind(t("the range must be from 1 to {longest}", longest=longest))
    if text in _SHAPES:
        return Neighbourhood(text, range_, is_triangular=text == TRIANGULAR)
    if not (match := _CUSTOM_SHAPE.fullmatch(text)):
        letters = " ".join(_SHAPES)
        raise LifeError(
            t(
                "after N comes one of {letters}, or else @ or W with hexadecimal digits",
                letters=letters,
            )
        )
    letter, digits, state_digits, tiling = match.groups()
    area = (2 * range_ + 1) ** 2
    lengths = (area, 2 * area) if letter == WEIGHTED else (area // 4,)
    if len(digits) not in lengths:
        needed = listed(lengths, "or")
        raise LifeError(
            tn(
                "{shape} needs {lengths} digit at range {range}, not {given}",
                "{shape} needs {lengths} digits at range {range}, not {given}",
                lengths[-1],
                shape="N" + letter,
                lengths=needed,
                range=range_,
                given=len(digits),
            )
        )
    neighbourhood = Neighbourhood(letter, range_, digits, is_triangular=tiling == TRIANGULAR)
    if state_digits is None:
        return neighbourhood
    if letter != WEIGHTED or len(state_digits) != states:
        raise LifeError(
            tn(
                "state weights go only with NW, and need a digit for all {count} state",
                "state weights go only with NW, and need a digit for all {count} states",
                states,
            )
        )
    return neighbourhood._replace(state_weights=tuple(int(digit, 16) for digit in state_digits))


def _signed_numbers(digits: str, count: int) -> Weights:
    """Each has one digit or two, and its highest bit for a minus sign."""
    width = len(digits) // count
    numbers = np.array([int(digits[at : at + width], 16) for at in range(0, len(digits), width)])
    minus = 1 << 4 * width - 1
    return np.where(numbers < minus, numbers, minus - numbers).astype(np.int32)

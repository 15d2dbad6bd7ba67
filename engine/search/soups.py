"""Numbered soups, made exactly as apgsearch makes them, so that finds can be compared.

A hash gives a block of 16×16 cells. A symmetry lays copies of it in the quarters of a 32×32 frame,
overlapping by a row or a column where an axis runs through cells and not between them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.analysis.things import Thing
from engine.cells.cells import Cells
from engine.errors import LifeError, LimitError
from engine.pattern import Pattern
from engine.rules import Rule
from engine.words import t, tn

Pictures: TypeAlias = NDArray[np.uint8]  # [soup, y, x]
Quarters: TypeAlias = tuple[Pictures | None, ...]  # south-west, north-west, south-east, north-east

FRAME = 32
MAX_SOUPS = 10**15
MAX_SEED = 200
_BLOCK = 16


def _flipped(block: Pictures) -> Pictures:
    return block[:, ::-1]


def _mirrored(block: Pictures) -> Pictures:
    return block[:, :, ::-1]


def _reflected(block: Pictures) -> Pictures:
    """In the diagonal that runs to the north-east corner, which is the middle of the frame."""
    return _mirrored(_mirrored(block).swapaxes(1, 2))


def _folded(block: Pictures) -> Pictures:
    """The half above that diagonal, with its reflection."""
    return np.where(np.tri(_BLOCK, dtype=np.bool_)[::-1], block, _reflected(block))


def _four(block: Pictures, beside: Pictures) -> Quarters:
    return block, _flipped(beside), _mirrored(beside), _flipped(_mirrored(block))


_QUARTERS: dict[str, Callable[[Pictures], Quarters]] = {
    "C1": lambda block: (block,),
    "D2_x": lambda block: (_folded(block),),
    "D2_+": lambda block: (block, _flipped(block)),
    "C2_": lambda block: (block, None, None, _flipped(_mirrored(block))),
    "C4_": lambda block: _four(block, _reflected(block)),
    "D4_+": lambda block: _four(block, block),
    "D4_x": lambda block: _four(_folded(block), _folded(_reflected(block))),
    "D8_": lambda block: _four(_folded(block), _folded(block)),
}
# How far east and north the other quarters lie. A name's last digit counts the central cells.
_STEPS = {"1": (15, 15), "2": (16, 15), "4": (16, 16)}
_LAYOUTS = {
    "C1": ("C1", (0, 0)),
    **{f"C2_{cells}": ("C2_", _STEPS[cells]) for cells in "124"},
    **{f"C4_{cells}": ("C4_", _STEPS[cells]) for cells in "14"},
    "D2_+1": ("D2_+", (0, 15)),
    "D2_+2": ("D2_+", (0, 16)),
    "D2_x": ("D2_x", (0, 0)),
    **{f"D4_+{cells}": ("D4_+", _STEPS[cells]) for cells in "124"},
    **{f"D4_x{cells}": ("D4_x", _STEPS[cells]) for cells in "14"},
    **{f"D8_{cells}": ("D8_", _STEPS[cells]) for cells in "14"},
}
SYMMETRIES = tuple(_LAYOUTS)


@dataclass(frozen=True, init=False)
class Recipe:
    """Which soups a search runs: with a number, it gives one soup for ever."""

    rule: Rule
    seed: str
    symmetry: str

    def __init__(self, rule: str | Rule = "B3/S23", seed: str = "", symmetry: str = "C1") -> None:
        rule = _searchable(Rule.parse(rule) if isinstance(rule, str) else rule)
        if symmetry not in SYMMETRIES:
            raise LifeError(
                t(
                    "unknown symmetry {symmetry}: use {known}",
                    symmetry=repr(symmetry[:40]),
                    known=", ".join(SYMMETRIES),
                )
            )
        if len(seed) > MAX_SEED:
            raise LimitError(
                tn(
                    "a seed may have at most {count} character",
                    "a seed may have at most {count} characters",
                    MAX_SEED,
                )
            )
        if not seed.isprintable():
            raise LifeError(t("a seed must be one line of printable text"))
        vars(self).update(rule=rule, seed=seed, symmetry=symmetry)

    def soup(self, number: int) -> Pattern:
        """It lies around (0, 0)."""
        [frame] = self.frames(range(number, number + 1))
        cells = Cells.from_array(frame.astype(np.bool_), -FRAME // 2, -FRAME // 2)
        return Pattern(cells, self.rule, name=f"{self.symmetry} soup {self.seed}{number}")

    def frames(self, numbers: range) -> Pictures:
        require_numbers(numbers)
        seed = self.seed.encode()
        hashes = b"".join([sha256(b"%s%d" % (seed, number)).digest() for number in numbers])
        # Each row is a number of two bytes, and its lowest bit is the leftmost cell.
        bits = np.unpackbits(np.frombuffer(hashes, np.uint8))
        block = _mirrored(bits.reshape(-1, _BLOCK, _BLOCK))
        if self.symmetry == "C2_2" and not self.seed.startswith("l_"):
            block = _reflected(block)  # as apgsearch does, to agree with its first version
        layout, (east, north) = _LAYOUTS[self.symmetry]
        left, top = (_BLOCK - east) // 2, (_BLOCK + north) // 2
        corners = [(x, y) for x in (left, left + east) for y in (top, top - north)]
        frames = np.zeros((len(block), FRAME, FRAME), np.uint8)
        for (x, y), quarter in zip(corners, _QUARTERS[layout](block), strict=False):
            if quarter is not None:
                frames[:, y : y + _BLOCK, x : x + _BLOCK] |= quarter
        return frames


class Ash(NamedTuple):
    """What some soups left, from number `first` on."""

    first: int
    lifespans: NDArray[np.int64]  # negative for a soup that did not settle
    # Each shape's objects, or none if it does not repeat; and for each time that it was left, in
    # order, by which of these soups.
    clusters: list[tuple[list[Thing], NDArray[np.int32]]]


def require_numbers(numbers: range) -> None:
    if numbers.step != 1 or not 0 <= numbers.start <= numbers.stop <= MAX_SOUPS:
        raise LifeError(t("soups are numbered upwards in ones, from 0 to below 10^15"))


def _searchable(rule: Rule) -> Rule:
    rule = rule.unmarked()
    if rule.grid:
        raise LifeError(
            t("a search runs on the endless plane: leave :{grid} off the rule", grid=str(rule.grid))
        )
    if rule.states > 2:
        raise LifeError(
            t(
                "a search needs a rule with two states, and {rule} has {states}",
                rule=str(rule),
                states=rule.states,
            )
        )
    if (rule.table and rule.table[0]) or rule.strobes:
        raise LifeError(
            t("a search cannot use {rule}, since B0 fills all of empty space", rule=str(rule))
        )
    return rule

"""Where the search looks, and in what order it takes the rows.

The plane is turned so that the ship goes up the page, and to the left if it slants. A *strip* is
a path of one width and symmetry. The search runs down a strip from the ship's nose, and lays the
rows of all generations in one sequence, in order of their distance behind that moving nose.

A strip with a mirror holds only the right half of a ship, and a *ghost* of the few cells beyond
the axis that the rule looks at. A ghost is right if each 3×3 block on the axis is its own image.
A ship that *glides* is its own image half a period later, so only that half is searched.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.lazy import lazy
from engine.rules import Rule
from engine.rules.symmetry import SQUARE

Points: TypeAlias = NDArray[np.int64]

BLOCKS = np.arange(512)
BLOCK_CELLS = np.array([(bit % 3 - 1, bit // 3 - 1) for bit in range(9)])
_MIRROR, _DIAGONAL_MIRROR = np.array([[-1, 0], [0, 1]]), np.array([[0, 1], [1, 0]])
_NARROW = 3  # columns, in which the simplest objects are found


def _images(matrix: Points) -> Points:
    """What each 3×3 block becomes when its cells are moved by a matrix."""
    return (BLOCKS[:, None] >> np.arange(9) & 1) @ (1 << (BLOCK_CELLS @ matrix + 1) @ [1, 3])


_MIRRORED, _TRANSPOSED = _images(_MIRROR), _images(_DIAGONAL_MIRROR)


class Symmetry(Enum):
    NONE = auto()
    GLIDE = auto()
    ODD = auto()  # the axis is a line of cells
    GUTTER = auto()  # and those are all dead
    EVEN = auto()  # the axis lies between two lines


class Role(IntEnum):
    """What the rule asks of a block."""

    FREE = auto()  # nothing, since its centre is a ghost or is not known
    PLAIN = auto()
    ODD_AXIS = auto()
    EVEN_AXIS = auto()
    DIAGONAL_AXIS = auto()

    @lazy
    def blocks(self) -> NDArray[np.bool_]:
        """Which blocks may stand in such a place."""
        match self:
            case Role.ODD_AXIS:
                return BLOCKS == _MIRRORED
            case Role.DIAGONAL_AXIS:
                return BLOCKS == _TRANSPOSED
            case Role.EVEN_AXIS:
                return (BLOCKS ^ BLOCKS >> 1) & 0b001_001_001 == 0
        return np.ones(512, np.bool_)


class Site(NamedTuple):
    """A place for a 3×3 block."""

    inside: int  # which of its cells may be alive
    role: Role


def prime_factors(number: int) -> list[int]:
    divisors = [divisor for divisor in range(2, number + 1) if number % divisor == 0]
    return [one for at, one in enumerate(divisors) if all(one % other for other in divisors[:at])]


@dataclass(frozen=True)
class Strip:
    """Cell (x, y) lies on line `rise * x - run * y - offset`, and the strip starts at line 0."""

    period: int  # half of the ship's, if it glides
    speed: int  # how many rows the ship goes up in that time
    run: int
    rise: int
    lines: int
    offset: int = 0
    symmetry: Symmetry = Symmetry.NONE

    @lazy
    def has_mirror(self) -> bool:
        return self.symmetry not in (Symmetry.NONE, Symmetry.GLIDE)

    @lazy
    def ghosts(self) -> int:
        return 1 + self.run if self.has_mirror else 0

    @lazy
    def bits(self) -> int:
        """The most cells in a row."""
        return -(-(self.ghosts + self.lines) // self.rise)

    @lazy
    def difficulty(self) -> float:
        """Roughly the logarithm of the time that it takes to search, in columns."""
        if self.symmetry is Symmetry.GLIDE:
            return self.lines * 2 / 3
        return self.lines / self.rise - (self.symmetry is Symmetry.GUTTER)

    @lazy
    def cycle(self) -> int:
        """After how many rows of the sequence their relations to each other repeat."""
        is_regular = math.gcd(self.period, self.speed) == 1 and self.symmetry is not Symmetry.GLIDE
        return self.rise if is_regular else self.rise * self.period

    def number(self, y: int, generation: int) -> int:
        """Where a row comes in the sequence. Those equally far behind the nose go by generation."""
        ties = math.gcd(self.period, self.speed)
        return (
            y * self.period
            + generation * self.speed
            + generation % self.period * ties // self.period
        )

    def place(self, number: int) -> tuple[int, int]:
        """The y and the generation of a row of the sequence."""
        rests = ((number - self.number(0, t), t) for t in range(self.period))
        return next((rest // self.period, t) for rest, t in rests if rest % self.period == 0)

    def is_flipped(self, generation: int) -> bool:
        return self.symmetry is Symmetry.GLIDE and generation // self.period % 2 == 1

    def left(self, y: int) -> int:
        """The x of a row's lowest bit."""
        return self._first_on(-self.ghosts, y)

    def sites(self, y: int, columns: range) -> list[Site]:
        """Those of the blocks that are centred on some cells of a row."""
        above, level, below = (self._inside(row, columns.start - 1) for row in (y - 1, y, y + 1))
        return [
            Site(
                (above >> at & 7) | (level >> at & 7) << 3 | (below >> at & 7) << 6,
                self._role(x, y),
            )
            for at, x in enumerate(columns)
        ]

    def points(self, rows: Sequence[int]) -> Points:
        """Generation 0 of a whole ship, given its sequence."""
        held = [
            (self.left(y) + bit, y)
            for y, row in enumerate(rows[:: self.period])
            for bit in range(self.bits)
            if row >> bit & 1
        ]
        points = np.array(held, np.int64)
        if not self.has_mirror:
            return points
        images = points @ (_DIAGONAL_MIRROR if self.run else _MIRROR)
        return np.concatenate([points, images - (self.symmetry is Symmetry.EVEN, 0)])

    def _first_on(self, line: int, y: int) -> int:
        """The least x that is on a line or beyond it."""
        return -(-(line + self.offset + self.run * y) // self.rise)

    def _inside(self, y: int, origin: int) -> int:
        """A bit for each cell of a row that may be alive, counting from some x."""

        def before(line: int) -> int:
            return (1 << max(self._first_on(line, y) - origin, 0)) - 1

        gutter = before(1) - before(0) if self.symmetry is Symmetry.GUTTER else 0
        return before(self.lines) - before(-self.ghosts) - gutter

    def _role(self, x: int, y: int) -> Role:
        if (line := x - self.run * y) > 0 or not self.has_mirror:
            return Role.PLAIN
        if line < 0:
            return Role.FREE
        if self.run:
            return Role.DIAGONAL_AXIS
        return Role.EVEN_AXIS if self.symmetry is Symmetry.EVEN else Role.ODD_AXIS


class Course(NamedTuple):
    """A question, turned."""

    table: bytes  # the rule's
    widest: Strip
    turn: Points  # the matrix that turns the ship back

    @staticmethod
    def of(rule: Rule, period: int, dx: int, dy: int, width: int) -> Course:
        # At the speed of light, a row's future does not come before it in the sequence. So such
        # a ship is searched from its tail, as one that goes down the page.
        most, least = sorted([abs(dx), abs(dy)], reverse=True)
        sign = -1 if most == period else 1
        turn = next(m for m in SQUARE if tuple((least, most) @ m * -sign) == (dx, dy))
        run, rise = (part // math.gcd(least, most) for part in (least, most)) if most else (0, 1)
        lines = math.isqrt(width**2 * (run**2 + rise**2))
        table = np.frombuffer(rule.table, np.uint8)[_images(turn)].tobytes()
        return Course(table, Strip(period, sign * most, run, rise, lines), turn)

    @property
    def has_mirror(self) -> bool:
        """Whether a ship's image in its own path is a ship too."""
        table = np.frombuffer(self.table, np.uint8)
        images = _TRANSPOSED if self.widest.run else _MIRRORED
        return self.widest.rise == 1 and np.array_equal(table, table[images])

    def covering(self) -> list[Strip]:
        """Strips in which every ship of the question can be put with its nose in the first row."""
        return [replace(self.widest, offset=offset) for offset in range(self.widest.rise)]

    def strips(self) -> list[Strip]:
        """Those, and narrower or symmetrical ones that may yield a ship sooner. Easiest first."""
        # Any easier than this takes longer to set up than the next wider one takes to search.
        worthwhile = min(6, max(18 / self.widest.period, _NARROW))
        found = []
        for widest in (*self.covering(), *self._symmetrical()):
            for lines in range(widest.lines, 0, -widest.rise):
                strip = replace(widest, lines=lines)
                is_narrow = strip.symmetry is Symmetry.NONE and strip.bits == _NARROW
                if strip == widest or is_narrow or strip.difficulty >= worthwhile:
                    found.append(strip)
        return sorted(found, key=lambda strip: strip.difficulty)

    def _symmetrical(self) -> Iterator[Strip]:
        if not self.has_mirror:
            return
        period, speed, lines = self.widest.period, self.widest.speed, self.widest.lines
        for symmetry in (Symmetry.ODD, Symmetry.GUTTER):
            yield replace(self.widest, lines=(lines + 1) // 2, symmetry=symmetry)
        if self.widest.run:
            return
        yield replace(self.widest, lines=lines // 2, symmetry=Symmetry.EVEN)
        if period % 2 == speed % 2 == 0:
            yield replace(
                self.widest, period=period // 2, speed=speed // 2, symmetry=Symmetry.GLIDE
            )

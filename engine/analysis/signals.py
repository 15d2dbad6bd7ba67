"""What travels through circuitry in Conway's Life, and finding it in a square.

A *signal* is one of the four common spaceships, in any phase, or one of four small *active*
patterns that conduits pass along, in the phase that goes by its name.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.analysis.engines import compass
from engine.analysis.names import name_of
from engine.analysis.square import Square, lowest, shifted
from engine.formats import parse
from engine.rules import LIFE
from engine.rules.symmetry import SQUARE

SHIP_PERIOD = 4
HERSCHEL = "Herschel"
_SHIPS = "xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"
_ACTIVE = {
    HERSCHEL: "o$obo$3o$2bo!",
    "B-heptomino": "ob2o$3o$bo!",
    "R-pentomino": "b2o$2o$bo!",
    "pi-heptomino": "3o$obo$obo!",
}


class Shape(NamedTuple):
    """A signal in one phase and orientation. Its bits count from its first live cell."""

    name: str
    alive: list[int]
    dead: list[int]  # all around it
    apgcode: str | None = None  # of a ship
    direction: str | None = None
    move: int = 0  # in a ship's period


class Found(NamedTuple):
    shape: Shape
    cells: int


class Track(Square):
    """A square under Conway's rule that knows signals when it sees them."""

    def __init__(self, side: int) -> None:
        super().__init__(LIFE, side)
        self._ships = [shape for code in _SHIPS for shape in self._ship(code)]
        self._active = [
            self._shape(name, cells) for name, rle in _ACTIVE.items() for cells in self._ways(rle)
        ]

    def ships_in(self, cells: int) -> list[Found]:
        return _found(self._ships, cells)

    def active_in(self, cells: int) -> list[Found]:
        return _found(self._active, cells)

    def run(self, cells: int, generations: int) -> list[int]:
        """From the cells as they are, up to so many generations on."""
        phases = [cells]
        for _ in range(generations):
            phases.append(self.step(phases[-1]))
        return phases

    def _ways(self, text: str) -> list[int]:
        """Each different orientation, in the middle of the square."""
        images = parse(text).to_points() @ SQUARE
        images += self.side // 2 - images.min(axis=1, keepdims=True)
        return [*dict.fromkeys(self.packed(np.insert(image, 2, 1, axis=1)) for image in images)]

    def _ship(self, code: str) -> Iterator[Shape]:
        for cells in self._ways(code):
            # The second half of each ship's period is a mirror image of the first.
            first, second, *_, last = self.run(cells, SHIP_PERIOD)
            (y, x), (last_y, last_x) = (divmod(lowest(one), self.side) for one in (first, last))
            dx, dy = last_x - x, last_y - y
            for phase in (first, second):
                shape = self._shape(name_of(code, LIFE) or code, phase)
                yield shape._replace(
                    apgcode=code, direction=compass(dx, dy), move=dy * self.side + dx
                )

    def _shape(self, name: str, cells: int) -> Shape:
        def bits(part: int) -> list[int]:
            return (self.points(part) @ (1, self.side, 0) - lowest(cells)).tolist()

        return Shape(name, bits(cells), bits(self.around(cells) ^ cells))


track_of = cache(Track)


def _found(shapes: list[Shape], cells: int) -> list[Found]:
    """Those that no other cell touches."""
    found, start = [], max(lowest(cells), 0)
    cells >>= start  # a shorter number is quicker
    for shape in shapes:
        places = cells
        for bit in shape.alive:
            places &= cells >> bit
        for bit in shape.dead:
            if not places:
                break
            places ^= places & shifted(cells, -bit)
        while places:
            places ^= 1 << (place := lowest(places))
            found.append(Found(shape, sum(1 << bit for bit in shape.alive) << start + place))
    return found

"""A glider in free flight, which has a place at every generation, past or future.

A *salvo* is some gliders. It can be made by guns only if it can come from far away: run
backwards, its gliders must never get in each other's way.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from engine.cells.cells import Cells
from engine.geometry import Transform
from engine.pattern import Pattern
from engine.universes.running import advance

Point: TypeAlias = tuple[int, int]

PERIOD, CELLS = 4, 5
# How far it goes in a period: south-east, and then each clockwise quarter turn of that.
HEADINGS = (1, 1), (-1, 1), (-1, -1), (1, -1)
ORIENTATIONS = [Transform(0, 0, turns, flip) for flip in (False, True) for turns in range(4)]

_SOUTH_EAST = ".O. ..O OOO", "... O.O .OO .O.", "... ..O O.O .OO", ".... .O.. ..OO .OO."


def _turned(picture: str, turns: int) -> list[Point]:
    """About the cell (1, 1) of the picture, which becomes (0, 0)."""
    rows, turn = enumerate(picture.split(), -1), Transform(turns=turns).direction
    return sorted(turn(x, y) for y, row in rows for x, mark in enumerate(row, -1) if mark == "O")


# By heading and then phase.
SHAPES = [[_turned(picture, turns) for picture in _SOUTH_EAST] for turns in range(4)]


class Glider(NamedTuple):
    """At `generation` it is in its first phase, and the middle of its 3×3 box is at (x, y)."""

    heading: int
    x: int
    y: int
    generation: int = 0

    def points(self, generation: int) -> list[Point]:
        laps, phase = divmod(generation - self.generation, PERIOD)
        dx, dy = self.move
        x, y = self.x + laps * dx, self.y + laps * dy
        return [(x + i, y + j) for i, j in SHAPES[self.heading][phase]]

    @property
    def move(self) -> Point:
        return HEADINGS[self.heading]

    def reoriented(self, way: Transform) -> Glider:
        """Turned or flipped about the cell (0, 0)."""
        [glider] = gliders_in(way.direction(*point) for point in self.points(self.generation))
        return glider.moved(0, 0, self.generation)

    def moved(self, dx: int, dy: int, delay: int) -> Glider:
        return Glider(self.heading, self.x + dx, self.y + dy, self.generation + delay)


Salvo: TypeAlias = Sequence[Glider]


def gliders_in(points: Iterable[Point]) -> list[Glider]:
    """Those that touch no other cell, if these are the cells of generation 0."""
    cells, found = set(points), []
    for (x, y), heading, phase in product(sorted(cells), range(4), range(PERIOD)):
        i, j = SHAPES[heading][phase][0]
        glider = Glider(heading, x - i, y - j, -phase)
        if cells.issuperset(own := glider.points(0)) and len(cells & around(own, 1)) == len(own):
            found.append(glider)
    return found


def gliders_among(cells: Cells) -> list[Glider]:
    return gliders_in(map(tuple, cells.points().tolist()))


def are_gliders(cells: Cells) -> bool:
    """And nothing else. That is so if there are no cells, too."""
    return CELLS * len(gliders_among(cells)) == cells.population


def around(points: Iterable[Point], distance: int) -> set[Point]:
    steps = range(-distance, distance + 1)
    return {(x + dx, y + dy) for x, y in points for dx in steps for dy in steps}


def are_near(pair: Salvo, generation: int) -> bool:
    """Within two cells, so that some cell is a neighbour of both."""
    return not around(pair[0].points(generation), 2).isdisjoint(pair[1].points(generation))


def drawn(salvo: Salvo, generation: int) -> Pattern:
    """Where the gliders would be if none had met another. Its own generation is 0."""
    return Pattern(Cells.from_points([xy for glider in salvo for xy in glider.points(generation)]))


def comes_from_afar(salvo: Salvo, generation: int) -> bool:
    """Whether the engine brings the gliders this far unharmed.

    It starts them so far back that, any further, those with different headings only draw apart.
    """
    arrived = drawn(salvo, generation)
    assert arrived.bounds
    flight = PERIOD * (max(arrived.bounds[2:]) + 8)
    is_whole = arrived.population == CELLS * len(salvo)
    return is_whole and advance(drawn(salvo, generation - flight), flight).same_cells(arrived)

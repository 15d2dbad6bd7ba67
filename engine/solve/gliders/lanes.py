"""A glider's *lane* is the diagonal that it flies along. These are the places on it for a part."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from engine.cells.cells import Cells
from engine.geometry import Rect, Transform
from engine.pattern import Pattern
from engine.solve.gliders.glider import (
    ORIENTATIONS,
    PERIOD,
    Glider,
    Point,
    around,
    gliders_among,
)
from engine.solve.gliders.parts import Effect, Part, studied
from engine.universes.running import advance

MOST_LANES, LONGEST_LANE = 8, 128
_MOST_CELLS = 20_000  # on the board, near the part


class Place(NamedTuple):
    transform: Transform  # of the part, once it has run for `age` generations
    age: int
    effect: Effect


class Lane(NamedTuple):
    glider: Glider
    length: int  # cells, as far as it is clear just now
    places: list[Place]


def lanes_for(
    piece: Cells, board: Cells, area: Rect, is_kept_whole: bool
) -> tuple[Part, list[Lane]] | None:
    """If the piece is a part, and there are gliders in the area: those nearest its middle.

    A piece that is kept whole brings any gliders of its own, so it must be done with those first.
    """
    near = board.cropped(area)
    gliders = gliders_among(near) if near.population <= _MOST_CELLS else []
    if not (gliders and (part := studied(piece))):
        return None
    is_busy = is_kept_whole and part.body != piece
    least_wait = max(use.recovery for use in part.uses) if is_busy else 0
    x, y = area.x + area.width // 2, area.y + area.height // 2
    gliders.sort(key=lambda one: abs(one.x - x) + abs(one.y - y))
    cells: set[Point] = {(x, y) for x, y in near.points().tolist()}
    phases = [advance(Pattern(part.body), age).to_points().tolist() for age in range(part.period)]
    reach = around(((x, y) for phase in phases for x, y in phase), 2)
    lanes = []
    for glider in gliders[:MOST_LANES]:
        others = cells.difference(glider.points(0))
        length = _clear_length(glider, others, area)
        places = _places(part, glider, length, least_wait)
        lanes.append(Lane(glider, length, list(_uncrowded(places, reach, others))))
    return part, lanes


def _clear_length(glider: Glider, others: set[Point], area: Rect) -> int:
    for length in range(LONGEST_LANE):
        ahead = glider.points(PERIOD * length)
        if not area.holds(*ahead[0]) or not others.isdisjoint(around(ahead, 1)):
            return length
    return LONGEST_LANE


def _places(part: Part, glider: Glider, length: int, least_wait: int) -> Iterator[Place]:
    """The part is put where the glider will be when it is just like the one that it works on."""
    dx, dy = glider.move
    for use, way in product(part.uses, ORIENTATIONS):
        if (shot := use.glider.reoriented(way)).heading != glider.heading:
            continue
        # A `Transform` turns about the corner of the cell (0, 0), and a glider about its middle.
        slip_x, slip_y, *_ = way.rect(Rect(0, 0, 1, 1))
        for laps in range(-LONGEST_LANE, length):
            wait = glider.generation + PERIOD * laps - shot.generation
            if wait >= least_wait:
                x, y = glider.x + laps * dx - shot.x, glider.y + laps * dy - shot.y
                transform = way._replace(dx=x - slip_x, dy=y - slip_y)
                yield Place(transform, -wait % part.period, use.effect)


def _uncrowded(places: Iterator[Place], reach: set[Point], others: set[Point]) -> Iterator[Place]:
    """Each once, if no other cell is within its `reach`."""
    turned = {way[2:]: [way.rect(Rect(*xy, 1, 1))[:2] for xy in reach] for way in ORIENTATIONS}
    for place in dict.fromkeys(places):
        dx, dy, turns, flip = place.transform
        if not any((x + dx, y + dy) in others for x, y in turned[turns, flip]):
            yield place

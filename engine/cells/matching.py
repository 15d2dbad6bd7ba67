"""Where a shape occurs on a board, and putting another at each such place.

A *place* is a cell, so a set of places is a tree, and a shape that occurs a trillion times is found
as soon as one that occurs once. At first every live cell is a candidate for the shape's first
cell. Each further cell of the shape then sifts all the candidates at once, by one move of their
tree. When fewer candidates are left than cells to try, each is compared with the whole shape.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.cells.cells import NOTHING, Cells, require_on_plane
from engine.cells.states import highest_state, in_state, put_in_state
from engine.errors import LifeError, LimitError
from engine.geometry import PLANE, Rect, Transform
from engine.supervisor import report
from engine.words import t, tn

MAX_MARGIN, MAX_SIFTINGS = 100, 20_000
_POINTS_AT_ONCE = 2**10
_WORTH_LISTING = 2**20


class _Demand(NamedTuple):
    """Each cell of `shape` must be in `layer`, or none may be."""

    shape: Cells
    layer: Cells
    is_in: bool

    def failing(self, cells: Cells) -> Cells:
        return cells.painted(self.layer, False) if self.is_in else cells.within(self.layer)

    def is_met_at(self, x: int, y: int) -> bool:
        return not self.failing(_moved(self.shape, x, y))


class Match(tuple[int, int]):
    """The top left (x, y) of a copy of what was looked for.

    That was advanced by `phase` generations, flipped if `flipped`, and then given `turns`.
    """

    phase: int
    turns: int
    flipped: bool

    @classmethod
    def at(cls, x: int, y: int, phase: int, way: Transform) -> "Match":
        match = cls((x, y))
        match.phase, match.turns, match.flipped = phase, way.turns, way.flip
        return match


def places_of(shape: Cells, board: Cells, margin: int) -> Cells:
    """Where the top left of the shape's bounds can be, with `margin` empty cells around it."""
    if not shape:
        raise LifeError(t("an empty pattern cannot be looked for"))
    if not 0 <= margin <= MAX_MARGIN:
        raise LifeError(
            tn(
                "the margin must be from 0 to {count} cell",
                "the margin must be from 0 to {count} cells",
                MAX_MARGIN,
            )
        )
    shape = shape.at(0, 0)
    size, room = shape.bounds, board.bounds
    if not (size and room) or size.width > room.width or size.height > room.height:
        return NOTHING
    x, y = next(_each(shape))
    reach = Rect(room.x + x, room.y + y, room.width - size.width + 1, room.height - size.height + 1)
    candidates = board.occupied.cropped(reach).moved(-x, -y)
    return _meeting(_demands(shape, board.compact(), margin), candidates).compact()


def stamped(shape: Cells, places: Cells) -> Cells:
    """A copy of the shape for each place, moved by its x and y. The highest state lies on top."""
    copies = NOTHING
    for state in range(1, highest_state(shape) + 1):
        if part := in_state(shape, state):
            copies = copies.painted(put_in_state(_sums(part, places), state), True)
    return copies


def _demands(shape: Cells, board: Cells, margin: int) -> list[_Demand]:
    live = shape.occupied
    border = grown(live, margin).painted(live, False)
    demands = [_Demand(live, board.occupied, True), _Demand(border, board.occupied, False)]
    for bit in range(max(len(shape.planes), len(board.planes))):
        ones, layer = _plane(shape, bit), _plane(board, bit)
        demands += [_Demand(ones, layer, True), _Demand(live.painted(ones, False), layer, False)]
    return demands


def _meeting(demands: list[_Demand], places: Cells) -> Cells:
    untried = sum(demand.shape.population for demand in demands)
    probes = ((demand, *cell) for demand in demands for cell in _each(demand.shape))
    for tried, (demand, x, y) in enumerate(probes):
        if places.population < min(untried - tried, MAX_SIFTINGS):
            return Cells.from_points(
                [at for at in _each(places) if all(one.is_met_at(*at) for one in demands)]
            )
        if tried == MAX_SIFTINGS:
            raise _too_many()
        report()
        places = places.painted(demand.failing(_moved(places, x, y)).moved(-x, -y), False)
    return places


def _sums(first: Cells, second: Cells) -> Cells:
    """Each cell of one plus each cell of the other."""
    few, many = sorted((first, second), key=lambda cells: cells.population)
    if few.bounds and many.bounds and few.population * many.population <= _WORTH_LISTING:
        x, y, width, height = map(sum, zip(few.bounds, many.bounds, strict=True))
        require_on_plane(Rect(x, y, width - 1, height - 1))
        return Cells.from_points(few.points()[:, np.newaxis] + many.points())
    if few.population > MAX_SIFTINGS:
        raise _too_many()
    total = NOTHING
    for x, y in _each(few):
        report()
        total = total.painted(many.moved(x, y), True)
    return total


def grown(cells: Cells, margin: int) -> Cells:
    for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)] * margin:
        cells = cells.painted(_moved(cells, dx, dy), True)
    return cells


def _moved(cells: Cells, dx: int, dy: int) -> Cells:
    """Without any that would leave the plane, as the border of a shape on its edge does."""
    return cells.cropped(PLANE._replace(x=PLANE.x - dx, y=PLANE.y - dy)).moved(dx, dy)


def _each(cells: Cells) -> Iterator[tuple[int, int]]:
    """A few at a time, since there may be too many to list."""
    if cells.population <= _POINTS_AT_ONCE:
        yield from map(tuple, cells.points().tolist())
    elif whole := cells.bounds:
        is_wide = whole.width > whole.height
        half = {"width": whole.width // 2} if is_wide else {"height": whole.height // 2}
        near = cells.cropped(whole._replace(**half))
        yield from _each(near)
        yield from _each(cells.painted(near, False))


def _plane(cells: Cells, bit: int) -> Cells:
    return cells.planes[bit] if bit < len(cells.planes) else NOTHING


def _too_many() -> LimitError:
    return LimitError(
        tn(
            "a pattern of over {count} cell is too large to try in so many places",
            "a pattern of over {count} cells is too large to try in so many places",
            MAX_SIFTINGS,
        )
    )

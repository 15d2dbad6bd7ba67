"""Objects that lie across the joined edges of a torus, which another grid would cut in two."""

from itertools import product

import numpy as np

from engine.analysis.objects import BYTES_A_POINT, Points, clusters, groups
from engine.cells.cells import Cells
from engine.geometry import Rect
from engine.rules.grids import Grid
from engine.supervisor import Lease

_LARGEST_OBJECT, _LARGEST_IN_REACHES = 64, 8  # along a side, whichever is more
_MOST_CELLS = 30_000  # near the edges


def strays(cells: Cells, torus: Grid, reach: int) -> dict[tuple[int, int], Cells]:
    """The parts of objects that have wrapped to the left or top, by the move that mends them."""
    rect, size = torus.rect, np.array([torus.width, torus.height])
    largest = max(_LARGEST_OBJECT, _LARGEST_IN_REACHES * reach)
    edge = _near_edges(cells, rect, largest + 2 * reach)
    if not len(edge):
        return {}
    with Lease(BYTES_A_POINT * 9 * len(edge)):
        # Of the nine copies of each object, we want the one that starts on the torus itself.
        laps = np.repeat(list(product((-1, 0, 1), repeat=2)), len(edge), axis=0)
        points = np.tile(edge, (9, 1)) + laps * size
        labels, moves = clusters(points, 2, reach), np.zeros_like(laps)
        spans = [labels[(laps[:, axis] == lap)] for axis in (0, 1) for lap in (0, 1)]
        crossing = np.union1d(np.intersect1d(*spans[:2]), np.intersect1d(*spans[2:]))
        for group in groups(labels, np.isin(labels, crossing)):
            is_small = (np.ptp(points[group], axis=0) < np.minimum(size, largest)).all()
            if is_small and not laps[group].min(axis=0).any():
                moves[group] = laps[group] * size
        return {
            (dx, dy): Cells.from_points(points[(moves == (dx, dy)).all(axis=1)] - (dx, dy))
            for dx, dy in np.unique(moves[moves.any(axis=1)], axis=0).tolist()
        }


def _near_edges(cells: Cells, rect: Rect, depth: int) -> Points:
    """In a band so deep that any object which it cuts short is too large to count."""
    inside = rect.grown(-depth)
    if min(inside.width, inside.height) > 0:
        cells = cells.painted(cells.cropped(inside), alive=False)
    return cells.points() if cells.population <= _MOST_CELLS else np.empty((0, 2), np.int64)

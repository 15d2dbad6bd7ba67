"""Which cells lie together, also across the joined edges of a torus."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.analysis.things import BYTES_A_POINT, Points
from engine.cells.cells import Cells
from engine.geometry import Rect
from engine.rules.grids import Grid
from engine.supervisor import Lease, report

_BYTES_A_LINK = 80
_LARGEST_OBJECT, _LARGEST_IN_REACHES = 64, 8  # along a side, whichever is more
_MOST_CELLS = 30_000  # near the edges


def clusters(points: Points, distance: int, reach: int = 1) -> NDArray[np.int64]:
    """A label for each point, shared by those that are linked by steps of at most `distance`.

    For a rule of longer reach, steps are counted in squares half as wide as that.
    """
    if reach > 2:
        squares, owners = np.unique(points // math.ceil(reach / 2), axis=0, return_inverse=True)
        return clusters(squares, distance)[owners.ravel()]
    keys = keys_of(points, distance)
    order = np.argsort(keys)
    links, lease = [], Lease()
    for dy in range(distance + 1):
        for dx in range(-distance if dy else 1, distance + 1):
            wanted = keys + (dy << 32) + dx
            found = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
            hit = np.flatnonzero(keys[found] == wanted)
            links.append(np.stack([hit, found[hit]]))
            lease.resize(_BYTES_A_LINK * sum(link.shape[1] for link in links))
            report()
    first, second = np.concatenate(links, axis=1)
    labels = np.arange(len(points))
    while (labels[first] != labels[second]).any():
        ends = labels[first], labels[second]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def keys_of(points: Points, distance: int) -> NDArray[np.int64]:
    """One number for each point. Wide gaps are closed up first, so that any spread fits."""
    packed = []
    for axis in points.T:
        values, positions = np.unique(axis, return_inverse=True)
        gaps = np.minimum(np.diff(values, prepend=values[0]).view(np.uint64), distance + 1)
        packed.append(np.cumsum(gaps, dtype=np.int64)[positions])
    return np.asarray(packed[1] << 32 | packed[0], np.int64)


def groups(labels: NDArray[np.int64], chosen: NDArray[np.bool_]) -> list[NDArray[np.int64]]:
    members = np.flatnonzero(chosen)
    members = members[np.argsort(labels[members], kind="stable")]
    return np.split(members, np.flatnonzero(np.diff(labels[members])) + 1) if len(members) else []


def strays(cells: Cells, torus: Grid, reach: int) -> dict[tuple[int, int], Cells]:
    """The parts of objects that have wrapped to the left or top, by the move that mends them."""
    rect, size = torus.rect, np.array([torus.width, torus.height])
    largest = max(_LARGEST_OBJECT, _LARGEST_IN_REACHES * reach)
    edge = _near_edges(cells, rect, largest + 2 * reach)
    if not len(edge):
        return {}
    with Lease(BYTES_A_POINT * 9 * len(edge)):
        # Of the nine copies of each object, we want the one that starts on the torus itself.
        ways = list(product(*((-1, 0, 1) if side else (0,) for side in size)))
        laps = np.repeat(ways, len(edge), axis=0)
        points = np.tile(edge, (len(ways), 1)) + laps * size
        labels, moves = clusters(points, 2, reach), np.zeros_like(laps)
        spans = [labels[(laps[:, axis] == lap)] for axis in (0, 1) for lap in (0, 1)]
        crossing = np.union1d(np.intersect1d(*spans[:2]), np.intersect1d(*spans[2:]))
        for group in groups(labels, np.isin(labels, crossing)):
            is_small = (np.ptp(points[group], axis=0) < np.minimum(rect[2:], largest)).all()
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

"""Questions about a few cells of a large pattern, answered by walking only that part of its tree."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.cells.quadtree.nodes import LEAF_LEVEL, LEVEL, Store, level_of

_QUADRANTS = (0, 0), (1, 0), (0, 1), (1, 1)


class Ray(NamedTuple):
    """A diagonal from a cell. Distances along it and beside it are in half steps."""

    x: int
    y: int
    dx: int
    dy: int

    def along(self, x: int, y: int) -> int:
        return (x - self.x) * self.dx + (y - self.y) * self.dy

    def beside(self, x: int, y: int) -> int:
        return (x - self.x) * self.dx - (y - self.y) * self.dy

    def middle_of(self, x: int, y: int, side: int) -> tuple[int, int]:
        """Along and beside. No cell of the square is more than `side` from either."""
        middle = x + side // 2, y + side // 2
        return self.along(*middle), self.beside(*middle)


class Stretch(NamedTuple):
    """Live cells in one lane, with none in another lane between them."""

    lane: int
    cells: int
    nearest: int
    furthest: int


def alive_at(cells: Cells, points: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each (x, y) in the last axis."""
    store, root = cells.tree
    if not root:
        return np.zeros(points.shape[:-1], np.bool_)
    top = level_of(store, root)
    x, y = np.moveaxis(points.astype(np.uint64) + np.uint64(1 << top - 1), -1, 0)
    nodes = np.where((x | y) >> np.uint64(top - 1) > 1, 0, root)
    for level in range(top - 1, LEAF_LEVEL - 1, -1):
        nodes = store.branches[nodes, (x >> level & 1) + 2 * (y >> level & 1)]
    return np.asarray(store.leaves[nodes, y & 31] >> (x & 31) & 1, np.bool_)


def stretches(
    cells: Cells, ray: Ray, reach: int, lanes: Sequence[int] = (0,), most: int = 1
) -> list[Stretch]:
    """The nearest stretches of what lies within `reach` of some lanes beside a ray.

    Equal squares are looked at once, so a long stream of gliders costs little.
    """
    store, root = cells.tree

    @cache
    def within(node: int, level: int, beside: int, behind: int) -> list[Stretch]:
        """Measured from the node's middle. The ray starts `behind` that."""
        side, found = 1 << level, list[Stretch]()
        if level == LEAF_LEVEL:
            centred = Ray(side // 2, side // 2, ray.dx, ray.dy)
            for along, across in sorted(centred.middle_of(*at, 0) for at in _points(store, node)):
                near = [at for at, lane in enumerate(lanes) if abs(beside + across - lane) <= reach]
                if near and along >= -behind:
                    _extend(found, [Stretch(near[0], 1, 0, 0)], along)
            return found
        centred, quadrants = Ray(side // 2, side // 2, ray.dx, ray.dy), store.branches[node, :LEVEL]
        places = (centred.middle_of(x * side // 2, y * side // 2, side // 2) for x, y in _QUADRANTS)
        for (along, across), child in sorted(zip(places, quadrants.tolist(), strict=True)):
            if len(found) <= most:
                _extend(found, visit(child, level - 1, beside + across, behind + along), along)
        return found[: most + 1]

    def visit(node: int, level: int, beside: int, behind: int) -> list[Stretch]:
        side = 1 << level
        if not node or behind < -side or min(abs(beside - lane) for lane in lanes) > side + reach:
            return []
        return within(node, level, beside, min(behind, side))

    nearest: list[Stretch] = []
    if root:
        along = ray.along(0, 0)
        _extend(nearest, visit(root, level_of(store, root), ray.beside(0, 0), along), along)
    return nearest[:most]


def newcomers(cells: Cells, before: Cells, limit: Ray) -> Iterator[tuple[int, int]]:
    """A cell that has come alive in each small square that has one, short of where `limit` starts.

    It finds none unless both are views of one universe, in which equal squares are one node.
    """
    (store, root), (other, old_root) = cells.tree, before.tree
    if store is not other or not root or not old_root:
        return

    def search(node: int, old: int, level: int, x: int, y: int) -> Iterator[tuple[int, int]]:
        side = 1 << level
        if node in (0, old) or limit.middle_of(x, y, side)[0] > side:
            return
        if level == LEAF_LEVEL:
            new = sorted(set(_points(store, node)) - set(_points(store, old)))
            yield from ((x + dx, y + dy) for dx, dy in new[:1])
            return
        for quadrant, (east, south) in enumerate(_QUADRANTS):
            now, then = (int(store.branches[one, quadrant]) for one in (node, old))
            yield from search(now, then, level - 1, x + east * side // 2, y + south * side // 2)

    level = min(level_of(store, root), level_of(store, old_root))
    pairs = zip(*(_middle(store, one, level) for one in (root, old_root)), strict=True)
    for (node, old), (east, south) in zip(pairs, _QUADRANTS, strict=True):
        yield from search(node, old, level - 1, east - 1 << level - 1, south - 1 << level - 1)


def _middle(store: Store, root: int, level: int) -> list[int]:
    """The quadrants of the square of some level that is centred on the origin."""
    quadrants: list[int] = store.branches[root, :LEVEL].tolist()
    for _ in range(level_of(store, root) - level):
        quadrants = [int(store.branches[node, 3 - at]) for at, node in enumerate(quadrants)]
    return quadrants


def _points(store: Store, leaf: int) -> list[tuple[int, int]]:
    bits = np.unpackbits(store.leaves[leaf].view(np.uint8), bitorder="little")
    return [(at & 31, at >> 5) for at in np.flatnonzero(bits).tolist()]


def _extend(found: list[Stretch], further: list[Stretch], along: int) -> None:
    for lane, count, nearest, furthest in further:
        new = Stretch(lane, count, nearest + along, furthest + along)
        if found and found[-1].lane == lane:
            last = found.pop()
            ends = min(last.nearest, new.nearest), max(last.furthest, new.furthest)
            new = Stretch(lane, last.cells + count, *ends)
        found.append(new)

"""Questions about a few cells of a large pattern, answered by walking only part of its tree."""

from collections.abc import Iterator, Sequence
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
    (store, root), nearest = cells.tree, list[Stretch]()
    if root:
        survey, along = _Survey(store, ray, reach, lanes, most), ray.along(0, 0)
        _extend(nearest, survey.of(root, level_of(store, root), ray.beside(0, 0), along), along)
    return nearest[:most]


class _Survey:
    def __init__(self, store: Store, ray: Ray, reach: int, lanes: Sequence[int], most: int) -> None:
        self._store, self._ray = store, ray
        self._reach, self._lanes, self._most = reach, lanes, most
        self._known: dict[tuple[int, int, int, int], list[Stretch]] = {}

    def of(self, node: int, level: int, beside: int, along: int) -> list[Stretch]:
        """Measured from the node's middle, which is so far beside the ray and along it."""
        side = 1 << level
        if not node or along < -side or self._lane_at(beside, side) is None:
            return []
        if (key := (node, level, beside, min(along, side))) not in self._known:
            self._known[key] = self._within(*key)[: self._most + 1]
        return self._known[key]

    def _within(self, node: int, level: int, beside: int, along: int) -> list[Stretch]:
        half, found = 1 << level - 1, list[Stretch]()
        middle = self._ray._replace(x=half, y=half)
        if level == LEAF_LEVEL:
            for on, aside in sorted(middle.middle_of(*at, 0) for at in _points(self._store, node)):
                if along + on >= 0 and (lane := self._lane_at(beside + aside, 0)) is not None:
                    _extend(found, [Stretch(lane, 1, 0, 0)], on)
            return found
        places = (middle.middle_of(x * half, y * half, half) for x, y in _QUADRANTS)
        children = self._store.branches[node, :LEVEL].tolist()
        for (on, aside), child in sorted(zip(places, children, strict=True)):
            if len(found) <= self._most:
                _extend(found, self.of(child, level - 1, beside + aside, along + on), on)
        return found

    def _lane_at(self, beside: int, slack: int) -> int | None:
        reach = self._reach + slack
        return next((at for at, one in enumerate(self._lanes) if abs(beside - one) <= reach), None)


def newcomers(cells: Cells, before: Cells, limit: Ray) -> Iterator[tuple[int, int]]:
    """A cell that has come alive in each small square that has one, short of where `limit` starts.

    It finds none unless both are views of one universe, in which equal squares are one node.
    """
    (store, root), (other, old_root) = cells.tree, before.tree
    if store is not other or not root or not old_root:
        return
    level = min(level_of(store, root), level_of(store, old_root)) - 1
    now, then = (_middle(store, one, level + 1) for one in (root, old_root))
    waiting = [(now, then, level, -1 << level, -1 << level)]
    while waiting:
        now, then, level, left, top = waiting.pop()
        for node, old, (east, south) in zip(now, then, _QUADRANTS, strict=True):
            x, y = left + (east << level), top + (south << level)
            if node in (0, old) or limit.middle_of(x, y, 1 << level)[0] > 1 << level:
                continue
            if level > LEAF_LEVEL:
                young, aged = store.branches[[node, old], :LEVEL].tolist()
                waiting.append((young, aged, level - 1, x, y))
            elif new := set(_points(store, node)) - set(_points(store, old)):
                yield x + min(new)[0], y + min(new)[1]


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

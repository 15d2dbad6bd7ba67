"""Where the bulk of a pattern is, leaving out what has escaped from it."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from engine.cells.cells import Cells
from engine.cells.quadtree.measure import measure
from engine.cells.quadtree.nodes import LEAF_LEVEL, LEVEL, Store, level_of
from engine.geometry import Rect, enclosing

_ENOUGH_PARTS = 400
# How far the body may reach beyond the middle half of the cells: so many times as far, or cells.
_REACH, _LEAST_REACH = 3, 100


class _Part(NamedTuple):
    node: int
    centre: tuple[int, int]
    population: int
    bounds: Rect


def body_of(cells: Cells) -> Rect | None:
    """Works down the tree, dropping far parts at each level, so the pattern's size is no matter."""
    store, root = cells.tree
    if not root:
        return None
    parts = [_part(store, root, 0, 0)]
    for level in range(level_of(store, root), LEAF_LEVEL + 1, -1):
        if len(parts) < _ENOUGH_PARTS:
            parts = _central([one for part in parts for one in _quadrants(store, part, level)])
    return enclosing(part.bounds for part in parts)


def _part(store: Store, node: int, x: int, y: int) -> _Part:
    population, bounds = measure(store, node)
    assert bounds
    return _Part(node, (x, y), population, bounds._replace(x=bounds.x + x, y=bounds.y + y))


def _quadrants(store: Store, part: _Part, level: int) -> list[_Part]:
    (x, y), quarter = part.centre, 1 << level - 2
    return [
        _part(store, node, x + (index % 2 * 2 - 1) * quarter, y + (index // 2 * 2 - 1) * quarter)
        for index, node in enumerate(store.branches[part.node, :LEVEL].tolist())
        if node
    ]


def _central(parts: list[_Part]) -> list[_Part]:
    left, top = _quartile(parts, lambda rect: rect.x), _quartile(parts, lambda rect: rect.y)
    right = -_quartile(parts, lambda rect: -rect.right)
    bottom = -_quartile(parts, lambda rect: -rect.bottom)
    middle = Rect(left, top, right - left, bottom - top)
    fence = middle.grown(max(_REACH * middle.width, _REACH * middle.height, _LEAST_REACH))
    return [part for part in parts if fence.overlap(part.bounds)]


def _quartile(parts: list[_Part], edge: Callable[[Rect], int]) -> int:
    """The edge of the part in which a quarter of all cells have been passed."""
    ordered = sorted(parts, key=lambda part: edge(part.bounds))
    totals = list(accumulate(part.population for part in ordered))
    return edge(next(p for p, n in zip(ordered, totals, strict=True) if 4 * n >= totals[-1]).bounds)

"""A tree of bytes as bit planes. Only the nodes that are new since the last look cost anything."""

from typing import Any

import numpy as np
from numba import boolean, int64, uint32, void

from engine.cells.cells import Cells
from engine.cells.quadtree.arena import Arena, memory_of
from engine.cells.quadtree.nodes import (
    LEAF_LEVEL,
    STORE,
    Store,
    children,
    level_of,
    make_branch,
    make_leaf,
)
from engine.kernels.compiler import kernel
from engine.kernels.simd import load
from engine.rules import Rule
from engine.universes.bit_planes import PlanesView, count_planes, plane_of
from engine.universes.states.tree import (
    CANVAS,
    FIRST_SQUARE,
    STRIDE,
    Canvas,
    lay_square,
    new_canvas,
)

# A branch of bytes has no summary. That room holds its node in each plane, then their arena's age.
_STAMP = 11
_SMALL_ARENA, _MOST_GROWTH = 2**20, 4


class PlaneCache:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._canvas, self._stamp = rule, new_canvas(), 0
        self.clear()

    @property
    def memory(self) -> int:
        return memory_of(self._arena.store)

    def clear(self) -> None:
        """Views keep the old arena for as long as they last."""
        self._arena, self._stamp, self._limit = Arena(), self._stamp + 1, 0

    def view(self, store: Store, root: int) -> PlanesView:
        if self._limit and self.memory > self._limit:
            self.clear()
        images, count = store.summaries.view(np.uint32), count_planes(self._rule)
        job = self._stamp, count, bool(self._rule.marks), self._canvas
        self._arena.run(_convert, store, images, root, level_of(store, root), *job)
        self._limit = self._limit or max(_SMALL_ARENA, _MOST_GROWTH * self.memory)
        roots = images[root, :count].tolist()
        return PlanesView([Cells(self._arena.store, plane) for plane in roots], self._rule)


@kernel(void(STORE, STORE, uint32[:, ::1], int64, int64, int64, int64, boolean, CANVAS))
def _convert(
    cache: Store,
    store: Store,
    images: Any,
    node: int,
    level: int,
    stamp: int,
    planes: int,
    has_marks: bool,
    canvas: Canvas,
) -> None:
    if not node or images[node, _STAMP] == stamp:
        return
    nw, ne, sw, se = children(store, node)
    if level == LEAF_LEVEL:
        lay_square(store, canvas, node)
        rows = canvas.words[-STRIDE:]
        for plane in range(planes):
            for y in range(STRIDE):
                cells = load(canvas.cells, FIRST_SQUARE + STRIDE * y, STRIDE)
                rows[y] = plane_of(cells, plane, has_marks)
            images[node, plane] = make_leaf(cache, load(rows, 0, STRIDE))
    else:
        for part in (nw, ne, sw, se):
            _convert(cache, store, images, part, level - 1, stamp, planes, has_marks, canvas)
        for plane in range(planes):
            image = images[:, plane]
            parts = int64(image[nw]), int64(image[ne]), int64(image[sw]), int64(image[se])
            image[node] = make_branch(cache, level, *parts)
    images[node, _STAMP] = stamp

"""Population and bounds, remembered per branch so that a repeated part is measured once."""

from typing import Any

import numpy as np
from numba import int64, uint64, void

from engine.geometry import Rect
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import bit_length, count_ones, lowest_one
from engine.quadtree.nodes import LEAF_LEVEL, LEVEL, STORE, Store, child, level_of

# A summary's columns: the population in 128 bits, and the outermost live cells within the node.
COUNT_LOW, COUNT_HIGH, LEFT, TOP, RIGHT, BOTTOM = range(6)


@inline
def _include(summary: Any, part: Any, x: Any, y: Any) -> None:
    first = not summary[COUNT_LOW] | summary[COUNT_HIGH]
    summary[COUNT_LOW] += part[COUNT_LOW]
    summary[COUNT_HIGH] += part[COUNT_HIGH] + uint64(summary[COUNT_LOW] < part[COUNT_LOW])
    summary[LEFT] = x + part[LEFT] if first else min(summary[LEFT], x + part[LEFT])
    summary[TOP] = y + part[TOP] if first else min(summary[TOP], y + part[TOP])
    summary[RIGHT] = max(summary[RIGHT], x + part[RIGHT])
    summary[BOTTOM] = max(summary[BOTTOM], y + part[BOTTOM])


@inline
def _summarise_leaf(rows: Any) -> Any:
    count, columns, occupied = 0, uint64(0), uint64(0)
    for y in range(32):
        count += count_ones(rows[y])
        columns |= rows[y]
        occupied |= uint64(rows[y] != 0) << y
    left, right = uint64(lowest_one(columns)), uint64(bit_length(columns) - 1)
    top, bottom = uint64(lowest_one(occupied)), uint64(bit_length(occupied) - 1)
    return uint64(count), uint64(0), left, top, right, bottom


@kernel(void(STORE, int64, int64))
def summarise(store: Store, node: int, level: int) -> None:
    """Fill in `store.summaries[node]`."""
    summary = store.summaries[node]
    if summary[COUNT_LOW] | summary[COUNT_HIGH]:
        return
    for quadrant in range(4):
        part = child(store, node, quadrant)
        x, y = uint64(quadrant & 1) << level - 1, uint64(quadrant >> 1) << level - 1
        if part and level - 1 == LEAF_LEVEL:
            _include(summary, _summarise_leaf(store.leaves[part]), x, y)
        elif part:
            summarise(store, part, level - 1)
            _include(summary, store.summaries[part], x, y)


def heaviest_square(store: Store, root: int, level: int) -> Rect:
    """Follow the most populous quadrant down to a level. The result is counted in its squares."""
    node, top = root, level_of(store, root)
    summarise(store, root, top)
    x = y = 0
    for _ in range(top - level):
        parts = store.branches[node, :LEVEL]
        quadrant = np.lexsort(store.summaries[parts, :LEFT].T)[-1].item()
        node, x, y = parts[quadrant], 2 * x + (quadrant & 1), 2 * y + (quadrant >> 1)
    centre = 1 << top - level - 1
    return Rect(x - centre, y - centre, 1, 1)

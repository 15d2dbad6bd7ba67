"""Population and bounds, remembered per branch so that a repeated part is measured once."""

from typing import Any

import numpy as np
from numba import int64, uint64, void

from engine.cells.quadtree.nodes import LEAF_LEVEL, LEVEL, STORE, Store, child, level_of
from engine.geometry import Rect
from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import bit_length, count_ones, fence, lowest_one

# A summary's columns: the population in 127 bits, and the outermost live cells within the node.
COUNT_LOW, COUNT_HIGH, LEFT, TOP, RIGHT, BOTTOM = range(6)
# Set in COUNT_HIGH once the rest is written, since several threads may measure one tree.
_COMPLETE = np.uint64(2**63)


@inline
def _including(whole: Any, part: Any, x: Any, y: Any) -> Any:
    low = whole[COUNT_LOW] + part[COUNT_LOW]
    high = whole[COUNT_HIGH] + part[COUNT_HIGH] + uint64(low < part[COUNT_LOW])
    left, top = min(whole[LEFT], x + part[LEFT]), min(whole[TOP], y + part[TOP])
    right, bottom = max(whole[RIGHT], x + part[RIGHT]), max(whole[BOTTOM], y + part[BOTTOM])
    return low, high, left, top, right, bottom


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
def _summarise(store: Store, node: int, level: int) -> None:
    """Fill in `store.summaries[node]`. Threads that do so at once write the same values."""
    summary = store.summaries[node]
    if summary[COUNT_HIGH] & _COMPLETE:
        fence()
        return
    whole = uint64(0), uint64(0), uint64(-1), uint64(-1), uint64(0), uint64(0)
    for quadrant in range(4):
        part = child(store, node, quadrant)
        x, y = uint64(quadrant & 1) << level - 1, uint64(quadrant >> 1) << level - 1
        if part and level - 1 == LEAF_LEVEL:
            whole = _including(whole, _summarise_leaf(store.leaves[part]), x, y)
        elif part:
            _summarise(store, part, level - 1)
            whole = _including(whole, store.summaries[part], x, y)
    summary[COUNT_LOW], _, summary[LEFT], summary[TOP], summary[RIGHT], summary[BOTTOM] = whole
    fence()
    summary[COUNT_HIGH] = whole[COUNT_HIGH] | _COMPLETE


def measure(store: Store, root: int) -> tuple[int, Rect | None]:
    """A tree's population and bounds."""
    if not root:
        return 0, None
    level = level_of(store, root)
    _summarise(store, root, level)
    low, high, left, top, right, bottom = store.summaries[root].tolist()
    half = 1 << level - 1
    bounds = Rect(left - half, top - half, right - left + 1, bottom - top + 1)
    return high - int(_COMPLETE) << 64 | low, bounds


def heaviest_square(store: Store, root: int, level: int) -> Rect:
    """Follow the most populous quadrant down to a level. The result is counted in its squares."""
    node, top = root, level_of(store, root)
    _summarise(store, root, top)
    x = y = 0
    for _ in range(top - level):
        parts = store.branches[node, :LEVEL]
        quadrant = np.lexsort(store.summaries[parts, :LEFT].T)[-1].item()
        node, x, y = parts[quadrant], 2 * x + (quadrant & 1), 2 * y + (quadrant >> 1)
    centre = 1 << top - level - 1
    return Rect(x - centre, y - centre, 1, 1)

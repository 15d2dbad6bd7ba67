"""Random fills that a seed reproduces for ever."""

import numpy as np
from numpy.typing import NDArray

from engine.cells.bitmap import Bitmap, blank, cut, pack
from engine.cells.cells import Cells
from engine.cells.states import from_planes
from engine.geometry import Rect
from engine.supervisor import Lease

_CELLS_AT_ONCE = 2**20


def soup(area: Rect, density: float, seed: int, states: int = 2) -> Cells:
    """Half of the cells are in state 1, and the rest are spread over any higher ones.

    Stored sessions replay this, so it uses only PCG64's raw stream, which numpy keeps fixed.
    """
    higher = 2 + np.arange(128) * (states - 2) // 128
    state_by_die = np.concatenate([np.ones(128, np.int64), np.minimum(higher, states - 1)])

    def cells_in(wanted: NDArray[np.bool_]) -> Cells:
        throws = None if wanted[1:].all() else wanted[state_by_die]
        return Cells.from_bitmap(_filled(area, density, seed, throws), area)

    return from_planes(states, cells_in)


def _filled(area: Rect, density: float, seed: int, wanted: NDArray[np.bool_] | None) -> Bitmap:
    """A second die decides each cell's state, and `wanted` says which of its throws count."""
    first, bitmap = np.random.PCG64(seed), blank(area.width, area.height)
    second = first.jumped()
    width = 64 * len(bitmap)
    rows_at_once = max(1, _CELLS_AT_ONCE // width)
    with Lease((3 if wanted is None else 5) * width * min(rows_at_once, area.height)):
        for top in range(0, area.height, rows_at_once):
            rows = min(rows_at_once, area.height - top)
            filled = _throw(first, rows, width) < round(256 * density)
            if wanted is not None:
                filled &= wanted[_throw(second, rows, width)]
            bitmap[:, top : top + rows] = pack(filled)
    return cut(bitmap, area, area)  # without the cells that only fill up the last word


def _throw(die: np.random.PCG64, rows: int, width: int) -> NDArray[np.uint8]:
    return die.random_raw(rows * width // 8).view(np.uint8).reshape(rows, width)

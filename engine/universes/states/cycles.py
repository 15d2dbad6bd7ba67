"""Noticing that a board has begun to repeat, by Brent's method.

Each generation is compared with one kept copy, which is replaced after ever longer waits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels.compiler import inline
from engine.kernels.simd import load, or_lanes, save
from engine.supervisor import zeros

_AT_ONCE = 32
PERIOD, _AGE, _WAIT, _LAST_DIFFERENCE = range(4)


class CycleFinder(NamedTuple):
    copy: NDArray[np.uint8]
    counts: NDArray[np.int64]  # all 0 to start again. A period is even, and 0 until it is known.


def new_cycle_finder(size: int) -> CycleFinder:
    return CycleFinder(zeros((size,), np.uint8), np.zeros(4, np.int64))


@inline
def _is_as_before(finder: CycleFinder, cells: Any) -> bool:
    """What differed last time most likely still does, so look there first."""
    at = finder.counts[_LAST_DIFFERENCE]
    for _ in range(0, len(cells), _AT_ONCE):
        if or_lanes(load(cells, at, _AT_ONCE) ^ load(finder.copy, at, _AT_ONCE)):
            finder.counts[_LAST_DIFFERENCE] = at
            return False
        at = at + _AT_ONCE if at + _AT_ONCE < len(cells) else 0
    return True


@inline
def look_for_cycle(finder: CycleFinder, cells: Any) -> None:
    """Call it once for each generation."""
    counts = finder.counts
    if counts[PERIOD]:
        return
    if counts[_AGE] and not counts[_AGE] & 1 and _is_as_before(finder, cells):
        counts[PERIOD] = counts[_AGE]
    elif counts[_AGE] == counts[_WAIT]:
        for at in range(0, len(cells), _AT_ONCE):
            save(finder.copy, at, load(cells, at, _AT_ONCE))
        counts[_AGE], counts[_WAIT] = 0, 2 * counts[_WAIT] + 2
    counts[_AGE] += 1

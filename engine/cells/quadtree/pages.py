"""The arrays of a store that grows large, straight from the system.

A page that is touched for the first time costs as much as the work on its nodes. So large arrays
ask for huge pages, and rows get addresses to spare, which lets them grow where they are. Addresses
take no memory. A system that has no huge pages makes do with ordinary arrays.
"""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import Store, new_summaries
from engine.kernels.simd import aligned_empty, aligned_zeros

_HUGE_PAGE = 2**21
_ROOM_TO_GROW = 16  # times


def next_store(old: Store, leaves: int, branches: int) -> Store:
    """It shares what it can with the old store, to which nothing is added once it takes over."""
    return Store(
        _next_rows(old.leaves, leaves),
        _next_rows(old.branches, branches),
        _next_slots(old.leaf_slots, 2 * leaves),
        _next_slots(old.branch_slots, 2 * branches),
        old.used.copy(),
        new_summaries(branches),
    )


def _mapped(size: int, room: int) -> NDArray[np.uint8] | None:
    """So many zeros, at the start of a mapping of `room` bytes."""
    if size >= _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            pages = mmap.mmap(-1, room + _HUGE_PAGE, access=mmap.ACCESS_COPY)
            pages.madvise(mmap.MADV_HUGEPAGE)
            whole = np.frombuffer(pages, np.uint8)
            return whole[-whole.ctypes.data % _HUGE_PAGE :][:size]
    return None


def _next_slots(old: NDArray[np.uint64], count: int) -> NDArray[np.uint64]:
    """The old ones, unless there are to be more."""
    if count == len(old):
        return old
    memory = _mapped(count * old.itemsize, count * old.itemsize)
    return aligned_zeros((count,), np.uint64) if memory is None else memory.view(np.uint64)


def _next_rows(old: NDArray[np.uint32], count: int) -> NDArray[np.uint32]:
    """They begin with the old ones, if there is room after those."""
    whole: Any = old.base
    start, size = old.ctypes.data - whole.ctypes.data, count * old[0].nbytes
    fits, shape = start + size <= whole.nbytes, (count, old.shape[1])
    memory = whole[start : start + size] if fits else _mapped(size, _ROOM_TO_GROW * size)
    if memory is None:
        return aligned_empty(shape, np.uint32)
    return memory.view(np.uint32).reshape(shape)

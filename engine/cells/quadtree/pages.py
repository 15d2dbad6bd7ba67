"""The arrays of a store that grows large, straight from the system.

A page that is touched for the first time costs as much as the work on its nodes. So large arrays
ask for huge pages, and rows get addresses to spare, which lets them grow where they are. Addresses
take no memory. A system that has no huge pages makes do with the `blank` arrays of a new store.
"""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE = 2**21
_ROOM_TO_GROW = 16  # times


def _mapped(size: int, room: int) -> NDArray[np.uint8] | None:
    """So many zeros, at the start of a mapping of `room` bytes."""
    if size >= _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            pages = mmap.mmap(-1, room + _HUGE_PAGE, access=mmap.ACCESS_COPY)
            pages.madvise(mmap.MADV_HUGEPAGE)
            whole = np.frombuffer(pages, np.uint8)
            return whole[-whole.ctypes.data % _HUGE_PAGE :][:size]
    return None


def next_slots(old: NDArray[np.uint64], blank: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The old ones, unless there are to be more."""
    if len(blank) == len(old):
        return old
    memory = _mapped(blank.nbytes, blank.nbytes)
    return blank if memory is None else memory.view(np.uint64)


def next_rows(old: NDArray[np.uint32], blank: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """They begin with the old ones, if there is room after those."""
    whole: Any = old.base
    start, size = old.ctypes.data - whole.ctypes.data, blank.nbytes
    fits = start + size <= whole.nbytes
    memory = whole[start : start + size] if fits else _mapped(size, _ROOM_TO_GROW * size)
    return blank if memory is None else memory.view(np.uint32).reshape(blank.shape)

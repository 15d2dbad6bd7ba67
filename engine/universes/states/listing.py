"""Cells' states, listed in the order of their points."""

from typing import Any

import numpy as np
from numba import int64, uint8, uint64, void
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.cells.quadtree.words import BITS, WORDS, Words, X, Y
from engine.errors import LimitError
from engine.kernels.compiler import kernel
from engine.kernels.simd import count_ones, lowest_one
from engine.limits import MAX_POINTS
from engine.supervisor import empty
from engine.words import t


def states_of(cells: Cells, words: Words) -> NDArray[np.uint8]:
    """`words` are those of the cells."""
    if cells.population > MAX_POINTS:
        raise LimitError(t("the pattern is too large to list cell by cell: save it as macrocell"))
    states = empty((cells.population,), np.uint8)
    states.fill(1)
    for bit, plane in enumerate(cells.planes):
        _add(words, plane.words(), 1 << bit, states)
    return states


@kernel(void(WORDS, WORDS, int64, uint8[::1]))
def _add(words: Words, some: Words, amount: int, states: Any) -> None:
    listed = index = 0
    for word in some:
        while words[index, X] != word[X] or words[index, Y] != word[Y]:
            listed, index = listed + count_ones(words[index, BITS]), index + 1
        bits = uint64(word[BITS])
        while bits:
            before = uint64(words[index, BITS]) & (uint64(1) << lowest_one(bits)) - uint64(1)
            states[listed + count_ones(before)] += amount
            bits &= bits - uint64(1)

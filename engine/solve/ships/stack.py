"""The kernel's memory.

Nodes lie on a stack, in *levels* of equal length. The search is breadth first while a level is
small. Of a large level it takes the sparsest nodes, and comes back for the rest when those have
died out. So memory grows with a ship's length, and not with the time that has been spent.

A node that ends in the same rows as an earlier one has the same future, and is dropped. The table
of those that were `seen` holds them in full. It may forget one, which costs time but hides no ship.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels.simd import aligned_empty

BATCH = 128  # nodes whose edges are held at once
BEAM = 1024  # nodes that are taken from a level before going deeper
FULL_LEVEL = 4 * BEAM

NEXT, END = range(2)
# The top level, nodes tried, nodes kept, nodes that were seen before, and the end of a ship.
DEPTH, WORK, STORED, REPEATS, TAIL = range(5)


class Stack(NamedTuple):
    # [word, node]. After its rows a node has a *tag*: twice its parent's place, plus one if some
    # cell so far has the full period.
    nodes: NDArray[np.uint64]
    levels: NDArray[np.int64]  # [depth]: the NEXT node to grow, and the END
    seen: NDArray[np.uint64]  # [slot, word]
    counts: NDArray[np.int64]  # DEPTH and the rest
    edges: NDArray[np.uint64]  # [step, node of a batch]
    # Partial rows, read from one side and written to the other. Each has its cells so far, and a
    # *head*: its node's place in the batch, above the set of vertices that it can have reached.
    heads: NDArray[np.uint64]  # [side, row]
    cells: NDArray[np.uint64]
    tallies: NDArray[np.int64]  # [population], for sorting


def new_stack(words: int, steps: int) -> Stack:
    """With no nodes. Its large arrays take no memory until they are written to."""
    return Stack(
        nodes=aligned_empty((words + 1, 4 * FULL_LEVEL + 8), np.uint64),
        levels=np.empty((256, 2), np.int64),
        seen=np.zeros((1024, words + 1), np.uint64),
        counts=np.zeros(TAIL + 1, np.int64),
        edges=aligned_empty((steps, BATCH), np.uint64),
        heads=aligned_empty((2, 2 * BEAM), np.uint64),
        cells=aligned_empty((2, 2 * BEAM), np.uint64),
        tallies=np.empty(64 * words + 1, np.int64),
    )

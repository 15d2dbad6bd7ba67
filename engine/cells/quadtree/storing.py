"""Trees as bytes: a zlib stream for each. A stored format: see docs/contributing/storage.md."""

import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import LEVEL, Store
from engine.supervisor import Lease, empty, gather, zeros

_BYTES_AT_ONCE = 2**16


def frozen(leaves: NDArray[np.uint32], branches: NDArray[np.uint32]) -> Store:
    """A copy of these nodes, in a store that can be read but not added to."""
    no_slots, used = np.zeros(0, np.uint64), np.array([len(leaves), len(branches)], np.int64)
    rows, summaries = zeros((len(branches), 8), np.uint32), zeros((len(branches), 6), np.uint64)
    store = Store(empty(leaves.shape, np.uint32), rows, no_slots, no_slots, used, summaries)
    store.leaves[:], rows[:, : branches.shape[1]] = leaves, branches
    return store


def numbers_of(compact_tree: tuple[Store, int]) -> NDArray[np.uint32]:
    """Compacting visits nodes in one fixed order, so equal trees give equal numbers."""
    store, root = compact_tree
    leaves, branches = store.leaves, store.branches[:, : LEVEL + 1]
    numbers = empty((2 + leaves.size + branches.size,), "<u4")
    numbers[:2], numbers[2 : 2 + leaves.size] = (root, len(leaves)), leaves.ravel()
    numbers[2 + leaves.size :].reshape(branches.shape)[:] = branches
    return numbers


def deflated(compact_tree: tuple[Store, int]) -> Iterator[bytes]:
    packer, data = zlib.compressobj(1), numbers_of(compact_tree).view(np.uint8).data
    for start in range(0, len(data), _BYTES_AT_ONCE):
        yield packer.compress(data[start : start + _BYTES_AT_ONCE])
    yield packer.flush()


def trees_in(data: bytes) -> Iterator[tuple[Store, int]]:
    at = 0

    def inflated() -> Iterator[bytes]:
        nonlocal at
        unpacker = zlib.decompressobj()
        while not unpacker.eof:
            if not (piece := data[at : at + _BYTES_AT_ONCE]):
                raise zlib.error("the cells are cut off")
            yield unpacker.decompress(piece)
            at += len(piece) - len(unpacker.unused_data)

    while not at or at < len(data):
        with Lease() as lease:
            numbers = np.frombuffer(gather(inflated(), lease), "<u4")
            root, leaf_count = numbers[:2].tolist()
            leaves, branches = np.split(numbers[2:], [32 * leaf_count])
            yield frozen(leaves.reshape(-1, 32), branches.reshape(-1, LEVEL + 1)), root

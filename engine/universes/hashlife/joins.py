"""Many joins at once. Each would wait twice for memory, so they are all ordered first.

The processor then fetches their slots and rows together, and has few branches to guess.
"""

from typing import Any

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import LEVEL, NW, SW, Store, branch_digest, home_slot, join
from engine.kernels.atomics import acquire
from engine.kernels.compiler import inline
from engine.kernels.simd import equal, load, load_word, lowest_one, prefetch, top_bits
from engine.universes.hashlife.seats import Seat, is_in_team, join_in_team

# An order's columns. The digest gives way to a guess at the node.
_NORTH, _SOUTH, _PLACE, _DIGEST = range(4)
_GUESS = _DIGEST
_SLOTS_A_LINE = 8


def new_orders(count: int) -> NDArray[np.uint64]:
    return np.empty((count + 1, 4), np.uint64)


@inline
def halves(store: Store, node: int) -> tuple[Any, Any]:
    """A branch's northern and southern pairs of quadrants."""
    return load_word(store.branches, 8 * node + NW), load_word(store.branches, 8 * node + SW)


@inline
def order(orders: Any, count: int, north: Any, south: Any, place: int) -> int:
    """Add to a number of orders, unless the square is empty, and give the new number."""
    row = orders[uint64(count)]
    row[_NORTH], row[_SOUTH], row[_PLACE] = north, south, place
    return count + (north | south != 0)


@inline
def _unpair(pair: Any) -> tuple[int, int]:
    return int64(uint32(pair)), int64(pair >> 32)


@inline
def _guess(slots: Any, digest: Any) -> Any:
    """A node with this digest in the cache line of its home slot, or 0."""
    line = int64(home_slot(slots, digest)) & -_SLOTS_A_LINE
    matches = top_bits(equal(load(slots, line, _SLOTS_A_LINE) >> 32, digest >> 32))
    entry = acquire(slots, line + lowest_one(matches) % _SLOTS_A_LINE)
    return entry & uint64(-int64(matches)) >> 32  # its low half if any matched, with no branch


@inline
def join_at(store: Store, seat: Seat, level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """`join`, for a thread that may be one of a team."""
    if is_in_team(seat) and nw | ne | sw | se:
        return join_in_team(store, seat, level, nw, ne, sw, se)
    return join(store, level, nw, ne, sw, se)


@inline
def deliver(store: Store, seat: Seat, orders: Any, count: int, level: int, nodes: Any) -> None:
    """Put each ordered branch in its place among the nodes."""
    slots, missed = store.branch_slots, 0
    for index in range(count):
        row = orders[uint64(index)]
        row[_DIGEST] = digest = branch_digest(level, row[_NORTH], row[_SOUTH])
        prefetch(slots, home_slot(slots, digest))
    for index in range(count):
        row = orders[uint64(index)]
        row[_GUESS] = guess = _guess(slots, row[_DIGEST])
        prefetch(store.branches, 8 * guess)
    for index in range(count):
        row = orders[uint64(index)]
        nodes[row[_PLACE]] = guess = row[_GUESS]
        north, south = halves(store, int64(guess))
        differs = north ^ row[_NORTH] | south ^ row[_SOUTH]
        orders[uint64(missed), _GUESS] = index
        missed += differs | store.branches[guess, LEVEL] ^ uint64(level) != 0
    for index in range(missed):
        row = orders[orders[uint64(index), _GUESS]]
        (nw, ne), (sw, se) = _unpair(row[_NORTH]), _unpair(row[_SOUTH])
        nodes[row[_PLACE]] = join_at(store, seat, level, nw, ne, sw, se)

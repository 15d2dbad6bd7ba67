"""What each thread of a team needs so as to work on one step, in one store, with no locks.

It makes nodes in *spare* rows, which it takes from the store many at a time. A node is complete
before its slot is filled, and if another thread has just filled that slot, the search goes on. So
each square is still one node, and two threads that work out one future write the same value.

It *claims* a node before working on it, so that no other thread does. A claim is the team's
*token* in the node's SHORT_STEP. Each round has a new token, so no claim ever has to be undone.

While it waits for the others' nodes, it opens its *box*, into which they put a batch for it.
"""

from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import (
    BRANCHES,
    LEAVES,
    LEVEL,
    NE,
    NW,
    RESULT,
    SE,
    SHORT_STEP,
    SW,
    UNKNOWN,
    Store,
    StoreFullError,
    branch_digest,
    home_slot,
    leaf_digest,
    pair,
)
from engine.kernels.atomics import acquire, pause, release, swap
from engine.kernels.compiler import inline
from engine.kernels.simd import aligned_zeros, load, load_word, or_lanes, prefetch, save

BATCH = 64
# A seat's notes. The last three are each for LEAVES and then BRANCHES.
_TOKEN, _OWN_BOX, _OTHER_BOX, WAITED, _SPARE, _SPARE_END, _TAKEN = 0, 1, 2, 3, 4, 6, 8
_MOST_SPARE_ROWS = 256
# A box's columns. While it is open, its state is the level at which its owner waits.
_STATE, _IS_OVER, _LEVEL, _COUNT, _BATCH = 0, 1, 2, 3, 32
_SHUT, _FILLING, _FULL = range(3)
_TOKENS = range(2**8, UNKNOWN)  # none of which is a step

_rounds = count()


class Seat(NamedTuple):
    notes: NDArray[np.int64]
    boxes: NDArray[np.uint32]  # of the whole team


def new_seats(threads: int) -> list[Seat]:
    """No two share a cache line."""
    boxes = aligned_zeros((threads, _BATCH + BATCH), np.uint32)
    return [Seat(aligned_zeros((16,), np.int64), boxes) for _ in range(threads)]


[ALONE] = new_seats(1)  # for any thread that has no team, since it is never written to


def begin_round(seats: list[Seat]) -> None:
    token = _TOKENS[next(_rounds) % len(_TOKENS)]
    for box, seat in enumerate(seats):
        seat.notes[:] = 0
        seat.notes[:WAITED] = token, box, box
    seats[0].boxes[:] = 0


@inline
def is_in_team(seat: Seat) -> bool:
    return bool(seat.notes[_TOKEN])


@inline
def end_round(seat: Seat) -> None:
    for box in range(len(seat.boxes)):
        release(seat.boxes[box], _IS_OVER, 1)


@inline
def is_round_over(seat: Seat) -> bool:
    return bool(acquire(seat.boxes[seat.notes[_OWN_BOX]], _IS_OVER))


@inline
def _spare_row(store: Store, seat: Seat, kind: int, capacity: int) -> int:
    """Spare rows are lost when the round ends, so it takes few until it has used many."""
    notes = seat.notes
    while notes[_SPARE + kind] == notes[_SPARE_END + kind]:
        first = acquire(store.used, kind)
        if first == capacity:
            end_round(seat)
            raise StoreFullError
        end = min(first + 1 + min(notes[_TAKEN + kind] >> 3, _MOST_SPARE_ROWS), capacity)
        if swap(store.used, kind, first, end):
            notes[_SPARE + kind], notes[_SPARE_END + kind] = first, end
            notes[_TAKEN + kind] += end - first
    return int64(notes[_SPARE + kind])


@inline
def _fill_slot(seat: Seat, kind: int, slots: Any, slot: Any, digest: Any, node: int) -> bool:
    is_filled: bool = swap(slots, slot, 0, digest >> 32 << 32 | uint64(node))
    seat.notes[_SPARE + kind] += is_filled
    return is_filled


@inline
def join_in_team(store: Store, seat: Seat, level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """As `join`, for a branch that is not empty."""
    slots, north, south = store.branch_slots, pair(nw, ne), pair(sw, se)
    digest = branch_digest(level, north, south)
    slot = home_slot(slots, digest)
    while True:
        entry = acquire(slots, slot)
        if entry:
            node = int64(uint32(entry))
            if not (entry ^ digest) >> 32:
                row = store.branches[uint64(node)]
                differs = load_word(row, NW) ^ north | load_word(row, SW) ^ south
                if not differs and row[LEVEL] == level:
                    return node
            slot = slot + uint64(1) & uint64(len(slots) - 1)
            continue
        node = _spare_row(store, seat, int64(BRANCHES), len(store.branches))
        row = store.branches[uint64(node)]
        row[NW], row[NE], row[SW], row[SE] = nw, ne, sw, se
        row[LEVEL], row[RESULT], row[SHORT_STEP] = level, UNKNOWN, UNKNOWN
        prefetch(row, 8 * 16)  # since filling a slot waits for the row to be written
        if _fill_slot(seat, int64(BRANCHES), slots, slot, digest, node):
            return node


@inline
def make_leaf_in_team(store: Store, seat: Seat, rows: Any) -> int:
    """As `make_leaf`."""
    return add_leaf_in_team(store, seat, rows, 32, leaf_digest(rows)) if or_lanes(rows) else 0


@inline
def add_leaf_in_team(store: Store, seat: Seat, words: Any, size: int, digest: Any) -> int:
    """As `find_or_add_leaf`."""
    slots = store.leaf_slots
    slot = home_slot(slots, digest)
    while True:
        entry = acquire(slots, slot)
        if entry:
            node = int64(uint32(entry))
            is_alike = not (entry ^ digest) >> 32
            if is_alike and not or_lanes(load(store.leaves, size * node, words) ^ words):
                return node
            slot = slot + uint64(1) & uint64(len(slots) - 1)
            continue
        node = _spare_row(store, seat, int64(LEAVES), len(store.leaves))
        save(store.leaves, size * node, words)
        prefetch(store.leaves, size * (node + 2))
        prefetch(store.leaves, size * (node + 2) + 16)
        if _fill_slot(seat, int64(LEAVES), slots, slot, digest, node):
            return node


@inline
def claim(store: Store, seat: Seat, node: int, short_step: int) -> bool:
    """It fails if the node has been claimed already, or has its future for that short step."""
    at, token = 8 * node + SHORT_STEP, seat.notes[_TOKEN]
    found = acquire(store.branches, at)
    return found != token and found != short_step and swap(store.branches, at, found, token)


@inline
def find_waiter(seat: Seat) -> int:
    """Look at the next box. Gives the level at which its owner waits, or one below any branch's."""
    other = seat.notes[_OTHER_BOX] + 1
    other += other == seat.notes[_OWN_BOX]
    seat.notes[_OTHER_BOX] = other if other < len(seat.boxes) else seat.notes[_OWN_BOX] == 0
    return int64(acquire(seat.boxes[seat.notes[_OTHER_BOX]], _STATE))


@inline
def reserve_box(seat: Seat, waiter: int) -> bool:
    """The one that was just looked at, if it is still as it was. It must then be sent."""
    return bool(swap(seat.boxes[seat.notes[_OTHER_BOX]], _STATE, waiter, _FILLING))


@inline
def send_box(seat: Seat, level: int, batch: Any) -> None:
    box = seat.boxes[seat.notes[_OTHER_BOX]]
    box[_LEVEL], box[_COUNT] = level, len(batch)
    for index in range(len(batch)):
        box[uint64(_BATCH + index)] = batch[uint64(index)]
    release(box, _STATE, _FULL)


@inline
def open_box(seat: Seat, level: int) -> None:
    release(seat.boxes[seat.notes[_OWN_BOX]], _STATE, level)


@inline
def is_box_open(seat: Seat, level: int) -> bool:
    return bool(acquire(seat.boxes[seat.notes[_OWN_BOX]], _STATE) == level)


@inline
def shut_box(seat: Seat, level: int, batches: Any) -> tuple[int, int]:
    """Move any batch that has come to its row of `batches`, and give its level and its size."""
    box = seat.boxes[seat.notes[_OWN_BOX]]
    if swap(box, _STATE, level, _SHUT):
        return 0, 0
    while acquire(box, _STATE) != _FULL:
        pause()
    for index in range(box[_COUNT]):
        batches[box[_LEVEL], index] = box[_BATCH + index]
    release(box, _STATE, _SHUT)
    return int64(box[_LEVEL]), int64(box[_COUNT])

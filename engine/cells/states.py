"""Cells by their states, worked out plane by plane."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.cells.cells import NOTHING, Cells
from engine.geometry import Rect
from engine.supervisor import Lease, stage


def from_planes(states: int, cells_in: Callable[[NDArray[np.bool_]], Cells]) -> Cells:
    """`cells_in(wanted)` gives the cells for whose states `wanted[state]` is true."""
    every, bits = np.arange(states), (states - 2).bit_length()
    wanted = [every > 0, *((every > 0) & (every - 1 >> bit & 1 == 1) for bit in range(bits))]
    found = []
    for done, chosen in enumerate(wanted):
        with stage(done / len(wanted), (done + 1) / len(wanted)):
            found.append(cells_in(chosen))
    return found[0].with_planes(found[1:])


def from_states(states: NDArray[np.uint8], x: int, y: int) -> Cells:
    count = max(int(states.max(initial=0)) + 1, 2)
    return from_planes(count, lambda wanted: Cells.from_array(wanted[states], x, y))


def from_listed(points: NDArray[np.int64], states: NDArray[np.uint8]) -> Cells:
    count = max(int(states.max(initial=0)) + 1, 2)
    return from_planes(count, lambda wanted: Cells.from_points(points[wanted[states]]))


def to_states(cells: Cells, rect: Rect, zoom: int = 0) -> NDArray[np.uint8]:
    states = cells.to_array(rect, zoom).view(np.uint8)
    with Lease(rect.area if cells.planes else 0):
        for bit, plane in enumerate(cells.planes):
            states += plane.to_array(rect, zoom).view(np.uint8) << bit
    return states


def put_in_state(cells: Cells, state: int) -> Cells:
    bits = range((state - 1).bit_length())
    return cells.with_planes([cells.occupied if state - 1 >> bit & 1 else NOTHING for bit in bits])


def renumbered(cells: Cells, states: Sequence[int]) -> Cells:
    """Each cell gets the entry for its state. One that has no entry stays as it is."""
    result = cells
    for old, new in enumerate(states):
        if old != new and (part := in_state(cells, old)):
            result = result.painted(put_in_state(part, new), True)
    return result


def in_state(cells: Cells, state: int) -> Cells:
    return _compared(cells, state)[0]


def above_state(cells: Cells, state: int) -> Cells:
    return _compared(cells, state)[1]


def in_odd_states(cells: Cells) -> Cells:
    return cells.occupied.painted(cells.planes[0], False) if cells.planes else cells


def highest_state(cells: Cells) -> int:
    state, left = int(bool(cells)), cells.occupied
    for bit, plane in reversed([*enumerate(cells.planes)]):
        if higher := left.within(plane):
            state, left = state + (1 << bit), higher
    return state


def _compared(cells: Cells, state: int) -> tuple[Cells, Cells]:
    """Those in a state from 1 up, and those above it, compared from the highest bit down."""
    if state - 1 >> len(cells.planes):
        return NOTHING, NOTHING
    equal, above = cells.occupied, NOTHING
    for bit, plane in reversed([*enumerate(cells.planes)]):
        if state - 1 >> bit & 1:
            equal = equal.within(plane)
        else:
            equal, above = equal.painted(plane, False), above.painted(equal.within(plane), True)
    return equal, above

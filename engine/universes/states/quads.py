"""The smallest squares of a tree for a rule file.

Such rules are slow to run and very repetitive, so their trees go right down. A square of 2×2,
a *quad*, is not a node but a word of its four states, and a branch of level 2 has four of those.
"""

from typing import Any

import numpy as np
from numba import int64, uint8, uint64, void
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import STORE, Store, child, children, join, make_branch
from engine.kernels.compiler import inline, kernel
from engine.supervisor import zeros
from engine.universes.states.tabled import WORK_A_FUEL, next_state

QUAD_LEVEL = 1
_CACHE_BITS = 14


def new_cache(is_needed: bool) -> NDArray[np.uint32]:
    """A row has four quads and the next state of their centre. It starts true: all is empty."""
    return zeros((is_needed << _CACHE_BITS, 5), np.uint32)


@inline
def _corner_of(quadrant: int) -> int:
    """Where it starts among 4×4 items."""
    return 8 * (quadrant >> 1) + 2 * (quadrant & 1)


@inline
def _lay_quad(cells: Any, at: int, stride: int, quad: int) -> None:
    cells[at], cells[at + 1] = quad & 255, quad >> 8 & 255
    cells[at + stride], cells[at + stride + 1] = quad >> 16 & 255, quad >> 24


@inline
def _centre(quads: Any) -> int:
    nw, ne, sw, se = quads
    return nw >> 24 | (ne >> 16 & 255) << 8 | (sw >> 8 & 255) << 16 | (se & 255) << 24


@inline
def _next_centre(stepper: Any, quads: Any) -> int:
    nw, ne, sw, se = quads
    north, south = uint64(nw) << 32 | uint64(ne), uint64(sw) << 32 | uint64(se)
    mixed = north * uint64(0x9E3779B97F4A7C15) + south * uint64(0xC2B2AE3D27D4EB4F)
    row = stepper.cache[(mixed ^ mixed >> 32) * uint64(0xD6E8FEB86659FD93) >> 64 - _CACHE_BITS]
    if row[0] ^ nw | row[1] ^ ne | row[2] ^ sw | row[3] ^ se:
        for quadrant in range(4):
            row[quadrant] = quads[quadrant]
            _lay_quad(stepper.canvas.cells, _corner_of(quadrant), 4, quads[quadrant])
        row[4] = 0
        for cell in range(4):
            at = 5 + 4 * (cell >> 1) + (cell & 1)
            state, work = next_state(stepper.law.tabled, stepper.canvas.cells, at, 4)
            row[4] |= state << 8 * cell
            stepper.descent.fuel[0] -= work // WORK_A_FUEL
    return int64(row[4])


@inline
def _four(quads: Any, at: int) -> tuple[int, int, int, int]:
    return int64(quads[at]), int64(quads[at + 1]), int64(quads[at + 4]), int64(quads[at + 5])


@inline
def future_quads(store: Store, stepper: Any, nodes: Any, generations: int) -> int:
    """The centre of four nodes of level 2, up to two generations on.

    Their 4×4 quads shrink to 3×3 and then to 2×2, as in any other node.
    """
    quads = stepper.canvas.words[4:]
    for quadrant in range(4):
        at = _corner_of(quadrant)
        quads[at], quads[at + 1], quads[at + 4], quads[at + 5] = children(store, nodes[quadrant])
    for side in (3, 2):
        for y in range(side):
            for at in range(4 * y, 4 * y + side):
                four = _four(quads, at)
                quads[at] = _next_centre(stepper, four) if generations > side - 2 else _centre(four)
    nw, ne, sw, se = _four(quads, 0)
    return join(store, QUAD_LEVEL + 1, nw, ne, sw, se)


@kernel(void(STORE, int64, int64, uint8[::1], int64, int64))
def lay_quads(store: Store, node: int, level: int, cells: Any, at: int, stride: int) -> None:
    half = 1 << level - 1
    for quadrant in range(4):
        part = child(store, node, quadrant)
        place = at + half * (stride * (quadrant >> 1) + (quadrant & 1))
        if level - 1 == QUAD_LEVEL:
            _lay_quad(cells, place, stride, part)
        else:
            lay_quads(store, part, level - 1, cells, place, stride)


@kernel(int64(STORE, int64, uint8[::1], int64, int64))
def lift_quads(store: Store, level: int, cells: Any, at: int, stride: int) -> int:
    if level == QUAD_LEVEL:
        south = at + stride
        return int64(cells[at] | cells[at + 1] << 8 | cells[south] << 16 | cells[south + 1] << 24)
    half = 1 << level - 1
    nw = lift_quads(store, level - 1, cells, at, stride)
    ne = lift_quads(store, level - 1, cells, at + half, stride)
    sw = lift_quads(store, level - 1, cells, at + half * stride, stride)
    se = lift_quads(store, level - 1, cells, at + half * stride + half, stride)
    return make_branch(store, level, nw, ne, sw, se)

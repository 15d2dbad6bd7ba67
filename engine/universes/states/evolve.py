"""HashLife on a tree of bytes. Its base case, a *tile*, is 32×32, or 16×16 in a tree of quads."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import int64
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import STORE, UNKNOWN, Store, children, join, ninth
from engine.kernels.compiler import inline, kernel
from engine.rules import LIFE, Rule
from engine.universes.hashlife.descent import (
    Descent,
    OutOfFuelError,
    Step,
    begin,
    descend,
    new_descent,
    recall,
    remember,
)
from engine.universes.states.law import Law, law_of, step_strip
from engine.universes.states.quads import future_quads, new_cache
from engine.universes.states.tree import (
    FIRST_SQUARE,
    SECOND_SQUARE,
    SIDE,
    STRIDE,
    Canvas,
    has_quads,
    lay_leaves,
    leaf_level,
    leaf_of,
    lift_leaf,
    new_canvas,
)

_RIM = SIDE // 2
_FUEL_FOR_A_TILE = 3


class Stepper(NamedTuple):
    law: Law
    canvas: Canvas
    descent: Descent
    parts: NDArray[np.int64]
    cache: NDArray[np.uint32]


def new_stepper(rule: Rule) -> Stepper:
    law, cache = law_of(rule), new_cache(rule.file is not None)
    return Stepper(law, new_canvas(), new_descent(law.fuel), np.zeros(9, np.int64), cache)


@inline
def _future_centre(
    store: Store, stepper: Stepper, leaves: Any, generations: int, parity: int
) -> int:
    """The two squares take turns, and each generation needs one row fewer at either end."""
    nw, ne, sw, se = leaves
    if not nw | ne | sw | se:
        return 0
    if has_quads(store):
        stepper.descent.fuel[0] -= 1
        return leaf_of(store, future_quads(store, stepper, leaves, generations))
    stepper.descent.fuel[0] -= _FUEL_FOR_A_TILE
    lay_leaves(store, stepper.canvas, nw, ne, sw, se)
    cells, now, then = stepper.canvas.cells, 0, SECOND_SQUARE - FIRST_SQUARE
    for done in range(generations):
        reach = generations - 1 - done
        strip = FIRST_SQUARE + (_RIM - reach) * STRIDE, STRIDE, STRIDE, SIDE + 2 * reach
        source, target, turn = cells[now:], cells[then:], parity + done & 1
        has_changed = step_strip(stepper.law, turn, source, target, strip)
        if not (has_changed or stepper.law.strobes):
            break
        now, then = then, now
    return lift_leaf(store, stepper.canvas, FIRST_SQUARE + now + _RIM * STRIDE + _RIM)


@inline
def _future_of_tile(store: Store, stepper: Stepper, tile: int, level: int, step: Step) -> int:
    future = recall(store, tile, level, step)
    if future == UNKNOWN:
        generations = 1 << min(step.power, level - 2)
        future = _future_centre(store, stepper, children(store, tile), generations, step.parity)
        remember(store, tile, level, step, future)
    return future


@inline
def _brief_future(store: Store, stepper: Stepper, node: int, step: Step) -> int:
    """Of 2×2 tiles, whose nine centres are leaves and have to be cut out."""
    parts, level = stepper.parts, step.base - 1
    for index in range(9):
        leaves = ninth(store, node, index // 3, index % 3)
        parts[index] = _future_centre(store, stepper, leaves, 0, 0)
    for quadrant in range(4):
        at = 3 * (quadrant >> 1) + (quadrant & 1)
        tile = join(store, level, parts[at], parts[at + 1], parts[at + 3], parts[at + 4])
        parts[quadrant] = _future_of_tile(store, stepper, tile, level, step)
    return join(store, level, parts[0], parts[1], parts[2], parts[3])


@kernel(int64(STORE, numba.typeof(new_stepper(LIFE)), int64, int64, int64, int64))
def evolve(store: Store, stepper: Stepper, root: int, top: int, power: int, parity: int) -> int:
    """The centre of a node after 2**power generations, or after its full step if that is less."""
    tile_level = leaf_level(store) + 1
    step = Step(power, parity, top, tile_level + (power <= tile_level - 2))
    level = begin(stepper.descent, root, step)
    while True:
        count = descend(store, stepper.descent, level, step)
        if not count:
            return recall(store, root, top, step)
        for index in range(count):
            if stepper.descent.fuel[0] < 0:
                raise OutOfFuelError
            node = int64(stepper.descent.batches[step.base, index])
            if step.base == tile_level:
                _future_of_tile(store, stepper, node, tile_level, step)
            else:
                remember(store, node, step.base, step, _brief_future(store, stepper, node, step))
        level = step.base + 1

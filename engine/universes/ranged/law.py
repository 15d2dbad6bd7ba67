"""A rule as the arrays that the kernels read."""

from functools import lru_cache
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.rules import Rule
from engine.rules.ranged import Ranged
from engine.universes.ranged.stencil import DOWN_LEFT, cheapest_stencil, cost_of, stencil_along

STRIP = 64  # cells in a vector


class Law(NamedTuple):
    reach: int
    states: int
    # Sums wrap round, which does no harm so long as no two possible counts are the same in them.
    sum_bytes: int
    state_weights: NDArray[np.int64]  # rows (state, how much more it weighs than state 0)
    directions: NDArray[np.int64]
    least_stride: int  # so that no vector's sums depend on themselves
    taps: NDArray[np.int64]
    upside_down_taps: NDArray[np.int64]  # none, unless the cells are triangles
    # Rows (first count, how many follow it): for births and then survivals, from even generations
    # and then odd ones. `first_spans` says where each of those four begins, and the last ends.
    spans: NDArray[np.int64]
    first_spans: NDArray[np.uint64]
    # Roughly how many operations it takes to sum a strip of cells, and to decide one.
    summing_cost: int
    deciding_cost: int


@lru_cache(maxsize=16)
def law_of(rule: Ranged) -> Law:
    neighbourhood = rule.neighbourhood
    weights = neighbourhood.weights()
    directions, taps = cheapest_stencil(weights)
    is_triangular = neighbourhood.is_triangular
    flipped = stencil_along(directions, weights[::-1]).taps if is_triangular else taps[:0]

    state_weights = np.array(neighbourhood.state_weights) - neighbourhood.state_weights[0]
    weighty = [(state, weight) for state, weight in enumerate(state_weights) if weight]
    extremes = np.multiply.outer([state_weights.min(), state_weights.max()], weights.ravel())
    least, most = int(extremes.min(axis=0).sum()), int(extremes.max(axis=0).sum())
    sum_bytes = next(size for size in (1, 2, 4) if most - least < 256**size)

    background = int(weights.sum()) * neighbourhood.state_weights[0]
    sets = [
        counts.shifted(-background).within(least, most).spans
        for outcomes in rule.outcomes
        for counts in outcomes
    ]
    spans = [(first, last - first) for one in sets for first, last in one]
    return Law(
        neighbourhood.reach,
        rule.states,
        sum_bytes,
        _rows(weighty, 2),
        _rows(directions, 2),
        STRIP * (2 if DOWN_LEFT in directions else 1),
        _rows(taps, 3),
        _rows(flipped, 3),
        _rows(spans, 2),
        np.cumsum([0, *map(len, sets)], dtype=np.uint64),
        sum_bytes * (2 + len(weighty) + cost_of(directions)),
        sum_bytes * (4 + len(taps) + len(flipped) + len(spans) // 2),
    )


def _rows(numbers: ArrayLike, width: int) -> NDArray[np.int64]:
    return np.ascontiguousarray(numbers, np.int64).reshape(-1, width)


_EXAMPLE = Rule.parse("R1,C0,S2-3,B3").ranged
assert _EXAMPLE
LAW = numba.typeof(law_of(_EXAMPLE))

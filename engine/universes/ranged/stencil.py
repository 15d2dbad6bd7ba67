"""Counting a wide neighbourhood in a few additions, whatever its range.

Summing the cells along a direction undoes taking differences of the weights along it. So after
some such sums over the board, a count needs only the *taps*: the differences that are not zero.
For a square they are its four corners, after sums across and down. Straight edges vanish in the
same way whichever way they run, and a circle keeps a few taps for each row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.rules.ranged import Weights

Direction = tuple[int, int]  # (dx, dy)

ACROSS, DOWN, DOWN_TWO, DOWN_RIGHT, DOWN_LEFT = (1, 0), (0, 1), (0, 2), (1, 1), (-1, 1)
_CHOICES: list[list[Direction]] = [
    [],
    [DOWN],
    [ACROSS, DOWN],  # squares and crosses
    [ACROSS, DOWN, ACROSS, DOWN],  # Gaussian
    [DOWN_TWO],  # checkerboards
    [DOWN_RIGHT, DOWN_LEFT],  # diamonds and saltires
    [ACROSS, DOWN, DOWN_RIGHT],  # hexagons
    [ACROSS, DOWN_RIGHT, DOWN_LEFT],  # triangular
    [ACROSS, DOWN, DOWN_RIGHT, DOWN_LEFT],  # stars
]
# How much farther than the weights any of those can put a tap.
OVERHANG = 3


class Stencil(NamedTuple):
    directions: list[Direction]
    taps: NDArray[np.int64]  # rows (dx, dy, weight)


def cost_of(directions: list[Direction]) -> int:
    """Of summing along them, as a number of taps."""
    return sum(5 if direction == ACROSS else 2 for direction in directions)


def cheapest_stencil(weights: Weights) -> Stencil:
    def cost(directions: list[Direction]) -> int:
        return cost_of(directions) + int(np.count_nonzero(_differences(weights, directions)))

    return stencil_along(min(_CHOICES, key=cost), weights)


def stencil_along(directions: list[Direction], weights: Weights) -> Stencil:
    differences = _differences(weights, directions)
    (y, x), middle = np.nonzero(differences), len(differences) // 2
    return Stencil(directions, np.column_stack([x - middle, y - middle, differences[y, x]]))


def _differences(weights: Weights, directions: list[Direction]) -> Weights:
    differences = np.pad(weights, OVERHANG)
    for dx, dy in directions:
        differences -= np.roll(differences, (-dy, -dx), (0, 1))
    return differences

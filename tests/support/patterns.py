import numpy as np

from engine.cells import Cells
from engine.rules import Rule
from lifecast import Pattern


def pattern_of(points, rule="B3/S23", **fields):
    return Pattern(cells_of(points), Rule.parse(rule), **fields)


def cells_of(points):
    return Cells.from_points(list(points))


def points_of(source):
    cells = source.cells if isinstance(source, Pattern) else source.cells()
    return set(map(tuple, cells.points().tolist()))


def soup(width, height, rule="B3/S23", seed=1):
    return Pattern.from_array(np.random.default_rng(seed).integers(0, 2, (height, width)), rule)


def states_of(pattern):
    """The state of each cell that is not empty, by its position."""
    cells = pattern.cells
    states = dict.fromkeys(map(tuple, cells.points().tolist()), 1)
    for bit, plane in enumerate(cells.planes):
        for point in map(tuple, plane.points().tolist()):
            states[point] += 1 << bit
    return states


def mixed_soup(width, height, rule, seed=1):
    """A third empty, a third in state 1, and a third in any state."""
    chance, shape = np.random.default_rng(seed), (height, width)
    any_state = chance.integers(0, Rule.parse(rule).states, shape)
    return Pattern.from_array(np.choose(chance.integers(0, 3, shape), [0, 1, any_state]), rule)

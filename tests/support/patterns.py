import numpy as np

from engine import Pattern
from engine.quadtree.cells import Cells
from engine.rule import Rule


def pattern_of(points, rule="B3/S23", **fields):
    return Pattern(cells_of(points), Rule.parse(rule), **fields)


def cells_of(points):
    return Cells.from_points(list(points))


def points_of(source):
    cells = source.cells if isinstance(source, Pattern) else source.cells()
    return set(map(tuple, cells.points().tolist()))


def soup(width, height, rule="B3/S23", seed=1):
    return Pattern.from_array(np.random.default_rng(seed).integers(0, 2, (height, width)), rule)

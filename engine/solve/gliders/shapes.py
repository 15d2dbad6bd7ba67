"""Between the engine's patterns and the window's trials and shapes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.pattern import Pattern
from engine.solve.gliders.glider import ORIENTATIONS, Glider, Salvo
from engine.solve.gliders.window import SIDE, Trials, collide, shape_of


def salvo_of(trial: Trials) -> Salvo:
    return [Glider(*fields) for fields in trial.tolist()]


def shapes_of(pattern: Pattern) -> list[int]:
    """One for each of the `ORIENTATIONS`, or none if it is empty or larger than a window."""
    if not pattern.bounds or max(pattern.bounds[2:]) > SIDE:
        return []
    across, down = pattern.to_points().T
    shapes = []
    for way in ORIENTATIONS:
        x, y = way.direction(across, down)
        rows = np.zeros(SIDE, np.int64)
        np.bitwise_or.at(rows, y - y.min(), 1 << x - x.min())
        shapes.append(shape_of(rows.view(np.uint64)))
    return shapes


def endings_of(
    trials: Trials, patience: int, population: int = 0, sought: Iterable[int] = ()
) -> NDArray[np.int64]:
    """A row for each trial, as `collide` fills it in."""
    endings = np.zeros((len(trials), 3), np.int64)
    shapes = np.fromiter(sought, np.int64)
    collide(np.ascontiguousarray(trials), patience, population, shapes, endings)
    return endings

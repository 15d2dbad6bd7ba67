"""A *history* is an array of literals, `history[generation, y, x]`, with gaps for a solver to fill.

The rule holds everywhere but along the array's edge, so beyond that there could be anything. To say
that the rest of the plane is empty, leave a `BORDER` of dead cells: the outer ring to be neighbours
of the inner one, in which nothing may then be born.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.cells.cells import require_on_plane
from engine.errors import LimitError
from engine.geometry import Rect
from engine.rules import Rule
from engine.solve.sat.clauses import is_totalistic, require_step
from engine.solve.sat.solver import FALSE, TRUE, Literals, Solver
from engine.words import tn

UNKNOWN = 0
BORDER = 2

MAX_MARGIN = 50
MAX_CELLS, MAX_CELLS_OTHERWISE = 100_000, 25_000  # for totalistic rules, and for the rest


def known(alive: NDArray[np.bool_]) -> Literals:
    return np.where(alive, TRUE, FALSE).astype(np.int32)


def inset(distance: int) -> tuple[slice, slice]:
    """Indexes all of a generation but so many rings along its edge."""
    return (slice(distance, -distance or None),) * 2


def pose(solver: Solver, rule: Rule, history: Literals) -> Literals:
    """Start a formula in which each generation follows the last. Returns it with variables."""
    solver.start()
    literals, gaps = history.copy(), history == UNKNOWN
    literals[gaps] = solver.variables(gaps.sum())
    for before, after in pairwise(literals):
        require_step(solver, rule, before, after)
    return literals


def require_room(rule: Rule, areas: list[Rect]) -> None:
    """For a history with so much to fill in each generation."""
    most = MAX_CELLS if is_totalistic(rule) else MAX_CELLS_OTHERWISE
    require_on_plane(areas[-1].grown(BORDER))
    if (cells := sum(area.area for area in areas)) > most:
        raise LimitError(
            tn(
                "the question is too large: with its margin and all its generations it has "
                "{count} cell, and the limit in {rule} is {most}",
                "the question is too large: with its margin and all its generations it has "
                "{count} cells, and the limit in {rule} is {most}",
                cells,
                rule=str(rule),
                most=most,
            )
        )

"""What comes of putting a piece on a board.

Three worlds are run: the board, the piece, and both together. What the first two would have done
anyway cancels out, so a gun nearby, or a glider that came with the piece, does not confuse it.
"""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.evolution import Evolution, without_idle_marks
from engine.analysis.nearness import clusters
from engine.cells.cells import Cells
from engine.pattern import Pattern
from engine.solve.gliders.glider import PERIOD, Glider, are_gliders, gliders_among
from engine.solve.gliders.leftovers import leftovers

Kind: TypeAlias = Literal["misses", "eaten", "reflected", "leaves", "unsettled"]

LOOK_AHEAD = 1024  # generations
# A part may be busy with the next glider of a stream, so it is looked at several times.
_GLANCES = range(LOOK_AHEAD, LOOK_AHEAD + 64, PERIOD + 1)
_MOST_CELLS = 2000  # that could all be gliders


class Verdict(NamedTuple):
    kind: Kind
    generations: int = LOOK_AHEAD  # until the piece and the board meet, or all is over for a glider
    gliders: tuple[Glider, ...] = ()  # that are reflected, as they are then
    census: dict[str, int] | None = None  # of what is left


def verdict_on(board: Pattern, piece: Cells, both: Cells, seconds: float) -> Verdict | None:
    """None if it takes too long to tell, or if the cells are more than just alive or dead."""
    worlds = [without_idle_marks(replace(board, cells=one)) for one in (both, board.cells, piece)]
    if all(world.rule.states == 2 and not world.rule.strobes for world in worlds):
        deadline = Deadline(seconds)
        with suppress(OutOfTimeError):
            return _compared(*(Evolution(world, deadline) for world in worlds))
    return None


def _compared(together: Evolution, without: Evolution, alone: Evolution) -> Verdict:
    rule = together.pattern.rule

    def difference(generation: int) -> tuple[Cells, Cells]:
        """The cells that are lost by their meeting, and those that are gained."""
        apart = without.at(generation).painted(alone.at(generation), True)
        actual = together.at(generation)
        return apart.painted(actual, False), actual.painted(apart, False)

    def fate(generation: int) -> Verdict | None:
        lost, gained = difference(generation)
        if not (rule.is_life and lost and _are_a_few_gliders(lost) and _are_a_few_gliders(gained)):
            return None
        if all(lost.within(world.at(generation)) for world in (without, alone)):
            return None  # gliders have met each other, and not a part
        return Verdict("reflected" if gained else "eaten", generation, (*gliders_among(gained),))

    def new_objects(generation: int) -> Cells:
        return _changed(together.at(generation), without.at(generation))

    met = bisect_left(range(LOOK_AHEAD), True, key=lambda generation: any(difference(generation)))
    if met == LOOK_AHEAD:
        return Verdict("misses")
    if last := next(filter(None, map(fate, _GLANCES)), None):
        fates = filter(None, map(fate, range(met, last.generations)))
        return next((first for first in fates if first.kind == last.kind), last)
    _, census = leftovers(lambda later: new_objects(met + later), rule)
    return Verdict("unsettled" if census is None else "leaves", met, census=census)


def _are_a_few_gliders(cells: Cells) -> bool:
    return cells.population <= _MOST_CELLS and are_gliders(cells)


def _changed(cells: Cells, others: Cells) -> Cells:
    """Each cluster that has a cell which is not among the others."""
    new = cells.painted(others, False)
    if not new.bounds or new.population > _MOST_CELLS:
        return new
    points = cells.cropped(new.bounds.grown(16)).points()
    labels, fresh = clusters(points, 2), {(x, y) for x, y in new.points().tolist()}
    is_new = np.array([(x, y) in fresh for x, y in points.tolist()])
    return Cells.from_points(points[np.isin(labels, labels[is_new])])

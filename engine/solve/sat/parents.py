"""What came before: a pattern that becomes exactly this one, with nothing else on the plane.

Two methods take turns, with more patience and a wider margin each time round.

*Closing in* first asks only for a patch of the plane, and lets the rest come out as it may. If even
that is impossible, there is no parent of any size. Then it adds that the rest must be empty.

A solver is slow on a large area, but quick on a strip. So a *sweep* crosses the pattern, and at
each stride solves only the last few columns. It goes several generations deep, but proves nothing.
"""

from contextlib import suppress
from itertools import count

import numpy as np

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.cells.cells import NOTHING, Cells
from engine.geometry import Rect
from engine.pattern import Pattern, require_pattern
from engine.rules import Rule
from engine.solve.answers import (
    DEFAULT_SECONDS,
    Answer,
    require_checked,
    require_seconds,
    searchable,
    within,
)
from engine.solve.sat.clauses import tally
from engine.solve.sat.histories import BORDER, MAX_MARGIN, UNKNOWN, inset, known, pose, require_room
from engine.solve.sat.solver import FALSE, TRUE, Literals, Solver, Verdict
from engine.universes import advance
from engine.words import message_of, t, tn

MAX_GENERATIONS = 12

_PATIENCE, _STRIDE_PATIENCE, _TIDYING_PATIENCE = 40_000, 6000, 2000  # conflicts, at first
# A sweep's columns. Its generations share them, and a tall pattern gets fewer.
_WINDOW, _NARROWEST_WINDOW, _WINDOW_CELLS = 32, 8, 400
_RETREATS = 8
_TIDIED_UP_TO = 100  # cells of the box, times generations


def find_parent(
    pattern: Pattern,
    generations: int = 1,
    seconds: float = DEFAULT_SECONDS,
    *,
    margin: int | None = None,
) -> Answer:
    """A pattern that becomes exactly this one, in the same place, so many generations later.

    It lies within `margin` cells of this one's box: by default 6, and 2 more for each generation.
    """
    rule, deadline = searchable(require_pattern(pattern).rule), Deadline(require_seconds(seconds))
    generations = within(t("the number of generations"), generations, 1, MAX_GENERATIONS)
    margin = within(
        t("the margin"), 6 + 2 * generations if margin is None else margin, 0, MAX_MARGIN
    )
    denial = _none_within(margin, generations)
    if not (box := pattern.bounds):
        return Answer("found", denial, Pattern(rule=rule), generations, is_smallest=True)
    require_room(rule, [box.grown(margin + later) for later in range(generations)])

    with Solver(deadline) as solver:
        search = _Search(solver, rule, pattern, box, generations, margin)
        try:
            search.run()
        except _NoPastError as proof:
            return Answer("none", message_of(proof) or denial)
        except OutOfTimeError:
            return Answer("unknown", denial)
        if box.area * generations <= _TIDIED_UP_TO:
            with suppress(OutOfTimeError):
                search.tidy()
    parent = Pattern(search.found, rule)
    require_checked(advance(parent, generations).cells == pattern.counted.occupied)
    return Answer("found", denial, parent, generations)


def _none_within(margin: int, generations: int) -> str:
    if generations == 1:
        return tn(
            "there is no parent within {count} cell of the pattern's box",
            "there is no parent within {count} cells of the pattern's box",
            margin,
        )
    return tn(
        "there is no ancestor {generations} generations back within {count} cell of the "
        "pattern's box",
        "there is no ancestor {generations} generations back within {count} cells of the "
        "pattern's box",
        margin,
        generations=generations,
    )


def _none_at_all(generations: int) -> str:
    if generations == 1:
        return t("there is no parent of any size: it is a Garden of Eden")
    return tn(
        "there is no ancestor {count} generation back of any size",
        "there is no ancestor {count} generations back of any size",
        generations,
    )


class _NoPastError(Exception):
    """Its message is what has been proved, if that goes beyond the margin."""


class _Search:
    def __init__(
        self, solver: Solver, rule: Rule, pattern: Pattern, box: Rect, generations: int, margin: int
    ) -> None:
        self._solver, self._rule, self._pattern, self._box = solver, rule, pattern, box
        self._generations, self._margin = generations, margin
        self._chance = np.random.default_rng(0)
        self.found = NOTHING

    def run(self) -> None:
        """A Garden of Eden is looked for first, since that settles any number of generations."""
        parent: Cells | None = None
        for attempt in count():
            parent = parent or self._close_in(1, attempt)
            if self._generations == 1:
                found = parent or self._sweep(attempt)
            else:
                found = self._sweep(attempt) or self._close_in(self._generations, attempt)
            if found:
                self.found = found
                return

    def tidy(self) -> None:
        """Look briefly for fewer cells, since a small pattern's first parent is mostly clutter."""
        solver = self._solver
        cells = pose(solver, self._rule, self._blank(self._margins(1, 1)))[0]
        more_than = tally(solver, unknown := cells[cells != FALSE], self.found.population)
        while True:
            if self.found.population <= unknown.size:
                solver.require([-more_than[self.found.population - 1]])
            if solver.solve(_TIDYING_PATIENCE) is not Verdict.POSSIBLE:
                return
            self.found = self._cells(known(solver.values(cells)))

    def _close_in(self, depth: int, attempt: int) -> Cells | None:
        solver, patience = self._solver, _PATIENCE << attempt
        margin = min(2 * depth + 2 + 2 * attempt, self._margin)
        # Whatever starts within the margin spreads by at most a cell in each generation.
        history = self._blank([margin + later for later in range(depth)])
        end, reach = history[-1].copy(), margin + depth - 1 + BORDER
        history[-1] = UNKNOWN
        # Nothing beyond the margin could reach this patch in time, so the margin costs it nothing.
        if (ring := min(attempt, margin - depth)) >= 0:
            history[-1][inset(reach - ring)] = end[inset(reach - ring)]
        literals = pose(solver, self._rule, history)
        if ring >= 0 and (verdict := solver.solve(patience)) is not Verdict.POSSIBLE:
            if verdict is Verdict.UNDECIDED:
                return None
            raise _NoPastError(_none_at_all(depth))
        solver.require((literals[-1] * end)[..., None])
        verdict = solver.solve(patience)
        if verdict is Verdict.IMPOSSIBLE and (depth, margin) == (self._generations, self._margin):
            raise _NoPastError
        return (
            self._cells(known(solver.values(literals[0]))) if verdict is Verdict.POSSIBLE else None
        )

    def _sweep(self, attempt: int) -> Cells | None:
        """At a dead end it solves more columns afresh, and at a hard place it goes back a way."""
        blank = self._blank(self._margins(2, attempt + (self._generations == 1)))
        turns = 2 * attempt + (self._box.height > self._box.width)  # along the longer side
        blank, history = (np.rot90(one, turns, (1, 2)) for one in (blank, blank.copy()))
        columns = min(_WINDOW, _WINDOW_CELLS // min(self._box[2:]))
        width = max(columns // self._generations, _NARROWEST_WINDOW)
        front, reopened, retreats = width, width, 0
        while retreats < _RETREATS:
            rear = max(front - reopened, BORDER)
            window = np.dstack([history[..., rear - BORDER : rear], blank[..., rear:front]])
            literals = pose(self._solver, self._rule, np.rot90(window, -turns, (1, 2)))
            verdict = self._solver.solve(_STRIDE_PATIENCE * (1 + attempt))
            if verdict is Verdict.POSSIBLE:
                solved = known(self._solver.values(literals))
                history[..., rear - BORDER : front] = np.rot90(solved, turns, (1, 2))
                if front >= history.shape[2]:
                    return self._cells(np.rot90(history[0], -turns))
                front, reopened = front + 2 * width // 5, width
            elif verdict is Verdict.IMPOSSIBLE and rear > BORDER:
                reopened += 3
            elif verdict is Verdict.IMPOSSIBLE:
                break
            else:
                front = max(front - int(self._chance.integers(2, width)), width // 2)
                reopened, retreats = width, retreats + 1
        return None

    def _margins(self, each: int, more: int) -> list[int]:
        """So many cells for each generation back, and some more, if the question allows."""
        return [
            min(each * (self._generations - later) + more, self._margin + later)
            for later in range(self._generations)
        ]

    def _blank(self, margins: list[int]) -> Literals:
        """A history that ends in the pattern, with a margin for each generation before that."""
        reach = max(margins) + BORDER
        end = known(self._pattern.to_array(self._box.grown(reach)))
        history = np.stack([*[np.full_like(end, FALSE)] * len(margins), end])
        for generation, margin in enumerate(margins):
            history[generation][inset(reach - margin)] = UNKNOWN
        return history

    def _cells(self, generation: Literals) -> Cells:
        frame = self._box.grown((len(generation) - self._box.height) // 2)
        return Cells.from_array(generation == TRUE, frame.x, frame.y)

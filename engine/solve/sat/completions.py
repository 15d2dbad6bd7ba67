"""Finishing a pattern: choosing its free cells so that the whole is a still life or an oscillator.

A small completion usually lies close in, where a solver finds it at once. So the search asks ever
wider *scopes* for something better than the best so far. Only the last scope has every free cell,
and lets the other phases spread as far as they could. Only it can prove anything.
"""

import math
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.cells.cells import Cells
from engine.errors import LifeError, LimitError
from engine.geometry import Rect, enclosing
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
from engine.solve.sat.clauses import require_step, tally
from engine.solve.sat.histories import BORDER, MAX_MARGIN, UNKNOWN, inset, known, pose, require_room
from engine.solve.sat.solver import FALSE, TRUE, Literals, Solver, Verdict
from engine.universes import advance
from engine.words import t, tn

MAX_PERIOD = 30

_PATIENCE = 10_000  # conflicts, in the first round


class _Scope(NamedTuple):
    area: Rect  # free cells beyond it stay dead
    spread: int  # how far beyond it the other phases may go


def find_completion(
    pattern: Pattern,
    margin: int,
    period: int = 1,
    seconds: float = DEFAULT_SECONDS,
    *,
    free: Pattern | None = None,
    densest: bool = False,
) -> Answer:
    """A still life, or an oscillator of exactly this period, with as few cells as time allows.

    It differs from the pattern only within `margin` cells outside its box, and wherever `free` has
    a live cell. With `densest`, it has as many cells as time allows instead.
    """
    rule, deadline = searchable(require_pattern(pattern).rule), Deadline(require_seconds(seconds))
    free = None if free is None else require_pattern(free)
    margin, period = (
        within(t("the margin"), margin, 0, MAX_MARGIN),
        within(t("the period"), period, 1, MAX_PERIOD),
    )
    box, free = pattern.bounds, free or Pattern()
    if not (area := enclosing([box.grown(margin) if box else None, free.bounds])):
        raise LifeError(
            t("the pattern is empty and no cell is free, so there is nothing to finish")
        )
    require_room(rule, [area.grown(phase) for phase in range(period)])

    given = known(pattern.to_array(area))
    if box:
        given[_part(box.grown(margin), area)] = UNKNOWN
        given[_part(box, area)] = known(pattern.to_array(box))
    given[free.to_array(area)] = UNKNOWN
    with Solver(deadline) as solver, suppress(OutOfTimeError):
        search, is_settled = _Search(solver, rule, given, area, period, densest), False
        try:
            search.run(_scopes(box or area, area, period))
            is_settled = True
        except LimitError:  # looking for a better one takes more memory than finding the first
            if search.best is None:
                raise

    denial = _denial(period, margin, free.population)
    if search.best is None:
        return Answer("none" if is_settled else "unknown", denial)
    whole = Pattern(search.best, rule)
    is_kept = (known(whole.to_array(area)) == given) | (given == UNKNOWN)
    require_checked(is_kept.all() and area.contains(whole.bounds) and _has_period(whole, period))
    return Answer("found", denial, whole, period, is_settled and not densest)


def _denial(period: int, margin: int, free: int) -> str:
    if period == 1 and not free:
        return tn(
            "there is no still life that keeps the pattern's box, and adds only within "
            "{count} cell of it",
            "there is no still life that keeps the pattern's box, and adds only within "
            "{count} cells of it",
            margin,
        )
    if not free:
        return tn(
            "there is no oscillator of period {period} that keeps the pattern's box, and adds "
            "only within {count} cell of it",
            "there is no oscillator of period {period} that keeps the pattern's box, and adds "
            "only within {count} cells of it",
            margin,
            period=period,
        )
    if period == 1:
        denial = tn(
            "there is no still life that differs from the pattern only at the {count} free cell",
            "there is no still life that differs from the pattern only at the {count} free cells",
            free,
        )
    else:
        denial = tn(
            "there is no oscillator of period {period} that differs from the pattern only at "
            "the {count} free cell",
            "there is no oscillator of period {period} that differs from the pattern only at "
            "the {count} free cells",
            free,
            period=period,
        )
    if not margin:
        return denial
    # Translators: {denial} is "there is no … that differs from the pattern only at the free cells".
    return tn(
        "{denial}, and within {count} cell outside the pattern's box",
        "{denial}, and within {count} cells outside the pattern's box",
        margin,
        denial=denial,
    )


def _scopes(box: Rect, area: Rect, period: int) -> list[_Scope]:
    near = (box.grown(margin).overlap(area) or area for margin in (1, 2, 3, 4, 6, 9, MAX_MARGIN))
    scopes = [_Scope(part, min(1, period - 1)) for part in near] + [_Scope(area, period - 1)]
    return list(dict.fromkeys(scopes))


class _Search:
    def __init__(
        self, solver: Solver, rule: Rule, given: Literals, area: Rect, period: int, densest: bool
    ) -> None:
        self._solver, self._rule, self._given, self._area = solver, rule, given, area
        self._period, self._densest = period, densest
        self.best: Cells | None = None

    def run(self, scopes: list[_Scope]) -> None:
        """Until it is proved that nothing is better."""
        for attempt in count():
            for scope in list(scopes):
                patience = _PATIENCE << attempt if len(scopes) > 1 else math.inf
                if self._improve(scope, patience) is Verdict.IMPOSSIBLE:
                    if scope == scopes[-1]:
                        return
                    scopes.remove(scope)

    def _improve(self, scope: _Scope, patience: float) -> Verdict:
        """Each free cell that lives has a cost, or for the densest, each that does not."""
        solver, cells = self._solver, self._pose(scope)
        costs = cells[abs(cells) != TRUE] * (-1 if self._densest else 1)
        fewest = (cells == TRUE).sum()
        more_than: Literals | None = None
        while True:
            if self.best is not None:
                chosen = self.best.population - fewest
                allowed = (len(costs) - chosen if self._densest else chosen) - 1
                if allowed < 0:
                    return Verdict.IMPOSSIBLE
                if allowed < len(costs):
                    more_than = tally(solver, costs, allowed) if more_than is None else more_than
                    solver.require([-more_than[allowed]])
            if (verdict := solver.solve(patience)) is not Verdict.POSSIBLE:
                return verdict
            self.best = Cells.from_array(solver.values(cells), scope.area.x, scope.area.y)

    def _pose(self, scope: _Scope) -> Literals:
        """Returns the first phase, within the scope's area."""
        solver, period, reach = self._solver, self._period, scope.spread + BORDER
        history = np.stack(
            [np.pad(self._given[_part(scope.area, self._area)], reach, constant_values=FALSE)]
            * period
        )
        for phase in range(1, period):
            history[phase][inset(reach - min(phase, scope.spread))] = UNKNOWN
        phases = pose(solver, self._rule, history)
        require_step(solver, self._rule, phases[-1], phases[0])
        solver.require(phases[0].ravel())  # something lives
        for shorter in _shorter_periods(period):
            differs, first, later = solver.variables(*phases[0].shape), phases[0], phases[shorter]
            solver.require(np.dstack([-differs, first, later]))
            solver.require(np.dstack([-differs, -first, -later]))
            solver.require(differs.ravel())
        return phases[0][inset(reach)]


def _part(part: Rect, whole: Rect) -> tuple[slice, slice]:
    x, y = part.x - whole.x, part.y - whole.y
    return slice(y, y + part.height), slice(x, x + part.width)


def _shorter_periods(period: int) -> list[int]:
    return [shorter for shorter in range(1, period) if period % shorter == 0]


def _has_period(pattern: Pattern, period: int) -> bool:
    repeats = [advance(pattern, n).same_cells(pattern) for n in (*_shorter_periods(period), period)]
    return pattern.population > 0 and repeats.pop() and not any(repeats)

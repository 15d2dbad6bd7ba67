"""The question, and the check of its answer.

A ship's *width* is that of the path which it sweeps in all its phases, measured at right angles
to its motion. The cells of a path lie on *lines* along it. Columns are one cell apart, so a
lightweight spaceship needs a width of 5. Diagonals are closer, and a glider's four fit into 3.
An oscillator's path runs up and down the page.
"""

import math
from contextlib import suppress
from itertools import product
from operator import index

import numba
import numpy as np

from engine.cells.cells import Cells
from engine.kernels.loading import load
from engine.pattern import Pattern
from engine.rules import Rule
from engine.rules.lifelike import CENTRE
from engine.solve.answers import (
    DEFAULT_SECONDS,
    Answer,
    Deadline,
    OutOfTimeError,
    require_checked,
    searchable,
    within,
)
from engine.solve.ships.strips import BLOCK_CELLS, Course, prime_factors
from engine.supervisor import stage
from engine.universes.running import advance

MAX_PERIOD = 64
MAX_WIDTH = 40  # a slanting row of this path, with its margins, fills a word
_MAX_WORKERS = 1024


def find_ship(
    rule: Rule | str,
    period: int,
    move: tuple[int, int],
    width: int,
    seconds: float = DEFAULT_SECONDS,
    *,
    workers: int | None = None,
) -> Answer:
    """A pattern that first repeats after `period` generations, `move` cells right and down.

    It may be of any length. There is a worker for each core, unless you say how many.
    """
    rule = searchable(rule)
    period, width = (
        within("the period", period, 1, MAX_PERIOD),
        within("the width", width, 1, MAX_WIDTH),
    )
    cores = numba.config.NUMBA_DEFAULT_NUM_THREADS
    workers = within("the workers", cores if workers is None else workers, 1, _MAX_WORKERS)
    dx, dy = map(index, move)
    bounds = _bounds(period, dx, dy, width)
    Deadline(seconds)  # refuses a bad time before anything is compiled
    if _is_too_fast(rule, period, dx, dy):
        return Answer("none", bounds)

    with stage(0, 0):
        load("engine.solve.ships")
    from engine.solve.ships.sharing import Search

    course = Course.of(rule, period, dx, dy, width)
    with suppress(OutOfTimeError), Search(course, workers) as search:
        if (points := search.run(Deadline(seconds))) is not None:
            ship = _checked(Pattern(Cells.from_points(points), rule), period, dx, dy, width)
            return Answer("found", bounds, ship, period)
        if search.is_proof:
            return Answer("none", bounds)
    return Answer("unknown", bounds)


def _bounds(period: int, dx: int, dy: int, width: int) -> str:
    cells = f"{width} cell{'s' * (width > 1)}"
    if dx or dy:
        what = (
            f"spaceship of period {period} that moves by {dx},{dy} along a path up to {cells} wide"
        )
    elif period == 1:
        what = f"still life up to {cells} wide"
    else:
        what = f"oscillator of period {period} up to {cells} wide"
    if period > 1:
        what += " in all its phases together"
    if len(prime_factors(math.gcd(period, dx, dy))) > 1:
        what += ", other than a mixture of shorter periods"
    return what


def _is_too_fast(rule: Rule, period: int, dx: int, dy: int) -> bool:
    """Whether it would outrun a straight front, of some slope, that no pattern can outrun.

    A birth carries a front forward by as far as it is ahead of the foremost cell that causes it.
    """
    causes = [block for block in range(512) if rule.table[block] and not block & CENTRE]
    is_alive = np.array(causes, np.int64)[:, None] >> np.arange(9) & 1 == 1
    for x, y in product(range(-2, 3), repeat=2):
        foremost = np.where(is_alive, BLOCK_CELLS @ (x, y), -np.inf).max(axis=1)
        if x * dx + y * dy > period * -int(foremost.min(initial=0)):
            return True
    return False


def _checked(ship: Pattern, period: int, dx: int, dy: int, width: int) -> Pattern:
    """Its phase with the fewest cells, once the engine has seen it do all that was asked."""
    require_checked(ship.population > 0)
    phases = [ship]
    for _ in range(period):
        phases.append(advance(phases[-1]))
    require_checked(phases.pop().same_cells(ship.moved(dx, dy)))
    shapes = [phase.at(0, 0).cells for phase in phases]
    require_checked(shapes[0] not in shapes[1:])

    across = np.array([dy, -dx] if dx or dy else [1, 0]) // (math.gcd(dx, dy) or 1)
    lines = np.concatenate([phase.to_points() for phase in phases]) @ across
    require_checked((np.ptp(lines) + 1) ** 2 <= width**2 * (across @ across))
    return Pattern(min(shapes, key=lambda cells: cells.population), ship.rule)

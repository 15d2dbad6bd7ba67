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

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.cells.cells import Cells
from engine.geometry import Rect
from engine.kernels.loading import load
from engine.pattern import Pattern
from engine.rules import Rule
from engine.rules.lifelike import CENTRE
from engine.solve.answers import (
    DEFAULT_SECONDS,
    Answer,
    require_checked,
    require_seconds,
    searchable,
    within,
)
from engine.solve.ships.strips import BLOCK_CELLS, BLOCKS, Course, Points, prime_factors
from engine.universes.running import open_universe
from engine.words import t, tn

MAX_PERIOD = 64
MAX_WIDTH = 40  # a slanting row of this path, with its margins, fills a word
_MAX_WORKERS = 1024
_FRONTS = np.array(list(product(range(-2, 3), repeat=2)))  # the ways that a front may face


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
    period = within(t("the period"), period, 1, MAX_PERIOD)
    width = within(t("the width"), width, 1, MAX_WIDTH)
    cores = numba.config.NUMBA_DEFAULT_NUM_THREADS
    workers = within("the workers", cores if workers is None else workers, 1, _MAX_WORKERS)
    dx, dy = map(index, move)
    denial = _denial(period, dx, dy, width)
    require_seconds(seconds)
    if _is_too_fast(rule, period, dx, dy):
        return Answer("none", denial)

    load("engine.solve.ships")
    from engine.solve.ships.sharing import Search

    course = Course.of(rule, period, dx, dy, width)
    with suppress(OutOfTimeError), Search(course, workers) as search:
        if (points := search.run(Deadline(seconds))) is not None:
            ship = _checked(points, rule, period, dx, dy, width)
            return Answer("found", denial, ship, period)
        if search.is_proof:
            return Answer("none", denial)
    return Answer("unknown", denial)


def _denial(period: int, dx: int, dy: int, width: int) -> str:
    if dx or dy:
        denial = tn(
            "there is no spaceship of period {period} that moves by {move} along a path up to "
            "{count} cell wide",
            "there is no spaceship of period {period} that moves by {move} along a path up to "
            "{count} cells wide",
            width,
            period=period,
            move=f"{dx},{dy}",
        )
    elif period == 1:
        denial = tn(
            "there is no still life up to {count} cell wide",
            "there is no still life up to {count} cells wide",
            width,
        )
    else:
        denial = tn(
            "there is no oscillator of period {period} up to {count} cell wide",
            "there is no oscillator of period {period} up to {count} cells wide",
            width,
            period=period,
        )
    if period > 1:
        # Translators: {denial} is "there is no spaceship (or oscillator) … up to 5 cells wide".
        denial = t("{denial} in all its phases together", denial=denial)
    if len(prime_factors(math.gcd(period, dx, dy))) > 1:
        # Translators: {denial} is "there is no spaceship (or oscillator) … up to 5 cells wide".
        denial = t("{denial}, other than a mixture of shorter periods", denial=denial)
    return denial


def _is_too_fast(rule: Rule, period: int, dx: int, dy: int) -> bool:
    """Whether it would outrun a straight front, of some slope, that no pattern can outrun.

    A birth carries a front forward by as far as it is ahead of the foremost cell that causes it.
    """
    causes = BLOCKS[np.frombuffer(rule.table, np.bool_) & (BLOCKS & CENTRE == 0)]
    is_alive = causes[:, None, None] >> np.arange(9) & 1
    foremost = np.where(is_alive, _FRONTS @ BLOCK_CELLS.T, -99).max(axis=2)
    advances = -foremost.min(axis=0, initial=0)
    return max(abs(dx), abs(dy)) > period or bool((_FRONTS @ (dx, dy) > period * advances).any())


def _checked(points: Points, rule: Rule, period: int, dx: int, dy: int, width: int) -> Pattern:
    """Its phase with the fewest cells, once the engine has seen it do all that was asked."""
    universe, phases = open_universe(Pattern(Cells.from_points(points), rule)), []
    for generation in range(period + 1):
        universe.advance_to(generation)
        phases.append(_points_of(universe.view().cells()))
    require_checked(len(phases[0]) > 0 and np.array_equal(phases.pop(), phases[0] + (dx, dy)))
    shapes = [phase - phase.min(axis=0) for phase in phases]
    require_checked(not any(np.array_equal(shape, shapes[0]) for shape in shapes[1:]))

    across = np.array([dy, -dx] if dx or dy else [1, 0]) // (math.gcd(dx, dy) or 1)
    lines = np.ptp(np.concatenate(phases) @ across) + 1
    require_checked(lines**2 <= width**2 * (across @ across))
    return Pattern(Cells.from_points(min(shapes, key=len)), rule)


def _points_of(cells: Cells) -> Points:
    """As `Cells.points`, which takes longer than many a search."""
    box = cells.bounds or Rect(0, 0, 1, 1)
    return np.argwhere(cells.to_array(box))[:, ::-1] + (box.x, box.y)

"""Finds which classic a live cell belongs to, in any phase and orientation and among any others.

Each phase of each classic is a *template*: cells that must be alive, and neighbours that must be
dead. For a gun or a puffer it holds only what is the same lap after lap, and a few may be wrong,
since something may have eaten its newest glider.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.analysis.things import Points
from engine.cells.cells import Cells
from engine.geometry import Rect
from engine.library.catalogue import CLASSICS, Classic
from engine.pattern import Pattern
from engine.rules.symmetry import SQUARE
from engine.supervisor import report
from engine.universes.running import open_universe

Place: TypeAlias = tuple[int, int]

_REACH = 127  # more than any template's side
_LAPS = 0, 1, 2, 3, 5, 8
_SHARE_THAT_MAY_BE_WRONG = 0.14
_PROBES, _MOST_IN_A_BYTE = 6, 255


class Match(NamedTuple):
    classic: Classic
    points: Points
    # The template that fits, how it is turned, and where on the board that puts its (0, 0).
    phase: int
    orientation: NDArray[np.int64]
    origin: Points


class _Template(NamedTuple):
    classic: Classic
    phase: int
    alive: Points
    dead: Points
    tolerance: int


def recognise(points: Points, anchor: Points) -> Match | None:
    """The largest classic among some live cells that includes one of them."""
    offsets = points - anchor
    offsets = offsets[np.abs(offsets).max(axis=1) <= _REACH]
    windows = np.zeros((8, 2 * _REACH + 1, 2 * _REACH + 1), np.bool_)
    for window, orientation in zip(windows, SQUARE, strict=True):
        window[tuple((offsets @ orientation + _REACH).T)] = True
    # A word for each cell, with a byte for each orientation that is 1 if the cell is dead in it.
    gaps = np.ascontiguousarray(~windows.reshape(8, -1).T).view(np.uint64).ravel()
    matches = []
    for classic in CLASSICS.values():
        report()
        fits = (
            fit
            for template in _templates(classic)
            for fit in _fits(template, windows, gaps, anchor)
        )
        if best := min(fits, key=lambda fit: fit[0], default=None):
            matches.append(best[1])
    return max(matches, key=lambda match: len(match.points), default=None)


def is_exact(match: Match, pattern: Pattern) -> bool:
    """Whether a gun or puffer is the classic itself, and no near relative that makes other things.

    Whatever eats its gliders may spoil some phases, but a difference in the engine spoils all.
    """
    assert match.classic.engine
    period, *move = match.classic.engine
    templates, universe = _templates(match.classic), open_universe(pattern)
    for age in range(period):
        report()
        universe.advance_to(pattern.generation + age)
        laps, phase = divmod(match.phase + age, period)
        alive, dead = (
            Cells.from_points((part + laps * np.array(move)) @ match.orientation.T + match.origin)
            for part in (templates[phase].alive, templates[phase].dead)
        )
        cells = universe.view().cells()
        if alive.within(cells) == alive and not dead.within(cells):
            return True
    return False


def _fits(
    template: _Template, windows: NDArray[np.bool_], gaps: NDArray[np.uint64], anchor: Points
) -> Iterator[tuple[int, Match]]:
    """Each way to lay a template with a live cell on the anchor, after its number of errors."""
    classic, phase, alive, dead, tolerance = template
    places = alive @ (windows.shape[2], 1)
    probes = places[:: -(len(alive) // min(_PROBES + 2 * tolerance, _MOST_IN_A_BYTE) + 1)]
    misses = gaps.take(probes[:, None] - places + len(gaps) // 2).sum(axis=0).view(np.uint8)
    for turn, held in zip(*np.nonzero(tolerance >= misses.reshape(-1, 8).T), strict=True):
        present = windows[turn][tuple((alive - alive[held] + _REACH).T)]
        errors = (~present).sum() + windows[turn][tuple((dead - alive[held] + _REACH).T)].sum()
        if errors <= tolerance:
            orientation = SQUARE[turn]
            origin = anchor - orientation @ alive[held]
            points = alive[present] @ orientation.T + origin
            yield int(errors), Match(classic, points, phase, orientation, origin)


@cache
def _templates(classic: Classic) -> list[_Template]:
    period, dx, dy = classic.engine or (int(classic.facts.get("period", 1)), 0, 0)
    laps = _LAPS if classic.engine else (0,)
    home = classic.pattern().bounds
    assert home
    # Beyond this there is only what it has made.
    region = home.grown(_REACH // 4 if dx or dy or not classic.engine else 1)
    sightings: list[list[set[Place]]] = [[] for _ in range(period)]
    universe = open_universe(classic.pattern())
    for lap, phase in product(laps, range(period)):
        report()
        universe.advance_to(lap * period + phase)
        here = region._replace(x=region.x + lap * dx, y=region.y + lap * dy)
        sightings[phase].append(_places(universe.view().cells(), here))
    return [_template(classic, phase, seen) for phase, seen in enumerate(sightings)]


def _places(cells: Cells, region: Rect) -> set[Place]:
    return {(x, y) for y, x in np.argwhere(cells.to_array(region)).tolist()}


def _template(classic: Classic, phase: int, sightings: list[set[Place]]) -> _Template:
    alive = set.intersection(*sightings)
    around = {(x + i, y + j) for x, y in alive for i in (-1, 0, 1) for j in (-1, 0, 1)}
    tolerance = int(_SHARE_THAT_MAY_BE_WRONG * len(alive)) if classic.engine else 0
    dead = around.difference(*sightings)
    return _Template(classic, phase, np.array(sorted(alive)), np.array(sorted(dead)), tolerance)

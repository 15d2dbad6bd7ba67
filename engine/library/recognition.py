"""Finds which classic a live cell belongs to, in any phase and orientation and among any others.

Each phase of each classic is a *template*: cells that must be alive, and neighbours that must be
dead. For a gun or a puffer it holds only what is the same lap after lap, and a few may be wrong,
since something may have eaten its newest glider.

The chosen cell could be any live cell of any template, turned any way, which makes millions of
*layings*. A few *probes* from each template rule out nearly all of them, eight orientations at a
time, and only the rest are compared cell by cell.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.names import name_of
from engine.analysis.things import Points
from engine.cells.cells import Cells
from engine.library.catalogue import CLASSICS, Classic
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.rules.symmetry import SQUARE
from engine.supervisor import report
from engine.universes.running import open_universe

REACH = 160  # more than any template's side
_SIDE = 2 * REACH + 1  # of the window around the chosen cell
_LAPS_OF_A_GUN, _LAPS_OF_A_PUFFER = (0, 1), (0, 1, 2, 3, 5, 8)
_LENGTH_OF_EXHAUST = 31
_SHARE_THAT_MAY_BE_WRONG, _MOST_WRONG = 0.14, 8
_PROBES = 8  # more than may be wrong


class Match(NamedTuple):
    classic: Classic
    points: Points
    errors: int
    # The template that fits, how it is turned, and where on the board that puts its (0, 0).
    phase: int
    orientation: NDArray[np.int64]
    origin: Points


class _Template(NamedTuple):
    alive: NDArray[np.int16]
    dead: NDArray[np.int16]


class _Phases(NamedTuple):
    """A classic's templates. A *place* is a cell as one number, so that a move is an addition."""

    templates: list[_Template]
    tolerance: int
    places: NDArray[np.int64]  # of each one's live cells in turn
    sizes: NDArray[np.int64]
    probes: NDArray[np.int64]  # a column of places for each


def recognise(
    points: Points, anchor: Points, among: Iterable[Classic] | None = None
) -> Match | None:
    """The largest classic among some live cells that includes one of them."""
    offsets = points - anchor
    offsets = offsets[np.abs(offsets).max(axis=1) <= REACH]
    windows = np.zeros((8, _SIDE, _SIDE), np.bool_)
    for window, orientation in zip(windows, SQUARE, strict=True):
        window[tuple((offsets @ orientation + REACH).T)] = True
    # A word for each cell, with a byte for each orientation that is 1 if the cell is dead in it.
    gaps = np.ascontiguousarray(~windows.reshape(8, -1).T).view(np.uint64).ravel()
    matches = (
        match
        for classic in filter(has_own_look, CLASSICS.values() if among is None else among)
        for match in _fits(classic, windows, gaps, anchor)
    )
    return max(matches, key=lambda match: len(match.points) - match.errors, default=None)


def has_own_look(classic: Classic) -> bool:
    """At rest, an eater or a conduit may be no more than some other classic."""
    resting = classic.computed.resting
    return not resting or name_of(resting[1], LIFE) == classic.name


def is_exact(match: Match, pattern: Pattern) -> bool:
    """Whether a gun or puffer is the classic itself, and no near relative that makes other things.

    Whatever eats its gliders may spoil some phases, but a difference in the engine spoils all.
    """
    assert match.classic.engine
    engine = match.classic.engine
    period = engine[0]
    templates, universe = _phases(match.classic).templates, open_universe(pattern)
    for age in range(period):
        report()
        universe.advance_to(pattern.generation + age)
        move = _flown(engine, match.phase + age) - _flown(engine, match.phase)
        alive, dead = (
            Cells.from_points((part + move) @ match.orientation.T + match.origin)
            for part in templates[(match.phase + age) % period]
        )
        cells = universe.view().cells()
        if alive.within(cells) == alive and not dead.within(cells):
            return True
    return False


def _fits(
    classic: Classic, windows: NDArray[np.bool_], gaps: NDArray[np.uint64], anchor: Points
) -> Iterator[Match]:
    """Each way to lay one of a classic's templates with a live cell on the anchor."""
    report()
    templates, tolerance, places, sizes, probes = _phases(classic)
    probed = (probes + len(gaps) // 2).repeat(sizes, axis=1)
    probed -= places
    misses = gaps.take(probed).sum(axis=0).view(np.uint8)
    for laying in np.flatnonzero(misses <= tolerance).tolist():
        cell, turn = divmod(laying, 8)
        phase = int(sizes.cumsum().searchsorted(cell, "right"))
        (alive, dead), held = templates[phase], np.array(divmod(places[cell], _SIDE))
        present = windows[turn][tuple((alive - held + REACH).T)]
        errors = (~present).sum() + windows[turn][tuple((dead - held + REACH).T)].sum()
        if errors <= tolerance:
            orientation = SQUARE[turn]
            origin = anchor - orientation @ held
            points = alive[present] @ orientation.T + origin
            yield Match(classic, points, int(errors), phase, orientation, origin)


@cache
def _phases(classic: Classic) -> _Phases:
    templates = [*map(_template, _engine_seen(classic) if classic.engine else _seen(classic))]
    places = [alive @ (_SIDE, 1) for alive, _ in templates]
    sizes = np.array([len(some) for some in places])
    tolerance = min(int(_SHARE_THAT_MAY_BE_WRONG * sizes.min()), _MOST_WRONG)
    tolerance = tolerance if classic.engine else 0
    spread = np.linspace(0, 1, _PROBES + 2 * tolerance, endpoint=False)
    probes = np.column_stack([some[(spread * len(some)).astype(int)] for some in places])
    return _Phases(templates, tolerance, np.concatenate(places), sizes, probes)


def _seen(classic: Classic) -> Iterator[list[NDArray[np.bool_]]]:
    """One picture of each phase. Whatever does not repeat is known only as it starts."""
    universe = open_universe(classic.at_rest())
    for phase in range(classic.computed.resting[0] if classic.computed.resting else 1):
        universe.advance_to(phase)
        cells = universe.view().cells()
        assert cells.bounds
        yield [cells.to_array(cells.bounds.grown(1))]


def _engine_seen(classic: Classic) -> list[list[NDArray[np.bool_]]]:
    """Pictures of each phase in several laps, from a camera that keeps up with the engine."""
    pattern = classic.pattern()
    assert classic.engine and pattern.bounds
    period, dx, dy = classic.engine
    # Beyond this there is only what it has made.
    region = pattern.bounds.grown(_LENGTH_OF_EXHAUST if dx or dy else 1)
    sightings: list[list[NDArray[np.bool_]]] = [[] for _ in range(period)]
    universe = open_universe(pattern)
    for lap, phase in product(_LAPS_OF_A_PUFFER if dx or dy else _LAPS_OF_A_GUN, range(period)):
        report()
        universe.advance_to(lap * period + phase)
        x, y = (_flown(classic.engine, universe.generation) + region[:2]).tolist()
        here = region._replace(x=x, y=y)
        sightings[phase].append(universe.view().cells().to_array(here))
    return sightings


def _flown(engine: tuple[int, int, int], generations: int) -> Points:
    period, *move = engine
    return np.array(move) * generations // period


def _template(sightings: list[NDArray[np.bool_]]) -> _Template:
    alive = np.logical_and.reduce(sightings)
    around = alive.copy()
    for rows in (around, around.T):
        rows[1:] |= rows[:-1]
        rows[:-1] |= rows[1:]
    dead = around & ~np.logical_or.reduce(sightings)
    return _Template(*(np.argwhere(part.T).astype(np.int16) for part in (alive, dead)))

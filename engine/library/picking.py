"""Says what a pattern is, or one object in it, with the help of the catalogue's names."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from engine.analysis.engines import Engine, compass, emissions
from engine.analysis.evolution import Evolution, without_idle_marks
from engine.analysis.identity import Identity, driven_by, identify, named
from engine.analysis.nearness import clusters
from engine.analysis.things import Cycle, Points
from engine.cells.cells import NOTHING, Cells
from engine.geometry import Rect
from engine.library.catalogue import Classic
from engine.library.recognition import Match, is_exact, recognise
from engine.pattern import Pattern

_SURROUNDINGS, _SURROUNDINGS_IN_REACHES = 128, 4  # whichever is more
_NEAR = 3  # cells between a tap and what it meant
_GAPS = 2, 3, 4, 6  # that an object unknown to the catalogue may have
_LONGEST_PERIOD, _MOST_CELLS = 64, 2000
_GLIDER = 5


def identify_at(
    pattern: Pattern, x: int, y: int, seconds: float
) -> tuple[Pattern, Identity] | None:
    """The object at a point or close to it, freed from the rest, and what it is."""
    pattern = _surroundings(without_idle_marks(pattern), x, y)
    points = pattern.cells.points()
    if not len(points):
        return None
    nearest = int(np.abs(points - (x, y)).max(axis=1).argmin())
    match = recognise(points, points[nearest]) if _has_names(pattern) else None
    chosen = match.points if match else _clump(pattern, points, nearest)
    if ((chosen.min(axis=0) - _NEAR > (x, y)) | (chosen.max(axis=0) + _NEAR < (x, y))).any():
        return None
    picked = _alone(pattern, chosen)
    if not match:
        return picked, identify(picked, seconds)
    identity = _as_catalogued(match, pattern) if match.classic.engine else identify(picked, seconds)
    return picked, _named(identity, match.classic, pattern)


def identify_and_name(pattern: Pattern, seconds: float) -> Identity:
    """A pattern that is one classic, with any gliders that it has shot, gets its name."""
    pattern = without_idle_marks(pattern)
    identity = identify(pattern, seconds)
    if identity.name or not (_has_names(pattern) and 0 < pattern.population <= _MOST_CELLS):
        return identity
    points = pattern.to_points()
    labels = clusters(points, 1)
    is_solid = np.bincount(labels)[labels] != _GLIDER
    match = recognise(points, points[is_solid.argmax()])
    if match and _is_all(match, points):
        return _named(identity, match.classic, pattern)
    return identity


def _as_catalogued(match: Match, surroundings: Pattern) -> Identity:
    """A gun or puffer, turned as it lies. The catalogue is tested, and finding out takes long."""
    classic, turn = match.classic, match.orientation
    assert classic.engine
    period, (lap, *move) = int(classic.facts["period"]), classic.engine
    if not is_exact(match, surroundings):
        return Identity("growing", period)
    cycle = Cycle(period, *(turn @ move * (period // lap)).tolist())
    made = Counter({(code, compass(*(turn @ way).tolist())): n for n, code, *way in classic.emits})
    return driven_by(Engine(cycle, emissions(made, surroundings.rule)))


def _is_all(match: Match, points: Points) -> bool:
    rest = Cells.from_points(points).painted(Cells.from_points(match.points), alive=False)
    if not rest or match.classic.family != "guns":
        return not rest
    sizes = np.bincount(clusters(rest.points(), 2))
    return bool((sizes <= _GLIDER).all())


def _has_names(pattern: Pattern) -> bool:
    return pattern.rule.is_life and not pattern.cells.planes


def _named(identity: Identity, classic: Classic, pattern: Pattern) -> Identity:
    return named(identity, identity.name or classic.name, pattern.rule)


def _alone(pattern: Pattern, points: Points) -> Pattern:
    return replace(pattern, cells=pattern.cells.within(Cells.from_points(points)))


def _surroundings(pattern: Pattern, x: int, y: int) -> Pattern:
    """Freed from any grid. On a torus they carry on across the edges."""
    grid, found = pattern.rule.grid, NOTHING
    around = Rect(x, y, 1, 1).grown(
        max(_SURROUNDINGS, _SURROUNDINGS_IN_REACHES * pattern.rule.reach)
    )
    if pattern.rule.is_triangular:  # its grid decides which way up each cell is
        return replace(pattern, cells=pattern.cells.cropped(around))
    laps = product((-1, 0, 1), repeat=2) if grid and grid.is_plain_torus else [(0, 0)]
    for across, down in laps:
        dx, dy = (across * grid.width, down * grid.height) if grid else (0, 0)
        near = pattern.cells.cropped(around._replace(x=around.x - dx, y=around.y - dy))
        found = found.painted(near.moved(dx, dy), True)
    return replace(pattern, cells=found, rule=pattern.rule.on(None))


def _clump(pattern: Pattern, points: Points, member: int) -> Points:
    """The tightest clump around a cell that repeats by itself, or else the tightest of all."""
    if pattern.rule.ranged:  # a trial run could grow beyond all bounds
        labels = clusters(points, _GAPS[0], pattern.rule.reach)
        return np.compress(labels == labels[member], points, axis=0)
    clumps = []
    for gap in _GAPS:
        labels = clusters(points, gap)
        clumps.append(clump := points[labels == labels[member]])
        if len(clump) > _MOST_CELLS:
            break
        evolution = Evolution(_alone(pattern, clump))
        evolution.extend(_LONGEST_PERIOD)
        if evolution.cycle:
            return clump
    return clumps[0]

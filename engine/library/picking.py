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
from engine.library.catalogue import CLASSICS, Classic
from engine.library.recognition import REACH, Match, is_exact, recognise
from engine.library.roles import with_role
from engine.pattern import Pattern, require_pattern

_SURROUNDINGS, _SURROUNDINGS_IN_REACHES = REACH, 4  # whichever is more
_NEAR = 3  # cells between a tap and what it meant
_GAPS = 2, 3, 4, 6  # that an object unknown to the catalogue may have
_LONGEST_PERIOD, _MOST_CELLS = 64, 2000
_GLIDER, _LARGEST_INPUT = 5, 20  # cells
_ANCHORS = 3  # since the first pieces may be a conduit's input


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
    if match and _is_fleeting(match, pattern, points, nearest):
        match = None
    chosen = match.points if match else _clump(pattern, points, nearest)
    if ((chosen.min(axis=0) - _NEAR > (x, y)) | (chosen.max(axis=0) + _NEAR < (x, y))).any():
        return None
    picked = _alone(pattern, chosen)
    if not match:
        return picked, with_role(identify(picked, seconds), picked, seconds)
    identity = _as_catalogued(match, pattern) if match.classic.engine else identify(picked, seconds)
    return picked, with_role(_named(identity, match.classic, pattern), picked, seconds)


def identify_and_name(pattern: Pattern, seconds: float = 20) -> Identity:
    """What the pattern is, as far as can be found in about this long.

    One that is in the atlas gets its name, even with its input or any gliders that it shot.
    """
    pattern = without_idle_marks(require_pattern(pattern))
    identity = identify(pattern, seconds)
    is_hopeful = _has_names(pattern) and 0 < pattern.population <= _MOST_CELLS
    if identity.name or identity.apgcode or not is_hopeful:
        return with_role(identity, pattern, seconds)
    points = pattern.to_points()
    likely = [one for one in CLASSICS.values() if _may_be(one, identity, len(points))]
    _, firsts, sizes = np.unique(clusters(points, 1), return_index=True, return_counts=True)
    for anchor in firsts[np.argsort(sizes == _GLIDER, kind="stable")][:_ANCHORS]:
        match = recognise(points, points[anchor], likely)
        if match and _is_all(match, points):
            return _named(identity, match.classic, pattern)
    return identity


def _may_be(classic: Classic, identity: Identity, population: int) -> bool:
    """For a pattern that does not repeat. It saves making most of the templates."""
    if classic.engine:
        is_timed_alike = identity.period in (None, classic.facts["period"])
        return identity.kind in ("growing", "unknown") and is_timed_alike
    is_sized_alike = bool(classic.inputs) or classic.computed.population == population
    return is_sized_alike and "apgcode" not in classic.facts


def _is_fleeting(match: Match, pattern: Pattern, points: Points, member: int) -> bool:
    """Whether a piece of some larger oscillator or ship only looks, for now, like a methuselah."""
    if match.classic.engine or match.classic.computed.resting:
        return False
    clump = _clump(pattern, points, member)
    is_larger = len(match.points) < len(clump) <= _MOST_CELLS
    return is_larger and _repeats(_alone(pattern, clump))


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
    if match.classic.inputs:
        return rest.population <= _LARGEST_INPUT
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
        if _repeats(_alone(pattern, clump)):
            return clump
    return clumps[0]


def _repeats(pattern: Pattern) -> bool:
    evolution = Evolution(pattern)
    evolution.extend(_LONGEST_PERIOD)
    return evolution.cycle is not None

"""An object that repeats by itself, as a value: its kind, its code, and where it is at any time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.cells.cells import NOTHING, Cells
from engine.cells.states import from_listed
from engine.formats.apgcode import canonical
from engine.geometry import Rect
from engine.lazy import lazy
from engine.pattern import Pattern
from engine.rules import Rule
from engine.rules.grids import TORUS
from engine.rules.symmetry import symmetries

Points: TypeAlias = NDArray[np.int64]  # rows (x, y), or (x, y, state)

BYTES_A_POINT = 400  # what is made for each live cell while it is studied
LARGEST_CODE = 256  # cells a side
_QUICKER_AS_ARRAY = 256**2  # cells in a box, up to which drawing them beats listing them


class Cycle(NamedTuple):
    period: int
    dx: int
    dy: int

    def is_true_under(self, rule: Rule) -> bool:
        """Cells may look the same on a background that has flashed, or as upturned triangles."""
        is_upset = rule.is_triangular and (self.dx + self.dy) % 2
        return not is_upset and not (rule.strobes and self.period % 2)


@dataclass(frozen=True)
class Species:
    rule: Rule
    generation: int  # of its first phase, which matters if the background flashes
    cycle: Cycle
    phases: list[Points]

    @lazy
    def label(self) -> str:
        """Its apgcode, or as much of one as it can have."""
        if max(box_of(self.phases[0])[2:]) > LARGEST_CODE and self.rule.states == 2:
            return f"ov_p{self.cycle.period}"
        code = apgcode_of(self.rule, self.generation, self.cycle, self.phases.__getitem__)
        return code or _prefix(self.cycle, self.phases[0])


class Thing(NamedTuple):
    species: Species
    corner: Points
    phase: int = 0
    age: int = 0  # at which it was seen in that phase

    def moved(self, by: Points, later: int) -> "Thing":
        return Thing(self.species, self.corner + by, self.phase, self.age + later)

    def population(self, age: int) -> int:
        return len(self.species.phases[(age - self.age + self.phase) % self.species.cycle.period])

    def points(self, age: int) -> Points:
        """Its cells at any age, if nothing disturbs it."""
        period, dx, dy = self.species.cycle
        laps, phase = divmod(age - self.age + self.phase, period)
        return self.species.phases[phase] + self.corner + (laps * dx, laps * dy, 0)


def apgcode_of(
    rule: Rule, generation: int, cycle: Cycle, phase: Callable[[int], Points]
) -> str | None:
    """A code opens at generation 0 with no states, and does not say which way up a triangle is."""
    if rule.states > 2 or rule.is_triangular:
        return None
    ages = range(generation % 2, cycle.period, 2) if rule.strobes else range(cycle.period)
    phases = (phase(age)[:, :2] for age in ages)
    return canonical(_prefix(cycle, phase(0)), phases, symmetries(rule))


def apgcode_in(pattern: Pattern, cycle: Cycle, phase: Callable[[int], Points]) -> str | None:
    """That of a whole pattern, wherever it lies, unless it is too large for one."""
    box = pattern.bounds
    if not box or max(box[2:]) > LARGEST_CODE:
        return None
    corner = np.array([box.x, box.y, 0])
    return apgcode_of(pattern.rule, pattern.generation, cycle, lambda age: phase(age) - corner)


def _prefix(cycle: Cycle, points: Points) -> str:
    if cycle.dx or cycle.dy:
        return f"xq{cycle.period}"
    return f"xs{len(points)}" if cycle.period == 1 else f"xp{cycle.period}"


def with_states(cells: Cells) -> Points:
    if (box := cells.bounds) and box.area <= _QUICKER_AS_ARRAY and not cells.planes:
        y, x = np.nonzero(cells.to_array(box))
        return np.column_stack([x + box.x, y + box.y, np.ones_like(x)])
    states = np.ones(cells.population, np.uint8)
    if cells.planes:
        from engine.universes.states.listing import states_of

        states = states_of(cells, cells.words())
    return np.column_stack([cells.points(), states])


def cells_at(points: Points) -> Cells:
    return from_listed(points[:, :2], points[:, 2].astype(np.uint8))


def box_of(points: Points) -> Rect:
    corner = points[:, :2].min(axis=0)
    return Rect(*corner.tolist(), *(points[:, :2].max(axis=0) - corner + 1).tolist())


def circumferences(rule: Rule) -> tuple[int, int]:
    """How far it is round a torus or a tube, each way. It is 0 where edges do not simply join."""
    grid = rule.grid
    if grid and grid.shape == TORUS and not (grid.across.shift or grid.down.shift):
        return grid.width, grid.height
    return 0, 0


def wrapped(points: Points, rule: Rule) -> Points:
    """With any that have left a torus or a tube moved back onto it, in place."""
    for axis, side in enumerate(circumferences(rule)):
        if side:
            points[:, axis] = (points[:, axis] + side // 2) % side - side // 2
    return points


def predict(things: list[Thing], age: int, rule: Rule) -> Cells:
    points = [thing.points(age) for thing in things]
    return cells_at(wrapped(np.concatenate(points), rule)) if things else NOTHING

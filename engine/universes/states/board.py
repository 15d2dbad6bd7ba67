"""The universe for any grid. On one that is endless, it holds only the stretch that has cells."""

import math
from time import perf_counter

from engine.cells.bitmap import blank
from engine.cells.cells import NOTHING, Cells, require_on_plane
from engine.cells.states import to_states
from engine.cells.view import BitmapView, View
from engine.geometry import PLANE, Rect, centred, enclosing
from engine.rules import Rule
from engine.supervisor import largest, too_large
from engine.universes.bit_planes import PlanesView, count_planes
from engine.universes.states.cycles import PERIOD
from engine.universes.states.law import law_of
from engine.universes.states.sheet import Sheet, advance, new_sheet, pack_plane, states_on, stir
from engine.universes.universe import Universe

_BYTES_A_CELL = 5  # three generations, and the views that people hold
_LEAST_MARGIN = 64
_LONGEST_RUN = 0.02  # seconds in one call of the kernel


class ByteBoard(Universe):
    _view: PlanesView | None
    _safe_generations: float  # before anything could reach an end of the stretch

    def __init__(self, rule: Rule) -> None:
        assert rule.grid
        super().__init__(rule)
        self._grid, self._law = rule.grid, law_of(rule)
        self._seconds_a_generation = _LONGEST_RUN  # until one has been timed
        self._hold(*self._room_for(None))

    @property
    def memory(self) -> int:
        return _BYTES_A_CELL * self._rect.area

    def restore(self, cells: View, generation: int) -> None:
        whole = cells.cells().cropped(self.rule.world)
        rect, sheet = self._room_for(whole.bounds)
        if whole.bounds:
            states_on(sheet, generation)[_part(rect, whole.bounds)] = to_states(whole, whole.bounds)
        self.generation = generation
        self._hold(rect, sheet)

    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        if not self._grid.is_finite:
            painted = self.view().cells().painted(dead, False).painted(alive, True)
            self.restore(painted, self.generation)
            return
        touched = enclosing([alive.bounds, dead.bounds])
        if area := touched and touched.overlap(self._rect):
            drawn = to_states(alive, area)
            kept = (drawn == 0) & ~dead.to_array(area)
            states = states_on(self._sheet, self.generation)[_part(self._rect, area)]
            states *= kept
            states += drawn
            self._hold(self._rect, self._sheet)

    def view(self) -> PlanesView:
        self._view = self._view or PlanesView(
            [self._plane(plane) for plane in range(count_planes(self.rule))], self.rule
        )
        return self._view

    def _work(self, generation: int, deadline: float) -> None:
        if not self._safe_generations:
            self._follow_the_cells()
        started = perf_counter()
        affordable = min(deadline - started, _LONGEST_RUN) / self._seconds_a_generation
        count = int(max(min(generation - self.generation, self._safe_generations, affordable), 1))
        done = advance(self._sheet, self._law, self.generation, count)
        self.generation += done
        self._safe_generations -= done
        self._seconds_a_generation = (perf_counter() - started) / max(done, 1)
        if period := int(self._sheet.cycle_finder.counts[PERIOD]):
            self.generation += (generation - self.generation) // period * period
        self._view = None

    def _plane(self, plane: int) -> BitmapView:
        bitmap = blank(self._rect.width, self._rect.height)
        pack_plane(self._sheet, self.generation, plane, bool(self.rule.marks), bitmap)
        return BitmapView(bitmap, self._rect)

    def _room_for(self, bounds: Rect | None) -> tuple[Rect, Sheet]:
        bounds = bounds or centred(1, 1)
        rect = self._grid.within(bounds.grown(_margin_for(bounds)))
        require_on_plane(rect.overlap(PLANE.grown(1)))
        if _BYTES_A_CELL * max(rect.width, 96) * (rect.height + 16) > largest():
            raise too_large(largest())
        joins = self._grid.joins(rect.width, rect.height)
        return rect, new_sheet(rect.width, rect.height, joins)

    def _hold(self, rect: Rect, sheet: Sheet) -> None:
        stir(sheet)
        self._rect, self._sheet = rect, sheet
        self._view = None
        self._safe_generations = math.inf if self._grid.is_finite else _LEAST_MARGIN

    def _follow_the_cells(self) -> None:
        """Light may have reached an end of the stretch, so look at where the cells really are."""
        extent = self.view().extent
        has_room = self._rect.contains(extent and self._grid.within(extent.grown(_LEAST_MARGIN)))
        if has_room:
            self._safe_generations = _LEAST_MARGIN
        else:
            self.restore(self.view(), self.generation)


def _margin_for(bounds: Rect) -> int:
    return 2 * _LEAST_MARGIN + max(bounds.width, bounds.height) // 8


def _part(whole: Rect, part: Rect) -> tuple[slice, slice]:
    x, y = part.x - whole.x, part.y - whole.y
    return slice(y, y + part.height), slice(x, x + part.width)

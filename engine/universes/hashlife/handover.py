"""Young chaos never repeats itself, so hashing it is wasted: the dense kernel takes it for a while.

A *region* of chaos runs alone if it is large enough, and far enough from the rest. It goes in
*bursts*, on a walled board whose margin nothing can cross in the time. Whatever else is on the
plane runs beside it on a plane of its own.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TypeAlias

from engine.cells.bitmap import cells_of
from engine.cells.cells import Cells
from engine.cells.quadtree.measure import heaviest_square
from engine.cells.quadtree.nodes import LEAF_LEVEL, LEAVES
from engine.cells.view import BitmapView
from engine.errors import LimitError
from engine.geometry import PLANE, Rect
from engine.limits import MAX_GRID_SIDE
from engine.rules import Rule
from engine.supervisor import optional
from engine.universes.dense.board import DenseBoard, fits_in_memory
from engine.universes.universe import Universe

Region: TypeAlias = Cells | BitmapView

# Generations for which a region runs alone. Nothing can cross a moat of twice as many cells.
BURST = 256
_MOAT_LEVEL = (2 * BURST).bit_length() - 1
_REACH = MAX_GRID_SIDE >> _MOAT_LEVEL
# Chaos is crowded, and has few equal parts.
_LEAST_DENSITY, _LEAST_VARIETY = 0.015, 0.4
# Smaller boards are mostly margin. Larger ones take too long to convert to be interrupted.
_SMALLEST_SIDE, _LARGEST_AREA = 800, 2**25
_MOST_BURSTS = 16
_LEAST_CHANGE = 0.01  # in population from burst to burst, for chaos to count as young
_REPORT_SECONDS = 0.25


class Handover:
    """Once the pattern has failed to qualify, it is not looked at again."""

    def __init__(self, rule: Rule, new_plane: Callable[[], Universe] | None) -> None:
        """Without `new_plane`, it is all or nothing."""
        self._rule, self._new_plane = rule, new_plane
        self._bursts_left = _MOST_BURSTS
        self._population = self._ends_at = 0
        self._board: DenseBoard | None = None
        self._rest: Universe | None = None
        self._report_due = 0.0

    def wants(self, present: Callable[[], Cells], generation: int, target: int) -> bool:
        if self._board and self._board.generation > target:
            self.drop()
        if not self._board and self._bursts_left and target - generation >= BURST:
            self._report_due = perf_counter() + _REPORT_SECONDS
            with self._if_memory_allows():
                self._take(present(), generation)
        return self._board is not None

    def work(self, target: int, seconds: float) -> tuple[Cells, int] | None:
        """Now and then, and on arrival, gives back the cells and their generation."""
        with self._if_memory_allows():
            return self._work(target, seconds)
        return None

    def drop(self) -> None:
        """Forget the burst under way."""
        self._board = self._rest = None

    @contextmanager
    def _if_memory_allows(self) -> Iterator[None]:
        """At any limit, the whole plane takes over again. It will stop in the right place."""
        try:
            with optional():
                yield
        except LimitError:
            self.drop()
            self._bursts_left = 0

    def _work(self, target: int, seconds: float) -> tuple[Cells, int] | None:
        assert self._board
        board, rest, stop = self._board, self._rest, min(self._ends_at, target)
        lagging = rest if rest and board.generation == stop else board
        lagging.advance_to(stop, seconds)
        if (rest or board).generation < stop:
            return None
        view, self._board = board.view(), None
        has_time = stop < target and self._bursts_left and perf_counter() < self._report_due
        if (
            has_time
            and view.bounds
            and (not rest or _is_clear_of(rest.view().cells(), view.bounds))
        ):
            self._begin_burst(view, stop)
        if self._board:
            return None
        self._rest = None
        return rest.view().cells().painted(view.cells(), True) if rest else view.cells(), stop

    def _take(self, cells: Cells, generation: int) -> None:
        chaos = _find_chaos(cells, islands_too=self._new_plane is not None)
        if self._new_plane and chaos and chaos is not cells:
            self._rest = self._new_plane()
            self._rest.restore(cells.painted(chaos.cells(), False), generation)
        self._begin_burst(chaos, generation)

    def _begin_burst(self, chaos: Region | None, generation: int) -> None:
        if not (chaos and chaos.bounds and _is_crowded(chaos) and self._has_changed(chaos)):
            self._rest, self._bursts_left = None, 0
            return
        self._board = DenseBoard(self._rule, chaos.bounds.grown(BURST), wraps=False)
        self._board.restore(chaos, generation)
        self._population, self._ends_at = chaos.population, generation + BURST
        self._bursts_left -= 1

    def _has_changed(self, chaos: Region) -> bool:
        return abs(chaos.population - self._population) >= _LEAST_CHANGE * chaos.population


def _find_chaos(cells: Cells, islands_too: bool) -> Region | None:
    """All the cells, or the island on which they are most crowded, if that is chaos."""
    if cells.population < _LEAST_DENSITY * _SMALLEST_SIDE**2:
        return None
    if _is_chaos(cells):
        return cells
    island = _island(cells) if islands_too else None
    if island is None or island.contains(cells.bounds) or island.area > _LARGEST_AREA:
        return None
    region = BitmapView(cells.bitmap(island), island)
    return region if _is_chaos(region) else None


def _is_chaos(region: Region) -> bool:
    if not (region.bounds and _is_crowded(region)):
        return False
    distinct_leaves = int(region.cells().compact().tree[0].used[LEAVES])
    return distinct_leaves >= _LEAST_VARIETY * region.bounds.coarsened(LEAF_LEVEL).area


def _is_crowded(region: Region) -> bool:
    """And of a size that suits a board."""
    if region.bounds is None or min(region.bounds[2:]) < _SMALLEST_SIDE:
        return False
    room = region.bounds.grown(BURST)
    suits = max(room[2:]) <= MAX_GRID_SIDE and room.area <= _LARGEST_AREA and PLANE.contains(room)
    crowded = region.population >= _LEAST_DENSITY * region.bounds.area
    return suits and crowded and fits_in_memory(room)


def _is_clear_of(cells: Cells, bounds: Rect) -> bool:
    """Whether the moat around a region holds none of these cells."""
    return not cells.bitmap(bounds.grown(2 * BURST).coarsened(LEAF_LEVEL), LEAF_LEVEL).any()


def _island(cells: Cells) -> Rect | None:
    """Spread out from the heaviest square, in squares a moat wide, until all around are empty."""
    if cells.bounds is None or min(cells.bounds[2:]) < _SMALLEST_SIDE:
        return None
    island = heaviest_square(*cells.tree, _MOAT_LEVEL)
    while max(island[2:]) < _REACH:
        around = island.grown(1)
        found = BitmapView(cells.bitmap(around, _MOAT_LEVEL), around).bounds
        assert found
        if found == island:
            return cells_of(island, _MOAT_LEVEL)
        island = found
    return None

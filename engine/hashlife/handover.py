"""Young chaos never repeats itself, so hashing it is wasted: the dense kernel takes it for a while.

It goes in *bursts*, on a walled board whose margin nothing can cross in the time.
"""

from collections.abc import Callable
from time import perf_counter

from engine.dense.board import Board, BoardView, fits_in_memory
from engine.geometry import PLANE
from engine.limits import MAX_GRID_SIDE
from engine.quadtree.cells import Cells
from engine.quadtree.nodes import LEAF_LEVEL, LEAVES
from engine.rule import Rule

_BURST, _MOST_BURSTS = 256, 16
# Chaos is crowded, has few equal parts, and changes its population from burst to burst.
_LEAST_DENSITY, _LEAST_VARIETY, _LEAST_CHANGE = 0.015, 0.4, 0.01
# Smaller boards are mostly margin. Larger ones take too long to convert to be interrupted.
_SMALLEST_SIDE, _LARGEST_AREA = 800, 2**25
_REPORT_SECONDS = 0.25


class Handover:
    """Once the pattern has failed to qualify, it is not looked at again."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._bursts_left = _MOST_BURSTS
        self._population = 0
        self._board: Board | None = None
        self._ends_at = 0
        self._report_due = 0.0

    def wants(self, present: Callable[[], Cells], generation: int, target: int) -> bool:
        if self._board and self._board.generation > target:
            self._board = None
        if not self._board and self._bursts_left and target - generation >= _BURST:
            self._report_due = perf_counter() + _REPORT_SECONDS
            self._begin_burst(present(), generation)
        return self._board is not None

    def work(self, target: int, seconds: float) -> tuple[Cells, int] | None:
        """Now and then, and on arrival, gives back the cells and their generation."""
        assert self._board
        board = self._board
        board.advance_to(min(self._ends_at, target), seconds)
        if board.generation < min(self._ends_at, target):
            return None
        self._board = None
        if board.generation < target and self._bursts_left and perf_counter() < self._report_due:
            self._begin_burst(board.view(), board.generation)
        return None if self._board else (board.view().cells(), board.generation)

    def _begin_burst(self, view: Cells | BoardView, generation: int) -> None:
        if not (view.bounds and self._qualifies(view)):
            self._bursts_left = 0
            return
        self._board = Board(self._rule, view.bounds.grown(_BURST), wraps=False)
        self._board.restore(view, generation)
        self._population, self._ends_at = view.population, generation + _BURST
        self._bursts_left -= 1

    def _qualifies(self, view: Cells | BoardView) -> bool:
        assert view.bounds
        bounds, room = view.bounds, view.bounds.grown(_BURST)
        if min(bounds[2:]) < _SMALLEST_SIDE or max(room[2:]) > MAX_GRID_SIDE:
            return False
        if room.area > _LARGEST_AREA or not (fits_in_memory(room) and PLANE.contains(room)):
            return False
        crowded = view.population >= _LEAST_DENSITY * bounds.area
        changing = abs(view.population - self._population) >= _LEAST_CHANGE * view.population
        if not (crowded and changing) or self._population:
            return crowded and changing
        distinct_leaves = int(view.cells().compact().tree[0].used[LEAVES])
        return distinct_leaves >= _LEAST_VARIETY * bounds.coarsened(LEAF_LEVEL).area

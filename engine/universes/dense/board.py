"""The bounded universe: a torus or a walled plane, in two bitmaps that take turns."""

import math
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np

from engine.cells.bitmap import Bitmap, blank
from engine.cells.cells import NOTHING, Cells
from engine.cells.view import BitmapView, View
from engine.geometry import Rect
from engine.rules import Rule
from engine.supervisor import Lease, empty, largest, too_large
from engine.universes.dense.blocks import DEPTH, advance_blocks, new_blocks
from engine.universes.logic import logic_of
from engine.universes.universe import Universe

_CELLS_PER_THREAD = 2**23  # below this, handing work over costs more than it saves
_BITMAPS_AT_WORST = 6  # the two boards, and the views that people hold


def fits_in_memory(rect: Rect) -> bool:
    return rect.area // 8 * _BITMAPS_AT_WORST <= largest()


class DenseBoard(Universe):
    """It advances in *passes* of up to DEPTH generations, which can stop between any two blocks."""

    def __init__(self, rule: Rule, rect: Rect, wraps: bool, threads: int = 1) -> None:
        if not fits_in_memory(rect):
            raise too_large(largest())
        super().__init__(rule)
        self._rect = rect
        self._now = blank(rect.width, rect.height)
        self._next: Bitmap | None = None
        self._view: BitmapView | None = None
        self._pass_depth = self._blocks_done = 0
        self._seconds_a_block = 1.0  # until one has been timed
        threads = max(1, min(threads, self._rect.area // _CELLS_PER_THREAD))
        shape = rect.width, rect.height, wraps
        self._scratch = [(new_blocks(*shape), logic_of(rule)) for _ in range(threads)]
        Lease(sum(blocks.cells.nbytes for blocks, _ in self._scratch)).tie_to(self)
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None

    @property
    def memory(self) -> int:
        return _BITMAPS_AT_WORST * self._now.nbytes

    def restore(self, cells: View, generation: int) -> None:
        self._replace(cells.bitmap(self._rect))
        self.generation = generation

    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        painted = self._now
        if dead:
            mask = dead.bitmap(self._rect)
            painted = np.bitwise_and(painted, np.invert(mask, out=mask), out=mask)
        if alive:
            mask = alive.bitmap(self._rect)
            painted = np.bitwise_or(painted, mask, out=mask)
        if painted is not self._now:
            self._replace(painted)

    def view(self) -> BitmapView:
        """At no cost: a bitmap that has been lent out is never written to again."""
        self._view = self._view or BitmapView(self._now, self._rect)
        return self._view

    def rest(self) -> None:
        self._next, self._blocks_done = None, 0

    def _replace(self, bitmap: Bitmap) -> None:
        self._now, self._view, self._blocks_done = bitmap, None, 0

    def _work(self, generation: int, deadline: float) -> None:
        """Each thread takes as many blocks as there should be time for, and at least one."""
        started, depth = perf_counter(), min(DEPTH, generation - self.generation)
        if depth != self._pass_depth:
            self._pass_depth, self._blocks_done = depth, 0
        if self._next is None:
            self._next = empty(self._now.shape, np.uint64)
        result, threads, total = self._next, len(self._scratch), self._scratch[0][0].total
        left = math.ceil((total - self._blocks_done) / threads)
        each = max(1, int(min(left, (deadline - started) / self._seconds_a_block)))

        def advance_share(share: int) -> None:
            first = self._blocks_done + share * each
            blocks, logic = self._scratch[share]
            end = min(first + each, total)
            advance_blocks(blocks, logic, self.generation & 1, depth, self._now, result, first, end)

        list((self._pool.map if self._pool else map)(advance_share, range(threads)))
        self._seconds_a_block = (perf_counter() - started) / each
        self._blocks_done += threads * each
        if self._blocks_done >= total:
            self._next = None if self._view else self._now
            self._replace(result)
            self.generation += depth

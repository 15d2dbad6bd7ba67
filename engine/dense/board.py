"""The bounded universe: a torus or a walled plane, in two bitmaps that take turns."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from time import perf_counter

import numpy as np

from engine.bitmap import TILE_LEVEL, Bitmap, blank, cells_of, cut, halve
from engine.dense.bands import DEPTH, advance_rows, new_band
from engine.geometry import Grid, Rect
from engine.kernels.logic import logic_of
from engine.quadtree.arena import memory_allowance, out_of_memory
from engine.quadtree.cells import Cells
from engine.rule import Rule

_CELLS_PER_THREAD = 2**23  # below this, handing work over costs more than it saves
_LONGEST_PASS = 0.03
_BITMAPS_AT_WORST = 6  # the two boards, and the views that people hold


def fits_in_memory(rect: Rect) -> bool:
    return rect.area // 8 * _BITMAPS_AT_WORST <= memory_allowance.get()()


class Board:
    def __init__(self, rule: Rule, rect: Rect, wraps: bool, threads: int = 1) -> None:
        if not fits_in_memory(rect):
            raise out_of_memory()
        self.rule = rule
        self.generation = 0
        self._rect = rect
        self._now, self._next = blank(rect.width, rect.height), blank(rect.width, rect.height)
        self._depth = 4
        self._view: BoardView | None = None
        threads = max(1, min(threads, self._rect.area // _CELLS_PER_THREAD))
        share = Grid(rect.width, math.ceil(rect.height / threads), wraps)
        self._scratch = [(new_band(share), logic_of(rule)) for _ in range(threads)]
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None

    @property
    def memory(self) -> int:
        return _BITMAPS_AT_WORST * self._now.nbytes

    def restore(self, cells: "Cells | BoardView", generation: int) -> None:
        self._now = cells.bitmap(self._rect)
        self.generation, self._view = generation, None

    def paint(self, cells: Cells, alive: bool) -> None:
        mask = cells.bitmap(self._rect)
        self._now = self._now | mask if alive else self._now & ~mask
        self._view = None

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        now = perf_counter()
        deadline = now + seconds
        while self.generation < generation:
            self._advance(min(self._depth, generation - self.generation))
            before, now = now, perf_counter()
            # Slow rules on large boards take shallower passes, so that they can be interrupted.
            too_slow = now - before > _LONGEST_PASS
            self._depth = max(1, self._depth // 2) if too_slow else min(DEPTH, self._depth * 2)
            if now >= deadline:
                break

    def view(self) -> "BoardView":
        self._view = self._view or BoardView(self._now.copy(), self._rect)
        return self._view

    def rest(self) -> None:
        """A board remembers nothing that it could give up."""

    def _advance(self, generations: int) -> None:
        shares, height = len(self._scratch), self._rect.height

        def advance_share(share: int) -> None:
            band, logic = self._scratch[share]
            first, end = height * share // shares, height * (share + 1) // shares
            parity = self.generation & 1
            advance_rows(band, logic, parity, generations, self._now, self._next, first, end)

        if self._pool:
            list(self._pool.map(advance_share, range(shares)))
        else:
            advance_share(0)
        self._now, self._next = self._next, self._now
        self.generation += generations
        self._view = None


class BoardView:
    """One generation of a board."""

    def __init__(self, bitmap: Bitmap, rect: Rect) -> None:
        self._zooms = [(bitmap, rect)]

    @cached_property
    def population(self) -> int:
        return int(np.bitwise_count(self._zooms[0][0]).sum())

    @cached_property
    def bounds(self) -> Rect | None:
        bitmap, rect = self._zooms[0]
        rows = np.flatnonzero(np.bitwise_or.reduce(bitmap, axis=0))
        if not len(rows):
            return None
        shadow = int.from_bytes(np.bitwise_or.reduce(bitmap, axis=1).tobytes(), "little")
        left, top, bottom = (shadow & -shadow).bit_length() - 1, int(rows[0]), int(rows[-1]) + 1
        return Rect(rect.x + left, rect.y + top, shadow.bit_length() - left, bottom - top)

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        while len(self._zooms) <= zoom:
            bitmap, rect = self._zooms[-1]
            half = rect.coarsened(1)
            self._zooms.append((halve(cut(bitmap, rect, Rect(*(2 * n for n in half)))), half))
        return cut(*self._zooms[zoom], cells_of(tiles))

    def bitmap(self, rect: Rect) -> Bitmap:
        return cut(*self._zooms[0], rect)

    def cells(self) -> Cells:
        tiles = self._zooms[0][1].coarsened(TILE_LEVEL)
        return Cells.from_tiles(self.window(0, tiles), tiles)

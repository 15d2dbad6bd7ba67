"""A small pattern that churns on the spot is run in one tile, without any hashing.

Some totalistic rules have such oscillators, with periods in the millions. HashLife would step five
tiles for each one here, and remember them all in vain. Here, Brent's method finds the period.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.cells.cells import Cells
from engine.geometry import PLANE, Rect
from engine.kernels.compiler import kernel
from engine.kernels.simd import LANES, aligned_zeros, load, or_lanes, save
from engine.universes.generation import step_tile
from engine.universes.logic import LOGIC, TOTALISTIC, Logic

# Rows slide down one place a generation, and wrap around, so they are back after a *lap*.
_LAP = 64
_BORDER = 8  # its width, and so the generations between looks at it
_SHORTEST_RUN, _LAPS_AT_ONCE = 4096, 512
_FIRST_WAIT = 16
_NOW, _AFTER_LAP, _KEPT = 0, 64, 128  # tiles, each cut into runs


def _in_runs(rows: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return rows.reshape(LANES, -1).T.ravel()


def _borders() -> NDArray[np.uint64]:
    """Where the border is at each look."""
    border = np.full(64, 2**64 - 1, np.uint64)
    border[_BORDER:-_BORDER] ^= np.uint64(2 ** (64 - _BORDER) - 2**_BORDER)
    return np.array([_in_runs(np.roll(border, slid)) for slid in range(0, _LAP, _BORDER)])


_BORDERS = _borders()


@kernel(int64(LOGIC, int64, uint64[::1], int64))
def _run(logic: Logic, parity: int, tiles: Any, laps: int) -> int:
    """Gives the laps done. It stops on reaching the kept tile again, or the border."""
    for lap in range(laps):
        for done in range(_LAP):
            if done % _BORDER == 0:
                border = load(_BORDERS, 64 * (done // _BORDER), 64)
                if or_lanes(load(tiles, _NOW, 64) & border):
                    return lap
            step_tile(TOTALISTIC, logic, parity + done & 1, tiles, _NOW)
        save(tiles, _AFTER_LAP, load(tiles, _NOW, 64))
        if not or_lanes(load(tiles, _NOW, 64) ^ load(tiles, _KEPT, 64)):
            return lap + 1
    return laps


class OneTile:
    """Once the pattern has been too large for it, it is not looked at again."""

    def __init__(self, logic: Logic) -> None:
        self._logic, self._may_fit = logic, logic.kind == TOTALISTIC
        self._generation = -1  # of what is in the tile
        self._age, self._wait = 0, _FIRST_WAIT  # laps since a tile was kept, and until the next is

    def wants(self, present: Callable[[], Cells], generation: int, target: int) -> bool:
        if not self._may_fit or target - generation < _SHORTEST_RUN:
            return False
        if generation != self._generation:
            self._take(present(), generation)
        return self._may_fit

    def work(self, target: int) -> tuple[Cells, int]:
        """Gives back the cells and their generation, a few milliseconds later."""
        laps = min((target - self._generation) // _LAP, _LAPS_AT_ONCE, self._wait - self._age)
        done = _run(self._logic, self._generation & 1, self._tiles.ravel(), laps)
        self._generation, self._age = self._generation + _LAP * done, self._age + done
        _, reached, kept = self._tiles
        if done and np.array_equal(reached, kept):
            period = _LAP * self._age
            self._generation += (target - self._generation) // period * period
            self._age = 0
        elif done < laps:
            self._may_fit = False
        elif self._age == self._wait:
            kept[:], self._age, self._wait = reached, 0, 2 * self._wait
        rows = reached.reshape(-1, LANES).T.flatten()
        return Cells.from_bitmap(rows[np.newaxis], self._rect), self._generation

    def _take(self, cells: Cells, generation: int) -> None:
        assert cells.bounds
        x, y, width, height = cells.bounds
        self._rect = Rect(x + width // 2 - 32, y + height // 2 - 32, 64, 64)
        self._may_fit = max(width, height) <= 64 - 2 * _BORDER and PLANE.contains(self._rect)
        if self._may_fit:
            self._tiles = aligned_zeros((3, 64), np.uint64)
            self._tiles[:] = _in_runs(cells.bitmap(self._rect)[0])
            self._generation, self._age, self._wait = generation, 0, _FIRST_WAIT

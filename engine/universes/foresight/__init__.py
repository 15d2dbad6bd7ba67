"""The next frames of a small pattern on the plane, all from one call.

HashLife takes nearly as long over one generation as over many, and Python longer still. So the
tiles that the pattern can reach in HORIZON generations are copied out, and are then stepped,
measured, compared and packed while they are in the cache. The universe is left as it was.
"""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.cells.bitmap import Bitmap
from engine.cells.cells import Cells
from engine.cells.packing import LARGEST_RECORD
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.nodes import LEAF_LEVEL, level_of
from engine.cells.view import View
from engine.geometry import PLANE, Rect
from engine.kernels import loading
from engine.rules import Rule
from engine.supervisor import Lease
from engine.universes.foresight import kernels
from engine.universes.foresight.kernels import KNOWN, MAX_TILES, PITCH, SLOTS
from engine.universes.logic import CIRCUIT, Logic, logic_of
from engine.universes.running import needs_bytes

HORIZON = 1 << LEAF_LEVEL  # in which nothing gets further than the next leaf
_ENOUGH_BYTES = 2**18

# A population, its bounds, and the records of the tiles that have changed since the glimpse before.
# These are plain tuples, since a `Rect` takes far longer to make.
Glimpse: TypeAlias = tuple[int, tuple[int, int, int, int] | None, memoryview]


class Patch(NamedTuple):
    """One generation, as a list of tiles."""

    logic: Logic
    places: NDArray[np.int64]
    tiles: Bitmap

    def cells(self) -> Cells:
        arena = Arena((1 << (4 * len(self.places) - 1).bit_length(), 512))
        scratch = np.empty((len(self.places), 3), np.int64), np.empty(0, np.uint32)
        root = arena.run(kernels.gather_tree, self.places, self.tiles, *scratch)
        return Cells(arena.store, root)


def patch_of(view: View, rule: Rule, generations: int) -> Patch | None:
    """To run for so many at most, on the plane under a Life-like rule, unless it is too large."""
    if loading.deferred:  # a board does better to play without these kernels than to wait for them
        return None
    logic = _logic_for(rule)
    if not (logic and view.bounds and PLANE.contains(view.bounds.grown(generations + HORIZON))):
        return None
    store, root = view.cells().tree
    level, (slots, places) = level_of(store, root), _empty_list()
    corner = -1 << level - 1 - LEAF_LEVEL
    count = kernels.list_for_tree(store, root, level, corner, corner, slots, places, 1)
    patch = Patch(logic, places[:count], np.zeros((count, PITCH), np.uint64))
    kernels.draw_tiles(store, root, patch.places, patch.tiles)
    return patch if count else None


def foresee(patch: Patch, window: Rect, stride: int, wanted: int) -> tuple[list[Glimpse], Patch]:
    """Glimpses `stride` generations apart, within the horizon, and the patch at the last of them.

    They are for a viewer who has this window of the patch, in tiles. There are fewer than wanted
    if they are large, and none if the pattern has spread too far.
    """
    assert wanted * stride <= HORIZON
    slots, places = _empty_list()
    count = kernels.list_for_tiles(patch.places, patch.tiles, slots, places)
    if not count:
        return [], patch
    places, room = places[:count].copy(), _ENOUGH_BYTES + count * LARGEST_RECORD
    with Lease(2 * room + 4 * 8 * PITCH * count):
        layers = np.zeros((KNOWN + 1, count, PITCH), np.uint64)
        summaries, out = np.empty((wanted, 6), np.int64), np.empty(room, np.uint8)
        work = patch.logic, stride, np.array(window, np.int64), summaries, out
        made = kernels.look_ahead(patch.places, patch.tiles, slots, places, layers, *work)
        last = Patch(patch.logic, places, layers[made * stride % 2].copy())
        return _glimpses(summaries[:made], out.data), last


@lru_cache(64)
def _logic_for(rule: Rule) -> Logic | None:
    if rule.grid or rule.ranged or needs_bytes(rule) or rule.strobes:
        return None
    logic = logic_of(rule)
    return None if logic.kind == CIRCUIT else logic


def _empty_list() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return np.zeros(SLOTS, np.int64), np.empty((1 + MAX_TILES, 6), np.int64)


def _glimpses(summaries: NDArray[np.int64], records: memoryview) -> list[Glimpse]:
    glimpses: list[Glimpse] = []
    start = 0
    for population, left, top, right, bottom, end in summaries.tolist():
        bounds = (left, top, right - left, bottom - top) if population else None
        glimpses.append((population, bounds, records[start:end]))
        start = end
    return glimpses

"""Find a region of young chaos that is large enough, and far enough from the rest, to run alone."""

from typing import TypeAlias

from engine.cells.bitmap import cells_of
from engine.cells.cells import Cells
from engine.cells.quadtree.measure import heaviest_square
from engine.cells.quadtree.nodes import LEAF_LEVEL, LEAVES
from engine.cells.view import BitmapView
from engine.geometry import PLANE, Rect
from engine.limits import MAX_GRID_SIDE
from engine.universes.dense.board import fits_in_memory

Region: TypeAlias = Cells | BitmapView

# Generations for which a region runs alone. Nothing can cross a moat of twice as many cells.
BURST = 256
_MOAT_LEVEL = (2 * BURST).bit_length() - 1
_REACH = MAX_GRID_SIDE >> _MOAT_LEVEL
# Chaos is crowded, and has few equal parts.
_LEAST_DENSITY, _LEAST_VARIETY = 0.015, 0.4
# Smaller boards are mostly margin. Larger ones take too long to convert to be interrupted.
_SMALLEST_SIDE, _LARGEST_AREA = 800, 2**25


def find_chaos(cells: Cells, islands_too: bool) -> Region | None:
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
    if not (region.bounds and is_crowded(region)):
        return False
    distinct_leaves = int(region.cells().compact().tree[0].used[LEAVES])
    return distinct_leaves >= _LEAST_VARIETY * region.bounds.coarsened(LEAF_LEVEL).area


def is_crowded(region: Region) -> bool:
    """And of a size that suits a board."""
    if region.bounds is None or min(region.bounds[2:]) < _SMALLEST_SIDE:
        return False
    room = region.bounds.grown(BURST)
    suits = max(room[2:]) <= MAX_GRID_SIDE and room.area <= _LARGEST_AREA and PLANE.contains(room)
    crowded = region.population >= _LEAST_DENSITY * region.bounds.area
    return suits and crowded and fits_in_memory(room)


def is_clear_of(cells: Cells, bounds: Rect) -> bool:
    """Whether the moat around a region holds none of these cells."""
    zoom = LEAF_LEVEL
    return not cells.bitmap(bounds.grown(2 * BURST).coarsened(zoom), zoom).any()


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

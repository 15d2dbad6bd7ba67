"""Sets of cells: as quadtrees and bitmaps, and what can be done with them. Begin with cells.py."""

from engine.cells.algebra import (
    Mode,
    carried_over,
    converted,
    laid,
    no_such_state,
    transformed,
)
from engine.cells.bitmap import Bitmap, blank
from engine.cells.cells import NOTHING, Cells, union
from engine.cells.packing import FIRST_LAYER, pack_changes
from engine.cells.quadtree.render import MAX_ZOOM
from engine.cells.random_fill import soup
from engine.cells.states import from_listed, put_in_state, to_states
from engine.cells.view import View

__all__ = [
    "FIRST_LAYER",
    "MAX_ZOOM",
    "NOTHING",
    "Bitmap",
    "Cells",
    "Mode",
    "View",
    "blank",
    "carried_over",
    "converted",
    "from_listed",
    "laid",
    "no_such_state",
    "pack_changes",
    "put_in_state",
    "soup",
    "to_states",
    "transformed",
    "union",
]

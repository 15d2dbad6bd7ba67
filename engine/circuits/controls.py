"""Reading a machine's switches and lamps from its cells, and throwing a switch as it runs."""

import numpy as np

from engine.annotations.console import EATER_SIDE, Lamp, Switch
from engine.cells.cells import NOTHING, Cells
from engine.circuits.parts import EATER, Stream
from engine.geometry import PLANE, Rect

_EATER = Cells.from_points(EATER.mirrored().on(Stream())).at(0, 0)
_GLIDER_CELLS = 5
_EATERS_REACH, _GLIDER_SIDE = 2, 3


def eater_of(switch: Switch) -> Cells:
    return _EATER.turned(switch.turns, switch.flip).at(switch.x, switch.y)


def is_on(switch: Switch, cells: Cells) -> bool:
    """No more than one glider is ever where the eater would be."""
    return _population(cells, switch.area) <= _GLIDER_CELLS


def is_lit(lamp: Lamp, cells: Cells, age: int) -> bool | None:
    """None if it has not appeared yet."""
    return _population(cells, area) > 0 if (area := lamp.area_at(age)) else None


def throw(switch: Switch, cells: Cells, on: bool) -> Cells:
    """The cells to invert. A glider that is meeting the eater goes too, or it would explode.

    Stored sessions replay this.
    """
    if is_on(switch, cells) == on:
        return NOTHING
    area = switch.area.grown(_EATERS_REACH + _GLIDER_SIDE)
    alive = cells.to_array(area)
    touched = alive & np.pad(np.ones((EATER_SIDE + 2 * _EATERS_REACH,) * 2, np.bool_), _GLIDER_SIDE)
    for _ in range(_GLIDER_CELLS):
        around = np.lib.stride_tricks.sliding_window_view(np.pad(touched, 1), (3, 3))
        touched = alive & around.any(axis=(2, 3))
    eater = (NOTHING if on else eater_of(switch)).to_array(area)
    return Cells.from_array(touched ^ eater, area.x, area.y)


def _population(cells: Cells, area: Rect) -> int:
    return int(cells.to_array(area).sum()) if PLANE.contains(area) else 0

"""A layout made into a pattern, with its switches, lamps and labels."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console, Lamp, Switch
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.phrasebook import noted
from engine.cells.cells import Cells, union
from engine.circuits import tiles
from engine.circuits.controls import eater_of
from engine.circuits.floor import around, crossing
from engine.circuits.layout import Layout
from engine.circuits.netlist import Netlist
from engine.circuits.parts import SOUTH_EAST, Points
from engine.errors import LifeError
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t, tc

INPUT_COLOUR, OUTPUT_COLOUR = "#7fd1ff", "#ffc45c"
_LAMP_SETBACK = 40  # steps, which leaves a lamp's length of bare lane before the eater
_SECONDS_TO_SETTLE = 2
_LONGEST_TITLE = 60
_TITLE = noted(t("Circuit"))


@dataclass(frozen=True)
class Circuit:
    """From generation `settles_at` on, an output's area holds live cells exactly if it is 1.

    With registers, that is so at `settles_at` and after each further `period`, one tick later.
    `inputs` has the area of each input's switch.
    """

    pattern: Pattern
    inputs: dict[str, Rect]
    outputs: dict[str, Rect]
    settles_at: int
    period: int | None
    gates: int


def compile_circuit(formula: str, inputs: Mapping[str, bool | int] | None = None) -> Circuit:
    """A B3/S23 pattern that works out a formula. Inputs that are not given are 0."""
    if not isinstance(formula, str):
        raise TypeError(f"a formula must be a str, not {type(formula).__name__}")
    netlist, inputs = Netlist(formula), inputs or {}
    for name, value in inputs.items():
        if name not in netlist.inputs:
            known = ", ".join(netlist.inputs) or tc("in place of an empty list", "none")
            raise LifeError(
                t(
                    "the formula has no input {name}: its inputs are {known}",
                    name=repr(name[:40]),
                    known=known,
                )
            )
        if value not in (0, 1):
            raise LifeError(t("the input {name} must be 0 or 1", name=name))
    layout = Layout(netlist)
    for signal in netlist.outputs.values():
        layout.floor.rows[signal].end = layout.last_column + 1
    settles_at, period, _, rest = layout.finish()
    console = Console("logic", settles_at, period, switches_of(layout), lamps_of(layout), rest)
    lines = tuple(filter(None, map(str.strip, formula.splitlines())))
    title = "; ".join(lines)
    cells = cells_of(layout, on={name for name, value in inputs.items() if value})
    view = Viewpoint.of(around([cells.bounds], 50))
    pattern = Pattern(
        cells,
        name=title if len(title) <= _LONGEST_TITLE else _TITLE,
        comments=lines,
        annotations=Annotations(
            (*labels_of(layout), *map(label_of, console.lamps)),
            opening=Opening(view, rate=(period or settles_at) // _SECONDS_TO_SETTLE),
            console=console,
        ),
    )
    switches = {switch.name: switch.area for switch in console.switches}
    lamps = {lamp.name: lamp.area for lamp in console.lamps}
    return Circuit(pattern, switches, lamps, settles_at, period or None, len(netlist.gates()))


def switches_of(layout: Layout) -> tuple[Switch, ...]:
    rows, inputs = layout.floor.rows, layout.netlist.inputs
    places = ((name, *crossing(0, rows[signal].lane)) for name, signal in inputs.items())
    return tuple(Switch(name, x, y + 1) for name, x, y in places)


def lamps_of(layout: Layout) -> tuple[Lamp, ...]:
    """On each output's row, just past the last gate."""
    rows, outputs, column = layout.floor.rows, layout.netlist.outputs, layout.last_column + 1
    places = ((name, *crossing(column, rows[signal].lane)) for name, signal in outputs.items())
    return tuple(Lamp(name, x - _LAMP_SETBACK, y - _LAMP_SETBACK) for name, x, y in places)


def cells_of(layout: Layout, on: Container[str], more: Iterable[Points] = ()) -> Cells:
    """With the switches that are `on`, and any `more` parts."""
    lanes = (layout.floor.rows[signal].lane for signal in layout.netlist.inputs.values())
    guns = (tiles.placed(tiles.SOURCE, SOUTH_EAST, 0, tiles.ACROSS * lane) for lane in lanes)
    parts = Cells.from_points(np.concatenate([*layout.floor.cells(), *guns, *more]))
    return union([parts, *(eater_of(one) for one in switches_of(layout) if one.name not in on)])


def labels_of(layout: Layout) -> list[Label]:
    """For the inputs and gates. They grow with the cells, so that they never crowd one another."""
    labels = [
        Label(one.name, one.x - 75, one.y - 75, 18, INPUT_COLOUR, zoom=0.5, scales=True)
        for one in switches_of(layout)
    ]
    for signal, row in layout.floor.rows.items():
        if signal.name and row.gun is not None:
            x, y = crossing(row.start, row.lane)
            labels.append(Label(signal.name, x, y - 24, 12, zoom=1.5, scales=True))
    return labels


def label_of(lamp: Lamp) -> Label:
    return Label(lamp.name, lamp.x + 60, lamp.y + 60, 18, OUTPUT_COLOUR, zoom=0.5, scales=True)

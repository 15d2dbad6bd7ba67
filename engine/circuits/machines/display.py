"""A machine's display: a bar for each output, placed beyond the floor and wired to its row."""

from collections.abc import Mapping

from engine.annotations.labels import Label
from engine.circuits.circuit import OUTPUT_COLOUR
from engine.circuits.floor import COLUMN_TIME, around
from engine.circuits.layout import Layout
from engine.circuits.parts import SOUTH_EAST
from engine.circuits.tiles import ACROSS, ALONG
from engine.circuits.wiring import Bar, Visit, Wiring
from engine.geometry import Rect

_ROOM_FOR_WIRES = 12  # points


class Display:
    def __init__(self, layout: Layout, bars: Mapping[str, Bar], free: str = "") -> None:
        """`bars` may be anywhere. The output called `free` has none: its gliders fly on."""
        netlist = layout.netlist
        lane_of = {name: layout.floor.rows[one].lane for name, one in netlist.outputs.items()}
        lanes, busy_lane = [lane_of[name] for name in bars], lane_of.get(free)
        last_lane = layout.ring_lane - 2 if netlist.registers else max(lanes) + 8
        exit_column = (layout.end_column + 3) // 2 * 2  # only even ones are on the wires' lattice
        along = ALONG * exit_column // ACROSS
        self.bars = _beyond(bars, along, min(lanes), lane_of.get(free, last_lane))
        starts = [Visit(along - lane, along + lane, SOUTH_EAST) for lane in lanes]
        self.wiring = Wiring(starts, [*self.bars.values()], last_lane, busy_lane)
        self.delay = COLUMN_TIME * (exit_column - layout.last_column) + self.wiring.delay
        self.area = around([bar.area for bar in self.bars.values()], 4 * ACROSS)

    def label(self, name: str, text: str) -> Label:
        x, y, width, height = self.bars[name].area
        return Label(text, x + width // 2, y + height + 130, 20, OUTPUT_COLOUR, 0.12, scales=True)


def bits_in_a_row(names: list[str], row: int = 0) -> dict[str, Bar]:
    return {name: Bar(Rect(10 * place, 12 * row, 6, 7)) for place, name in enumerate(names)}


def _beyond(bars: Mapping[str, Bar], along: int, first_lane: int, last_lane: int) -> dict[str, Bar]:
    """Moved into the wedge that opens to the east of where the rows leave the floor."""
    box = around([bar.box for bar in bars.values()], _ROOM_FOR_WIRES)
    half = box.height // 2
    lane = min(last_lane, (first_lane + last_lane) // 2 + half)
    di, dj = along - lane + half - box.x, along + lane - half - box.y
    di += (di + dj) % 2
    return {
        name: bar._replace(box=bar.box._replace(x=bar.box.x + di, y=bar.box.y + dj))
        for name, bar in bars.items()
    }

"""A machine put together: a compiled formula, its display, and the story that explains them.

The display has a bar for each output, placed beyond the floor and wired to its row.
"""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.phrasebook import noted
from engine.circuits.circuit import INPUT_COLOUR, OUTPUT_COLOUR, cells_of, labels_of, switches_of
from engine.circuits.floor import COLUMN_TIME, around, crossing
from engine.circuits.layout import Layout
from engine.circuits.netlist import Netlist
from engine.circuits.parts import SOUTH_EAST
from engine.circuits.tiles import ACROSS, ALONG
from engine.circuits.wiring import Bar, Visit, Wiring
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t, tc

_ROOM_FOR_WIRES = 12  # points
_COMPILED_FROM = noted(t("It is compiled from this formula:"))
_KINDS = "adder", "memory", "clock", "sieve", "turing"
_SWITCHES = noted(tc("A label on a machine", "Switches"), *_KINDS)
_GATES = noted(tc("A label on a machine", "Gates"), *_KINDS)
_MEMORY = noted(tc("A label on a machine", "Memory"), *_KINDS)
_CLOCK = noted(tc("A label on a machine", "Clock"), *_KINDS)


@dataclass
class Story:
    """What each viewpoint says, in order. A machine needs words only for the parts that it has."""

    whole: str
    logic: str
    display: str
    inputs: str = ""
    registers: str = ""
    clock: str = ""

    def __post_init__(self) -> None:
        for part, words in vars(self).items():
            setattr(self, part, words and noted(words))


class Sight(NamedTuple):
    words: str
    close_up: Rect
    name: str
    name_at: tuple[int, int]
    colour: str | None = None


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


class Assembly:
    """A machine may add to `lamps`, `labels` and `last_views` before it asks for the pattern."""

    def __init__(
        self, statements: list[str], bars: Mapping[str, Bar], rest: int = 0, free: str = ""
    ) -> None:
        """The display stands still for `rest` generations between ticks."""
        self._statements, self.layout = statements, Layout(Netlist("\n".join(statements)))
        self.display = Display(self.layout, bars, free)
        self.timing = self.layout.finish(self.display.delay, rest)
        self.lamps = [bar.lamp(name) for name, bar in self.display.bars.items()]
        self.labels = labels_of(self.layout)
        self.last_views: list[Viewpoint] = []

    def name_bar(self, name: str, text: str) -> None:
        self.labels.append(self.display.label(name, text))

    def pattern(
        self,
        kind: str,
        story: Story,
        seconds: float,
        on: Container[str] = (),
        opens_on_display: bool = False,
    ) -> Pattern:
        """It takes about so many `seconds` for a tick, or to settle."""
        layout, (settles_at, period, _, rest) = self.layout, self.timing
        whole = Viewpoint.of(around([_body_of(layout), self.display.area]), story.whole)
        display = Viewpoint.of(self.display.area, story.display)
        sights = [*_sights_of(layout, story)]
        names = (
            Label(one.name, *one.name_at, 16, one.colour, whole.zoom or 1, scales=True)
            for one in sights
        )
        close_ups = (Viewpoint.of(sight.close_up, sight.words) for sight in sights)
        rate = round((period or settles_at) / seconds)
        annotations = Annotations(
            (*self.labels, *names),
            (whole, *close_ups, display, *self.last_views),
            Opening(display if opens_on_display else whole, rate, autostart=True),
            Console(kind, settles_at, period, switches_of(layout), tuple(self.lamps), rest),
        )
        comments = _COMPILED_FROM, *self._statements
        cells = cells_of(layout, on, self.display.wiring.cells())
        return Pattern(cells, comments=comments, annotations=annotations)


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


def _sights_of(layout: Layout, story: Story) -> Iterator[Sight]:
    if inputs := len(layout.netlist.inputs):
        guns = _patch(-1, 1, 0, inputs - 1)
        yield Sight(story.inputs, guns, _SWITCHES, crossing(-5, inputs / 2), INPUT_COLOUR)
    rows = [layout.floor.rows[gate] for gate in layout.netlist.gates()]
    small = min(rows, key=lambda row: row.drop + 2 * (row.drop < 3))  # but with several inputs
    gate = _patch(small.start - 1, small.start + 1, small.gun or 0, small.lane)
    top, middle = min(row.lane for row in rows), layout.last_column / 2
    yield Sight(story.logic, gate, _GATES, crossing(middle, top - 4))
    if count := len(layout.netlist.registers):
        lane, ring, column = layout.clock_lane + count, layout.ring_lane, layout.first_register
        loop = _patch(column - 1, column + 3, lane - 1, lane + 3)
        centre = crossing((column + layout.end_column) / 2, lane - count / 2 - 3)
        yield Sight(story.registers, loop, _MEMORY, centre)
        pulse = _patch(-7, 2, ring - 2, ring + 3)
        yield Sight(story.clock, pulse, _CLOCK, crossing(middle, ring + 8))


def _body_of(layout: Layout) -> Rect:
    """The floor, without the far end of the clock's ring."""
    rows = [row for row in layout.floor.rows.values() if row.start <= layout.end_column]
    return around([Rect(*crossing(row.start, row.lane), 1, 1) for row in rows], 10 * ACROSS)


def _patch(left: int, right: int, one_lane: int, other_lane: int) -> Rect:
    corners = (
        crossing(column, lane) for column in (left, right) for lane in (one_lane, other_lane)
    )
    return around([Rect(x, y, 1, 1) for x, y in corners], 30)

"""The floor that a circuit stands on: a grid whose lanes run south-east, and columns south-west.

Each signal is a *row*: a stream along a lane. Each gate is a *column*: a gun whose stream crosses
the rows, is shot down by a tap at any row that says no, and then turns into the gate's own row.
Rows head forward, to the south-east, except those that bring a register's value back.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from engine.circuits import tiles
from engine.circuits.netlist import Literal, Signal
from engine.circuits.parts import NORTH_EAST, NORTH_WEST, SOUTH_EAST, SOUTH_WEST, Points, cell_at
from engine.circuits.tiles import ACROSS, ALONG, KILL_DELAY, TAP_DELAY, TURN_DELAY
from engine.geometry import Rect, enclosing

# Generations for a glider to reach the next column, and the next lane.
COLUMN_TIME, LANE_TIME = 4 * ALONG, 4 * ACROSS


@dataclass
class Row:
    lane: int
    start: int = 0  # the column that it comes from
    is_forward: bool = True
    gun: int | None = None  # the lane that this column starts in, if it is a gate's
    taps: list[int] = field(default_factory=list)  # the columns that read it
    end: int | None = None  # the column before which it is eaten, unless a wire takes it on

    @property
    def heading(self) -> int:
        return SOUTH_EAST if self.is_forward else NORTH_WEST

    @property
    def drop(self) -> int:
        """How many lanes its column crosses."""
        return 0 if self.gun is None else abs(self.lane - self.gun)

    def end_after_taps(self) -> int:
        columns = [self.start, *self.taps]
        self.end = max(columns) + 1 if self.is_forward else min(columns) - 1
        return self.end

    def time_to(self, column: int) -> int:
        taps = sum(abs(tap - self.start) < abs(column - self.start) for tap in self.taps)
        return COLUMN_TIME * abs(column - self.start) + TAP_DELAY * taps


class Floor:
    def __init__(self, edge: int) -> None:
        """Only lanes before `edge` are given to the gates that `add` places."""
        self.rows: dict[Signal, Row] = {}
        self._edge = edge
        self._free_from: dict[int, int | None] = {}  # a lane's first free column, once it has one
        self._spans: dict[int, list[range]] = defaultdict(list)  # each column's lanes in use

    def put(self, signal: Signal, row: Row) -> None:
        self.rows[signal], self._free_from[row.lane] = row, None
        for literal in signal.literals or ():
            self.rows[literal.signal].taps.append(row.start)
        if row.gun is not None:
            self._spans[row.start].append(_between(row.gun, row.lane))

    def add(self, gate: Signal) -> None:
        """In the first column that has room, and the nearest free lane."""
        read = [self.rows[literal.signal] for literal in gate.literals or ()]
        lanes = [row.lane for row in read] or [0]
        low, high = min(lanes), max(lanes)
        for column in count(max([0, *(row.start for row in read if row.is_forward)]) + 1):
            if not self._has_room(column, low, high):
                continue
            down, up = self._row(column, low - 1, high + 1), self._row(column, high + 1, low - 1)
            if row := min(filter(None, [down, up]), key=lambda row: row.drop, default=None):
                self.put(gate, row)
                break

    def finish(self, signal: Signal) -> None:
        """End a row that nothing more will read, so that its lane can be used again."""
        row = self.rows[signal]
        self._free_from[row.lane] = row.end_after_taps() + 1

    def latest(self, signal: Signal, changes: Mapping[Signal, int]) -> int:
        """When a gate's row starts to be right, given the same of the rows that it reads."""
        read = (literal for literal in signal.literals or () if literal.signal in changes)
        times = (changes[literal.signal] + self.delay(literal, signal) for literal in read)
        return max([*times, LANE_TIME * self.rows[signal].drop + TURN_DELAY])

    def delay(self, literal: Literal, gate: Signal) -> int:
        """Generations from the start of a row to the start of the row of a gate that reads it."""
        read, row = self.rows[literal.signal], self.rows[gate]
        down_the_column = KILL_DELAY + LANE_TIME * abs(row.lane - read.lane) + TURN_DELAY
        return read.time_to(row.start) + down_the_column

    def cells(self) -> Iterator[Points]:
        for signal, row in self.rows.items():
            if row.end is not None:
                yield _tile(tiles.END, row.heading, row.end, row.lane)
            if row.gun is None:
                continue
            heading = SOUTH_WEST if row.lane > row.gun else NORTH_EAST
            yield _tile(tiles.SOURCE, heading, row.start, row.gun + _way(row.gun, row.lane))
            yield _tile(tiles.TURNS[(row.heading - heading) % 4], heading, row.start, row.lane)
            for literal in signal.literals or ():
                read = self.rows[literal.signal]
                tap = tiles.tap((heading - read.heading) % 4, literal.is_on)
                yield _tile(tap, read.heading, row.start, read.lane)

    def _row(self, column: int, gun: int, nearest: int) -> Row | None:
        lane = next(one for one in count(nearest, _way(gun, nearest)) if self._is_free(one, column))
        fits = lane < self._edge and self._has_room(column, gun, lane)
        return Row(lane, column, gun=gun) if fits else None

    def _is_free(self, lane: int, column: int) -> bool:
        free_from = self._free_from.get(lane, column)
        return free_from is not None and free_from <= column

    def _has_room(self, column: int, one: int, other: int) -> bool:
        wanted = _between(one, other)
        spans = self._spans[column]
        return all(span.stop <= wanted.start or wanted.stop <= span.start for span in spans)


def crossing(column: float, lane: float) -> tuple[int, int]:
    """The cell at which they meet."""
    return cell_at(round(ALONG * column), round(ACROSS * lane))


def around(areas: Iterable[Rect | None], margin: int = 0) -> Rect:
    return (enclosing(areas) or Rect(0, 0, 1, 1)).grown(margin)


def _tile(tile: tiles.Tile, heading: int, column: int, lane: int) -> Points:
    return tiles.placed(tile, heading, ALONG * column, ACROSS * lane)


def _way(start: int, end: int) -> int:
    """The step from one lane towards another."""
    return 1 if end > start else -1


def _between(one: int, other: int) -> range:
    return range(min(one, other), max(one, other) + 1)

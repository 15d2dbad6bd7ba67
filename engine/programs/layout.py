"""Where everything goes, counted in PITCHes across and down.

            registers
       ===================== buses ===============.
        |    |    |     .--------------           |
    ^^  |    |    |     | | |                     |
    []--+----|----|-----+-|-|-----.               |
    []-------+----|-------+-+-----|-.             |
    []<---------------------------' |             |
    ||   taking         adding    jumps           |
    ''--------------------------------------------'

One glider goes round, once in each step. It comes up to the state that is armed, goes across to a
register's column, up to that register, and on across as its answer. Those four legs add up to the
same length for any state and any register. So every step takes the same time, and the way back is
lengthened until that is a power of two. HashLife then meets the same squares at each step.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.cells.cells import Cells, union
from engine.circuits.parts import Points, Stream, cell_at
from engine.programs import register
from engine.programs.drafting import BACK, DOWN, UP, Draft, Place, lateness, reaching, shifted
from engine.programs.parts import BLOCK, GLIDER
from engine.programs.states import IDLE, STOP, UNIT, State, Way
from engine.programs.tiles import ANSWER, COLUMN, PITCH, tiles

_FIRST_REGISTER, _REGISTER_WIDTH = 9, register.WIDTH // PITCH
# So that a glider which adds gets to the buses only after any answer has gone by.
_GAP = 12
_TRACK_WIDTH = 2
_POINTS_AT_ONCE = 2**18


class Row(NamedTuple):
    """Each state has two in turn: for the answer "zero", and for "more"."""

    state: State
    way: Way | None
    latch: Place


class _Answer(NamedTuple):
    is_more: bool
    hindrances: int  # that make its way back a multiple of 8 generations

    def due(self, time: int) -> Stream:
        """Up its column. The one that is further back must come earlier."""
        back = PITCH * self.is_more
        return shifted(ANSWER, -back, 0)._replace(time=time - 4 * back)


_ZERO, _MORE = _Answer(False, 4), _Answer(True, 2)


class Layout:
    """`registers` has how far across each is, and `adding` the column that adds one to it."""

    def __init__(self, states: Sequence[State], variables: Sequence[str]) -> None:
        ways = [way for state in states for way in (state.zero, state.more) if way]
        added = dict.fromkeys(name for way in ways for name in way.adds)
        asked = (state.register for state in states if state.register)
        names = dict.fromkeys([*variables, *asked, *added])
        names = dict.fromkeys([*(name for name in names if name not in (IDLE, UNIT, STOP)), IDLE])
        self.registers = {
            name: _FIRST_REGISTER + _REGISTER_WIDTH * index for index, name in enumerate(names)
        }
        fed = [name for name in names if name in added]
        first = self.registers[IDLE] + _GAP
        self.adding = {name: first + index for index, name in enumerate([*fed, UNIT, STOP])}
        self._stamps: dict[int, list[Place]] = defaultdict(list)
        self._shapes: dict[int, Points] = {}
        self._draft = Draft()
        for place in self.registers.values():
            self._stamp(register.register().points, place, 0)
        top = register.HEIGHT // PITCH
        for index, name in enumerate(fed):
            self._feed(name, top * PITCH + index * PITCH // 2)
        self.top = top + len(fed) // 2 + 4  # of the states
        self.rows, self.bottom = self._place_states(states)
        self.right = self._place_jumps(self._place_taps())
        self.period = self._close_loop()

    def cells(self, starts: dict[str, int]) -> Cells:
        """With the first state armed, and its answer on the way."""
        blocks = (self.block(name, starts.get(name, 0)) for name in self.registers)
        moving = [self.boat(self.rows[0]), self.answer(is_more=False), *blocks]
        single = np.concatenate([*moving, self._draft.points()])
        return union(map(Cells.from_points, chain([single], self._batches())))

    def block(self, name: str, value: int = 0) -> Points:
        return BLOCK.on(shifted(register.ZERO, PITCH * self.registers[name], -value))

    def boat(self, row: Row) -> Points:
        return tiles().boat + PITCH * np.array(cell_at(*row.latch))

    def printer(self, name: str) -> tuple[int, int]:
        """A cell of the lane by which a UNIT or a STOP leaves."""
        leaving = reaching(shifted(COLUMN, PITCH * self.adding[name], 0), 0)
        return leaving.x, leaving.y

    def answer(self, is_more: bool) -> Points:
        """Its glider, as a step begins."""
        column = shifted(ANSWER, -PITCH * is_more, 0)
        return GLIDER.on(reaching(column, PITCH * (self.bottom - is_more))._replace(time=0))

    def _stamp(self, shape: Points, across: int, down: int) -> None:
        self._shapes[id(shape)] = shape
        self._stamps[id(shape)].append(cell_at(across, down))

    def _batches(self) -> Iterator[Points]:
        for key, shape in self._shapes.items():
            places = PITCH * np.array(self._stamps[key])
            for some in np.array_split(places, len(places) * len(shape) // _POINTS_AT_ONCE + 1):
                yield some[:, None] + shape

    def _feed(self, name: str, down: int) -> None:
        glider = self._draft.turn(shifted(COLUMN, PITCH * self.adding[name], 0), BACK, down)
        self._draft.turn_onto(glider, shifted(register.ADDING, PITCH * self.registers[name], 0))

    def _place_states(self, states: Sequence[State]) -> tuple[list[Row], int]:
        rows, down = [], self.top
        for state in states:
            rows.append(zero := Row(state, state.zero, (0, down)))
            down += 1 + len(self._columns_of(state.zero))
            rows.append(more := Row(state, state.more, (-1, down)))
            down += 2 + len(self._columns_of(state.more))
            self._stamp(tiles().zero_latch, *zero.latch)
            self._stamp(tiles().more_latch, *more.latch)
        return rows, down

    def _columns_of(self, way: Way | None) -> list[int]:
        """The one that asks is the first, so that the others cannot hold it up."""
        if not way:
            return []
        adding, asked = sorted(self.adding[name] for name in way.adds), way.to.register
        return (
            [self.registers[asked] + register.TAKING_OFFSET // PITCH, *adding] if asked else adding
        )

    def _place_taps(self) -> list[tuple[int, int]]:
        """Gives the jumps: how far down each leaves, and lands."""
        armed_at = {row.state: row.latch[1] for row in self.rows[::2]}
        jumps = []
        for _, way, (_, down) in self.rows:
            for lower, column in enumerate(columns := self._columns_of(way)):
                self._stamp(tiles().tap, column, down + lower)
            if way:
                jumps.append((down + len(columns), armed_at[way.to]))
            else:
                self._stamp(tiles().dead_end, 4, down)
        return jumps

    def _place_jumps(self, jumps: list[tuple[int, int]]) -> int:
        """Each takes the nearest track that is free. Gives where the tracks end."""
        first, tracks = self.adding[STOP] + 2, 0
        taken: list[tuple[int, int]] = []
        free: list[int] = []
        for leaves, lands in sorted(jumps, key=min):
            while taken and taken[0][0] < min(leaves, lands):
                heappush(free, heappop(taken)[1])
            track = heappop(free) if free else tracks
            tracks = max(tracks, track + 1)
            heappush(taken, (max(leaves, lands) + 2, track))
            heading, across = DOWN if lands > leaves else UP, first + _TRACK_WIDTH * track
            self._stamp(tiles().jumps[heading], across, leaves)
            self._stamp(tiles().landings[heading], across, lands)
        return first + _TRACK_WIDTH * tracks

    def _close_loop(self) -> int:
        """Gives the period."""
        routes = {answer: partial(self._way_back, answer) for answer in (_ZERO, _MORE)}
        longest = max(lateness(route(Draft(), 0), one.due(0)) for one, route in routes.items())
        period = 1 << longest.bit_length()
        for answer, route in routes.items():
            self._draft.on_time(route, answer.due(period))
        return period

    def _way_back(self, answer: _Answer, draft: Draft, longer: int) -> Stream:
        """A copy goes down the other answer's column, to clear the boat that is not needed."""
        glider = register.register().more if answer.is_more else register.register().zero
        asking = shifted(tiles().tapped, register.TAKING_OFFSET, 0)
        delay = lateness(asking, register.TAKING) + 4 * register.TAKING_OFFSET
        glider = glider._replace(time=glider.time + delay)
        glider = draft.turn(glider, DOWN, PITCH * self.right + longer)
        above = PITCH * (self.top - 2) - PITCH // 2 * answer.is_more
        glider, copy = draft.split(glider, above + PITCH)
        sweeper = shifted(tiles().sweeper, 0 if answer.is_more else -PITCH, 0)
        draft.turn_onto(draft.turn(copy, BACK, above), sweeper)
        glider = draft.turn(glider, BACK, PITCH * (self.bottom + 2 - answer.is_more))
        for place in range(answer.hindrances, 0, -1):
            glider = draft.hinder(glider, PITCH * (place + 1), to_left=True)
        return draft.turn_onto(glider, answer.due(0))

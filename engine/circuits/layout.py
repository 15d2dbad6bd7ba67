"""Placing a netlist on the floor, and working out its timing.

Inputs enter at column 0, and gates follow as early as they fit. Registers stand last, after a gap,
and their rows run back beside the logic. A ring beyond those rows makes the clock's pulses.
"""

from collections import Counter
from math import ceil
from typing import NamedTuple

from engine.circuits.floor import COLUMN_TIME, LANE_TIME, Floor, Row
from engine.circuits.netlist import Literal, Netlist, Register, Signal
from engine.circuits.parts import PERIOD

_MARGIN = 4 * PERIOD  # for what the model leaves out, such as where in its period a gun starts
_LOOP_TIME = 3360  # at most, for a glider to go round a register
_PULSE_COLUMNS = 5  # makes a pulse that outlasts that


class Timing(NamedTuple):
    """At generation `settles_at` the outputs are right, and inputs may change.

    With registers, that holds again after each further `period`, one tick later.
    """

    settles_at: int
    period: int = 0
    lead: int = 0  # how long before those generations the outputs have settled
    rest: int = 0  # and how long before them any wires have


class Layout:
    def __init__(self, netlist: Netlist) -> None:
        self.netlist, self._gates = netlist, netlist.gates()
        # Logic keeps to the lanes before this. Without a clock it may spread both ways.
        self.clock_lane = len(netlist.inputs) + (0 if netlist.registers else len(self._gates))
        self.floor = Floor(self.clock_lane)
        self._place_logic()
        self.last_column = self.end_column = max(self.floor.rows[one].start for one in self._gates)
        self._loops: list[Signal] = []
        if netlist.registers:
            self._place_registers()

    @property
    def ring_lane(self) -> int:
        return self.clock_lane + len(self.netlist.registers) + 5

    def finish(self, wire_delay: int = 0, rest: int = 0) -> Timing:
        """Adds any clock, slow enough for wires that take the outputs on, and for a `rest`."""
        netlist, floor = self.netlist, self.floor
        if not netlist.registers:
            changes = self._changes(dict.fromkeys(netlist.inputs.values(), 0))
            return Timing(_in_periods(self._outputs_settle(changes) + wire_delay))
        clocked = [gate for gate in self._gates if netlist.tick in (gate.literals or ())]
        pulse = {gate: floor.delay(netlist.tick, gate) for gate in clocked}
        for gate in self._loops:
            pulse[gate] = floor.latest(gate, pulse)
        starts = {register.cleared: pulse[register.cleared] for register in netlist.registers}
        changes = self._changes(starts | dict.fromkeys(netlist.inputs.values(), self._hold))
        outputs = self._outputs_settle(changes) - self._hold
        gates = (changes[gate] - pulse[gate] + _MARGIN for gate in clocked)
        first_pulse, period = self._place_clock(max([outputs + wire_delay, *gates]) + rest)
        for signal, row in floor.rows.items():
            if row.end is None and signal not in netlist.outputs.values():
                floor.finish(signal)
        lead = period - outputs
        return Timing(_in_periods(first_pulse + self._hold), period, lead, lead - wire_delay)

    def _place_logic(self) -> None:
        netlist, floor = self.netlist, self.floor
        for lane, signal in enumerate(netlist.inputs.values()):
            floor.put(signal, Row(lane))
        if netlist.registers:
            floor.put(netlist.tick.signal, Row(self.clock_lane, start=-1))
        for lane, register in enumerate(netlist.registers, self.clock_lane + 1):
            floor.put(register.cleared, Row(lane, is_forward=False))
        readers = Counter(one.signal for gate in self._gates for one in gate.literals or ())
        readers.update([*netlist.outputs.values(), netlist.tick.signal])
        for register in netlist.registers:
            readers.update([register.cleared, *register.sets, *register.resets])
        for signal in netlist.inputs.values():
            if not readers[signal]:
                floor.finish(signal)
        for gate in self._gates:
            floor.add(gate)
            for signal, _ in gate.literals or ():
                readers[signal] -= 1
                if not readers[signal]:
                    floor.finish(signal)

    def _place_registers(self) -> None:
        """After a gap, so that new values come back only when the pulse has gone by."""
        netlist, column = self.netlist, self.last_column
        # Inputs must hold still for `_hold` generations after a pulse begins, until it has passed.
        skew = self.floor.rows[netlist.tick.signal].time_to(column + 1) - COLUMN_TIME * (column + 2)
        self._hold = (_PULSE_COLUMNS + 2) * 2 * COLUMN_TIME + LANE_TIME * len(netlist.inputs) + skew
        self.first_register = column + ceil(self._hold / (2 * COLUMN_TIME))
        for register in reversed(netlist.registers):  # each loops through lanes that the last left
            self._loops += self._place_register(register, self.first_register + len(self._loops))
        self.end_column = self.first_register + len(self._loops)

    def _place_register(self, register: Register, column: int) -> list[Signal]:
        """Three gates in a loop. The second one's gun stands furthest off, so it starts at 0."""
        floor, cleared = self.floor, register.cleared
        back = floor.rows[cleared]
        lane = back.lane
        kept = self.netlist.signal("", [Literal(cleared), *map(_off, register.sets)])
        held = self.netlist.signal("", map(_off, [kept, *register.resets]))
        first_gun = min(floor.rows[one].lane for one in [cleared, *register.sets]) - 1
        second_gun = min(floor.rows[one].lane for one in [cleared, *register.resets]) - 1
        second_gun = min(second_gun, first_gun - 4, lane - _LOOP_TIME // LANE_TIME)
        floor.put(kept, Row(lane + 1, column, gun=first_gun))
        floor.put(held, Row(lane + 2, column + 1, gun=second_gun))
        cleared.literals, back.start, back.gun = (_off(held),), column + 2, lane + 3
        floor.put(cleared, back)
        return [kept, held, cleared]

    def _place_clock(self, shortest_period: int) -> tuple[int, int]:
        """Gives the generation of its first pulse, and its period.

        A ring with one NOT in it is on for half of each period. The pulse is the moment in which
        one of its rows has gone dark, and the next has not yet.
        """
        floor, tick, lane = self.floor, self.netlist.tick.signal, self.ring_lane
        late = self.netlist.signal()
        out = self.netlist.signal("", [_off(late)])
        back = self.netlist.signal("", [Literal(out)])
        late.literals, tick.literals = (Literal(back),), (_off(back), Literal(late))
        length = max(ceil(shortest_period / (4 * COLUMN_TIME)) - _PULSE_COLUMNS, 1)
        floor.rows[late] = Row(lane + 2, -1 - _PULSE_COLUMNS, gun=lane)
        floor.put(out, Row(lane, 0, gun=lane + 3))
        floor.put(back, Row(lane + 1, length, is_forward=False, gun=lane - 1))
        floor.put(late, floor.rows[late])
        floor.rows[tick].gun = lane + 3
        floor.put(tick, floor.rows[tick])
        outward = floor.delay(Literal(out), back)
        lap = outward + floor.delay(Literal(back), late) + floor.delay(Literal(late), out)
        return floor.latest(out, {}) + lap + outward + floor.delay(_off(back), tick), 2 * lap

    def _changes(self, starts: dict[Signal, int]) -> dict[Signal, int]:
        """When each row is right at the latest, if those in `starts` change at those times."""
        times = dict(starts)
        for gate in self._gates:
            times[gate] = self.floor.latest(gate, times)
        return times

    def _outputs_settle(self, times: dict[Signal, int]) -> int:
        rows, end = self.floor.rows, self.last_column + 1
        outputs = self.netlist.outputs.values()
        return max(times[signal] + rows[signal].time_to(end) for signal in outputs) + _MARGIN


def _off(signal: Signal) -> Literal:
    return Literal(signal, False)


def _in_periods(generations: int) -> int:
    return PERIOD * ceil(generations / PERIOD)

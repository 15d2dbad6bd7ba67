"""A small square of the plane, in which a generation takes microseconds.

Its cells are a Python integer, with bit `y * side + x` for each live one. With more than two
states, a plane follows for each bit of the state less one.
"""

import numpy as np

from engine.analysis.evolution import Evolution
from engine.analysis.things import Points, cells_at, with_states
from engine.pattern import Pattern
from engine.rules import Rule
from engine.universes.logic import multiplexers


def lowest(cells: int) -> int:
    """The bit of the first cell in reading order."""
    return (cells & -cells).bit_length() - 1


def shifted(cells: int, bits: int) -> int:
    return cells << bits if bits >= 0 else cells >> -bits


class Square:
    """Cells can be stepped only while they keep off its `border`."""

    def __init__(self, rule: Rule, side: int, generation: int = 0) -> None:
        self.rule, self.side, self.generation = rule, side, generation
        is_plain = rule.states == 2 and rule.has_table_without_b0
        self._gates = multiplexers(rule.table) if is_plain else None
        self._is_life = is_plain and rule.is_life
        self._bits = np.arange((2 * rule.states - 3).bit_length())[:, None]
        self._plane = (1 << side**2) - 1
        self.planes = sum(1 << bit * side**2 for bit in range(len(self._bits)))  # a bit in each
        border, margin = np.ones((side, side), np.bool_), rule.reach + 1
        border[margin:-margin, margin:-margin] = False
        self.border = int.from_bytes(np.packbits(border, bitorder="little").tobytes(), "little")

    def packed(self, points: Points) -> int:
        x, y, states = points.T
        picture = np.zeros((len(self._bits), self.side, self.side), np.bool_)
        picture[:, y, x] = 2 * states - 1 >> self._bits & 1
        return int.from_bytes(np.packbits(picture, bitorder="little").tobytes(), "little")

    def points(self, cells: int) -> Points:
        octets = cells.to_bytes(len(self._bits) * self.side**2 // 8, "little")
        picture = np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")
        places = np.flatnonzero(picture[: self.side**2])
        states = (picture.reshape(len(self._bits), -1)[:, places] << self._bits).sum(axis=0)
        return np.column_stack([places % self.side, places // self.side, (states + 1) // 2])

    def step(self, cells: int, time: int = 0) -> int:
        if self._is_life:
            return self._step_life(cells)
        if self._gates is None:
            alone = Pattern(cells_at(self.points(cells)), self.rule, self.generation + time)
            return self.packed(with_states(Evolution(alone).at(1)))
        wires = [0, -1]
        for row in (cells << self.side, cells, cells >> self.side):
            wires += row << 1, row, row >> 1
        for selector, if_dead, if_alive in self._gates:
            dead = wires[if_dead]
            wires.append(dead ^ wires[selector] & (dead ^ wires[if_alive]))
        return wires[-1]

    def around(self, cells: int) -> int:
        """The neighbourhoods of some live cells, in every plane."""
        cells &= self._plane
        for _ in range(self.rule.reach):
            cells |= cells << 1 | cells >> 1
            cells |= cells << self.side | cells >> self.side
        return (cells & self._plane) * self.planes

    def _step_life(self, cells: int) -> int:
        """Adders take a third of the time of the multiplexers."""
        west, east = cells << 1, cells >> 1
        beside_ones, beside_twos = west ^ east, west & east
        row_ones, row_twos = beside_ones ^ cells, beside_twos | beside_ones & cells
        above, below = row_ones << self.side, row_ones >> self.side
        either = above ^ below
        ones, carry = either ^ beside_ones, above & below | either & beside_ones
        above, below = row_twos << self.side, row_twos >> self.side
        is_odd = above ^ below ^ beside_twos ^ carry
        has_one_two = is_odd ^ is_odd & (above & below | beside_twos & carry)
        return has_one_two & (ones | cells)

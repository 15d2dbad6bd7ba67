"""A rule as data for the kernels, so that no rule ever needs compiling."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from engine.kernels.simd import aligned_zeros
from engine.rules import LIFE, Rule
from engine.rules.lifelike import CENTRE, without_b0

# How the kernels find the next generation, fastest first.
CONWAY, TOTALISTIC, CIRCUIT = range(3)

# A circuit's wires: always dead, always alive, the block's nine cells, then one for each gate.
DEAD_WIRE, LIVE_WIRE, FIRST_CELL_WIRE, FIRST_GATE_WIRE = 0, 1, 2, 11


class Logic(NamedTuple):
    """`program[0]` makes odd generations from even ones, and `program[1]` the reverse.

    TOTALISTIC: program[parity, centre, live neighbours] is -1 for alive, or 0.
    CIRCUIT: program[parity, gate] is the wires (selector, if dead, if alive) of a multiplexer.
    """

    kind: int
    program: NDArray[np.int64]
    wires: NDArray[np.uint64]


def logic_of(rule: Rule) -> Logic:
    tables = without_b0(rule.table)
    totals = [_by_count(table) for table in tables]
    if None not in totals:
        kind = CONWAY if tables == (LIFE.table, LIFE.table) else TOTALISTIC
        return Logic(kind, np.array(totals, np.int64), np.zeros(0, np.uint64))
    circuits = [multiplexers(table) for table in tables]
    length = max(map(len, circuits)) + 1
    for gates in circuits:
        while len(gates) < length:
            output = FIRST_GATE_WIRE + len(gates) - 1
            gates.append((DEAD_WIRE, output, output))
    wires = aligned_zeros((64 * (FIRST_GATE_WIRE + length),), np.uint64)
    wires[64 * LIVE_WIRE : 64 * LIVE_WIRE + 64] = ~np.uint64(0)
    return Logic(CIRCUIT, np.array(circuits, np.int64), wires)


def _by_count(table: bytes) -> list[list[int]] | None:
    """The outcome for each count of neighbours and centre, unless the arrangement matters too."""
    outcomes: dict[tuple[int, bool], int] = {}
    for block, alive in enumerate(table):
        case = (block & ~CENTRE).bit_count(), bool(block & CENTRE)
        if outcomes.setdefault(case, alive) != alive:
            return None
    return [[-outcomes[count, centre] for count in range(9)] for centre in (False, True)]


def multiplexers(table: bytes) -> list[tuple[int, int, int]]:
    """A binary decision diagram of the table, inputs first. The last gate is the output."""
    gates: dict[tuple[int, int, int], int] = {}

    def output_of(selector: int, dead: int, alive: int) -> int:
        if dead == alive:
            return dead
        return gates.setdefault((selector, dead, alive), FIRST_GATE_WIRE + len(gates))

    wires = list(table)
    for cell in range(9):
        pairs = zip(wires[::2], wires[1::2], strict=True)
        wires = [output_of(FIRST_CELL_WIRE + cell, dead, alive) for dead, alive in pairs]
    return [*gates] or [(DEAD_WIRE, wires[0], wires[0])]


LOGIC = numba.typeof(logic_of(LIFE))

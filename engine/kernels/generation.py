"""One generation for 64 rows of 64 cells at once, with bitwise adders. Both universes use it.

A *strip* is three vectors of 64 words: the rows themselves, and the same rows shifted so that
each bit holds its cell's west or east neighbour. Given a strip and the one above it,
`next_rows` returns 64 rows that start one row higher than the strip does. Callers let their
cells slide down one lane a generation, which spares them from ever looking ahead.
"""

from typing import Any, TypeAlias

from engine.kernels.compiler import inline
from engine.kernels.logic import CONWAY, FIRST_CELL_WIRE, FIRST_GATE_WIRE, TOTALISTIC, Logic
from engine.kernels.simd import gate, load, pick, save

Rows: TypeAlias = Any
Strip: TypeAlias = tuple[Rows, Rows, Rows]  # west, middle, east


@gate
def _odd(a: Rows, b: Rows, c: Rows) -> Rows:
    return a ^ b ^ c


@gate
def _majority(a: Rows, b: Rows, c: Rows) -> Rows:
    return (a & b) | (c & (a ^ b))


@inline
def _full_adder(a: Rows, b: Rows, c: Rows) -> tuple[Rows, Rows]:
    return _odd(a, b, c), _majority(a, b, c)


@gate
def _choose(selector: Rows, if_clear: Rows, if_set: Rows) -> Rows:
    return (selector & if_set) | ((selector ^ -1) & if_clear)


@inline
def _three_high(upper: Rows, rows: Rows) -> tuple[Rows, Rows, Rows]:
    """What lies north of, in, and south of each row that is being computed."""
    return pick(upper, rows, 62, 64), pick(upper, rows, 63, 64), rows


@inline
def _block_total(upper: Strip, strip: Strip) -> tuple[Rows, Rows, Rows, Rows]:
    """Count the 3×3 block, centre included, as ones + 2·carry + 2·twos + 4·fours."""
    upper_low, upper_high = _full_adder(upper[0], upper[1], upper[2])
    low, high = _full_adder(strip[0], strip[1], strip[2])
    north, middle, south = _three_high(upper_low, low)
    ones, carry = _full_adder(north, middle, south)
    north, middle, south = _three_high(upper_high, high)
    twos, fours = _full_adder(north, middle, south)
    return ones, carry, twos, fours


@gate
def _one_pair(carry: Rows, twos: Rows, fours: Rows) -> Rows:
    return (carry ^ twos) & (fours ^ -1)


@gate
def _two_pairs(carry: Rows, twos: Rows, fours: Rows) -> Rows:
    return (carry ^ twos ^ -1) & (carry ^ fours)


@inline
def _conway(upper: Strip, strip: Strip) -> Rows:
    """A cell lives if its block holds three, or holds four and the cell is one of them."""
    ones, carry, twos, fours = _block_total(upper, strip)
    alive = pick(upper[1], strip[1], 63, 64)
    return _choose(ones, _two_pairs(carry, twos, fours) & alive, _one_pair(carry, twos, fours))


@inline
def _outcome(outcomes: Any, even_total: int, ones: Rows, alive: Rows) -> Rows:
    even = _choose(alive, outcomes[even_total, 0], outcomes[even_total, 1])
    odd = _choose(alive, outcomes[even_total + 1, 0], outcomes[even_total + 1, 1])
    return _choose(ones, even, odd)


@inline
def _totalistic(upper: Strip, strip: Strip, outcomes: Any) -> Rows:
    ones, carry, twos, fours = _block_total(upper, strip)
    alive = pick(upper[1], strip[1], 63, 64)
    zero, two = _outcome(outcomes, 0, ones, alive), _outcome(outcomes, 2, ones, alive)
    four, six = _outcome(outcomes, 4, ones, alive), _outcome(outcomes, 6, ones, alive)
    eight = _outcome(outcomes, 8, ones, alive)
    one_pair = _choose(fours, two, six)
    no_pair, two_pairs = _choose(fours, zero, four), _choose(fours, four, eight)
    return _choose(carry ^ twos, _choose(carry, no_pair, two_pairs), one_pair)


@inline
def _connect(wires: Any, column: int, upper: Rows, rows: Rows) -> None:
    north, middle, south = _three_high(upper, rows)
    save(wires, 64 * (FIRST_CELL_WIRE + column), north)
    save(wires, 64 * (FIRST_CELL_WIRE + column + 3), middle)
    save(wires, 64 * (FIRST_CELL_WIRE + column + 6), south)


@inline
def _circuit(upper: Strip, strip: Strip, gates: Any, wires: Any) -> Rows:
    _connect(wires, 0, upper[0], strip[0])
    _connect(wires, 1, upper[1], strip[1])
    _connect(wires, 2, upper[2], strip[2])
    for index in range(len(gates)):
        selector = load(wires, 64 * gates[index, 0], 64)
        if_dead = load(wires, 64 * gates[index, 1], 64)
        if_alive = load(wires, 64 * gates[index, 2], 64)
        save(wires, 64 * (FIRST_GATE_WIRE + index), _choose(selector, if_dead, if_alive))
    return load(wires, 64 * (FIRST_GATE_WIRE + len(gates) - 1), 64)


@inline
def next_rows(kind: int, logic: Logic, parity: int, upper: Strip, strip: Strip) -> Rows:
    """Pass `kind` as a constant, outside the hot loop, and only that branch is compiled in."""
    if kind == CONWAY:
        return _conway(upper, strip)
    if kind == TOTALISTIC:
        return _totalistic(upper, strip, logic.program[parity])
    return _circuit(upper, strip, logic.program[parity], logic.wires)

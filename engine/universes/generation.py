"""One generation as bitwise adders, which every two-state universe uses."""

from typing import Any, NamedTuple, TypeAlias

from numba.np.unsafe.ndarray import to_fixed_tuple

from engine.kernels.compiler import inline
from engine.kernels.simd import HAS_AVX512, LANES, gate, load, pick, save
from engine.universes.logic import CONWAY, Logic

Bits: TypeAlias = Any  # a vector, with a bit for each cell
_LAST_LANE = LANES - 1


class Row(NamedTuple):
    """Cells, those beside them, and two-bit counts of the pair beside and of all three."""

    west: Bits
    cells: Bits
    east: Bits
    pair_low: Bits
    pair_high: Bits
    low: Bits
    high: Bits


@gate
def _odd(a: Bits, b: Bits, c: Bits) -> Bits:
    return a ^ b ^ c


@gate
def _majority(a: Bits, b: Bits, c: Bits) -> Bits:
    return (a & b) | (c & (a ^ b))


@inline
def full_adder(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    return _odd(a, b, c), _majority(a, b, c)


@gate
def choose(selector: Bits, if_clear: Bits, if_set: Bits) -> Bits:
    return (selector & (if_clear ^ if_set)) ^ if_clear


@inline
def counted(west: Bits, cells: Bits, east: Bits) -> Row:
    low, high = full_adder(west, east, cells)
    return Row(west, cells, east, west ^ east, west & east, low, high)


@inline
def _row(words: Any, at: int) -> Row:
    cells = load(words, at, LANES)
    return counted(cells << 1, cells, cells >> 1)


@inline
def _across_runs(row: Row) -> Row:
    """What ends one run lies above the start of the next. The first run gets rubbish."""
    west = pick(row.west, row.west, _LAST_LANE, LANES)
    east = pick(row.east, row.east, _LAST_LANE, LANES)
    return counted(west, pick(row.cells, row.cells, _LAST_LANE, LANES), east)


@inline
def _neighbours(north: Row, row: Row, south: Row) -> tuple[Bits, Bits, Bits, Bits]:
    """Their number, as ones + 2·carry + 2·twos + 4·fours."""
    ones, carry = full_adder(north.low, row.pair_low, south.low)
    twos, fours = full_adder(north.high, row.pair_high, south.high)
    return ones, carry, twos, fours


@gate
def _two_or_three(carry: Bits, twos: Bits, fours: Bits) -> Bits:
    return (carry ^ twos) & (fours ^ -1)


@gate
def _lives(two_or_three: Bits, ones: Bits, alive: Bits) -> Bits:
    return two_or_three & (ones | alive)


@gate
def _other_than_two_pairs(carry: Bits, twos: Bits, fours: Bits) -> Bits:
    """Among cells that make any pairs at all."""
    return (carry ^ twos) | (carry & fours)


@gate
def _unless_both(bits: Bits, first: Bits, second: Bits) -> Bits:
    return bits & ((first & second) ^ -1)


@gate
def _three_or_kept_by_four(ones: Bits, verdict: Bits, alive: Bits) -> Bits:
    """The verdict is set for an odd total that is 3, and clear for an even one that is 0 or 4."""
    return (ones & verdict) | (((ones | verdict) ^ -1) & alive)


@inline
def conway(north: Row, row: Row, south: Row) -> Bits:
    if HAS_AVX512:  # where any gate is one instruction, it saves one to count the cell itself
        ones, carry = full_adder(north.low, row.low, south.low)
        twos, fours = full_adder(north.high, row.high, south.high)
        verdict = _unless_both(_other_than_two_pairs(carry, twos, fours), ones, fours)
        return _three_or_kept_by_four(ones, verdict, row.cells)
    ones, carry, twos, fours = _neighbours(north, row, south)
    return _lives(_two_or_three(carry, twos, fours), ones, row.cells)


@inline
def _beyond_pair(odd: Bits, one_or_three: Bits, one_or_two: Bits, outer: Row, alive: Bits) -> Bits:
    """Finish `_conway_pair` with a third row.

    The nine cells make 3 or 4 when their twos, and one more for any ones left over, make exactly 2.
    """
    is_uneven = one_or_three ^ outer.high ^ (odd | outer.low)
    has_one_or_two = one_or_two ^ (outer.high & (one_or_three ^ -1))
    return has_one_or_two & ((odd ^ outer.low) | alive) & (is_uneven ^ -1)


@inline
def _conway_pair(north: Row, upper: Row, lower: Row, south: Row) -> tuple[Bits, Bits]:
    """Two rows at once, which share the sum of their own six cells, as ones and a count of twos."""
    odd, carry = upper.low ^ lower.low, upper.low & lower.low
    partly = carry ^ upper.high
    one_or_three, one_or_two = partly ^ lower.high, partly | (carry ^ lower.high)
    return (
        _beyond_pair(odd, one_or_three, one_or_two, north, upper.cells),
        _beyond_pair(odd, one_or_three, one_or_two, south, lower.cells),
    )


@inline
def outcomes_of(logic: Logic, parity: int) -> Any:
    """A totalistic rule's, as tuples, so that they are read once and not for every row."""
    program = logic.program[parity]
    return to_fixed_tuple(program[0], 9), to_fixed_tuple(program[1], 9)


@inline
def _outcome(outcomes: Any, even: int, ones: Bits, alive: Bits) -> Bits:
    born, survives = outcomes
    if_even = choose(alive, born[even], survives[even])
    return choose(ones, if_even, choose(alive, born[even + 1], survives[even + 1]))


@inline
def totalistic(north: Row, row: Row, south: Row, outcomes: Any) -> Bits:
    ones, carry, twos, fours = _neighbours(north, row, south)
    zero, two = _outcome(outcomes, 0, ones, row.cells), _outcome(outcomes, 2, ones, row.cells)
    four, six = _outcome(outcomes, 4, ones, row.cells), _outcome(outcomes, 6, ones, row.cells)
    eight = choose(row.cells, outcomes[0][8], outcomes[1][8])
    one_pair = choose(fours, two, six)
    no_pair, two_pairs = choose(fours, zero, four), choose(fours, four, eight)
    return choose(carry ^ twos, choose(carry, no_pair, two_pairs), one_pair)


@inline
def step_pair(
    kind: int, outcomes: Any, north: Row, upper: Row, lower: Row, south: Row
) -> tuple[Bits, Bits]:
    """The middle two rows. Pass CONWAY or TOTALISTIC as a constant, and only that is compiled."""
    if kind != CONWAY:
        return totalistic(north, upper, lower, outcomes), totalistic(upper, lower, south, outcomes)
    if HAS_AVX512:
        return conway(north, upper, lower), conway(upper, lower, south)
    return _conway_pair(north, upper, lower, south)


@inline
def step_tile(kind: int, logic: Logic, parity: int, words: Any, start: int) -> None:
    """Advance a tile whose rows are cut into LANES runs, laid side by side.

    Its cells come out one row lower than they went in, which spares the loop from looking ahead.
    """
    outcomes = outcomes_of(logic, parity)
    north = _across_runs(_row(words, start + 64 - 2 * LANES))
    upper = _across_runs(_row(words, start + 64 - LANES))
    for offset in range(0, 64, 2 * LANES):
        at = start + offset
        lower, south = _row(words, at), _row(words, at + LANES)
        first, second = step_pair(kind, outcomes, north, upper, lower, south)
        save(words, at, first)
        save(words, at + LANES, second)
        north, upper = lower, south


@inline
def step_lanes(kind: int, logic: Logic, parity: int, words: Any, start: int, rows: int) -> None:
    """Advance LANES separate columns, a row in each vector. They lose their top and bottom rows,
    and what is left moves up by one.
    """
    outcomes = outcomes_of(logic, parity)
    north, upper = _row(words, start), _row(words, start + LANES)
    for pair in range(rows // 2 - 1):
        at = start + 2 * LANES * pair
        lower, south = _row(words, at + 2 * LANES), _row(words, at + 3 * LANES)
        first, second = step_pair(kind, outcomes, north, upper, lower, south)
        save(words, at, first)
        save(words, at + LANES, second)
        north, upper = lower, south

"""Advancing a field in *passes*, each of which steps only the tiles that are awake.

A window holds all that its tile needs for four generations, so those are done in registers. If a
window is as it was a pass ago, its tile will be too, and sleeps: so do blocks and blinkers alike.
"""

from typing import Any

from numba import int64, uint8, uint64
from numba.np.unsafe.ndarray import to_fixed_tuple

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import gate, load, pick, save
from engine.search.field import (
    AROUND,
    FIELD,
    HALO,
    INSIDE,
    LAYER,
    PAIRS,
    PLANE,
    STRIP,
    TILE,
    WIRE,
    Field,
    Rows,
    edges_of,
    measure,
    save_rows,
)
from engine.universes.generation import Bits, Row, choose, counted, full_adder, step_pair
from engine.universes.logic import CIRCUIT, CONWAY, FIRST_CELL_WIRE, FIRST_GATE_WIRE, TOTALISTIC

# The edges of a tile that each tile around it can see.
_SEEN = (0xFFF, 0x003, 0xC00, 0x0FF << 16, 0xFF0 << 16, 0x0FF << 32, 0xFF0 << 32)


@inline
def _connect(wires: Any, first: int, for_even: Row, for_odd: Row) -> None:
    save(wires, WIRE * first, pick(for_even.west, for_odd.west, 0, WIRE))
    save(wires, WIRE * (first + 1), pick(for_even.cells, for_odd.cells, 0, WIRE))
    save(wires, WIRE * (first + 2), pick(for_even.east, for_odd.east, 0, WIRE))


@inline
def _circuit(field: Field, north: Row, even: Row, odd: Row, south: Row) -> tuple[Rows, Rows]:
    wires, gates = field.wires, field.gates
    _connect(wires, FIRST_CELL_WIRE, north, even)
    _connect(wires, FIRST_CELL_WIRE + 3, even, odd)
    _connect(wires, FIRST_CELL_WIRE + 6, odd, south)
    for index in range(field.gate_count):
        selector = load(wires, gates[index, 0], WIRE)
        if_dead, if_alive = load(wires, gates[index, 1], WIRE), load(wires, gates[index, 2], WIRE)
        save(wires, WIRE * (FIRST_GATE_WIRE + index), choose(selector, if_dead, if_alive))
    output = WIRE * (FIRST_GATE_WIRE + field.gate_count - 1)
    return load(wires, output, 16), load(wires, output + 16, 16)


@inline
def _moved_down(row: Row) -> Row:
    """No rule reads the pairs of the rows above and below, so those need not move."""
    west, east = pick(row.west, row.west, 15, 16), pick(row.east, row.east, 15, 16)
    low, high = pick(row.low, row.low, 15, 16), pick(row.high, row.high, 15, 16)
    return Row(west, pick(row.cells, row.cells, 15, 16), east, low, high, low, high)


@inline
def _moved_up(row: Row) -> Row:
    west, east = pick(row.west, row.west, 1, 16), pick(row.east, row.east, 1, 16)
    low, high = pick(row.low, row.low, 1, 16), pick(row.high, row.high, 1, 16)
    return Row(west, pick(row.cells, row.cells, 1, 16), east, low, high, low, high)


@inline
def _rows_around(even_cells: Rows, odd_cells: Rows) -> tuple[Row, Row, Row, Row]:
    """The rows above the even ones, those themselves, the odd ones, and the rows below those."""
    even = counted(even_cells << 1, even_cells, even_cells >> 1)
    odd = counted(odd_cells << 1, odd_cells, odd_cells >> 1)
    return _moved_down(odd), even, odd, _moved_up(even)


@inline
def _generation(field: Field, kind: int, even_cells: Rows, odd_cells: Rows) -> tuple[Rows, Rows]:
    """The window's outermost cells come out as rubbish, which is what the halo is for."""
    north, even, odd, south = _rows_around(even_cells, odd_cells)
    if kind == CIRCUIT:
        return _circuit(field, north, even, odd, south)
    outcomes = to_fixed_tuple(field.outcomes[0], 9), to_fixed_tuple(field.outcomes[1], 9)
    return step_pair(kind, outcomes, north, even, odd, south)


@gate
def _either_differs(differences: Bits, a: Bits, b: Bits) -> Bits:
    return differences | (a ^ b)


@gate
def _any(a: Bits, b: Bits, c: Bits) -> Bits:
    return a | b | c


@inline
def _with_halo(cells: Any, at: int) -> Rows:
    west, east = load(cells, at - STRIP, 16), load(cells, at + STRIP, 16)
    return _any(west >> TILE, load(cells, at, 16), east << TILE)


@inline
def alive_or_crowded(field: Field, layer: int, tile: int) -> tuple[Rows, Rows]:
    """A tile's live cells, and those with more live neighbours than it takes to be born."""
    at = layer + PAIRS * tile - 2
    even_cells, odd_cells = _with_halo(field.cells, at), _with_halo(field.cells, at + PLANE)
    north, even, odd, south = _rows_around(even_cells, odd_cells)
    even_cells = even_cells | _crowded(north, even, odd, field.is_fertile)
    odd_cells = odd_cells | _crowded(even, odd, south, field.is_fertile)
    return pick(even_cells, even_cells, 2, 16) & INSIDE, pick(odd_cells, odd_cells, 2, 16) & INSIDE


@inline
def _crowded(north: Row, row: Row, south: Row, is_fertile: int) -> Bits:
    _, carry = full_adder(north.low, row.low, south.low)
    twos, fours = full_adder(north.high, row.high, south.high)
    return fours | (twos | carry if is_fertile else twos & carry)


@inline
def _wake(field: Field) -> int:
    """List the tiles that can see a change. It has no branches, which would be guessed wrong."""
    count = uint64(0)
    for index in range(field.changed_count):
        changed, edges = int64(field.changed[index]), field.edges[index]
        for side in range(len(AROUND)):
            tile = uint64(changed + AROUND[side])
            was_asleep = field.is_asleep[tile]
            wakes = was_asleep & uint8(edges & uint64(_SEEN[side]) != 0) if side else was_asleep
            field.awake[count], field.is_asleep[tile] = tile, was_asleep ^ wakes
            count += uint64(wakes)
    return int64(count)


@inline
def _pass(field: Field, kind: int, generations: int) -> None:
    present, changed = field.present, uint64(0)
    for tile in field.awake[: field.awake_count]:
        at = present + PAIRS * tile - 2
        old_even, old_odd = _with_halo(field.cells, at), _with_halo(field.cells, at + PLANE)
        even, odd = old_even, old_odd
        for _ in range(generations):
            even, odd = _generation(field, kind, even, odd)
        changes = _either_differs(even ^ old_even, odd, old_odd)
        edges = edges_of(changes) >> uint64(2) & uint64(0xFFF_0FFF_0FFF)
        even, odd = pick(even, even, 2, 16) & INSIDE, pick(odd, odd, 2, 16) & INSIDE
        save_rows(field, LAYER - present, tile, even, odd)
        field.changed[changed], field.edges[changed], field.is_asleep[tile] = tile, edges, True
        changed += uint64(edges != 0)
    field.present, field.changed_count = LAYER - present, changed


@inline
def _note_stirred(field: Field) -> None:
    count, clock, called_at = uint64(field.stirred_count), field.clock, field.called_at
    for tile in field.changed[: field.changed_count]:
        last = field.stirred_at[tile]
        field.stirred[count], field.stirred_at[tile] = tile, clock if last < called_at else last
        count += uint64(last < called_at)
    field.stirred_count = count


@kernel((FIELD, int64, int64))
def advance(field: Field, passes: int, generations: int) -> None:
    """Passes of one to four generations, and at most 64 in all, lest life run over the rim.

    Before passes of a new length, `disturb` every tile.
    """
    field.generation += passes * generations
    field.called_at, field.stirred_count = field.clock + 1, 0
    for _ in range(passes):
        field.clock += 1
        field.awake_count = _wake(field)
        field.work += field.awake_count
        if field.kind == CONWAY and generations == HALO:
            _pass(field, CONWAY, HALO)
        elif field.kind == CIRCUIT:
            _pass(field, CIRCUIT, generations)
        else:
            _pass(field, TOTALISTIC, generations)
        if not field.changed_count:
            break
        _note_stirred(field)
    for tile in field.stirred[: field.stirred_count]:
        if field.populations[tile]:
            field.stirred_at[tile] = field.called_at
        measure(field, tile)

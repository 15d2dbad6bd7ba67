"""One generation for a strip of cells 32 wide. A rule is data here, never code."""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numba import boolean, int64, uint8
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    count_ones,
    equal,
    load,
    look_up,
    lowest_one,
    or_lanes,
    pick,
    save,
    top_bits,
)
from engine.rules import LIFE, Rule
from engine.rules.lifelike import without_b0
from engine.rules.marks import FIRST_WITHOUT_TRAIL, STATES, VANISHING, WALL, fate_of
from engine.universes.states.tabled import STRIP, Tabled, step_tabled, tabled

Lanes: TypeAlias = Any  # a vector, with a byte for each cell

GENERATIONS, HISTORY, SUPER, TABLED = range(4)
_NO_DIFFERENCE, _ALL_BITS = 255, 255
_IN_THE_STRIP = np.repeat(np.array([255, 0], np.uint8), STRIP)
# Sets of Super's states, with a bit for each.
_ALIVE = sum(1 << state for state in range(1, 26, 2))
_WITHOUT_TRAIL = _ALIVE & -(1 << FIRST_WITHOUT_TRAIL)
_OTHER_TRAILS = 1 << 9 | 1 << 11
_MARKED, _TRAILS_END = 1 << 3, 1 << 7


class Tables(NamedTuple):
    """The first two have a bit for each arrangement of neighbours: see `_outcome`."""

    born: Lanes
    survives: Lanes
    if_alive: Lanes
    if_dead: Lanes
    beside_wall: Lanes
    powers: Lanes


class Law(NamedTuple):
    kind: int
    states: int
    neighbours: int
    strobes: bool
    tables: NDArray[np.uint8]  # for making odd generations, and for making even ones
    tabled: Tabled
    fuel: NDArray[np.int64]  # which only a rule file burns here, since only its cost varies


def law_of(rule: Rule) -> Law:
    lookup = rule.file.lookup if rule.file else None
    if lookup:
        kind, tables = TABLED, 255 * np.isin([range(STRIP)] * 2, lookup.calm).astype(np.uint8)
    else:
        kind, tables = ["", "History", "Super"].index(rule.marks), _tables_of(rule)
    about = rule.states, rule.neighbours, rule.strobes
    return Law(kind, *about, tables, tabled(lookup), np.zeros(1, np.int64))


def _tables_of(rule: Rule) -> NDArray[np.uint8]:
    tables = np.zeros((2, 6, STRIP), np.uint8)
    for tables_now, outcomes in zip(tables, without_b0(rule.table), strict=True):
        # From [south, east, centre, west, north] to [centre, east, west, north, south].
        blocks = np.frombuffer(outcomes, np.uint8).reshape(8, 2, 2, 2, 8).transpose(2, 1, 3, 4, 0)
        tables_now[:2] = np.packbits(blocks, axis=-1, bitorder="little").reshape(2, STRIP)
    for state in range(STATES["Super"]):
        alive, dead, beside_wall = fate_of(state)
        tables[:, 2:5, state] = alive, dead, _NO_DIFFERENCE if beside_wall is None else beside_wall
    tables[:, 5, :8] = 1 << np.arange(8)
    return tables.reshape(2, -1)


LAW = numba.typeof(law_of(LIFE))


@inline
def _tables(data: Any) -> Tables:
    born, survives = load(data, 0, STRIP), load(data, STRIP, STRIP)
    if_alive, if_dead = load(data, 2 * STRIP, STRIP), load(data, 3 * STRIP, STRIP)
    beside_wall, powers = load(data, 4 * STRIP, STRIP), load(data, 5 * STRIP, 16)
    return Tables(born, survives, if_alive, if_dead, beside_wall, pick(powers, powers, 0, STRIP))


@inline
def _choose(mask: Lanes, if_set: Lanes, if_clear: Lanes) -> Lanes:
    return (mask & (if_set ^ if_clear)) ^ if_clear


@inline
def _in_state(cells: Any, at: int, state: int, bits: int) -> Lanes:
    """For each cell, three bits: whether its west neighbour, it and its east one are in a state.

    Only some `bits` of their states are looked at.
    """
    west = equal(load(cells, at - 1, STRIP) & bits, state)
    east = equal(load(cells, at + 1, STRIP) & bits, state)
    return west & 1 | equal(load(cells, at, STRIP) & bits, state) & 2 | east & 4


@inline
def _outcome(tables: Tables, north: Lanes, row: Lanes, south: Lanes) -> Lanes:
    """A mask of the cells that the two-state rule makes alive.

    The north, west and east neighbours pick a byte of its table, and the south ones a bit.
    """
    byte = north | equal(row & 1, 1) & 8 | equal(row & 4, 4) & 16
    born = look_up(tables.born, byte)
    survives = look_up(tables.survives, byte)
    bit = look_up(tables.powers, south)
    return equal(_choose(equal(row & 2, 2), survives, born) & bit, bit)


@inline
def _aged(cells: Lanes, lives: Lanes, states: int) -> Lanes:
    older = cells + 1
    older = older & ((equal(cells, 0) | equal(older, states)) ^ -1)
    lives = lives & equal(cells & 254, 0)
    return _choose(lives, lives & 1, older)


@inline
def _marked(tables: Tables, cells: Lanes, lives: Lanes, walls: Lanes) -> tuple[Lanes, Lanes]:
    """The next states, and a mask of those that no wall has decided."""
    alive = look_up(tables.if_alive, cells)
    usual = _choose(lives, alive, look_up(tables.if_dead, cells))
    walled = look_up(tables.beside_wall, cells)
    is_free = equal(walls, 0) | equal(walled, _NO_DIFFERENCE)
    return _choose(is_free, usual, walled), is_free


@inline
def _states_around(law: Law, cells: Any, at: int, stride: int) -> int:
    """A bit for each state that a neighbour has."""
    found = 0
    for cell in range(9):
        state = cells[at + (cell // 3 - 1) * stride + cell % 3 - 1]
        found |= (law.neighbours >> cell & 1) << (state & 31)
    return found


@inline
def _is_one_of(parents: int, states: int) -> bool:
    return count_ones(parents) == 1 and parents & states != 0


@inline
def _newborn(around: int) -> int:
    """It takes after its parents if they agree. Some kinds of marked parent have no say."""
    parents = around & _ALIVE
    if _is_one_of(parents & ~_MARKED, _WITHOUT_TRAIL):
        return lowest_one(parents & ~_MARKED)
    if _is_one_of(parents & ~_TRAILS_END, _OTHER_TRAILS):
        return lowest_one(parents & ~_TRAILS_END)
    leaves_no_trail = parents and not parents & ~(_WITHOUT_TRAIL | _TRAILS_END)
    return FIRST_WITHOUT_TRAIL if leaves_no_trail else 1


@inline
def _relabelled(label: int, around: int) -> int:
    """What one of Super's labels becomes, given the states around it."""
    if label == 16:
        return VANISHING if around & (_ALIVE | 1 << VANISHING) else label
    if label == 24:
        return 18 if around & (_ALIVE | 1 << VANISHING | 1 << 18) else label
    follows = 22 if label == 18 else label - 2  # 18, 20 and 22 chase each other round
    return follows if around >> follows & 1 else label


@inline
def _recolour(law: Law, source: Any, target: Any, at: int, stride: int, free: Lanes) -> None:
    """Super's births and labels depend on which states are near. They are few, so go one by one."""
    before, after = load(source, at, STRIP), load(target, at, STRIP)
    is_born = equal(before & 1, 0) & equal(after, 1)
    pending = int64(top_bits(free & (is_born | equal(after & 17, 16))))
    while pending:
        cell, pending = at + lowest_one(pending), pending & pending - 1
        around = _states_around(law, source, cell, stride)
        target[cell] = _newborn(around) if target[cell] == 1 else _relabelled(target[cell], around)


@inline
def _step(kind: int, law: Law, parity: int, source: Any, target: Any, strip: Any) -> bool:
    (start, stride, width, rows), tables = strip, _tables(law.tables[parity])
    inside = load(_IN_THE_STRIP, STRIP - width, STRIP)
    changes = inside & 0
    bits = _ALL_BITS if kind == GENERATIONS else 1  # among marks, every odd state is alive
    north, row = _in_state(source, start - stride, 1, bits), _in_state(source, start, 1, bits)
    north_walls = _in_state(source, start - stride, WALL, _ALL_BITS)
    walls = _in_state(source, start, WALL, _ALL_BITS)
    for at in range(start, start + rows * stride, stride):
        cells, south = load(source, at, STRIP), _in_state(source, at + stride, 1, bits)
        lives = _outcome(tables, north, row, south)
        if kind == GENERATIONS:
            save(target, at, _aged(cells, lives, law.states) & inside)
        else:
            south_walls = _in_state(source, at + stride, WALL, _ALL_BITS)
            near = north_walls & law.neighbours | walls & law.neighbours >> 3
            near = (near | south_walls & law.neighbours >> 6) & 7
            after, is_free = _marked(tables, cells, lives, near)
            save(target, at, after & inside)
            if law.kind == SUPER:
                _recolour(law, source, target, at, stride, is_free)
            north_walls, walls = walls, south_walls
        changes = changes | load(target, at, STRIP) ^ cells
        north, row = row, south
    return or_lanes(changes & inside) != 0


@kernel(boolean(LAW, int64, uint8[::1], uint8[::1], numba.types.UniTuple(int64, 4)))
def step_strip(law: Law, parity: int, source: Any, target: Any, strip: Any) -> bool:
    """Advance a strip, given as (start, stride, width, rows), and say whether any cell changed.

    The rest of the strip's full width is cleared or copied in `target`.
    """
    if law.kind == TABLED:
        calm = load(law.tables, 0, STRIP)
        return step_tabled(law.tabled, calm, law.fuel, source, target, strip)
    if law.kind == GENERATIONS:
        return _step(GENERATIONS, law, parity, source, target, strip)
    return _step(HISTORY, law, parity, source, target, strip)

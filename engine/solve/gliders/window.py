"""Collisions by the million, each in a *window* of 64×64 cells that is held as one vector.

A *trial* is a salvo as an array, with a row for each `Glider`. Each glider appears at its own
generation, just before it matters, so a late one needs no room for its flight. A trial is given up
when it outgrows the window. So these kernels only make suggestions, for the engine to check.

A *shape* is a number for some cells, which is the same wherever they lie.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import int16, int64, uint64, void
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import (
    add_lanes,
    bit_length,
    equal,
    load,
    lowest_one,
    ones_by_lane,
    or_lanes,
    pick,
    save,
    top_bits,
)
from engine.solve.gliders.glider import HEADINGS, PERIOD, SHAPES
from engine.universes.generation import Row, conway, counted

Window: TypeAlias = Any  # a vector with a word for each row
Trials: TypeAlias = NDArray[np.int16]  # [trial, glider, field of `Glider`]

HEADING, X, Y, GENERATION = range(4)
# How a trial ends: with the cells that were sought, or ones that repeat. Otherwise the shape is 0.
SHAPE, ENDED_AT, LONGEST_SIDE = range(3)

SIDE = 64
MIDDLE = SIDE // 2  # where the cell (0, 0) is
REACH = 22  # how far from that a glider may appear. It can then be taken back a few cells.

_LAST_ROW = SIDE - 1
_RIM = np.uint64(0xC000000000000003)
_LARGEST = SIDE - 4  # that fits within the rim
_LANDMARK_EVERY = 60  # generations, which the periods of the commoner oscillators divide
_PADDED = 3 * SIDE  # a window with an empty one above and below, so that a load can move it

_HEADINGS, _SHAPES = np.array(HEADINGS), np.array(SHAPES)
_WEIGHTS = np.random.default_rng(0).integers(0, 2**64, 2 * SIDE, np.uint64) | np.uint64(1)
_SPRITES = np.zeros((len(HEADINGS), 2 * SIDE), np.uint64)  # each with its middle at (1, SIDE)
for _sprite, (_first_phase, *_) in zip(_SPRITES, SHAPES, strict=True):
    for _x, _y in _first_phase:
        _sprite[SIDE + _y] |= np.uint64(1 << _x + 1)


@inline
def _nothing() -> Window:
    return load(_SPRITES, 0, SIDE) & 0


@inline
def _rolled(rows: Window) -> tuple[Window, Window]:
    """What lies north of each row, and south."""
    return pick(rows, rows, _LAST_ROW, SIDE), pick(rows, rows, 1, SIDE)


@inline
def _stepped(window: Window) -> Window:
    row = counted(window << 1, window, window >> 1)
    lows, highs = _rolled(row.low), _rolled(row.high)
    # Of the rows beside it, Life needs only the counts.
    north = Row(row.west, window, row.east, row.pair_low, row.pair_high, lows[0], highs[0])
    south = Row(row.west, window, row.east, row.pair_low, row.pair_high, lows[1], highs[1])
    return conway(north, row, south)


@inline
def _grown(window: Window) -> Window:
    wider = window | window << 1 | window >> 1
    north, south = _rolled(wider)
    return north | wider | south


@inline
def _with_arrivals(window: Window, trial: Trials, generation: int) -> Window:
    for glider in range(len(trial)):
        if trial[glider, GENERATION] == generation:
            at = 2 * SIDE * trial[glider, HEADING] + MIDDLE - trial[glider, Y]
            window = window | load(_SPRITES, at, SIDE) << MIDDLE + trial[glider, X] - 1
    return window


@inline
def _span(trial: Trials) -> tuple[int, int]:
    """The generations at which its first and last gliders appear."""
    first = last = int64(trial[0, GENERATION])
    for glider in range(1, len(trial)):
        first, last = min(first, trial[glider, GENERATION]), max(last, trial[glider, GENERATION])
    return first, last


@inline
def _occupied(window: Window) -> tuple[Any, Any]:
    """A bit for each column that has a cell, and one for each row."""
    return or_lanes(window), ~top_bits(equal(window, 0))


@inline
def _shape(window: Window) -> int:
    columns, rows = _occupied(window)
    weights = load(_WEIGHTS, SIDE - lowest_one(rows), SIDE)
    return int64(add_lanes((window >> lowest_one(columns)) * weights))


@inline
def _length(bits: Any) -> int:
    return bit_length(bits) - lowest_one(bits)


@inline
def _centred(window: Window, columns: Any, rows: Any) -> Window:
    for _ in range(((SIDE - _length(rows)) // 2 - lowest_one(rows)) % SIDE):
        window = _rolled(window)[0]
    return window >> lowest_one(columns) << (SIDE - _length(columns)) // 2


@kernel(int64(uint64[::1]))
def shape_of(rows: NDArray[np.uint64]) -> int:
    return _shape(load(rows, 0, SIDE))


@inline
def _is_among(shape: int, shapes: NDArray[np.int64]) -> bool:
    is_found = False
    for other in shapes:
        is_found |= other == shape
    return is_found


@kernel(void(int16[:, :, ::1], int64, int64, int64[::1], int64[:, ::1]))
def collide(
    trials: Trials,
    patience: int,
    population: int,
    sought: NDArray[np.int64],
    endings: NDArray[np.int64],
) -> None:
    """Follow each for up to `patience` generations after its last glider has appeared.

    The `sought` shapes all have this `population`.
    """
    for number in range(len(trials)):
        trial, ending = trials[number], endings[number]
        first, last = _span(trial)
        window = _with_arrivals(_nothing(), trial, first)
        for generation in range(first + 1, last + 1):
            window = _with_arrivals(_stepped(window), trial, generation)
        ending[SHAPE] = previous = landmark = 0
        for age in range(patience):
            is_sought = add_lanes(ones_by_lane(window)) == population
            if is_sought or age % PERIOD == 0:
                columns, rows = _occupied(window)
                if not columns:
                    break
                shape, side = _shape(window), max(_length(columns), _length(rows))
                if _is_among(shape, sought) or shape in (previous, landmark):
                    ending[SHAPE], ending[ENDED_AT], ending[LONGEST_SIDE] = shape, last + age, side
                    break
                if (columns | rows) & _RIM:
                    if side > _LARGEST:
                        break
                    window = _centred(window, columns, rows)
                previous = shape if age % PERIOD == 0 else previous
                landmark = shape if age % _LANDMARK_EVERY == 0 else landmark
            window = _stepped(window)


@inline
def _touching(near: NDArray[np.uint64], heading: int, phase: int) -> Window:
    """Each place at which such a glider would have a cell in `near`."""
    places = _nothing()
    for cell in range(5):
        x, y = _SHAPES[heading, phase, cell, 0], _SHAPES[heading, phase, cell, 1]
        rows = load(near, SIDE + y, SIDE)
        places = places | (rows >> x if x >= 0 else rows << -x)
    return places


def new_scratch() -> NDArray[np.uint64]:
    return np.zeros((len(HEADINGS) * PERIOD + 2, _PADDED), np.uint64)


@kernel(int64(int16[:, ::1], int64, int64, uint64[:, ::1], int16[:, ::1]))
def list_contacts(
    trial: Trials, since: int, until: int, scratch: NDArray[np.uint64], found: Trials
) -> int:
    """List each further glider that first comes within two cells of a trial between two times.

    For each heading and timing, a window marks the gliders that have been that near already. It
    moves along with them.
    """
    near, fresh, count = scratch[-1], scratch[-2], 0
    window = _nothing()
    for generation in range(_span(trial)[0], until):
        window = _with_arrivals(_stepped(window), trial, generation)
        save(near, SIDE, _grown(_grown(window)))
        for kind in range(len(HEADINGS) * PERIOD):
            heading, phase, marks = kind // PERIOD, (generation + kind) % PERIOD, scratch[kind]
            spent = load(marks, SIDE, SIDE)
            if phase == 0:
                spent = load(marks, SIDE - _HEADINGS[heading, 1], SIDE)
                spent = spent << 1 if _HEADINGS[heading, 0] > 0 else spent >> 1
            touching = _touching(near, heading, phase)
            save(marks, SIDE, spent | touching)
            if generation < since:
                continue
            save(fresh, 0, touching ^ (touching & spent))
            for y in range(-REACH, REACH + 1):
                row = fresh[MIDDLE + y]
                while row and count < len(found):
                    x = lowest_one(row) - MIDDLE
                    row &= row - uint64(1)
                    if abs(x) <= REACH:
                        found[count, HEADING], found[count, GENERATION] = (
                            heading,
                            generation - phase,
                        )
                        found[count, X], found[count, Y] = x, y
                        count += 1
    return count

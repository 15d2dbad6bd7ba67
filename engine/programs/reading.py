"""What a computer is doing, read from its cells."""

from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.annotations.program import Latch, Program, Signal, Stage
from engine.cells.cells import Cells
from engine.cells.probing import Ray, alive_at, newcomers, stretches
from engine.circuits.parts import Points, Stream
from engine.geometry import Rect, Transform
from engine.pattern import Pattern
from engine.programs.parts import GLIDER
from engine.programs.tiles import ANSWER, tiles
from engine.supervisor import clock
from engine.universes.running import advance, advance_in_slices, open_universe, require_generation

STEP = 1, -1  # of a block, for each unit
MAX_PRINTED = 100
_GLIDER_CELLS, _BLOCK_CELLS = 5, 4
_GLIDERS_REACH = 4  # half steps from the middle of its lane
_MOST_SIGNALS, _SIGNALS_APART = 12, 16
_AROUND = np.array(list(product(range(-4, 5), repeat=2)))
_AROUND_BLOCK = np.array(list(product(range(-1, 3), repeat=2)))
_IS_BLOCK = ((_AROUND_BLOCK == 0) | (_AROUND_BLOCK == 1)).all(axis=1)


class Values(NamedTuple):
    """A variable is None while its block is being moved, or if it has none.

    `printed` has the latest numbers, and `has_more` says whether there were others before.
    """

    variables: dict[str, int | None]
    printed: list[int]
    has_more: bool
    at_rest: bool  # no glider is on its way to a block


def values_of(program: Program, cells: Cells) -> Values:
    blocks = {one.name: _block(program, cells, one.x, one.y) for one in program.variables}
    printed = _printed(program, cells)
    return Values(
        {name: value for name, (value, _) in blocks.items()},
        printed[-MAX_PRINTED:],
        len(printed) > MAX_PRINTED,
        all(is_alone for _, is_alone in blocks.values()),
    )


def place_of(program: Program, cells: Cells) -> Latch | None:
    """A latch that is armed. There is none while a glider is on its way to arm the next."""
    return _armed(program, _boats(program), cells)


def is_broken(program: Program, cells: Cells) -> bool:
    """Whether its signal is lost, though it has not stopped. Ask only as a step begins."""
    if _has_answer(program, cells):
        return False
    place = place_of(program, cells)
    return not place or place.stage not in (Stage.ENDED, Stage.DIVIDED_BY_ZERO)


def next_line(pattern: Pattern, seconds: float) -> tuple[int, bool]:
    """The generation at which another line begins or the program stops, and whether that was found.

    If it was not, this is how far the search got.
    """
    console = pattern.annotations.console
    assert console
    assert console.program
    period, deadline = console.period or 1, clock() + seconds
    telling = tuple(one for one in console.program.latches if one.stage is not Stage.WITHIN)
    program, universe = replace(console.program, latches=telling), open_universe(pattern)
    boats = _boats(program)
    while True:
        age = universe.generation - console.starts_at
        advance_in_slices(universe, require_generation(universe.generation + period - age % period))
        cells = universe.view().cells()
        is_found = bool(_armed(program, boats, cells)) or not _has_answer(program, cells)
        if is_found or clock() > deadline:
            return universe.generation, is_found


def signals_in(program: Program, cells: Cells, before: Cells) -> list[Signal]:
    """Whatever has changed within the computer."""
    outside = _ray(program, program.printer[0][0] + 64, program.printer[0][1] - 64)
    found: list[Signal] = []
    for x, y in islice(newcomers(cells, before, outside), 2 * _MOST_SIGNALS):
        if all(abs(x - one.x) + abs(y - one.y) > _SIGNALS_APART for one in found):
            found.append(_signal(cells, x, y))
    return found[:_MOST_SIGNALS]


def _signal(cells: Cells, x: int, y: int) -> Signal:
    near = _AROUND[alive_at(cells, _AROUND + np.array([x, y]))]
    if len(near) != _GLIDER_CELLS or not (heading := _headings().get(_shape(near))):
        return Signal(x, y)
    x, y = (near.min(axis=0) + np.array([x + 1, y + 1])).tolist()
    ahead = stretches(cells, Ray(x + 4 * heading[0], y + 4 * heading[1], *heading), 6)
    return Signal(x, y, heading, ahead[0].nearest // 2 if ahead else 0)


@cache
def _headings() -> dict[bytes, tuple[int, int]]:
    glider = Pattern(Cells.from_points(GLIDER.on(Stream())))
    return {
        _shape(advance(glider, age).transformed(turned).to_points()): turned.direction(1, 1)
        for age, turned in product(range(4), (Transform(turns=turns) for turns in range(4)))
    }


def _shape(points: Points) -> bytes:
    return np.unique(points - points.min(axis=0), axis=0).tobytes()


def _has_answer(program: Program, cells: Cells) -> bool:
    gliders = np.array(program.answers)[:, None] + _answer_shape()
    return bool(alive_at(cells, _placed(program, gliders)).all(axis=1).any())


@cache
def _answer_shape() -> Points:
    glider = GLIDER.on(ANSWER._replace(time=0))
    return np.asarray(glider - glider.min(axis=0))


def _armed(program: Program, boats: Points, cells: Cells) -> Latch | None:
    armed = np.flatnonzero(alive_at(cells, boats).all(axis=1))
    return program.latches[armed[0]] if len(armed) else None


@lru_cache(8)
def _boats(program: Program) -> Points:
    corners = np.array([(one.x, one.y) for one in program.latches], np.int64).reshape(-1, 1, 2)
    return _placed(program, corners + tiles().boat - tiles().boat.min(axis=0))


def _placed(program: Program, points: Points) -> Points:
    transform = program.transform
    axes = np.array([transform.direction(1, 0), transform.direction(0, 1)])
    return np.asarray(points @ axes + transform.rect(Rect(0, 0, 1, 1))[:2])


def _ray(program: Program, x: int, y: int) -> Ray:
    x, y = _placed(program, np.array([x, y])).tolist()
    return Ray(x, y, *program.transform.direction(*STEP))


def _block(program: Program, cells: Cells, x: int, y: int) -> tuple[int | None, bool]:
    """Its value, and whether it is alone. Gliders only follow it, so it is the furthest thing."""
    for lane in stretches(cells, _ray(program, x, y + 1), 1):
        value = (lane.furthest - 2) // 2
        around = _AROUND_BLOCK + (x, y) + np.array(STEP) * value
        if value >= 0 and (alive_at(cells, _placed(program, around)) == _IS_BLOCK).all():
            return value, lane.cells == _BLOCK_CELLS
    return None, False


def _printed(program: Program, cells: Cells) -> list[int]:
    """Each number flies off as so many gliders in one lane, and then one in the other."""
    units, stops = (_ray(program, *start) for start in program.printer)
    lanes, most = (0, units.beside(stops.x, stops.y)), 2 * MAX_PRINTED + 4
    numbers: list[int] = []
    for lane, count, *_ in stretches(cells, units, _GLIDERS_REACH, lanes, most):
        if lane:
            numbers += [0] * min(count // _GLIDER_CELLS, most)
        elif numbers:
            numbers[-1] = count // _GLIDER_CELLS
    return numbers[::-1]

"""What becomes of a pupil's board, found quickly enough for a whole class to ask at once.

Most boards thrash about, and end as ash and gliders. `identify` takes a tenth of a second and more
over one, looking at each generation and then at each object. A verdict needs only to know when it
settled, and whether anything flew off. So the population alone is followed until it repeats or
grows steadily, and the board is then compared with its own far future. A board that stays
restless is run in leaps, which cost HashLife little, and only its last stretch is followed. What
that leaves in doubt goes to `identify`.
"""

import math
from contextlib import suppress
from operator import sub

from app.lessons.tasks.kind import Cell, cells_of
from app.lessons.tasks.parts import parts_in
from app.protocol.limits import MAX_CHECKED_CELLS
from engine.analysis import Identity, identify
from engine.errors import LimitError
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.supervisor import clock, report
from engine.universes import advance_until, open_universe
from engine.universes.foresight import HORIZON, foresee, patch_of

_BEAT = 60  # generations, in which all the common oscillators and spaceships repeat
_LEAP, _MOST_LEAPS = 32 * _BEAT, 32
_ROUND = 3  # leaps, in which both kinds of switch engine repeat too
_FURTHEST = _LEAP + 4 * _BEAT  # that the population is followed
_FAR = 64 * _LEAP
_MOST_DOUBTFUL = 4  # generations between the population's settling and the board's
_NO_WINDOW = Rect(2**40, 2**40, 1, 1)
_GLIDER = "xq4_153"


def fate_of(board: Pattern, seconds: float) -> Identity:
    """Its census may have only the gliders."""
    started = clock()
    with suppress(LimitError):
        if board.rule == LIFE and (found := _foreseen(board, started + seconds / 2)):
            return found
    found = identify(board, started + seconds - clock())
    if found.kind == "still-life" and not (found.strictness or found.census):
        # It may have been cut short, and several still lifes would then pass for one.
        return identify(board, math.inf)
    return found


def _foreseen(board: Pattern, deadline: float) -> Identity | None:
    if populations := _populations_until_steady(board, deadline):
        return _as_steady(board, populations, deadline)
    return _by_leaps(board, deadline)


def _by_leaps(board: Pattern, deadline: float) -> Identity | None:
    universe, boards = open_universe(board), [board]

    def after(leaps: int) -> Pattern:
        advance_until(universe, generation := board.generation + leaps * _LEAP, deadline)
        return Pattern(universe.view().cells(), board.rule, generation)

    for leaps in range(1, _MOST_LEAPS + 1):
        boards.append(after(leaps))
        counts = [one.population for one in reversed(boards)]
        if leaps >= 3 and counts[0] == counts[1] == counts[2]:
            populations = _populations_until_steady(restless := boards[-4], deadline)
            return _as_steady(restless, populations, deadline) if populations else None
        gains = list(map(sub, counts[::_ROUND], counts[_ROUND::_ROUND]))
        if len(gains) >= 2 and gains[0] == gains[1] > 0:
            far = after(leaps + _ROUND * _FAR // _LEAP).population
            return Identity("growing") if far == counts[0] + gains[0] * _FAR // _LEAP else None
    return None


def _as_steady(board: Pattern, populations: list[int], deadline: float) -> Identity | None:
    if gain := populations[-1] - populations[-1 - _BEAT]:
        universe, age = open_universe(board), len(populations) - 1
        advance_until(universe, board.generation + age + _FAR, deadline)
        grows_on = universe.view().population == populations[-1] + gain * _FAR // _BEAT
        return Identity("growing") if grows_on else None
    ages = reversed(range(len(populations) - _BEAT))
    restless = next((age for age in ages if populations[age] != populations[age + _BEAT]), None)
    return None if restless is None else _as_ash(board, restless, deadline)


def _as_ash(board: Pattern, restless: int, deadline: float) -> Identity | None:
    """`restless` is the last age from which the population does not repeat."""
    universe = open_universe(board)

    def cells_at(age: int) -> set[Cell]:
        advance_until(universe, board.generation + age, deadline)
        if universe.view().population > MAX_CHECKED_CELLS:
            raise LimitError  # that is no ash
        return cells_of(Pattern(universe.view().cells()))

    for age in range(restless + 1, restless + 1 + _MOST_DOUBTFUL):
        universe.restore(board.cells, board.generation)
        now, later = cells_at(age), cells_at(age + _FAR)
        staying = later & cells_at(age + _FAR + _BEAT)
        flying = parts_in(now - staying)
        if staying <= now and set(flying) <= {"glider"} and flying == parts_in(later - staying):
            census = {_GLIDER: flying["glider"]} if flying else {}
            settles_at = board.generation + age
            return Identity("settles" if now else "dies", settles_at=settles_at, census=census)
    return None


def _populations_until_steady(board: Pattern, deadline: float) -> list[int] | None:
    """Which is when each generation has gained as much in a beat, for two beats on end."""
    patch, populations = patch_of(board.cells, board.rule, _FURTHEST), [board.population]
    while patch and len(populations) < _FURTHEST and clock() < deadline:
        report()
        glimpses, patch = foresee(patch, _NO_WINDOW, 1, HORIZON)
        if not glimpses:
            break
        populations += [population for population, _, _ in glimpses]
        recent = populations[-3 * _BEAT :]
        if len(recent) == 3 * _BEAT and len(set(map(sub, recent[_BEAT:], recent))) == 1:
            return populations
    return None


def lifespan(found: Identity, board: Pattern) -> int:
    return 0 if found.settles_at is None else found.settles_at - board.generation


def leaves_a_ship(found: Identity) -> bool:
    return any(code.startswith("xq") for code in found.census or ())

"""How an oscillator's cells change. Those that do are its *rotor*, and the others its *stator*."""

from string import ascii_letters
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from engine.analysis.deadline import Deadline
from engine.analysis.nearness import keys_of
from engine.analysis.things import Cycle, Points
from engine.supervisor import Lease, zeros

_LARGEST_MAP = 256  # cells a side
_MOST_STATES = 32_000_000  # the cells that are ever alive, times the period
_DIGITS = 4


class PeriodMap(TypedDict):
    """Rows of cells from x, y. A dot is never alive, and `periods` has each letter's period."""

    x: int
    y: int
    rows: list[str]
    periods: dict[str, int]


class Rotor(NamedTuple):
    volatility: float  # the share of the cells that change at all
    strict_volatility: float  # the share that take the whole period to repeat
    period_map: PeriodMap | None


def rotor_of(phases: list[Points], deadline: Deadline) -> Rotor | None:
    period, seen = len(phases), np.concatenate(phases)
    _, firsts, cells = np.unique(keys_of(seen[:, :2], 0), True, True)
    if period * len(firsts) > _MOST_STATES:
        return None
    states = zeros((period, len(firsts)), np.uint8)
    states[np.repeat(range(period), [*map(len, phases)]), cells] = seen[:, 2]
    with Lease(2 * states.nbytes):
        periods = _periods(states, deadline)
    return Rotor(
        volatility=round(float(np.mean(periods > 1)), _DIGITS),
        strict_volatility=round(float(np.mean(periods == period)), _DIGITS),
        period_map=_map(seen[firsts, :2], periods),
    )


def heat_of(phases: list[Points], cycle: Cycle) -> float:
    """How many cells change in an average generation."""
    phases = [*phases, phases[0] + (cycle.dx, cycle.dy, 0)]
    seen, ages = np.concatenate(phases), np.repeat(range(len(phases)), [*map(len, phases)])
    cells = keys_of(seen[:, :2], 0)
    order = np.argsort(cells, kind="stable")  # so each cell's sightings are in order of age
    stays = (np.diff(cells[order]) == 0) & (np.diff(ages[order]) == 1)
    is_same = stays & (np.diff(seen[order, 2]) == 0)
    # A period has as many births as deaths. A cell that stays is neither, but may change its state.
    lives = len(seen) - len(phases[0])
    changes = 2 * (lives - stays.sum()) + stays.sum() - is_same.sum()
    return round(int(changes) / cycle.period, _DIGITS)


def _periods(states: NDArray[np.uint8], deadline: Deadline) -> NDArray[np.int64]:
    """The least period of each column."""
    whole, count = states.shape
    periods = np.full(count, whole)
    for part in range(whole // 2, 0, -1):
        if whole % part == 0:
            deadline.check()
            periods[(states[part:] == states[:-part]).all(axis=0)] = part
    return periods


def _map(points: Points, periods: NDArray[np.int64]) -> PeriodMap | None:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    distinct, ranks = np.unique(periods, return_inverse=True)
    if max(right - left, bottom - top) >= _LARGEST_MAP or len(distinct) > len(ascii_letters):
        return None
    picture = np.full((bottom - top + 1, right - left + 1), ".")
    picture[points[:, 1] - top, points[:, 0] - left] = np.array([*ascii_letters])[ranks]
    letters = dict(zip(ascii_letters, distinct.tolist(), strict=False))
    return PeriodMap(x=left, y=top, rows=["".join(row) for row in picture], periods=letters)

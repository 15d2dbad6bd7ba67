"""How an oscillator's cells change. Those that do are its *rotor*, and the others its *stator*."""

from string import ascii_letters
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from engine.analysis.evolution import Evolution
from engine.analysis.nearness import keys_of
from engine.analysis.things import Points, with_states
from engine.supervisor import Lease, zeros

_LARGEST_MAP = 256  # cells a side
# The live cells of all phases together, and the cells that are ever alive times the period.
_MOST_SIGHTINGS, _MOST_STATES = 1_000_000, 32_000_000
_BYTES_A_SIGHTING = 120
_DIGITS = 4


class PeriodMap(TypedDict):
    """Rows of cells from x, y. A dot is never alive, and `periods` has each letter's period."""

    x: int
    y: int
    rows: list[str]
    periods: dict[str, int]


class Rotor(NamedTuple):
    heat: float  # how many cells change in an average generation
    volatility: float  # the share of the cells that change at all
    strict_volatility: float  # the share that take the whole period to repeat
    period_map: PeriodMap | None


def rotor_of(evolution: Evolution, period: int) -> Rotor | None:
    rule, sightings = evolution.pattern.rule, sum(evolution.populations[:period])
    # Under B0 all of space is rotor, and walls are no part of an oscillator.
    if rule.strobes or rule.marks or sightings > _MOST_SIGHTINGS:
        return None
    with Lease(_BYTES_A_SIGHTING * sightings):
        seen = np.concatenate([with_states(evolution.at(age)) for age in range(period)])
        _, firsts, cells = np.unique(keys_of(seen[:, :2], 0), True, True)
        if period * len(firsts) > _MOST_STATES:
            return None
        states = zeros((period, len(firsts)), np.uint8)
        states[np.repeat(range(period), evolution.populations[:period]), cells] = seen[:, 2]
        with Lease(2 * states.nbytes):
            changes = int(np.count_nonzero(states != np.roll(states, 1, axis=0)))
            periods = _periods(states, evolution)
        return Rotor(
            heat=round(changes / period, _DIGITS),
            volatility=round(float(np.mean(periods > 1)), _DIGITS),
            strict_volatility=round(float(np.mean(periods == period)), _DIGITS),
            period_map=_map(seen[firsts, :2], periods),
        )


def _periods(states: NDArray[np.uint8], evolution: Evolution) -> NDArray[np.int64]:
    """The least period of each column."""
    whole, count = states.shape
    periods = np.full(count, whole)
    for part in range(whole // 2, 0, -1):
        if whole % part == 0:
            evolution.deadline.check()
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

"""Following ships that have been taken off the field, by arithmetic.

A *flight* is a box that holds a ship at any generation, once it is moved by the ship's velocity
times that generation. Taking the ship away was a *mistake* if its box ever meets life, or another.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import from_dtype, int64, uint64

from engine.kernels.compiler import inline, kernel
from engine.search.field import CENTRE, FIELD, HALO, PAIRS, STRIP, TILE, Field, corner_of

Fleet: TypeAlias = Any
Flight: TypeAlias = Any

LAST_GENERATION, MAX_FLIGHTS = 2**17, 2048  # beyond which a soup is unsettled
INSPECTION = 64  # generations between looks at a soup
INSPECTIONS = LAST_GENERATION // INSPECTION + 1
LARGEST_ISLAND = 32  # tiles
LONGEST_TRIAL = 1024  # passes
FAR = 1e9

_FLIGHT = np.dtype(
    [(name, np.float64) for name in ("left", "top", "right", "bottom", "vx", "vy", "launched")]
)
FLEET_RECORD = np.dtype(
    [
        ("count", np.int64),
        ("population", np.int64),  # of all that were launched
        ("launches", np.int64),  # with those at the rim, which are not followed
        # If a launch proves wrong: its generation, and one by which the trouble is over.
        ("mistake", np.int64),
        ("mistake_until", np.int64),
        ("flights", _FLIGHT, MAX_FLIGHTS + 1),
        # The soup's population at each inspection, as if no ship swelled and shrank; and a trial's.
        ("history", np.int64, INSPECTIONS),
        ("trial_history", np.int64, LONGEST_TRIAL + 1),
        ("island_size", np.int64),
        ("island", np.uint32, 2 * LARGEST_ISLAND),
    ],
    align=True,
)
FLEET = from_dtype(FLEET_RECORD)


@inline
def _overlap(low: float, high: float, speed: float) -> tuple[float, float]:
    """From when and until when a point that sets off from 0 is between two others."""
    if speed:
        return min(low / speed, high / speed), max(low / speed, high / speed)
    return (-FAR, FAR) if low <= 0 <= high else (FAR, -FAR)


@inline
def follow(fleet: Fleet, flight: Flight, dx: int, dy: int, now: int, period: int) -> None:
    """Move a flight's box from the trial to the field, with room for all that it may touch."""
    flight.left += dx - flight.vx * now - max(flight.vx, 0) * period - HALO
    flight.right += dx - flight.vx * now - min(flight.vx, 0) * period + HALO
    flight.top += dy - flight.vy * now - max(flight.vy, 0) * period - HALO
    flight.bottom += dy - flight.vy * now - min(flight.vy, 0) * period + HALO
    for other in fleet.flights[: fleet.count]:
        vx, vy = flight.vx - other.vx, flight.vy - other.vy
        from_x, to_x = _overlap(other.left - flight.right, other.right - flight.left, vx)
        from_y, to_y = _overlap(other.top - flight.bottom, other.bottom - flight.top, vy)
        if (vx or vy) and max(from_x, from_y, now) <= min(to_x, to_y):
            fleet.mistake, fleet.mistake_until = other.launched, min(to_x, to_y) + 1
    flight.launched = now
    fleet.count += 1


@inline
def _swept(flight: Flight, start: int, end: int) -> tuple[float, float, float, float]:
    return (
        flight.left + min(flight.vx * start, flight.vx * end),
        flight.top + min(flight.vy * start, flight.vy * end),
        flight.right + max(flight.vx * start, flight.vx * end),
        flight.bottom + max(flight.vy * start, flight.vy * end),
    )


@inline
def _is_near_life(field: Field, flight: Flight, start: int, end: int) -> bool:
    """Whether it passes, between two generations, over a tile that may have life by then."""
    left, top, right, bottom = _swept(flight, start, end)
    side = TILE * (STRIP // PAIRS) - 1
    if min(right, bottom) < 0 or max(left, top) > side:
        return False
    first, last = uint64(max(top, 0)) >> 1, uint64(min(bottom, side)) >> 1
    is_near = False
    for strip in range(int64(max(left, 0)) // TILE, int64(min(right, side)) // TILE + 1):
        for tile in range((strip * STRIP + first) // PAIRS, (strip * STRIP + last) // PAIRS + 1):
            empty_passes = field.stirred_at[tile] - field.called_at
            if empty_passes >= 0 or field.populations[tile]:
                since = start + HALO * max(empty_passes, 0) * (end == field.generation)
                left, top, right, bottom = _swept(flight, since, end)
                x, y = corner_of(tile)
                is_near |= x <= right and left < x + TILE and y <= bottom and top < y + TILE
    return is_near


@inline
def _time_to_leave(low: float, high: float, speed: float, centre: int, radius: int) -> float:
    """The generation by which a flight is clear of a square, along one axis."""
    return _overlap(centre - radius - high, centre + radius - low, speed)[1]


@kernel((FIELD, FLEET, int64))
def check_flights(field: Field, fleet: Fleet, has_settled: int) -> None:
    """Note any mistake since the last inspection; or, if the field has settled, any to come."""
    (centre_x, centre_y), radius, now = corner_of(CENTRE), 0, field.generation
    for tile in field.used[: field.used_count if has_settled else 0]:
        x, y = corner_of(tile)
        if field.populations[tile]:
            radius = max(radius, abs(x - centre_x) + TILE, abs(y - centre_y) + TILE)
    for flight in fleet.flights[: fleet.count]:
        first, last = now - INSPECTION, now
        if has_settled:
            across = _time_to_leave(flight.left, flight.right, flight.vx, centre_x, radius)
            down = _time_to_leave(flight.top, flight.bottom, flight.vy, centre_y, radius)
            first, last = now, int64(min(across, down)) + 1
        for start in range(first, last, INSPECTION):
            if _is_near_life(field, flight, start, start + INSPECTION):
                fleet.mistake, fleet.mistake_until = flight.launched, start + INSPECTION

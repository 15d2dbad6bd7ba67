"""Running soups one after another until each has settled, and listing what they leave.

Every 64 generations comes an *inspection*, when escaping ships are launched. A soup has settled
when the rest of its field repeats exactly, and no flight is heading for trouble. If one is, the
soup starts again and launches nothing from the time of that mistake until the trouble is over.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import from_dtype, int64, uint32, uint64

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import load, save
from engine.search.clusters import FINDS, MAX_CELLS, MAX_FINDS, Finds, list_clusters, trace
from engine.search.field import (
    AROUND,
    CENTRE,
    FIELD,
    HALO,
    INSIDE,
    PAIRS,
    PLANE,
    STRIP,
    TILE,
    Field,
    admit,
    clear,
    corner_of,
)
from engine.search.flights import (
    FLEET,
    INSPECTION,
    INSPECTIONS,
    LAST_GENERATION,
    Fleet,
    check_flights,
)
from engine.search.ships import launch_ships
from engine.search.stepping import advance

Progress: TypeAlias = Any

# Where a search gives up on a soup, and calls it unsettled. docs/limits.md states these.
LONGEST_PERIOD = 4096
MOST_CHANGING, MOST_WORK = 1024, 2**24  # tiles at once, and tiles stepped in all

UNSETTLED = -1
_RUNNING, _SETTLED, _GROWING = range(3)

PROGRESS_RECORD = np.dtype(
    [
        ("soup", np.int64),
        ("is_running", np.int64),
        ("first_find", np.int64),  # this soup's, and likewise its first cell
        ("first_cell", np.int64),
        # An earlier state of the field, which is moved on ever less often: Brent's method.
        ("landmark", np.uint64),
        ("landmark_at", np.int64),
        ("launched_at", np.int64),
        ("is_grounded", np.uint8, INSPECTIONS),
    ],
    align=True,
)
PROGRESS = from_dtype(PROGRESS_RECORD)


@inline
def _start(field: Field, fleet: Fleet, finds: Finds, progress: Progress, soups: Any) -> None:
    """A soup's frame is exactly the window of the central tile."""
    clear(field)
    for plane in range(2):
        rows = load(soups, 32 * progress.soup + 16 * plane, 16)
        at = field.present + plane * PLANE + PAIRS * CENTRE - 2
        save(field.cells, at - STRIP, rows << TILE & INSIDE)
        save(field.cells, at, rows & INSIDE)
        save(field.cells, at + STRIP, rows >> TILE & INSIDE)
    for side in range(len(AROUND)):
        admit(field, uint64(CENTRE + AROUND[side]))
    fleet.count = fleet.launches = fleet.population = fleet.mistake_until = 0
    finds.count, finds.cell_count = progress.first_find, progress.first_cell
    progress.landmark, progress.landmark_at, progress.launched_at = field.hash, 0, 0
    fleet.history[0], progress.is_running = field.population, True


@inline
def _inspect(field: Field, trial: Field, fleet: Fleet, finds: Finds, progress: Progress) -> int:
    now, launches = field.generation, fleet.launches
    inspection = now // INSPECTION
    check_flights(field, fleet, False)
    if fleet.mistake_until:
        return _RUNNING
    if field.changed_count > MOST_CHANGING or field.work > MOST_WORK:
        return _GROWING
    # Most ships repeat within one pass. Longer trials are costly, so they are held less often.
    passes = 0 if progress.is_grounded[inspection] else 1 if inspection % 8 else 12
    launch_ships(field, trial, fleet, finds, passes)
    if field.is_at_rim:
        return _GROWING
    fleet.history[inspection] = field.population + fleet.population
    if not field.changed_count:
        progress.landmark_at = inspection - 1
        return _SETTLED
    if fleet.launches != launches:  # a gun repeats too, if what it makes is taken away
        progress.launched_at = inspection
    elif field.hash == progress.landmark:
        return _SETTLED
    waited = inspection - progress.landmark_at
    if now == LAST_GENERATION:  # it may be many oscillators that seldom come round together
        return _SETTLED if inspection - progress.launched_at > inspection // 8 else _GROWING
    if progress.launched_at == inspection or waited >= 3 + inspection // 4:
        progress.landmark, progress.landmark_at = field.hash, inspection
    return _RUNNING


@inline
def _rough_lifespan(fleet: Fleet, progress: Progress, now: int) -> int:
    """The generation of the inspection since which the population has repeated."""
    period = now // INSPECTION - progress.landmark_at
    since = progress.landmark_at
    while since and fleet.history[since - 1] == fleet.history[since - 1 + period]:
        since -= 1
    return INSPECTION * since


@inline
def _take_census(field: Field, finds: Finds, progress: Progress) -> bool:
    trace(field, LONGEST_PERIOD)
    if field.is_at_rim or not list_clusters(field, finds):
        return False
    centre_x, centre_y = corner_of(CENTRE)
    for find in finds.list[progress.first_find : finds.count]:
        find.soup = progress.soup
        find.x, find.y = find.x - centre_x - TILE // 2, find.y - centre_y - TILE // 2
    cells = finds.cell_count - progress.first_cell
    return finds.count - progress.first_find <= MAX_FINDS and cells <= MAX_CELLS


@kernel((FIELD, FIELD, FLEET, FINDS, PROGRESS, uint32[:, ::1], int64[::1], int64))
def settle(
    field: Field,
    trial: Field,
    fleet: Fleet,
    finds: Finds,
    progress: Progress,
    soups: Any,
    lifespans: Any,
    work: int,
) -> bool:
    """Carry on for about so much work, and fill in each soup's rough lifespan, or UNSETTLED.

    A soup is its frame's even rows and then its odd ones. True if the finds must now be emptied.
    """
    while progress.soup < len(soups) and work > 0:
        if not progress.is_running:
            _start(field, fleet, finds, progress, soups)
        before = field.work
        advance(field, INSPECTION // HALO, HALO)
        work -= field.work - before + 1
        verdict = _inspect(field, trial, fleet, finds, progress)
        if verdict == _SETTLED:
            check_flights(field, fleet, True)
        progress.is_running = verdict == _RUNNING and not fleet.mistake_until
        if fleet.mistake_until:
            first, last = fleet.mistake // INSPECTION, fleet.mistake_until // INSPECTION
            for inspection in range(first, min(last + 1, INSPECTIONS)):
                progress.is_grounded[inspection] = True
        elif verdict != _RUNNING:
            lifespans[progress.soup] = _rough_lifespan(fleet, progress, field.generation)
            if verdict == _GROWING or not _take_census(field, finds, progress):
                lifespans[progress.soup] = UNSETTLED
                finds.count, finds.cell_count = progress.first_find, progress.first_cell
            progress.first_find, progress.first_cell = finds.count, finds.cell_count
            progress.soup += 1
            for inspection in range(INSPECTIONS):
                progress.is_grounded[inspection] = False
            if finds.count > MAX_FINDS or finds.cell_count > MAX_CELLS:
                return True
    return False

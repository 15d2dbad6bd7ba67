"""Taking escaping spaceships off the field, so that what is left can come to rest.

An *island* is a group of occupied tiles with only empty ones around it. One that is ahead of all
the rest is copied to a second field for a *trial*. If it comes out the same but further ahead, it
is *launched*: counted, erased, and from then on followed as a flight. That is a guess that nothing
will ever touch it, which is checked for as long as the soup runs.
"""

from numba import int64, uint64

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.search.clusters import FINDS, Finds, list_cells, list_clusters, shape_of, trace
from engine.search.field import (
    AROUND,
    CENTRE,
    FIELD,
    HALO,
    INSIDE,
    TILE,
    Field,
    admit,
    clear,
    corner_of,
    erase,
    is_on_rim,
    lanes_with,
    rows_of,
    save_rows,
    word_of,
)
from engine.search.flights import (
    FAR,
    FLEET,
    INSPECTION,
    LARGEST_ISLAND,
    LONGEST_TRIAL,
    MAX_FLIGHTS,
    Fleet,
    Flight,
    follow,
)
from engine.search.stepping import advance

_SMALL_ISLAND = 32  # cells: any more are tried only at the rim
_LEAD = 24  # cells between the corners of tiles
_HEADINGS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)


@inline
def _is_in_island(fleet: Fleet, tile: int) -> bool:
    found = False
    for member in fleet.island[: fleet.island_size]:
        found |= member == tile
    return found


@inline
def _gather_island(field: Field, fleet: Fleet, first: int, most_cells: int) -> bool:
    fleet.island[0], fleet.island_size = first, 1
    visited, population = 0, int64(field.populations[first])
    while visited < fleet.island_size:
        for side in range(1, len(AROUND)):
            tile = fleet.island[visited] + AROUND[side]
            if field.populations[tile] and not _is_in_island(fleet, tile):
                fleet.island[fleet.island_size] = tile
                fleet.island_size += 1
                population += field.populations[tile]
        if population > most_cells or fleet.island_size > LARGEST_ISLAND:
            return False
        visited += 1
    return True


@inline
def _leads(field: Field, fleet: Fleet) -> int:
    """A bit for each heading along which the whole island is ahead of every other tile."""
    leads = 2 ** len(_HEADINGS) - 1
    for other in field.used[: field.used_count]:
        if field.populations[other] and not _is_in_island(fleet, other):
            other_x, other_y = corner_of(other)
            for tile in fleet.island[: fleet.island_size]:
                x, y = corner_of(tile)
                for bit in range(len(_HEADINGS)):
                    east, south = _HEADINGS[bit]
                    leads &= ~(int64(east * (x - other_x) + south * (y - other_y) < _LEAD) << bit)
            if not leads:
                break
    return leads


@inline
def _outline(trial: Field, finds: Finds, box: Flight) -> tuple[int, int, int]:
    """The shape and corner of all that is on a field. The box is widened to hold it."""
    count = finds.cell_count  # the end of the list is free to borrow
    for tile in trial.used[: trial.used_count]:
        left, top = corner_of(tile)
        even, odd = rows_of(trial, trial.present, tile)
        rows = lanes_with(even, INSIDE) | lanes_with(odd, INSIDE) << uint64(16)
        while rows:
            lane, rows = lowest_one(rows), rows & (rows - uint64(1))
            y = top + 2 * (lane & 15) + (lane >> 4)
            bits = int64(trial.cells[trial.present + word_of(left // TILE, y)])
            count = list_cells(finds, count, left // TILE, y, bits)
    for index in range(finds.cell_count, count):
        x, y = finds.cells[index, 0], finds.cells[index, 1]
        box.left, box.top = min(box.left, x), min(box.top, y)
        box.right, box.bottom = max(box.right, x), max(box.bottom, y)
    return shape_of(finds, finds.cell_count, count)


@inline
def _try_out(trial: Field, fleet: Fleet, finds: Finds, passes: int) -> bool:
    """Whether the trial's cells repeat within so many passes. If so, the next flight is theirs."""
    flight = fleet.flights[fleet.count]
    flight.left = flight.top = FAR
    flight.right = flight.bottom = -FAR
    population, first_shape, first_x, first_y = trial.population, uint64(0), 0, 0
    while not trial.is_at_rim and 0 < trial.population < LARGEST_ISLAND * TILE * TILE:
        shape, x, y = _outline(trial, finds, flight)
        fleet.trial_history[trial.generation // HALO] = trial.population
        if not trial.generation:
            first_shape, first_x, first_y = shape, x, y
        elif trial.population == population and shape == first_shape:
            flight.vx = (x - first_x) / trial.generation
            flight.vy = (y - first_y) / trial.generation
            return True
        if trial.generation == HALO * passes:
            break
        advance(trial, 1, HALO)
    return False


@inline
def _launch(field: Field, trial: Field, fleet: Fleet, finds: Finds, passes: int) -> bool:
    """Launch the island if it is a ship that is leaving."""
    first, is_at_rim = fleet.island[0], passes == LONGEST_TRIAL
    leads = 2 ** len(_HEADINGS) - 1 if is_at_rim else _leads(field, fleet)
    if not leads or fleet.launches == MAX_FLIGHTS:
        return False
    clear(trial)
    for tile in fleet.island[: fleet.island_size]:
        even, odd = rows_of(field, field.present, tile)
        save_rows(trial, trial.present, CENTRE + tile - first, even, odd)
        admit(trial, uint64(CENTRE + tile - first))
    flight = fleet.flights[fleet.count]
    if not _try_out(trial, fleet, finds, passes):
        return False
    is_leaving = False
    for bit in range(len(_HEADINGS)):
        east, south = _HEADINGS[bit]
        is_leaving |= leads >> bit & 1 == 1 and east * flight.vx + south * flight.vy > 0
    if not is_leaving:
        return False

    period, known = trial.generation, finds.count
    trace(trial, period)
    if trial.is_at_rim or not list_clusters(trial, finds):
        finds.count = known
        return False
    (x, y), (centre_x, centre_y) = corner_of(first), corner_of(CENTRE)
    for find in finds.list[known : finds.count]:
        find.x, find.y = find.x + x - centre_x, find.y + y - centre_y
        find.generation += field.generation
    if not is_at_rim:
        follow(fleet, flight, x - centre_x, y - centre_y, field.generation, period)
    fleet.launches += 1
    fleet.population += trial.population
    for earlier in range(0, field.generation, INSPECTION):
        phase = (earlier - field.generation) % period // HALO
        fleet.history[earlier // INSPECTION] += trial.population - fleet.trial_history[phase]
    for tile in fleet.island[: fleet.island_size]:
        erase(field, tile)
    return True


@kernel((FIELD, FIELD, FLEET, FINDS, int64))
def launch_ships(field: Field, trial: Field, fleet: Fleet, finds: Finds, passes: int) -> None:
    """Try small islands for so many passes, if any, and whatever is at the rim for far longer.

    Afterwards the field is still at the rim only if something there is no ship.
    """
    was_at_rim, field.is_at_rim = field.is_at_rim, False
    launches = -1
    while launches != fleet.launches and not field.is_at_rim:  # the next in line may lead by now
        launches = fleet.launches
        for tile in field.stirred[: field.stirred_count]:
            nearby = 0
            for side in range(len(AROUND)):
                nearby += field.populations[uint64(tile + AROUND[side])]
            is_urgent = was_at_rim and is_on_rim(tile)
            if field.populations[tile] and (is_urgent or (passes and nearby <= _SMALL_ISLAND)):
                most_cells = field.population if is_urgent else _SMALL_ISLAND
                is_gone = _gather_island(field, fleet, tile, most_cells) and _launch(
                    field, trial, fleet, finds, LONGEST_TRIAL if is_urgent else passes
                )
                if is_urgent and not is_gone:
                    field.is_at_rim = True
                    break

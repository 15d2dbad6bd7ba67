"""What soups leave, found by the search's kernels in slices that can be stopped.

A cluster is parted once, and afterwards looked up by its hash.
"""

from collections.abc import Generator, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.analysis.parting import parted
from engine.analysis.things import Thing
from engine.rules import Rule
from engine.search.clusters import FINDS_RECORD, MAX_FINDS
from engine.search.field import FIELD_BYTES, new_field, new_record
from engine.search.flights import FLEET_RECORD
from engine.search.settling import LONGEST_PERIOD, PROGRESS_RECORD, settle
from engine.search.soups import FRAME, Ash, Recipe
from engine.supervisor import Lease, report
from engine.universes.logic import CIRCUIT

_RECORDS = FLEET_RECORD, FINDS_RECORD, PROGRESS_RECORD
_SOUPS_AT_ONCE = 2048
_TILES_A_SLICE = 2**18  # about 10 ms
_MOST_SHAPES = 2**15
_PLACE = np.uint64(2 * MAX_FINDS - 1)
# The last part is for making the soups and sorting their finds.
WORKSPACE_BYTES = 2 * FIELD_BYTES + sum(record.itemsize for record in _RECORDS) + 2**23


def ashes(recipe: Recipe, numbers: range) -> Generator[Ash, None, None]:
    with Lease(WORKSPACE_BYTES):
        for first, lifespans, finds, cells in _settled(recipe, numbers):
            # Sorting with each find's place in the low bits is much faster than a stable argsort.
            keys = np.sort(finds["shape"] & ~_PLACE | np.arange(len(finds), dtype=np.uint64))
            order = (keys & _PLACE).astype(np.intp)
            shapes, soups = finds["shape"][order], finds["soup"][order]
            starts = [0, *(np.flatnonzero(np.diff(shapes)) + 1).tolist()] if len(finds) else []
            clusters = [
                (_parts(recipe.rule, finds[order[start]], cells), soups[start:end])
                for start, end in pairwise([*starts, len(finds)])
            ]
            yield Ash(first, lifespans, clusters)


def things_left(recipe: Recipe, soup: int) -> tuple[list[Thing], int] | None:
    """Where they are, and the soup's rough lifespan, if it settles."""
    with Lease(WORKSPACE_BYTES):
        [(_, [lifespan], finds, cells)] = _settled(recipe, range(soup, soup + 1))
        things = []
        for find in finds:
            if not (parts := _parts(recipe.rule, find, cells)):
                return None
            corner, age = np.array([find["x"], find["y"], 0]), int(find["generation"])
            things += [part.moved(corner, age) for part in parts]
    return (things, int(lifespan)) if lifespan >= 0 else None


@lru_cache(maxsize=4)
def _known_shapes(_rule: Rule) -> dict[int, list[Thing]]:
    return {}


def _parts(rule: Rule, find: Any, cells: NDArray[np.int16]) -> list[Thing]:
    known, shape = _known_shapes(rule), int(find["shape"])
    if (parts := known.get(shape)) is None:
        if len(known) > _MOST_SHAPES:
            known.clear()
        points = np.insert(cells[find["first"] : find["last"]].astype(np.int64), 2, 1, axis=1)
        parts = known[shape] = parted(rule, points, LONGEST_PERIOD)
    return parts


def _settled(recipe: Recipe, numbers: range) -> Iterator[tuple[int, Any, Any, Any]]:
    """Some soups' first number, lifespans, finds and cells, which the next ones overwrite."""
    field, trial = new_field(recipe.rule), new_field(recipe.rule)
    fleet, finds, progress = map(new_record, _RECORDS)
    work = _TILES_A_SLICE // (8 if field["kind"] == CIRCUIT else 1)
    while numbers:
        soups = _as_windows(recipe, numbers[:_SOUPS_AT_ONCE])
        lifespans, is_full = np.zeros(len(soups), np.int64), False
        progress["soup"] = progress["first_find"] = progress["first_cell"] = 0
        while progress["soup"] < len(soups) and not is_full:
            report()
            is_full = settle(field, trial, fleet, finds, progress, soups, lifespans, work)
        yield (
            numbers.start,
            lifespans[: progress["soup"]],
            finds["list"][: finds["count"]],
            finds["cells"],
        )
        numbers = numbers[progress["soup"] :]


def _as_windows(recipe: Recipe, numbers: range) -> NDArray[np.uint32]:
    rows = np.packbits(recipe.frames(numbers).ravel(), bitorder="little").view("<u4")
    return rows.reshape(-1, FRAME // 2, 2).swapaxes(1, 2).reshape(-1, FRAME).astype(np.uint32)

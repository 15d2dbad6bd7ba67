"""The memory that the search's kernels work in, and calling them in slices that can be stopped."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.search.clusters import FINDS_RECORD
from engine.search.field import FIELD_BYTES, new_field, new_record
from engine.search.flights import FLEET_RECORD
from engine.search.settling import PROGRESS_RECORD, settle
from engine.search.soups import FRAME, Recipe
from engine.supervisor import report
from engine.universes.logic import CIRCUIT

_RECORDS = FLEET_RECORD, FINDS_RECORD, PROGRESS_RECORD
_SOUPS_AT_ONCE = 2048
_TILES_A_SLICE = 2**18  # about 10 ms
# The last part is for making the soups and sorting their finds.
WORKSPACE_BYTES = 2 * FIELD_BYTES + sum(record.itemsize for record in _RECORDS) + 2**23


class Ash(NamedTuple):
    """What some soups left. The arrays are overwritten when the next is asked for."""

    numbers: range
    lifespans: NDArray[np.int64]  # rough, or UNSETTLED
    finds: NDArray[Any]  # in order of `soup`, the soup's place in `numbers`
    cells: NDArray[np.int16]

    def points_of(self, find: Any) -> NDArray[np.int64]:
        return np.insert(self.cells[find["first"] : find["last"]].astype(np.int64), 2, 1, axis=1)


def ashes(recipe: Recipe, numbers: range) -> Iterator[Ash]:
    """The caller holds a lease of WORKSPACE_BYTES."""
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
        done, numbers = numbers[: progress["soup"]], numbers[progress["soup"] :]
        yield Ash(done, lifespans[: len(done)], finds["list"][: finds["count"]], finds["cells"])


def _as_windows(recipe: Recipe, numbers: range) -> NDArray[np.uint32]:
    rows = np.packbits(recipe.frames(numbers).ravel(), bitorder="little").view("<u4")
    return rows.reshape(-1, FRAME // 2, 2).swapaxes(1, 2).reshape(-1, FRAME).astype(np.uint32)

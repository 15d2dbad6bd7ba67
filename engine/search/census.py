"""Counting what a range of soups leaves. A cluster is parted once, and afterwards looked up."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.analysis.parting import parted
from engine.rules import Rule
from engine.search.limits import LONGEST_PERIOD, MAX_FINDS
from engine.search.results import CANDIDATES, SAMPLES, SearchResult
from engine.search.settling import UNSETTLED
from engine.search.soups import Recipe
from engine.search.workspace import WORKSPACE_BYTES, Ash, ashes
from engine.supervisor import Lease

_MOST_SHAPES = 2**16
_PLACE = np.uint64(2 * MAX_FINDS - 1)


@lru_cache(maxsize=4)
def _known_shapes(_rule: Rule) -> dict[int, tuple[str, ...]]:
    """The apgcodes in each cluster, by its hash. There are none if it cannot be parted."""
    return {}


def counts(recipe: Recipe, numbers: range) -> Generator[SearchResult, None, None]:
    with Lease(WORKSPACE_BYTES):
        for ash in ashes(recipe, numbers):
            yield _counted(recipe, ash)


def _counted(recipe: Recipe, ash: Ash) -> SearchResult:
    first, lifespans = ash.numbers.start, ash.lifespans
    clusters = list(_clusters(recipe.rule, ash))
    for codes, soups in clusters:
        if not codes:
            lifespans[soups] = UNSETTLED
    is_settled = lifespans != UNSETTLED

    census, samples = Counter[str](), defaultdict[str, set[int]](set)
    for codes, soups in clusters:
        counted = soups[is_settled[soups]]
        for code in codes if len(counted) else ():
            census[code] += len(counted)
            samples[code].update(first + soup for soup in _first_few(counted))
    lasting = np.argsort(-lifespans, kind="stable")[: min(CANDIDATES, is_settled.sum())].tolist()
    return SearchResult(
        recipe,
        first,
        len(ash.numbers),
        census=dict(census),
        samples={code: sorted(some)[:SAMPLES] for code, some in samples.items()},
        unsettled=(first + np.flatnonzero(~is_settled)).tolist(),
        lasting=[(first + soup, int(lifespans[soup])) for soup in lasting],
    )


def _clusters(rule: Rule, ash: Ash) -> Iterator[tuple[tuple[str, ...], NDArray[np.int32]]]:
    """For each shape, its apgcodes, and the soup that each find of it came from, in order."""
    known, finds = _known_shapes(rule), ash.finds
    if len(known) > _MOST_SHAPES:
        known.clear()
    # Sorting with each find's place in the low bits is several times as fast as a stable argsort.
    keys = np.sort(finds["shape"] & ~_PLACE | np.arange(len(finds), dtype=np.uint64))
    order = (keys & _PLACE).astype(np.intp)
    shapes, soups = finds["shape"][order], finds["soup"][order]
    starts = [0, *(np.flatnonzero(np.diff(shapes)) + 1).tolist()] if len(finds) else []
    for start, end in pairwise([*starts, len(finds)]):
        shape = int(shapes[start])
        if (codes := known.get(shape)) is None:
            parts = parted(rule, ash.points_of(finds[order[start]]), LONGEST_PERIOD)
            codes = known[shape] = tuple(part.species.label for part in parts)
        yield codes, soups[start:end]


def _first_few(ascending: NDArray[np.int32]) -> list[int]:
    """Without repeats."""
    few: list[int] = []
    for number in ascending:
        if len(few) == SAMPLES:
            break
        if not few or number != few[-1]:
            few.append(int(number))
    return few

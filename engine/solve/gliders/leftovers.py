"""What a collision leaves, counted quickly enough to do it for hundreds."""

import math
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from engine.analysis.forms import apgcode_within
from engine.analysis.names import name_of
from engine.analysis.nearness import clusters, groups
from engine.analysis.parting import parted
from engine.analysis.things import Points, cells_at, with_states
from engine.cells.cells import NOTHING, Cells
from engine.pattern import Pattern
from engine.rules import Rule

_MOST_CELLS = 5000
_GAPS = 2, 4, 8  # that one object may have in it
_COMMON_PERIOD = 120
_LARGEST_NAMED = 128  # cells a side
_LOOKS = 2, 8, 32, 128, 512  # in periods


class Leftovers(NamedTuple):
    cells: Cells
    census: dict[str, int] | None  # by apgcode and commonest first, unless they never settled


def leftovers(at: Callable[[int], Cells], rule: Rule, period: int = 1) -> Leftovers:
    """At the first look after which the population stays the same, and every object repeats."""
    period = math.lcm(period, _COMMON_PERIOD)
    for cells, later in pairwise(at(period * look) for look in _LOOKS):
        if later.population > _MOST_CELLS:
            break
        if cells.population == later.population and (census := census_of(cells, rule)) is not None:
            return Leftovers(cells, census)
    return Leftovers(NOTHING, None)


def census_of(cells: Cells, rule: Rule) -> dict[str, int] | None:
    """What stays behind counts as one object if the atlas knows it, as it does the honey farm."""
    if not cells:
        return {}
    points = with_states(cells)
    for gap in _GAPS:
        labels = clusters(points[:, :2], gap)
        shapes = [points[group] for group in groups(labels, labels >= 0)]
        codes = [_codes(rule, _packed(one)) for one in shapes]
        if all(codes):
            staying = [one for one, some in zip(shapes, codes, strict=True) if not _flies(some)]
            if staying and (whole := _known_code(rule, _packed(np.concatenate(staying)))):
                codes = [[whole], *filter(_flies, codes)]
            return dict(Counter(sorted(chain.from_iterable(codes))).most_common())
    return None


def is_ship(code: str) -> bool:
    return code.startswith("xq")


def _flies(codes: list[str]) -> bool:
    return any(map(is_ship, codes))


def _packed(points: Points) -> bytes:
    """As a key for a cache, which is the same wherever they lie."""
    return bytes((points - points.min(axis=0) * (1, 1, 0)).tobytes())


@lru_cache(maxsize=1024)
def _known_code(rule: Rule, shape: bytes) -> str | None:
    points = np.frombuffer(shape, np.int64).reshape(-1, 3)
    if not rule.is_life or points.max() >= _LARGEST_NAMED:
        return None
    code = apgcode_within(Pattern(cells_at(points)), _COMMON_PERIOD)
    return code if name_of(code, rule) else None


@lru_cache(maxsize=1024)
def _codes(rule: Rule, shape: bytes) -> list[str]:
    points = np.frombuffer(shape, np.int64).reshape(-1, 3)
    return [thing.species.label for thing in parted(rule.on(None), points, _COMMON_PERIOD)]

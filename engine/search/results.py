"""What a run of consecutive soups has left. Results add up, whoever found them."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np

from engine.analysis.identity import identify
from engine.errors import LifeError
from engine.formats import parse
from engine.lazy import lazy
from engine.rules import Rule
from engine.search.sightings import lifespan_of
from engine.search.soups import Ash, Recipe

SAMPLES, LONGEST = 5, 5
CANDIDATES = 12
# A rule is judged by its first few soups, so that the verdict is the same on any machine.
PILOT, _EXPLOSIVE = 16, 12
_ROUGHNESS = 256  # generations. A rough lifespan is seldom too short by even half of this.


class Lifespan(NamedTuple):
    """From this generation on, the soup is only its final objects, each repeating undisturbed."""

    soup: int
    lifespan: int


def longest_first(spans: Iterable[tuple[int, int]], count: int) -> list[tuple[int, int]]:
    return heapq.nsmallest(count, spans, key=lambda span: (-span[1], span[0]))


@dataclass(frozen=True)
class SearchResult:
    """So many `soups` from number `start` on. `SearchResult(recipe)` is a search not yet begun."""

    recipe: Recipe
    start: int = 0
    soups: int = 0
    seconds: float = field(default=0.0, compare=False)
    census: dict[str, int] = field(default_factory=dict, repr=False)  # commonest first
    samples: dict[str, list[int]] = field(default_factory=dict, repr=False)  # the earliest soups
    unsettled: list[int] = field(default_factory=list, repr=False)
    # Soups and their rough lifespans, which cost nothing to find. `longest` is chosen from them.
    lasting: list[tuple[int, int]] = field(default_factory=list, repr=False)

    @property
    def stop(self) -> int:
        """The number of the next soup."""
        return self.start + self.soups

    @property
    def is_explosive(self) -> bool:
        """Whether at least 12 of the first 16 soups did not settle."""
        return sum(number < self.start + PILOT for number in self.unsettled[:PILOT]) >= _EXPLOSIVE

    @lazy
    def longest(self) -> list[Lifespan]:
        """The five longest-lived soups. Each is run again, the first time that it is among them."""
        found: list[tuple[int, int]] = []
        for soup, rough in self.lasting:
            if len(found) < LONGEST or rough + _ROUGHNESS >= found[-1][1]:
                exact = lifespan_of(self.recipe, soup) if self.recipe.rule.table else rough
                found = longest_first([*found, (soup, exact)], LONGEST)
        return [Lifespan(*span) for span in found]

    @lazy
    def speeds(self) -> dict[str, str]:
        """Of each spaceship in the census, by apgcode."""
        ships = (code for code in self.census if code.startswith("xq") and "_" in code)
        return {code: speed for code in ships if (speed := _speed_of(code, self.recipe.rule))}

    def __add__(self, later: SearchResult) -> SearchResult:
        """Only the soups that come next can be added, so none is ever missed or counted twice."""
        if later.recipe != self.recipe:
            raise LifeError("results of different rules, seeds or symmetries cannot be added")
        if later.start != self.stop:
            raise LifeError(f"the next soup to add is {self.stop:,}, not {later.start:,}")
        counts = Counter(self.census)
        counts.update(later.census)
        codes = sorted(counts, key=lambda code: (-counts[code], code))
        samples = {code: self.samples.get(code, []) + later.samples.get(code, []) for code in codes}
        return SearchResult(
            self.recipe,
            self.start,
            self.soups + later.soups,
            self.seconds + later.seconds,
            {code: counts[code] for code in codes},
            {code: numbers[:SAMPLES] for code, numbers in samples.items()},
            self.unsettled + later.unsettled,
            longest_first(self.lasting + later.lasting, CANDIDATES),
        )

    def as_dict(self) -> dict[str, Any]:
        return {
            "rule": str(self.recipe.rule),
            "seed": self.recipe.seed,
            "symmetry": self.recipe.symmetry,
            "soups": self.soups,
            "seconds": self.seconds,
            "census": self.census,
            "samples": self.samples,
            "unsettled": self.unsettled,
            "longest": [span._asdict() for span in self.longest],
            "explosive": self.is_explosive,
        }


@lru_cache(maxsize=1024)
def _speed_of(apgcode: str, rule: Rule) -> str | None:
    """A code gives a ship's period, but not how far it goes in that time."""
    return identify(parse(apgcode).with_rule(rule)).speed


def counted(recipe: Recipe, ash: Ash) -> SearchResult:
    first, lifespans, clusters = ash
    for things, soups in clusters:
        if not things:
            lifespans[soups] = -1
    is_settled = lifespans >= 0

    census, samples = Counter[str](), defaultdict[str, set[int]](set)
    for things, soups in clusters:
        settled = soups[is_settled[soups]]
        earliest = [first + int(soup) for soup, _ in islice(groupby(settled), SAMPLES)]
        for thing in things if earliest else ():
            census[thing.species.label] += len(settled)
            samples[thing.species.label].update(earliest)
    lasting = np.argsort(-lifespans, kind="stable")[: min(CANDIDATES, is_settled.sum())].tolist()
    return SearchResult(
        recipe,
        first,
        len(lifespans),
        census=dict(census),
        samples={code: sorted(some)[:SAMPLES] for code, some in samples.items()},
        unsettled=(first + np.flatnonzero(~is_settled)).tolist(),
        lasting=[(first + soup, int(lifespans[soup])) for soup in lasting],
    )


def longest_beyond(result: SearchResult, generations: int) -> list[Lifespan]:
    """Those of its longest that outlast so many, without running any that clearly do not."""
    likely = [span for span in result.lasting if span[1] + _ROUGHNESS > generations]
    longest = replace(result, lasting=likely).longest
    return [span for span in longest if span.lifespan > generations]

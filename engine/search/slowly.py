"""What soups leave under Larger than Life and rule files, which are beyond the search's kernels.

Looking at a generation costs far more than making it. So a soup leaps on to twice its age, and its
clusters are watched a generation at a time only if it has not grown much meanwhile. Its limits
count work and not seconds, so that a census is the same on any machine.
"""

from collections.abc import Generator
from contextlib import suppress

import numpy as np

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.evolution import LONGEST_PERIOD, Evolution
from engine.analysis.lasting import lasting_period, settled_since
from engine.analysis.nearness import clusters, groups
from engine.analysis.objects import Separator
from engine.analysis.things import Thing
from engine.cells.cells import Cells
from engine.search.soups import Ash, Recipe
from engine.supervisor import stage
from engine.universes.running import prepare

_LAST_GENERATION, _MOST_CELLS, _MOST_WORK = 2**17, 20_000, 2**26  # work is cells × generations
_WORK_A_LOOK = 10_000
_GAP = 8  # between clusters
_SECONDS = 20  # in case some piece explodes while it is tried alone


def ashes(recipe: Recipe, numbers: range) -> Generator[Ash, None, None]:
    for number in numbers:
        things, lifespan = things_left(recipe, number) or ([], -1)
        yield Ash(number, np.array([lifespan]), [(things, np.zeros(1, np.int32))] if things else [])


def things_left(recipe: Recipe, soup: int) -> tuple[list[Thing], int] | None:
    """Where they are, and the soup's lifespan, if it settles."""
    prepare(recipe.rule)
    evolution = Evolution(recipe.soup(soup), Deadline(_SECONDS))
    separator, age, work, before = Separator(evolution), 0, 0, 0
    with suppress(OutOfTimeError), stage(0, 0):
        while age < _LAST_GENERATION and work < _MOST_WORK:
            leap = min(max(age, 8), _MOST_WORK // 16 // max(before, 1))
            age += leap
            if not (cells := evolution.at(age)):
                return [], settled_since(evolution, [], age)
            if cells.population > _MOST_CELLS:
                break
            if age >= 64 and 4 * cells.population <= 5 * before:
                watch = min(2 * age, LONGEST_PERIOD)
                work += watch * (_WORK_A_LOOK + cells.population)
                period = _longest_period(evolution, age, watch)
                things = separator.separate(age, period, period) if period else None
                if things and lasting_period(evolution, things, age):
                    return things, settled_since(evolution, things, age)
            before = cells.population
            work += leap * before
    return None


def _longest_period(evolution: Evolution, age: int, watch: int) -> int | None:
    """If every cluster repeats by itself. Together they might take far longer to come round."""
    points, longest = evolution.at(age).points(), 1
    labels = clusters(points, _GAP, evolution.pattern.rule.reach)
    for group in sorted(groups(labels, labels >= 0), key=len, reverse=True):
        alone = evolution.of(Cells.from_points(points[group]), age)
        alone.extend(watch)
        if not alone.cycle:
            return None
        longest = max(longest, alone.cycle.period)
    return longest

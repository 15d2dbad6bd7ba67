"""Ways to make a target from gliders, for the engine to check. The target is at generation 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.analysis.deadline import Deadline
from engine.analysis.nearness import clusters, groups
from engine.cells.cells import Cells
from engine.lazy import lazy
from engine.pattern import Pattern
from engine.solve.gliders.collisions import Batch, does_collide, samples, triples
from engine.solve.gliders.glider import (
    CELLS,
    ORIENTATIONS,
    PERIOD,
    Salvo,
    are_near,
    comes_from_afar,
    drawn,
    gliders_among,
)
from engine.solve.gliders.shapes import endings_of, salvo_of, shapes_of
from engine.solve.gliders.table import known, stored
from engine.solve.gliders.window import ENDED_AT, SHAPE, Trials
from engine.universes.running import advance, open_universe, populations

CERTAIN_UP_TO = 2  # gliders
# By then what two gliders leave has long been repeating, or has outgrown any target for good.
HORIZON = 1024
_LEADS = range(3 * PERIOD, 16 * PERIOD, PERIOD)  # generations to show before gliders meet
_MOST_SAMPLED = 6  # gliders
_PAUSE = 120  # generations between the parts of a target, which most periods divide


@dataclass(frozen=True)
class Recipe:
    salvo: Salvo

    @lazy
    def start(self) -> int:
        """A generation to show it from, at which its gliders are well apart if they ever are."""
        starts = [min(glider.generation for glider in self.salvo) - lead for lead in _LEADS]
        pairs = list(combinations(self.salvo, 2))
        apart = (time for time in starts if not any(are_near(pair, time) for pair in pairs))
        return next(apart, starts[0])

    def checked(self, target: Pattern) -> Pattern | None:
        """The gliders at the start, if the engine agrees with all that is claimed for them."""
        gliders = drawn(self.salvo, self.start)
        is_sound = advance(gliders, -self.start).same_cells(target)
        return gliders if is_sound and comes_from_afar(self.salvo, self.start) else None


def recipes(target: Pattern, most: int, deadline: Deadline) -> Iterator[Recipe]:
    """If there is one with `CERTAIN_UP_TO` gliders or fewer, it comes before any with more."""
    free, pairs = gliders_among(target.cells), stored()[2]
    are_free = (
        [Recipe(free)] if CELLS * len(free) == target.population and len(free) <= most else []
    )
    yield from are_free if len(free) <= CERTAIN_UP_TO else ()
    if most >= 2:
        yield from _from_pairs(pairs, target, deadline)
    if most >= 3:
        yield from _among(known(most), target, deadline)
        yield from are_free
        yield from _part_by_part(target, most, deadline)
        if not _repeats(target):  # the table has only what does
            yield from _among(triples(pairs), target, deadline)
    if most >= 4:
        more = samples(pairs, min(most, _MOST_SAMPLED), seed=1)
        yield from _among(more, target, deadline)


def _from_pairs(pairs: Trials, target: Pattern, deadline: Deadline) -> Iterator[Recipe]:
    """By the engine alone, since finding none is a proof."""
    assert target.bounds
    fate, size = advance(target, HORIZON).population, sorted(target.bounds[2:])
    for pair in map(salvo_of, pairs):
        deadline.check()
        if fate not in populations(advance(drawn(pair, 0), HORIZON), 1) or not does_collide(pair):
            continue
        universe, seen = open_universe(drawn(pair, 0)), set()
        for generation in range(HORIZON):
            universe.advance_to(generation)
            view = universe.view()
            if not view.bounds:
                break
            if view.population == target.population and sorted(view.bounds[2:]) == size:
                if (shape := shapes_of(Pattern(view.cells()))[0]) in seen:
                    break
                seen.add(shape)
                yield from _aimed(pair, generation, target)


def _among(collisions: Iterable[Batch], target: Pattern, deadline: Deadline) -> Iterator[Recipe]:
    sought = shapes_of(target)
    for trials, patience in collisions:
        deadline.check()
        endings = endings_of(trials, patience, target.population, sought)
        for number in np.flatnonzero(np.isin(endings[:, SHAPE], sought)):
            deadline.check()
            yield from _aimed(salvo_of(trials[number]), int(endings[number, ENDED_AT]), target)


def _aimed(salvo: Salvo, end: int, target: Pattern) -> Iterator[Recipe]:
    """Each way to turn and move a salvo so that what it has made by `end` lies on the target."""
    start = min(glider.generation for glider in salvo)
    made, wanted = advance(drawn(salvo, start), end - start), shapes_of(target)[0]
    assert target.bounds
    for way, shape in zip(ORIENTATIONS, shapes_of(made), strict=False):
        if shape == wanted:
            x, y = (int(axis.min()) for axis in way.direction(*made.to_points().T))
            dx, dy = target.bounds.x - x, target.bounds.y - y
            yield Recipe([glider.reoriented(way).moved(dx, dy, -end) for glider in salvo])


def _repeats(target: Pattern) -> bool:
    alone = open_universe(target)
    alone.advance_to(_PAUSE)
    return alone.view().cells().at(0, 0) == target.cells.at(0, 0)


def _part_by_part(target: Pattern, most: int, deadline: Deadline) -> Iterator[Recipe]:
    """Objects that stand apart are made one after another, by gliders that miss those before."""
    points = target.to_points()
    labels = clusters(points, 2)
    parts = [Pattern(Cells.from_points(points[group])) for group in groups(labels, labels >= 0)]
    if not 1 < len(parts) <= most // 2:
        return
    choices = [list(_among(known(4), part, deadline)) for part in parts]

    def extended(before: Salvo, made: Pattern, left: frozenset[int]) -> Iterator[Recipe]:
        if not left:
            yield Recipe(before)
        for part in left:
            for recipe in choices[part]:
                deadline.check()
                wait = recipe.start // _PAUSE * _PAUSE
                salvo = [*(glider.moved(0, 0, wait) for glider in before), *recipe.salvo]
                if Recipe(salvo).checked(whole := made | parts[part]):
                    yield from extended(salvo, whole, left - {part})

    if all(choices) and sum(len(first.salvo) for first, *_ in choices) <= most:
        found = extended([], Pattern(), frozenset(range(len(parts))))
        yield from (recipe for recipe in found if len(recipe.salvo) <= most)

"""Questions that only running a pattern can answer. `Pattern` has a method for each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.analysis.deadline import Deadline
from engine.analysis.evolution import LONGEST_PERIOD, Evolution, without_idle_marks
from engine.analysis.nearness import clusters, groups
from engine.analysis.objects import MAX_CELLS, WIDEST_GAP, Separator, Sifted
from engine.analysis.things import Points, apgcode_in, cells_at, predict, with_states, wrapped
from engine.errors import LifeError, LimitError
from engine.pattern import Pattern
from engine.rules import Rule
from engine.rules.symmetry import SQUARE, symmetries
from engine.rules.turning import turned_states
from engine.universes.running import advance, require_generation
from engine.words import t, tn

_SWELLING, _LEAST_SWELLING = 20, 1000  # beyond so many times its cells, it is taken not to repeat
_LONGEST_AMID_CHAOS = 128  # the period of an object, where the whole shows none


def phases_of(pattern: Pattern, deadline: Deadline | None = None) -> list[Pattern]:
    """One period of it on the plane, or only the pattern itself if it does not repeat."""
    pattern = without_idle_marks(replace(pattern, rule=pattern.rule.on(None)))
    evolution = _walked(Evolution(pattern, deadline))
    return [
        replace(pattern, cells=evolution.at(age).compact(), generation=pattern.generation + age)
        for age in range(evolution.cycle.period if evolution.cycle else 1)
    ]


def apgcode_within(pattern: Pattern, generations: int) -> str | None:
    """That of the whole pattern, if it repeats so soon."""
    evolution = Evolution(pattern)
    evolution.extend(generations)
    return evolution.cycle and apgcode_in(pattern, evolution.cycle, evolution.points_at)


def objects_in(pattern: Pattern) -> list[Pattern]:
    if not pattern.population:
        return []
    things, rest = _sifted(_walked(Evolution(without_idle_marks(pattern))))
    parts = [thing.points(0) for thing in things]
    if len(rest):
        labels = clusters(rest[:, :2], 2, pattern.rule.reach)
        parts += [rest[group] for group in groups(labels, np.ones(len(rest), np.bool_))]
    parts = [wrapped(points, pattern.rule) for points in parts]
    parts.sort(key=lambda points: points[:, 1::-1].min(axis=0).tolist())
    return [Pattern(cells_at(part).compact(), pattern.rule, pattern.generation) for part in parts]


def canonical(pattern: Pattern) -> Pattern:
    """The form with the fewest cells, then the fewest rows, and then the earliest cells."""
    phases = phases_of(pattern)
    rule = phases[0].rule
    if not phases[0].cells:
        return Pattern(rule=rule)

    def rank(form: tuple[int, Points]) -> tuple[int, int, int, bytes]:
        flash, points = form
        return flash, len(points), points[-1, 1], points[:, [1, 0, 2]].astype(">i8").tobytes()

    forms = (
        (phase.generation % 2 if rule.strobes else 0, _at_origin(image, rule))
        for phase in phases
        for image in _images(with_states(phase.cells), rule)
    )
    flash, points = min(forms, key=rank)
    return Pattern(cells_at(points), rule, flash)


def rewound(pattern: Pattern, generations: int) -> Pattern:
    """Whatever repeats was once as it will be again. The answer is checked by running it."""
    if generations < 0:
        raise LifeError(t("a pattern cannot be rewound by a negative number: use `advance`"))
    pattern = replace(pattern, cells=without_idle_marks(pattern).cells)
    if not (require_generation(generations) and pattern.cells):
        return pattern
    evolution = _walked(Evolution(without_idle_marks(pattern)))
    if evolution.cycle and not pattern.rule.grid:
        laps, age = divmod(-generations, evolution.cycle.period)
        cells = evolution.at(age).moved(laps * evolution.cycle.dx, laps * evolution.cycle.dy)
    else:
        things, rest = _sifted(evolution)
        if len(rest):
            raise LifeError(t("only spaceships, oscillators and still lifes can be rewound"))
        cells = predict(things, -generations, pattern.rule)
    start = pattern.generation - generations
    earlier = replace(
        pattern, cells=cells.compact(), generation=max(start, start % evolution.stride)
    )
    is_inside = pattern.rule.world.contains(cells.bounds)
    if not (is_inside and advance(earlier, generations).counted == pattern.counted):
        raise LifeError(
            t(
                "it cannot be rewound by {generations}: something would be in the way",
                generations=generations,
            )
        )
    return earlier


def _walked(evolution: Evolution) -> Evolution:
    """Far enough to show any period that it has."""
    most = _SWELLING * evolution.populations[0] + _LEAST_SWELLING
    for age in range(32, LONGEST_PERIOD + 1, 32):
        if evolution.populations[-1] <= most and not evolution.cycle:
            evolution.extend(age)
    return evolution


def _sifted(evolution: Evolution) -> Sifted:
    period, longest = 1, _LONGEST_AMID_CHAOS
    if evolution.cycle:
        period = longest = evolution.cycle.period
    elif (trend := evolution.population_trend()) and not trend[1]:
        period, longest = trend[0], max(16 * trend[0], 32)  # cells may take longer to repeat
    if sifted := Separator(evolution, WIDEST_GAP).sift(0, period, longest):
        return sifted
    raise LimitError(
        tn(
            "the pattern is too large to part into objects: it may have {count} cell, and "
            "fewer if its period is over 10",
            "the pattern is too large to part into objects: it may have {count} cells, and "
            "fewer if its period is over 10",
            MAX_CELLS,
        )
    )


def _images(points: Points, rule: Rule) -> Iterator[Points]:
    """Turned and flipped in each way that makes no difference to what it does."""
    if not (rule.file and rule.states > 2):
        for matrix in symmetries(rule):
            yield np.column_stack([points[:, :2] @ matrix, points[:, 2]])
        return
    yield points
    for way in range(1, 8):
        if states := turned_states(rule, way % 4, way >= 4):
            yield np.column_stack([points[:, :2] @ SQUARE[way], np.take(states, points[:, 2])])


def _at_origin(points: Points, rule: Rule) -> Points:
    """In reading order, with its top left at (0, 0), or beside that to keep triangles upright."""
    x, y = points[:, :2].min(axis=0).tolist()
    points = points - (x - (x + y) % 2 * rule.is_triangular, y, 0)
    return points[np.lexsort(points[:, :2].T)]

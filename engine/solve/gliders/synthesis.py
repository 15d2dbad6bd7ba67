"""A synthesis: gliders that can come from far away, and leave an object and nothing else."""

from contextlib import suppress

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.errors import LifeError, LimitError
from engine.kernels.loading import load
from engine.pattern import Pattern, require_pattern
from engine.solve.answers import DEFAULT_SECONDS, Answer, require_seconds, searchable, within
from engine.words import t, tn

MAX_GLIDERS = 64
MAX_SIDE = 60


def find_synthesis(pattern: Pattern, gliders: int, seconds: float = DEFAULT_SECONDS) -> Answer:
    """At most so many gliders which, `generations` later, are exactly these cells where they are.

    There are so few collisions of two that `none` can be proved. More gliders can meet in endless
    ways, so then a search that finds nothing is `unknown`.
    """
    if not require_pattern(pattern).rule.is_life:
        raise LifeError(
            t("gliders are collided only in Conway's Life, and not in {rule}", rule=pattern.rule)
        )
    target = Pattern(pattern.counted.occupied, searchable(pattern.rule))
    most = within(t("the number of gliders"), gliders, 1, MAX_GLIDERS)
    if not target.bounds:
        raise LifeError(t("the pattern is empty, so there is nothing to build"))
    if max(size := target.bounds[2:]) > MAX_SIDE:
        raise LimitError(
            t(
                "the pattern is {width}×{height} cells, and one that is built from gliders may be "
                "at most {side}×{side}",
                width=size[0],
                height=size[1],
                side=MAX_SIDE,
            )
        )
    require_seconds(seconds)
    load("engine.solve.gliders")
    from engine.solve.gliders.recipes import CERTAIN_UP_TO, recipes

    deadline = Deadline(seconds)
    denial = tn(
        "there is no synthesis from at most {count} glider",
        "there is no synthesis from at most {count} gliders",
        most,
    )
    with suppress(OutOfTimeError):
        for recipe in recipes(target, most, deadline):
            if salvo := recipe.checked(target):
                used = len(recipe.salvo)
                return Answer(
                    "found", denial, salvo, -recipe.start, used <= CERTAIN_UP_TO + 1, used
                )
        if most <= CERTAIN_UP_TO:
            return Answer("none", denial)
    return Answer("unknown", denial)

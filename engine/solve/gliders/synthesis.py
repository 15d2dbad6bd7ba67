"""A synthesis: gliders that can come from far away, and leave an object and nothing else."""

from contextlib import suppress

from engine.errors import LifeError, LimitError
from engine.kernels.loading import load
from engine.pattern import Pattern, require_pattern
from engine.solve.answers import Answer, Deadline, OutOfTimeError, searchable, within

MAX_GLIDERS = 64
MAX_SIDE = 60


def find_synthesis(pattern: Pattern, gliders: int, seconds: float = 60) -> Answer:
    """At most so many gliders which, `generations` later, are exactly these cells where they are.

    There are so few collisions of two that `none` can be proved. More gliders can meet in endless
    ways, so then a search that finds nothing is `unknown`.
    """
    if not require_pattern(pattern).rule.is_life:
        raise LifeError(f"gliders are collided only in Conway's Life, and not in {pattern.rule}")
    target = Pattern(pattern.counted.occupied, searchable(pattern.rule))
    most = within("the number of gliders", gliders, 1, MAX_GLIDERS)
    if not target.bounds:
        raise LifeError("the pattern is empty, so there is nothing to build")
    if max(size := target.bounds[2:]) > MAX_SIDE:
        raise LimitError(
            f"the pattern is {size[0]:,}×{size[1]:,} cells, and one that is built from gliders "
            f"may be at most {MAX_SIDE}×{MAX_SIDE}"
        )
    load("engine.solve.gliders")
    from engine.solve.gliders.recipes import CERTAIN_UP_TO, recipes

    deadline = Deadline(seconds)
    bounds = f"synthesis from at most {most} glider{'s' * (most > 1)}"
    with suppress(OutOfTimeError):
        for recipe in recipes(target, most, deadline):
            if salvo := recipe.checked(target):
                used = len(recipe.salvo)
                return Answer(
                    "found", bounds, salvo, -recipe.start, used <= CERTAIN_UP_TO + 1, used
                )
        if most <= CERTAIN_UP_TO:
            return Answer("none", bounds)
    return Answer("unknown", bounds)

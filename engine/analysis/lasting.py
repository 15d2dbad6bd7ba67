"""Whether a pattern's objects will last undisturbed, and since when they have been all there is."""

import math
from itertools import combinations

from engine.analysis.evolution import FAR_AHEAD, LONGEST_PERIOD, Evolution
from engine.analysis.things import Thing, circumferences, predict
from engine.cells.cells import Cells


def lasting_period(evolution: Evolution, things: list[Thing], age: int) -> int | None:
    """Their period together, if none ever disturbs another. On a torus it is the whole board's."""
    rule, bounds = evolution.pattern.rule, evolution.at(age).bounds
    assert bounds
    cycles, sides = {thing.species.cycle for thing in things}, circumferences(rule)
    period = math.lcm(*(cycle.period for cycle in cycles))
    moves = {(dx * period // own, dy * period // own) for own, dx, dy in cycles}
    ends = (rule.grid.width, rule.grid.height) if rule.grid and not any(sides) else (0, 0)
    if any((dx and ends[0]) or (dy and ends[1]) for dx, dy in moves):
        return None  # a ship will meet a wall, or come back changed
    # After so many periods each ship is back from going round, and has drifted only the other way.
    steps = [(side, move[axis]) for axis, side in enumerate(sides) if side for move in moves]
    laps = math.lcm(*(side // math.gcd(side, step) for side, step in steps))
    drifts = {(0 if sides[0] else dx * laps, 0 if sides[1] else dy * laps) for dx, dy in moves}
    # Those that drift apart are watched until they have passed each other. Others soon repeat.
    wobble = rule.reach * (max(cycle.period for cycle in cycles) + 1)
    spread = max(bounds.width, bounds.height) + 4 * wobble
    rates = (max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in combinations(drifts, 2))
    far = period * laps if len(moves) > 1 else period
    if len(drifts) > 1:
        far += min(far * spread // min(rates), far * FAR_AHEAD)
    # In stages, so as not to follow for long whatever a collision sets off.
    for halvings in reversed(range((far // age + 1).bit_length())):
        later = age + (far >> halvings)
        if evolution.at(later) != predict(things, later, rule):
            return None
    if drifts != {(0, 0)} or laps == 1:
        return period
    # Ships that are evenly spaced take each other's places, and so the board repeats sooner.
    period, start = period * laps, predict(things, age, rule)
    for factor in range(2, max(*sides, LONGEST_PERIOD) + 1):
        while period % (factor * evolution.stride) == 0:
            if predict(things, age + period // factor, rule) != start:
                break
            period //= factor
    return period


def settled_since(evolution: Evolution, things: list[Thing], last: int, *guesses: int) -> int:
    """The age from which there is nothing but these things."""

    def has_settled(cells: Cells, age: int) -> bool:
        is_as_many = cells.population == sum(thing.population(age) for thing in things)
        return is_as_many and cells == predict(things, age, evolution.pattern.rule)

    return evolution.first(has_settled, last, *guesses)


def coming_round(evolution: Evolution, age: int) -> tuple[int, int]:
    """An age from which a finite grid repeats, and its period, however its edges are joined.

    It notes a run of generations, and then leaps by that run's length until it lands on one of
    them, so that a period of a million takes a few thousand looks.
    """
    length, has_begun = 8 * evolution.stride, False
    while True:
        seen: dict[int, int] = {}
        run = range(age, age + length, evolution.stride)
        for age in (*run, *range(run[-1] + length, run[-1] + length**2, length)):
            if (digest := hash(evolution.at(age).to_bytes())) in seen:
                if has_begun or age in run:
                    return seen[digest], age - seen[digest]
                # If the repeats began during the run, some leaps may have missed: note it again.
                age, has_begun = seen[digest], True
                break
            if age in run:
                seen[digest] = age
        else:
            length *= 2

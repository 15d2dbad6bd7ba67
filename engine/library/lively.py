"""A random rule that is worth watching: under it, a soup neither dies, freezes nor boils."""

import random

from engine.cells.random_fill import soup
from engine.geometry import centred
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import report
from engine.universes.running import advance

_GRID = centred(160, 120)
_TRIAL_GENERATIONS = 200
_LEAST_CHANGE, _MOST_CHANGE = 0.02, 0.25  # of the board, in twelve generations


def surprise(seed: int) -> Pattern:
    chance = random.Random(seed)
    while True:
        report()
        born = "".join(
            count for count in "2345678" if chance.random() < (0.7 if count == "3" else 0.3)
        )
        survives = "".join(count for count in "012345678" if chance.random() < 0.4)
        rule = Rule.parse(f"B{born}/S{survives}:T{_GRID.width},{_GRID.height}")
        start = Pattern(soup(_GRID, 0.4, seed), rule)
        if not rule.is_life and _is_lively(advance(start, _TRIAL_GENERATIONS)):
            return start


def _is_lively(pattern: Pattern) -> bool:
    """Most blinking debris is back as it was after twelve generations."""
    changed = (pattern.to_array() != advance(pattern, 12).to_array()).mean()
    return bool(_LEAST_CHANGE < changed < _MOST_CHANGE)

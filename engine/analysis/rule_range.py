"""The least and the greatest rule in which a pattern runs just as it does in its own.

A pattern only ever meets some of the 512 blocks, and a rule may do as it likes with the others.
A family of rules sorts blocks into *conditions* that it cannot tell apart, such as `B3` or `S2k`.
The least rule has the conditions that the pattern needs, and the greatest lacks only those that
would spoil it.
"""

from functools import cache, lru_cache
from typing import NotRequired, TypedDict

import numpy as np

from engine.analysis.neighbourhoods import neighbourhoods
from engine.analysis.things import BYTES_A_POINT, Points
from engine.rules import Rule, lifelike
from engine.supervisor import Lease, report

_PHASES_AT_ONCE = 64


class Rules(TypedDict):
    """The least rule and the greatest. A family is left out if none of its rules will do."""

    life_like: NotRequired[list[str]]
    isotropic: NotRequired[list[str]]


def rules_of(phases: list[Points], rule: Rule) -> Rules | None:
    met = {0}
    for start in range(0, len(phases), _PHASES_AT_ONCE):
        report()
        some = phases[start : start + _PHASES_AT_ONCE]
        with Lease(BYTES_A_POINT * sum(map(len, some))):
            met.update(np.flatnonzero(np.bincount(neighbourhoods(some).blocks)).tolist())
    rules = Rules()
    if life_like := _range(met, rule, with_letters=False):
        rules["life_like"] = life_like
    if isotropic := _range(met, rule, with_letters=True):
        rules["isotropic"] = isotropic
    return rules or None


def _range(met: set[int], rule: Rule, with_letters: bool) -> list[str] | None:
    conditions = _conditions(with_letters)
    needed = frozenset(conditions[block] for block in met if rule.table[block])
    spoiling = frozenset(conditions[block] for block in met if not rule.table[block])
    if needed & spoiling:
        return None
    return [_spelled(needed), _spelled(frozenset(conditions.values()) - spoiling)]


@cache
def _conditions(with_letters: bool) -> dict[int, str]:
    return {
        block | centre: f"{half}{count}{letter * with_letters}"
        for half, centre in (("B", 0), ("S", lifelike.CENTRE))
        for count, shapes in enumerate(lifelike.SHAPES)
        for letter, blocks in shapes.items()
        for block in blocks
    }


@lru_cache(maxsize=1024)
def _spelled(conditions: frozenset[str]) -> str:
    halves = (half + "".join(one[1:] for one in conditions if one[0] == half) for half in "BS")
    rule = lifelike.parse("/".join(halves))
    assert rule
    return rule.name

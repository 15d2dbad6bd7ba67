"""Generations: a cell that fails to survive passes through dying states before it is gone.

Only state 1 counts as a neighbour, and nothing is born where a cell is still dying.
"""

import re

from engine.errors import LifeError, LimitError
from engine.limits import MAX_STATES
from engine.rules import lifelike
from engine.rules.lifelike import LifeLike, for_many_states
from engine.words import t, tn

_SPELLINGS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        r"(?P<base>map(?:[a-z0-9+/]{6}|[a-z0-9+/]{22}|[a-z0-9+/]{86})(?:==)?)/(?P<states>[0-9]+)()",
        r"(?!map)(?P<base>[^/_]*[/_][^/_]*)[/_][cg]?(?P<states>[0-9]+)([hv]?)",
        r"g(?P<states>[0-9]+)(?P<base>b.*)()",
    )
]


def parse(name: str) -> tuple[LifeLike, int] | None:
    """The rule for state 1, under the whole rule's name, and the number of states."""
    match = next(filter(None, (spelling.fullmatch(name) for spelling in _SPELLINGS)), None)
    if not (match and (base := lifelike.parse(for_many_states(match["base"] + match[3])))):
        return None
    if not 2 <= (states := int(match["states"])) <= MAX_STATES:
        kind = LifeError if states < 2 else LimitError
        raise kind(
            tn(
                "bad rule {name}: a Generations rule has from 2 to {count} state",
                "bad rule {name}: a Generations rule has from 2 to {count} states",
                MAX_STATES,
                name=repr(name),
            )
        )
    if base.table[0]:
        raise LifeError(t("bad rule {name}: a Generations rule cannot have B0", name=repr(name)))
    halves = re.fullmatch("B(.*)/S(.*?)([HV]?)", base.name)
    name = f"{for_many_states(base.name)}/{states}"
    name = f"{halves[2]}/{halves[1]}/{states}{halves[3]}" if halves else name
    return base._replace(name=name), states

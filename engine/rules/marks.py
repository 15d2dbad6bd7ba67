"""History and Super: marks laid over a two-state rule. Odd states are alive, and even ones dead.

Only a wall changes what lives: nothing is born on it, and it kills the live cells beside it.
History has the first seven of Super's states.
"""

from typing import NamedTuple

STATES = {"History": 7, "Super": 26}
ENVELOPE, WALL = 2, 6
FIRST_WITHOUT_TRAIL, VANISHING = 13, 14


class Fate(NamedTuple):
    """What a state becomes if the rule says alive, if it says dead, and beside a wall."""

    alive: int
    dead: int
    beside_wall: int | None  # None if a wall makes no difference


def fate_of(state: int) -> Fate:
    """Under Super, a cell that is born in state 1 may take after its neighbours instead."""
    if state % 2:
        dead = 4 if state == 5 else state + 1 if state < FIRST_WITHOUT_TRAIL else 0
        return Fate(state, dead, 0 if state == 7 else dead)
    born = {4: 3, WALL: WALL, 8: 7}.get(state, 1)
    is_wiped = state == 8 or state >= VANISHING
    return Fate(born, 0 if state == VANISHING else state, 0 if is_wiped else None)

"""Renato Nobili's 32 states, 1994: von Neumann's, with junctions in which pulses can cross."""

from itertools import product

from engine.rules.tables.built_in import von_neumann, writing
from engine.rules.tables.built_in.von_neumann import (
    ARRIVING,
    EXCITED,
    GIVING,
    JUNCTION,
    LEAVING,
    ORDINARY,
    SPECIAL,
    pointing_in,
    pulse,
)
from engine.rules.tables.built_in.writing import EAST, NORTH, SIDES, SOUTH, WEST, Transitions
from engine.words import tc

_ABOUT = (
    "JvN29, except that pulses cross in a junction with two arrows in and two out, and that a\n"
    "junction with no arrow out keeps its pulse."
)
ACROSS, UPRIGHT, BOTH_WAYS = CROSSINGS = 29, 30, 31
STATES = [
    *von_neumann.STATES,
    *(
        writing.StateLook(name, "#d9b8ff", icon)
        for name, icon in (
            (
                tc("A state", "crossing, horizontal pulse"),
                "....... " * 2 + "####### " * 3 + "....... " * 2,
            ),
            (tc("A state", "crossing, vertical pulse"), "..###.. " * 7),
            (
                tc("A state", "crossing, two pulses"),
                "..###.. " * 2 + "####### " * 3 + "..###.. " * 2,
            ),
        )
    ),
]
# The junctions that pass a pulse to the cell which has them on each side.
GIVING_FROM = {side: [*GIVING, ACROSS if side % 2 else UPRIGHT, BOTH_WAYS] for side in SIDES}


def leading_out(side: int) -> list[int]:
    """Every arrow that can take a pulse from the junction."""
    arrows = range(ORDINARY, JUNCTION)
    return [arrow for arrow in arrows if (arrow - pointing_in(side, ORDINARY)) % EXCITED]


def _add_crossing(table: Transitions, state: int) -> None:
    for across, upright in product((EAST, WEST), (NORTH, SOUTH)):
        exits = {side: leading_out(side) for side in SIDES}
        outcomes = zip(product((0, EXCITED), repeat=2), (JUNCTION, *CROSSINGS), strict=True)
        for (from_upright, from_across), result in outcomes:
            exits[across] = [pointing_in(across, ORDINARY) + from_across]
            exits[upright] = [pointing_in(upright, ORDINARY) + from_upright]
            table.add(state, exits, result)


def _add_junction(table: Transitions, state: int) -> None:
    kept = JUNCTION if state in CROSSINGS else state
    shifted = JUNCTION + (LEAVING if (kept - JUNCTION) & ARRIVING else 0)
    von_neumann.add_destruction(table, state, SPECIAL)
    _add_crossing(table, state)
    every = {*range(len(STATES))}
    not_quiet = {side: sorted(every - {pointing_in(side, ORDINARY)}) for side in SIDES}
    for side in SIDES:
        table.add(state, {**not_quiet, side: [pulse(side, ORDINARY)]}, shifted + ARRIVING)
    for side in SIDES:
        table.add(state, {side: leading_out(side)}, shifted)
    table.add(state, {}, kept)


def text() -> str:
    table = Transitions(len(STATES))
    von_neumann.add_building(table)
    von_neumann.add_arrows(table, ORDINARY, SPECIAL, GIVING_FROM)
    von_neumann.add_arrows(table, SPECIAL, ORDINARY, GIVING_FROM)
    for state in range(JUNCTION, len(STATES)):
        _add_junction(table, state)
    return writing.rule_file("Nobili32", _ABOUT, table, STATES)

"""Tim Hutton's 32 states, 2008: Nobili's, changed so that a single wire can build and retract.

The last arrow of a wire turns special to mark the end of a train of pulses. What the train builds
is turned to suit the wire's direction.
"""

from itertools import combinations, product
from typing import TypeAlias

from engine.rules.tables.built_in import nobili, von_neumann, writing
from engine.rules.tables.built_in.nobili import ACROSS, BOTH_WAYS, GIVING_FROM, UPRIGHT
from engine.rules.tables.built_in.von_neumann import (
    DIRECTIONS,
    EMPTY,
    EXCITED,
    JUNCTION,
    ORDINARY,
    SPECIAL,
    pointing_in,
    pulse,
)
from engine.rules.tables.built_in.writing import EAST, NORTH, SIDES, SOUTH, WEST, Transitions

_ABOUT = "Nobili32, except that one wire of ordinary arrows can build any cell and then retract."
_PRECEDENCE = WEST, SOUTH, EAST, NORTH  # among pulses into the same cell
_ON, _LEFT, _BACK, _RIGHT = range(4)
_UNFINISHED = range(1, ORDINARY)
_Outcome: TypeAlias = int | tuple[int, int]  # a state, or a kind of arrow and its turn from a pulse
# What each stage of building becomes after an ordinary pulse, a special one, and neither. Where no
# working wire leads, here and below, the outcomes are those that Golly gives.
_BUILDING: list[tuple[_Outcome, _Outcome, int]] = [
    (1, (ORDINARY, _ON), EMPTY),
    (3, 2, 2),
    (5, 4, 4),
    (7, 6, 6),
    ((ORDINARY, _BACK), 8, 8),
    ((SPECIAL, _ON), (ORDINARY, _RIGHT), 7),
    ((SPECIAL, _BACK), (SPECIAL, _LEFT), 17),
    (JUNCTION, (SPECIAL, _RIGHT), 15),
    ((ORDINARY, _LEFT), (ORDINARY, _ON), 8),
]


def _built(outcome: _Outcome, side: int) -> int:
    if isinstance(outcome, int):
        return outcome
    return outcome[0] + (pointing_in(side, 0) + outcome[1]) % 4


def _add_building(table: Transitions) -> None:
    """With pulses of both kinds, the outcome is the ordinary one's, turned to suit the first."""
    for state, (if_ordinary, if_special, if_quiet) in enumerate(_BUILDING):
        if_both = (JUNCTION, _ON) if if_ordinary == (SPECIAL, _ON) else if_ordinary
        for number, side in enumerate(_PRECEDENCE, 1):
            table.add(state, {side: [pulse(side, ORDINARY)]}, _built(if_ordinary, side))
            for later in _PRECEDENCE[number:]:
                both = {side: [pulse(side, SPECIAL)], later: [pulse(later, ORDINARY)]}
                table.add(state, both, _built(if_both, side))
        for side in _PRECEDENCE:
            table.add(state, {side: [pulse(side, SPECIAL)]}, _built(if_special, side))
        table.add(state, {}, if_quiet)


def _add_ordinary(table: Transitions, at_rest: int, ahead: int) -> None:
    """One is withdrawn as the cell ahead of it is finished."""
    excited, specials = at_rest + EXCITED, range(SPECIAL, SPECIAL + 4)
    for state, finishing in ((at_rest, 5), (excited, 4)):
        von_neumann.add_destruction(table, state, SPECIAL)
        for side in (side for side in SIDES if side != ahead):
            fed = {side: [pulse(side, ORDINARY), *GIVING_FROM[side]]}
            table.add(state, {**fed, ahead: [finishing, 8, *specials]}, EMPTY)
            table.add(state, {**fed, ahead: [7]}, 1 if state == excited else excited)
            table.add(state, fed, excited)
    table.add(excited, {ahead: [7]}, EMPTY)
    table.add(excited, {ahead: range(4)}, excited + SPECIAL - ORDINARY)
    table.add(excited, {}, at_rest)


def _add_end_of_train(table: Transitions, state: int, ahead: int) -> None:
    """An excited special arrow, ahead of which a cell is being built or has yet to be."""
    ordinary, early, late = state - SPECIAL + ORDINARY, _UNFINISHED[:4], _UNFINISHED[4:]
    behind = [side for side in SIDES if side != ahead]
    for side in behind:
        table.add(state, {side: [pulse(side, ORDINARY)], ahead: early}, ordinary)
        table.add(state, {side: [pulse(side, ORDINARY)], ahead: late}, EMPTY)
        table.add(state, {side: [pulse(side, SPECIAL)], ahead: [EMPTY]}, state)
    for side in behind:
        table.add(state, {side: [pointing_in(side, ORDINARY)], ahead: early}, state)
        table.add(state, {side: [pointing_in(side, ORDINARY)], ahead: late}, ordinary - EXCITED)
    table.add(state, {ahead: [EMPTY]}, state - EXCITED)


def _add_crossing(table: Transitions, state: int, around: dict[int, list[int]]) -> None:
    """It takes every ordinary pulse, if its neighbours are among these."""
    for sides in [*product((EAST, WEST), (NORTH, SOUTH)), *([side] for side in SIDES)]:
        pulses = {side: [pulse(side, ORDINARY)] for side in sides}
        if all(pulses[side][0] in around.get(side, pulses[side]) for side in sides):
            result = BOTH_WAYS if len(sides) == 2 else ACROSS if sides[0] % 2 else UPRIGHT
            table.add(state, around | pulses, result)
    table.add(state, around, JUNCTION)


def _add_crossings(table: Transitions) -> None:
    """Any two arrows in and two out make one. One that holds a pulse needs no such arrows."""
    for state in (JUNCTION, *nobili.CROSSINGS):
        von_neumann.add_destruction(table, state, SPECIAL)
    for inputs in combinations(SIDES, 2):
        around = {side: nobili.leading_out(side) for side in SIDES}
        around |= {side: [*range(pointing_in(side, ORDINARY), JUNCTION, 4)] for side in inputs}
        _add_crossing(table, JUNCTION, around)
    for state in nobili.CROSSINGS:
        _add_crossing(table, state, {})


def text() -> str:
    table = Transitions(len(nobili.STATES))
    _add_building(table)
    for number, direction in enumerate(DIRECTIONS):
        _add_ordinary(table, ORDINARY + number, direction)
        _add_end_of_train(table, SPECIAL + EXCITED + number, direction)
    von_neumann.add_arrows(table, SPECIAL, ORDINARY, GIVING_FROM)
    _add_crossings(table)
    von_neumann.add_junctions(table)
    return writing.rule_file("Hutton32", _ABOUT, table, nobili.STATES)

"""John von Neumann's 29 states, from the Theory of Self-Reproducing Automata, 1966."""

from itertools import chain

from engine.rules.tables.built_in import writing
from engine.rules.tables.built_in.writing import COMPASS, SIDES, StateLook, Transitions, opposite
from engine.words import tc

_ABOUT = (
    "Arrows carry pulses, and junctions join, delay and split them. Pulses into an empty cell\n"
    "spell out what it becomes. A pulse of the other kind destroys an arrow."
)
EMPTY, ORDINARY, SPECIAL, JUNCTION = 0, 9, 17, 25
EXCITED = 4  # added to an arrow
ARRIVING, LEAVING = 1, 2  # added to a junction
GIVING = [JUNCTION + LEAVING, JUNCTION + LEAVING + ARRIVING]
DIRECTIONS = writing.EAST, writing.NORTH, writing.WEST, writing.SOUTH
# The pulses that a cell under construction has had since the first, and those that finish it.
_UNFINISHED = "", "0", "1", "00", "01", "10", "11", "000"
_FINISHED = "0000", "0001", "001", "010", "011", "100", "101", "110", "111"

_OPEN_ARROW = "...#... ..###.. .##.##. ##...## ...#... ...#... ...#..."
_DIAMOND = "...#... ..###.. .#####. ####### .#####. ..###.. ...#..."
_SEED = "....... ....... ..###.. ..###.. ..###.. ....... ......."


def _arrows(side: int) -> list[StateLook]:
    way = COMPASS[side]
    return [
        StateLook(tc("An arrow", "ordinary {way}", way=way), "#4a6fd6", writing.ARROW, side),
        StateLook(
            tc("An arrow", "excited ordinary {way}", way=way), "#9dffb0", writing.ARROW, side
        ),
        StateLook(tc("An arrow", "special {way}", way=way), "#c23b4b", _OPEN_ARROW, side),
        StateLook(tc("An arrow", "excited special {way}", way=way), "#ffb3f0", _OPEN_ARROW, side),
    ]


STATES = [
    StateLook(tc("A state", "empty"), "#000000"),
    *(
        StateLook(tc("A state", "being built, {pulses}", pulses="1" + pulses), "#ff9f43", _SEED)
        for pulses in _UNFINISHED
    ),
    *chain.from_iterable(zip(*map(_arrows, DIRECTIONS), strict=True)),
    StateLook(tc("A state", "junction"), "#a88f32", _DIAMOND),
    StateLook(tc("A state", "junction, pulse arriving"), "#ffe14d", _DIAMOND),
    StateLook(tc("A state", "junction, pulse leaving"), "#7fe9ff", _DIAMOND),
    StateLook(tc("A state", "junction, two pulses"), "#ffffff", _DIAMOND),
]


def pointing_in(side: int, kind: int) -> int:
    return kind + DIRECTIONS.index(opposite(side))


def pulse(side: int, kind: int) -> int:
    return pointing_in(side, kind) + EXCITED


def add_building(table: Transitions) -> None:
    built = [*range(ORDINARY, ORDINARY + 4), *range(SPECIAL, SPECIAL + 4), JUNCTION]
    after = dict(zip(_FINISHED, built, strict=True)) | {p: n for n, p in enumerate(_UNFINISHED, 1)}
    stages = [(after[pulses], after[f"{pulses}0"], after[f"{pulses}1"]) for pulses in _UNFINISHED]
    for state, if_quiet, if_pulsed in [(EMPTY, EMPTY, after[""]), *stages]:
        for side in SIDES:
            table.add(state, {side: [pulse(side, ORDINARY), pulse(side, SPECIAL)]}, if_pulsed)
        table.add(state, {}, if_quiet)


def add_destruction(table: Transitions, state: int, enemy: int) -> None:
    for side in SIDES:
        table.add(state, {side: [pulse(side, enemy)]}, EMPTY)


def add_arrows(table: Transitions, kind: int, enemy: int, giving: dict[int, list[int]]) -> None:
    for at_rest, direction in enumerate(DIRECTIONS, kind):
        for state in (at_rest, at_rest + EXCITED):
            add_destruction(table, state, enemy)
            for side in (side for side in SIDES if side != direction):
                table.add(state, {side: [pulse(side, kind), *giving[side]]}, at_rest + EXCITED)
            table.add(state, {}, at_rest)


def add_junctions(table: Transitions) -> None:
    """One takes a pulse only when every ordinary arrow into it brings one."""
    for state in range(JUNCTION, len(STATES)):
        shifted = JUNCTION + (LEAVING if (state - JUNCTION) & ARRIVING else 0)
        add_destruction(table, state, SPECIAL)
        for side in SIDES:
            table.add(state, {side: [pointing_in(side, ORDINARY)]}, shifted)
        for side in SIDES:
            table.add(state, {side: [pulse(side, ORDINARY)]}, shifted + ARRIVING)
        table.add(state, {}, shifted)


def text() -> str:
    table = Transitions(len(STATES))
    add_building(table)
    add_arrows(table, ORDINARY, SPECIAL, dict.fromkeys(SIDES, GIVING))
    add_arrows(table, SPECIAL, ORDINARY, dict.fromkeys(SIDES, GIVING))
    add_junctions(table)
    return writing.rule_file("JvN29", _ABOUT, table, STATES)

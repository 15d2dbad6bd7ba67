"""John von Neumann's 29 states, from the Theory of Self-Reproducing Automata, 1966."""

from engine.rules.tables.built_in import writing
from engine.rules.tables.built_in.writing import COMPASS, SIDES, StateLook, Transitions, opposite

_ABOUT = (
    "Arrows carry pulses, and junctions join, delay and split them. Pulses into an empty cell\n"
    "spell out what it becomes. A pulse of the other kind destroys an arrow."
)
_EMPTY, _ORDINARY, _SPECIAL, _JUNCTION = 0, 9, 17, 25
_EXCITED = 4  # added to an arrow
_ARRIVING, _LEAVING = 1, 2  # added to a junction
_DIRECTIONS = writing.EAST, writing.NORTH, writing.WEST, writing.SOUTH
# The pulses that a cell under construction has had since the first, and those that finish it.
_UNFINISHED = "", "0", "1", "00", "01", "10", "11", "000"
_FINISHED = "0000", "0001", "001", "010", "011", "100", "101", "110", "111"

_OPEN_ARROW = "...#... ..###.. .##.##. ##...## ...#... ...#... ...#..."
_DIAMOND = "...#... ..###.. .#####. ####### .#####. ..###.. ...#..."
_SEED = "....... ....... ..###.. ..###.. ..###.. ....... ......."
_STATES = [
    StateLook("empty", "#000000"),
    *(StateLook(f"being built, 1{pulses}", "#ff9f43", _SEED) for pulses in _UNFINISHED),
    *(
        StateLook(f"{kind} {COMPASS[side]}", colour, icon, side)
        for kind, colour, icon in (
            ("ordinary", "#4a6fd6", writing.ARROW),
            ("excited ordinary", "#9dffb0", writing.ARROW),
            ("special", "#c23b4b", _OPEN_ARROW),
            ("excited special", "#ffb3f0", _OPEN_ARROW),
        )
        for side in _DIRECTIONS
    ),
    StateLook("junction", "#a88f32", _DIAMOND),
    StateLook("junction, pulse arriving", "#ffe14d", _DIAMOND),
    StateLook("junction, pulse leaving", "#7fe9ff", _DIAMOND),
    StateLook("junction, two pulses", "#ffffff", _DIAMOND),
]


def _pointing_in(side: int, kind: int) -> int:
    return kind + _DIRECTIONS.index(opposite(side))


def _pulse(side: int, kind: int) -> int:
    return _pointing_in(side, kind) + _EXCITED


def _add_building(table: Transitions) -> None:
    built = [*range(_ORDINARY, _ORDINARY + 4), *range(_SPECIAL, _SPECIAL + 4), _JUNCTION]
    after = dict(zip(_FINISHED, built, strict=True)) | {p: n for n, p in enumerate(_UNFINISHED, 1)}
    stages = [(after[pulses], after[f"{pulses}0"], after[f"{pulses}1"]) for pulses in _UNFINISHED]
    for state, if_quiet, if_pulsed in [(_EMPTY, _EMPTY, after[""]), *stages]:
        for side in SIDES:
            table.add(state, {side: [_pulse(side, _ORDINARY), _pulse(side, _SPECIAL)]}, if_pulsed)
        table.add(state, {}, if_quiet)


def _add_arrows(table: Transitions, kind: int, enemy: int) -> None:
    giving = [_JUNCTION + _LEAVING, _JUNCTION + _LEAVING + _ARRIVING]
    for at_rest, direction in enumerate(_DIRECTIONS, kind):
        for state in (at_rest, at_rest + _EXCITED):
            for side in SIDES:
                table.add(state, {side: [_pulse(side, enemy)]}, _EMPTY)
            for side in (side for side in SIDES if side != direction):
                table.add(state, {side: [_pulse(side, kind), *giving]}, at_rest + _EXCITED)
            table.add(state, {}, at_rest)


def _add_junctions(table: Transitions) -> None:
    """One takes a pulse only when every ordinary arrow into it brings one."""
    for state in range(_JUNCTION, len(_STATES)):
        shifted = _JUNCTION + (_LEAVING if (state - _JUNCTION) & _ARRIVING else 0)
        for side in SIDES:
            table.add(state, {side: [_pulse(side, _SPECIAL)]}, _EMPTY)
        for side in SIDES:
            table.add(state, {side: [_pointing_in(side, _ORDINARY)]}, shifted)
        for side in SIDES:
            table.add(state, {side: [_pulse(side, _ORDINARY)]}, shifted + _ARRIVING)
        table.add(state, {}, shifted)


def text() -> str:
    table = Transitions(len(_STATES))
    _add_building(table)
    _add_arrows(table, _ORDINARY, enemy=_SPECIAL)
    _add_arrows(table, _SPECIAL, enemy=_ORDINARY)
    _add_junctions(table)
    return writing.rule_file("JvN29", _ABOUT, table, _STATES)

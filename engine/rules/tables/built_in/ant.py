"""Christopher Langton's ant, 1986."""

from engine.rules.tables.built_in import writing
from engine.rules.tables.built_in.writing import COMPASS, SIDES, StateLook, Transitions, opposite

_ABOUT = (
    "An ant turns right on an empty cell and left on a filled one, flips it, and steps forward.\n"
    "Ants that step onto the same cell vanish."
)
_STATES = [
    StateLook("empty", "#000000"),
    StateLook("filled", "#5f86c9"),
    *(StateLook(f"ant facing {COMPASS[side]}", "#ffd23f", writing.ARROW, side) for side in SIDES),
    *(
        StateLook(f"ant facing {COMPASS[side]}, on filled", "#ff7a45", writing.ARROW, side)
        for side in SIDES
    ),
]


def _ant(ground: int, facing: int) -> int:
    return 2 + 4 * ground + facing % 4


def text() -> str:
    arriving = {side: [_ant(0, opposite(side) - 1), _ant(1, opposite(side) + 1)] for side in SIDES}
    absent = {side: sorted({*range(len(_STATES))} - {*arriving[side]}) for side in SIDES}
    table = Transitions(len(_STATES))
    for state in range(len(_STATES)):
        ground = state if state < 2 else int(state < _ant(1, 0))
        for side in SIDES:
            table.add(state, {**absent, side: arriving[side]}, _ant(ground, opposite(side)))
        table.add(state, {}, ground)
    return writing.rule_file("Langtons-Ant", _ABOUT, table, _STATES)

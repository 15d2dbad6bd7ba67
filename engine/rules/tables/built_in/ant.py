"""Christopher Langton's ant, 1986."""

from engine.rules.tables.built_in import writing
from engine.rules.tables.built_in.writing import COMPASS, SIDES, StateLook, Transitions, opposite
from engine.words import tc

_ABOUT = (
    "An ant turns right on an empty cell and left on a filled one, flips it, and steps forward.\n"
    "Ants that step onto the same cell vanish."
)
STATES = [
    StateLook(tc("A state", "empty"), "#000000"),
    StateLook(tc("A state", "filled"), "#5f86c9"),
    *(
        StateLook(tc("A state", "ant facing {way}", way=way), "#ffd23f", writing.ARROW, side)
        for side, way in enumerate(COMPASS)
    ),
    *(
        StateLook(
            tc("A state", "ant facing {way}, on filled", way=way), "#ff7a45", writing.ARROW, side
        )
        for side, way in enumerate(COMPASS)
    ),
]


def _ant(ground: int, facing: int) -> int:
    return 2 + 4 * ground + facing % 4


def text() -> str:
    arriving = {side: [_ant(0, opposite(side) - 1), _ant(1, opposite(side) + 1)] for side in SIDES}
    absent = {side: sorted({*range(len(STATES))} - {*arriving[side]}) for side in SIDES}
    table = Transitions(len(STATES))
    for state in range(len(STATES)):
        ground = state if state < 2 else int(state < _ant(1, 0))
        for side in SIDES:
            table.add(state, {**absent, side: arriving[side]}, _ant(ground, opposite(side)))
        table.add(state, {}, ground)
    return writing.rule_file("Langtons-Ant", _ABOUT, table, STATES)

"""Brian Silverman's WireWorld, 1987."""

from engine.rules.tables.built_in.writing import StateLook, rule_file
from engine.words import tc

_ABOUT = "A head becomes a tail, a tail becomes wire, and wire beside one or two heads a head."
STATES = [
    StateLook(tc("A state", "empty"), "#000000"),
    StateLook(tc("A state", "electron head"), "#b8ecff"),
    StateLook(tc("A state", "electron tail"), "#3d8bff"),
    StateLook(tc("A state", "wire"), "#a85a14"),
]


def text() -> str:
    anything, no_head = [f"any{n}" for n in range(8)], [f"quiet{n}" for n in range(7)]
    lines = ["@TABLE", "n_states:4", "neighborhood:Moore", "symmetries:permute"]
    lines += [f"var {name}={{0,1,2,3}}" for name in anything]
    lines += [f"var {name}={{0,2,3}}" for name in no_head]
    for transition in (
        [1, *anything, 2],
        [2, *anything, 3],
        [3, 1, *no_head, 1],
        [3, 1, 1, *no_head[1:], 1],
    ):
        lines.append(",".join(map(str, transition)))
    return rule_file("WireWorld", _ABOUT, "\n".join(lines), STATES)

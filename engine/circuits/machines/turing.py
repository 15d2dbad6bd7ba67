"""A Turing machine with two states and a short tape, whose table is a bank of switches."""

from itertools import product

from engine.annotations.phrasebook import noted
from engine.circuits.machines.assembly import Assembly, Story, bits_in_a_row
from engine.circuits.wiring import Bar
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t, tc, tn

SQUARES, FIRST_SQUARE = 8, 5
# For each state and symbol: whether to write 1, move right, go to state B, and halt.
ACTIONS = "writes", "right", "to_B", "halts"
_BUSY_BEAVER = {
    "A0": ["writes", "right", "to_B"],
    "A1": ["writes", "to_B"],
    "B0": ["writes"],
    "B1": ["writes", "right", "halts"],
}
_BAR_NAMES = {
    "head1": noted(tc("A label on a Turing machine", "head"), "turing"),
    "tape1": noted(tc("A label on a Turing machine", "tape"), "turing"),
    "B": noted(tc("A label on a Turing machine", "state B"), "turing"),
    "halted": noted(tc("A label on a Turing machine", "halted"), "turing"),
}
_REST = 60_000
_STORY = Story(
    whole=t(
        "A Turing machine. It starts as a busy beaver: of the programs of its size that halt, "
        "the one that runs longest."
    ),
    inputs=t("The program: for each state and symbol, what to write and where to go."),
    logic=t("Gates read the square under the head, and look up what the program says to do."),
    registers=t("Loops like this hold the tape, the head's place and the state."),
    clock=t("A long loop turns itself on and off. Each pulse makes the machine take one step."),
    display=tn(
        "The head, the state, and the tape of {count} square. It stops at either end.",
        "The head, the state, and the tape of {count} squares. It stops at either end.",
        SQUARES,
    ),
)


def build() -> Pattern:
    squares = range(1, SQUARES + 1)
    heads, tape = ([f"{part}{at}" for at in squares] for part in ("head", "tape"))
    # Registers start at 0, so the head's first place is kept the other way up.
    head = {at: f"head{at}" for at in squares} | {FIRST_SQUARE: "not _away"}
    lines = [
        f"_read = {' or '.join(f'{head[at]} and tape{at}' for at in squares)}",
        f"_runs = not halted and ({' or '.join(head.values())})",
        *(f"_{action} = {_looked_up(action)}" for action in ACTIONS),
        "next B = _runs and _to_B or not _runs and B",
        "next halted = halted or _runs and _halts",
        f"head{FIRST_SQUARE} = not _away",
    ]
    for at in squares:
        here = f"not halted and {head[at]}"
        lines.append(f"next tape{at} = {here} and _writes or not ({here}) and tape{at}")
        ways = {at - 1: "_right", at + 1: "not _right"}
        comes = [
            f"not halted and {head[one]} and {way}" for one, way in ways.items() if one in head
        ]
        is_here = " or ".join([*comes, f"halted and {head[at]}"])
        lines.append(
            f"next _away = not ({is_here})" if at == FIRST_SQUARE else f"next head{at} = {is_here}"
        )
    bars = {name: Bar(Rect(10 * at, 2, 6, 5)) for at, name in enumerate(heads)}
    bars |= bits_in_a_row(tape, row=1) | bits_in_a_row(["B", "halted"], row=2)
    machine = Assembly(lines, bars, _REST)
    for name, text in _BAR_NAMES.items():
        machine.name_bar(name, text)
    on = {f"{case}_{action}" for case, actions in _BUSY_BEAVER.items() for action in actions}
    return machine.pattern("turing", _STORY, seconds=1.5, on=on)


def _looked_up(action: str) -> str:
    """Whichever of its four switches belongs to the present state and symbol."""
    states, symbols = {"A": "not B", "B": "B"}, {"0": "not _read", "1": "_read"}
    return " or ".join(
        f"{state}{symbol}_{action} and {states[state]} and {symbols[symbol]}"
        for state, symbol in product(states, symbols)
    )

"""Spelling out the sections of a rule file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.words import tc

SIDES = NORTH, EAST, SOUTH, WEST = range(4)
COMPASS = (
    tc("The way that an ant or an arrow faces", "north"),
    tc("The way that an ant or an arrow faces", "east"),
    tc("The way that an ant or an arrow faces", "south"),
    tc("The way that an ant or an arrow faces", "west"),
)
SQUARE = "####### " * 7
ARROW = "...#... ..###.. .#####. ####### ..###.. ..###.. ..###.."


class StateLook(NamedTuple):
    name: str
    colour: str
    icon: str = SQUARE  # rows of # and ., with spaces between them
    turns: int = 0  # of the icon, clockwise


def opposite(side: int) -> int:
    return (side + 2) % 4


class Transitions:
    """For the von Neumann neighbourhood, with no symmetry."""

    def __init__(self, states: int) -> None:
        self._any = range(states)
        self._variables: dict[tuple[int, tuple[int, ...]], str] = {}
        self._lines: list[str] = []

    def add(self, state: int, around: Mapping[int, Iterable[int]], result: int) -> None:
        """`around` has the states that some of the sides must be in."""
        sides = [self._variable(side, tuple(around.get(side, self._any))) for side in SIDES]
        self._lines.append(",".join([str(state), *sides, str(result)]))

    def _variable(self, side: int, states: tuple[int, ...]) -> str:
        return self._variables.setdefault((side, states), f"v{len(self._variables)}")

    def __str__(self) -> str:
        head = [
            "@TABLE",
            f"n_states:{len(self._any)}",
            "neighborhood:vonNeumann",
            "symmetries:none",
        ]
        for (_, states), name in self._variables.items():
            head.append(f"var {name}={{{','.join(map(str, states))}}}")
        return "\n".join([*head, *self._lines])


def rule_file(name: str, about: str, table: object, states: Sequence[StateLook]) -> str:
    names = [f"{number} {state.name}" for number, state in enumerate(states)]
    colours = [
        " ".join(map(str, [number, *bytes.fromhex(state.colour[1:])]))
        for number, state in enumerate(states)
    ]
    sections = [[f"@RULE {name}", about], [str(table)], ["@NAMES", *names], ["@COLORS", *colours]]
    if any(state.icon != SQUARE for state in states):
        sections.append(["@ICONS", "XPM", *(f'"{line}"' for line in _picture(states[1:]))])
    return "\n\n".join(map("\n".join, sections)) + "\n"


def _picture(states: Sequence[StateLook]) -> list[str]:
    icons = [np.rot90([*map(list, state.icon.split())], -state.turns) for state in states]
    rows = ["".join(row) for icon in icons for row in icon]
    return [f"7 {len(rows)} 2 1", ". c #000000", "# c #FFFFFF", *rows]

"""A counter machine: states that take one from a register, and go one of two ways.

Each *step* of it asks one register, and can add one to several others on the way to the next
state. So a loop that empties one register into others takes a single step for each unit.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.annotations.program import Stage
from engine.programs.language import ProgramError
from engine.words import tn

MAX_STATES = 4000
# Registers that are not numbers. The first is always at zero. Adding to the others prints.
IDLE, UNIT, STOP = "(idle)", "(unit)", "(stop)"
_MOST_ADDS = 3  # in one step


class Way(NamedTuple):
    adds: tuple[str, ...]
    to: State


@dataclass(eq=False)
class State:
    """It has no `register` if the machine stops here. `more` is taken if that was not at zero."""

    line: int
    register: str | None = IDLE
    stage: Stage = Stage.WITHIN
    zero: Way | None = field(default=None, repr=False)
    more: Way | None = field(default=None, repr=False)


@dataclass(eq=False)
class Label:
    """A place in a listing."""


class Take(NamedTuple):
    """Goes on to the next instruction, unless the register was at zero."""

    state: State
    if_zero: Label


class Listing:
    """Instructions, one after another, which `states` folds into as few states as it can."""

    def __init__(self) -> None:
        self.line = 1
        self._code: list[str | Label | Take] = []  # a register to add to, a jump, or a state
        self._places: dict[Label, int] = {}
        self._count = 0

    def add(self, *registers: str) -> None:
        self._code += registers

    def take(self, register: str, if_zero: Label) -> None:
        self._code.append(Take(self._state(self.line, register), if_zero))

    def jump(self, label: Label) -> None:
        self._code.append(label)

    def place(self, label: Label | None = None) -> Label:
        self._places[label := label or Label()] = len(self._code)
        return label

    def mark(self, stage: Stage) -> None:
        """A state that does nothing but show where the program is."""
        register = IDLE if stage is Stage.BEGINS else None
        self._code.append(Take(self._state(self.line, register, stage), after := Label()))
        self.place(after)

    def states(self) -> list[State]:
        """Those that can be reached, in the order of the listing. The first is where it starts."""
        found: dict[int, list[State]] = {}
        waiting = [0]
        while waiting:
            if (at := waiting.pop()) in found:
                continue
            take = self._code[at]
            assert isinstance(take, Take)
            found[at] = [state := take.state]
            if state.register:
                state.zero = self._way(self._places[take.if_zero], found[at], waiting)
            if state.register not in (None, IDLE):
                state.more = self._way(at + 1, found[at], waiting)
        return [state for at in sorted(found) for state in found[at]]

    def _way(self, at: int, made: list[State], waiting: list[int]) -> Way:
        """To the next state, through idle ones if one step cannot do all the adding."""
        adds: list[str] = []
        while not isinstance(instruction := self._code[at], Take):
            if isinstance(instruction, Label):
                at = self._places[instruction]
            else:
                adds.append(instruction)
                at += 1
        waiting.append(at)
        way = Way((), instruction.state)
        for register in reversed(adds):
            if _must_wait(register, way):
                made.insert(1, idle := self._state(made[0].line, IDLE))
                idle.zero, way = way, Way((), idle)
            way = way._replace(adds=(register, *way.adds))
        return way

    def _state(self, line: int, register: str | None, stage: Stage = Stage.WITHIN) -> State:
        self._count += 1
        if self._count > MAX_STATES:
            raise ProgramError(
                line,
                tn(
                    "by here the machine needs more than {count} state",
                    "by here the machine needs more than {count} states",
                    MAX_STATES,
                ),
            )
        return State(line, register, stage)


def _must_wait(register: str, way: Way) -> bool:
    """A register does one thing in a step, and so does the printer."""
    busy = {*way.adds, way.to.register}
    both_print = register in (UNIT, STOP) and not busy.isdisjoint((UNIT, STOP))
    return register in busy or both_print or len(way.adds) == _MOST_ADDS

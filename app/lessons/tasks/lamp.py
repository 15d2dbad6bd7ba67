"""With `inputs` it is a logic gate. An input is switched off by erasing the given cells in it."""

from itertools import product
from string import ascii_uppercase
from typing import Annotated

import numpy as np
from msgspec import Meta

from app.lessons.tasks.kind import (
    Area,
    Attempt,
    Guide,
    Kind,
    Outline,
    Part,
    cells_of,
    count_outside,
)
from app.lessons.tasks.parts import PATTERNS, Name, parts_in
from app.lessons.text import counted
from app.protocol.classes import Verdict
from app.protocol.limits import MAX_LAMP
from engine.geometry import Rect, enclosing
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.supervisor import clock
from engine.universes import advance_until, open_universe

_SIGHT = 32  # cells round the lamp that are looked at
_CLEARANCE = 2  # cells round it that must be left empty
_ROOM_TO_AIM = 8  # cells round it that are shown, if no box says where to build


class LampTask(Kind, tag="lamp"):
    """Add `parts`, within any `area`, so that a live cell gets to the `lamp` in `generations`.

    With `inputs`, it must do so just for those in `lit`: "10" is the first on and the second off.
    """

    moment, uses_given = "start", True

    lamp: Area | None = None
    parts: dict[Name, Annotated[int, Meta(ge=0, le=20)]] = {}  # noqa: RUF012
    area: Area | None = None
    generations: Annotated[int, Meta(ge=1, le=1000)] = 200
    inputs: Annotated[tuple[Area, ...], Meta(max_length=3)] = ()
    lit: Annotated[tuple[Annotated[str, Meta(max_length=9)], ...], Meta(max_length=8)] = ()

    def words(self) -> tuple[str, str]:
        return "Light the lamp", "The lamp lights when any live cell gets into it."

    def lacks(self, given: Pattern) -> str:
        if given.rule != LIFE:
            return "the parts work only under Conway's rule, on the infinite plane"
        if not (self.lamp and any(self.parts.values())):
            return "give it a lamp, and at least one part"
        if max(self.lamp[2:]) > MAX_LAMP:
            return f"the lamp may be {MAX_LAMP} cells a side"
        if not all(given.cropped(area).population for area in self.inputs):
            return "draw something in each input, such as a glider"
        if self.inputs and not (self.lit and set(self.lit) <= set(self._cases)):
            return f"say for which inputs the lamp is lit, out of {', '.join(self._cases)}"
        return ""

    def guide(self, given: Pattern) -> Guide:
        assert self.lamp
        lamp = Rect(*self.lamp)
        places = ["inside the box"] if self.area else []
        if not self.area or lamp.grown(_CLEARANCE).overlap(Rect(*self.area)):
            places.append("at least two empty cells from the lamp")
        cases = ", or with ".join(map(_in_words, self.lit))
        when = f" with {cases}, and otherwise stay dark" if self.inputs else ""
        rules = [
            f"Put the parts {' and '.join(places)}, and change nothing else.",
            *["No two parts may touch."] * (sum(self.parts.values()) > 1),
            f"The lamp must light within {counted(self.generations, 'generation')}{when}.",
        ]
        outlines = [Outline("Lamp", self.lamp), *map(Outline, ascii_uppercase, self.inputs)]
        outlines += [Outline("", self.area)] if self.area else []
        parts = [Part(name, count, PATTERNS[name]) for name, count in self.parts.items() if count]
        room = Rect(*self.area) if self.area else lamp.grown(_ROOM_TO_AIM)
        view = enclosing([room, given.bounds, *(Rect(*one.area) for one in outlines)])
        return Guide(rules, outlines, parts=parts, view=view)

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        if problem := self._breach(given, board):
            return Verdict(False, problem)
        deadline = clock() + seconds
        for case in self._cases:
            trial = board
            for area, is_on in zip(self.inputs, case, strict=True):
                trial = trial if is_on == "1" else trial - given.cropped(area)
            is_lit = self._lights(trial, deadline)
            if is_lit != (case in self.lit or not self.inputs):
                return Verdict(False, _failure(case, is_lit))
        used = parts_in(cells_of(board - given)).total()
        praise = "It works for every input." if self.inputs else "The lamp lights."
        return Verdict(True, f"Yes! {praise} Press Play to see.", cost=used)

    @property
    def _cases(self) -> list[str]:
        """With every input on first, since that is the board that the pupil sees."""
        return ["".join(case) for case in product("10", repeat=len(self.inputs))]

    def _breach(self, given: Pattern, board: Pattern) -> str:
        assert self.lamp
        added = cells_of(board - given)
        if (given - board).population:
            return "Some of what you were given has been erased. Undo, or start again."
        if self.area and (outside := count_outside(self.area, added)):
            return f"You have {counted(outside, 'cell')} outside the box. Build only inside it."
        if count_outside(Rect(*self.lamp).grown(_CLEARANCE), added) < len(added):
            return "That is too close to the lamp. Leave two empty cells all round it."
        for name, count in parts_in(added).items():
            if name is None:
                return "Something that you added is not a whole part, or two parts are touching."
            if count > (allowed := self.parts.get(name, 0)):
                return f"You have used {counted(count, name)}, and were given {allowed or 'none'}."
        return ""

    def _lights(self, board: Pattern, deadline: float) -> bool:
        """Nothing travels over a cell a generation, so it need not look while all is far away."""
        assert self.lamp
        lamp, universe, age = Rect(*self.lamp), open_universe(board), 0
        first, last = (_SIGHT, _SIGHT), (_SIGHT + lamp.height - 1, _SIGHT + lamp.width - 1)
        while age <= self.generations:
            advance_until(universe, age, deadline, "checking that")
            near = np.argwhere(universe.view().cells().to_array(lamp.grown(_SIGHT)))
            gap = int(np.maximum(first - near, near - last).max(axis=1).min(initial=_SIGHT))
            if gap <= 0:
                return True
            age += gap
        return False


def _in_words(case: str) -> str:
    names = zip(ascii_uppercase, case, strict=False)
    return " and ".join(f"{name} {'on' if bit == '1' else 'off'}" for name, bit in names)


def _failure(case: str, is_lit: bool) -> str:
    outcome = "lights, and should not" if is_lit else "stays dark"
    advice = "Erase the inputs that are off, and play it" if "0" in case else "Press Play"
    when = f"With {_in_words(case)}, the" if case else "The"
    return f"Not yet. {when} lamp {outcome}. {advice} to see why."


KIND = LampTask

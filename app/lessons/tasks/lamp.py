"""With `inputs` it is a logic gate. An input is switched off by erasing the given cells in it."""

from functools import reduce
from itertools import product
from string import ascii_uppercase
from typing import Annotated

import numpy as np
from msgspec import Meta

from app.lessons.tasks.form import Box, Form, Lines, Number
from app.lessons.tasks.kind import (
    NOT_YET,
    PLAY_IT,
    UNDO,
    YES,
    Area,
    Attempt,
    Guide,
    Kind,
    Outline,
    Part,
    cells_of,
    count_outside,
)
from app.lessons.tasks.parts import PATTERNS, Name, parts_in, so_many
from app.protocol.classes import Verdict
from app.protocol.limits import MAX_LAMP
from engine.analysis import shown_name
from engine.geometry import Rect, enclosing
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.supervisor import clock
from engine.universes import advance_until, open_universe
from engine.words import joined, listed, t, tn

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

    form = Form(
        t("Light the lamp"),
        [
            Box("lamp", t("The lamp")),
            Box("area", t("Where they may build, if not anywhere")),
            Number("parts.glider", t("Gliders"), 1),
            Number("parts.block", t("Blocks"), 0),
            Number("parts.eater", t("Eaters"), 0),
            Number("parts.blinker", t("Blinkers"), 0),
            Number("parts.boat", t("Boats"), 0),
            Number("parts.beehive", t("Beehives"), 0),
            Number("generations", t("Generations")),
            Box("inputs", t("For a gate: up to three inputs, each round a glider")),
            Lines(
                "lit", t("For a gate: the inputs that light it, one a line. 10 is A on and B off.")
            ),
        ],
    )

    def words(self) -> tuple[str, str]:
        return t("Light the lamp"), t("The lamp lights when any live cell gets into it.")

    def lacks(self, given: Pattern) -> str:
        if given.rule != LIFE:
            return t("the parts work only under Conway's rule, on the infinite plane")
        if not (self.lamp and any(self.parts.values())):
            return t("give it a lamp, and at least one part")
        if max(self.lamp[2:]) > MAX_LAMP:
            return tn(
                "the lamp may be {count} cell a side",
                "the lamp may be {count} cells a side",
                MAX_LAMP,
            )
        if not all(given.cropped(area).population for area in self.inputs):
            return t("draw something in each input, such as a glider")
        if self.inputs and not (self.lit and set(self.lit) <= set(self._cases)):
            return t(
                "say for which inputs the lamp is lit, out of {cases}", cases=", ".join(self._cases)
            )
        return ""

    def guide(self, given: Pattern) -> Guide:
        assert self.lamp
        lamp = Rect(*self.lamp)
        apart = [t("No two parts may touch.")] * (sum(self.parts.values()) > 1)
        rules = [self._where(lamp), *apart, self._when()]
        outlines = [Outline(t("Lamp"), self.lamp), *map(Outline, ascii_uppercase, self.inputs)]
        outlines += [Outline("", self.area)] if self.area else []
        parts = [
            Part(shown_name(name), count, PATTERNS[name])
            for name, count in self.parts.items()
            if count
        ]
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
        praise = t("It works for every input.") if self.inputs else t("The lamp lights.")
        return Verdict(True, joined([YES, praise, PLAY_IT]), cost=used)

    @property
    def _cases(self) -> list[str]:
        """With every input on first, since that is the board that the pupil sees."""
        return ["".join(case) for case in product("10", repeat=len(self.inputs))]

    def _where(self, lamp: Rect) -> str:
        if not self.area:
            return t(
                "Put the parts at least two empty cells from the lamp, and change nothing else."
            )
        if not lamp.grown(_CLEARANCE).overlap(Rect(*self.area)):
            return t("Put the parts inside the box, and change nothing else.")
        return t(
            "Put the parts inside the box and at least two empty cells from the lamp, and "
            "change nothing else."
        )

    def _when(self) -> str:
        if not self.inputs:
            return tn(
                "The lamp must light within {count} generation.",
                "The lamp must light within {count} generations.",
                self.generations,
            )
        # Translators: {inputs} is such as "A on and B off", or several of those.
        return tn(
            "The lamp must light within {count} generation with {inputs}, and otherwise stay dark.",
            "The lamp must light within {count} generations with {inputs}, and otherwise stay "
            "dark.",
            self.generations,
            inputs=reduce(_either, map(_in_words, self.lit)),
        )

    def _breach(self, given: Pattern, board: Pattern) -> str:
        assert self.lamp
        added = cells_of(board - given)
        if (given - board).population:
            return joined([t("Some of what you were given has been erased."), UNDO])
        if self.area and (outside := count_outside(self.area, added)):
            return tn(
                "You have {count} cell outside the box. Build only inside it.",
                "You have {count} cells outside the box. Build only inside it.",
                outside,
            )
        if count_outside(Rect(*self.lamp).grown(_CLEARANCE), added) < len(added):
            return t("That is too close to the lamp. Leave two empty cells all round it.")
        for name, count in parts_in(added).items():
            if name is None:
                return t("Something that you added is not a whole part, or two parts are touching.")
            if count > (allowed := self.parts.get(name, 0)):
                return _too_many(so_many(name, count), allowed)
        return ""

    def _lights(self, board: Pattern, deadline: float) -> bool:
        """Nothing travels over a cell a generation, so it need not look while all is far away."""
        assert self.lamp
        lamp, universe, age = Rect(*self.lamp), open_universe(board), 0
        first, last = (_SIGHT, _SIGHT), (_SIGHT + lamp.height - 1, _SIGHT + lamp.width - 1)
        while age <= self.generations:
            advance_until(universe, age, deadline)
            near = np.argwhere(universe.view().cells().to_array(lamp.grown(_SIGHT)))
            gap = int(np.maximum(first - near, near - last).max(axis=1).min(initial=_SIGHT))
            if gap <= 0:
                return True
            age += gap
        return False


def _too_many(parts: str, allowed: int) -> str:
    if allowed:
        # Translators: {parts} is such as "2 gliders", and {allowed} is a number.
        return t("You have used {parts}, and were given {allowed}.", parts=parts, allowed=allowed)
    return t("You have used {parts}, and were given none.", parts=parts)


def _in_words(case: str) -> str:
    return listed(map(_input_in_words, ascii_uppercase, case))


def _input_in_words(letter: str, bit: str) -> str:
    if bit == "1":
        # Translators: An input of a logic gate, as in "With A on and B off, the lamp stays dark."
        return t("{letter} on", letter=letter)
    # Translators: An input of a logic gate, as in "With A on and B off, the lamp stays dark."
    return t("{letter} off", letter=letter)


def _either(first: str, second: str) -> str:
    # Translators: As in "The lamp must light with A on and B off, or with A off and B on".
    return t("{first}, or with {second}", first=first, second=second)


def _failure(case: str, is_lit: bool) -> str:
    if not case:
        outcome = t("The lamp stays dark.")
    elif is_lit:
        outcome = t("With {inputs}, the lamp lights, and should not.", inputs=_in_words(case))
    else:
        outcome = t("With {inputs}, the lamp stays dark.", inputs=_in_words(case))
    erase = t("Erase the inputs that are off, and play it to see why.")
    return joined([NOT_YET, outcome, erase if "0" in case else t("Press Play to see why.")])


KIND = LampTask

from typing import Annotated, Literal

from msgspec import Meta

from app.lessons.tasks.form import Box, Drawing, Form, Number, Options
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
    cells_of,
    count_outside,
)
from app.protocol.classes import Verdict
from app.protocol.limits import MAX_GIVEN_CELLS, MAX_LINK
from engine.links import parse
from engine.pattern import Pattern
from engine.supervisor import clock
from engine.universes import advance_until, advanced, open_universe
from engine.words import joined, t, tn


class ChangeTask(Kind, tag="change"):
    """Change at most so many `cells`, within any `area`, to reach the `goal` in `generations`."""

    moment, uses_given = "start", True

    cells: Annotated[int, Meta(ge=1, le=1000)]
    goal: Literal["dies", "survives", "target"] = "dies"
    generations: Annotated[int, Meta(ge=1, le=1000)] = 100
    target: Annotated[str, Meta(max_length=2 * MAX_LINK, description="A pattern")] = ""
    area: Area | None = None

    form = Form(
        t("Change a few cells"),
        [
            Number("cells", t("Most cells to change"), 2),
            Number("generations", t("Generations")),
            Options(
                "goal",
                t("Goal"),
                {
                    "dies": t("Everything dies"),
                    "survives": t("Something survives"),
                    "target": t("It becomes a target"),
                },
            ),
            Drawing("target", t("Draw the target"), only=("goal", "target")),
            Box("area", t("Where they may change, if not anywhere")),
        ],
    )

    def words(self) -> tuple[str, str]:
        titles = {
            "dies": t("Make it vanish"),
            "survives": t("Keep it alive"),
            "target": t("Hit the target"),
        }
        return titles[self.goal], t("Switch cells on or off, then press Play to see what happens.")

    def lacks(self, given: Pattern) -> str:
        if self.goal != "target":
            return "" if given.population else t("draw the pattern that pupils are to change")
        if not (self.target and 0 < parse(self.target).population <= MAX_GIVEN_CELLS):
            return tn(
                "give it a target of 1 to {count} cell",
                "give it a target of 1 to {count} cells",
                MAX_GIVEN_CELLS,
            )
        return ""

    def guide(self, given: Pattern) -> Guide:
        goal = {
            "dies": tn(
                "Everything must die within {count} generation.",
                "Everything must die within {count} generations.",
                self.generations,
            ),
            "survives": tn(
                "Something must be alive after {count} generation.",
                "Something must be alive after {count} generations.",
                self.generations,
            ),
            "target": tn(
                "It must become just the ringed cells within {count} generation.",
                "It must become just the ringed cells within {count} generations.",
                self.generations,
            ),
        }[self.goal]
        limit = tn("Change at most {count} cell.", "Change at most {count} cells.", self.cells)
        if self.area:
            limit = tn(
                "Change at most {count} cell inside the box.",
                "Change at most {count} cells inside the box.",
                self.cells,
            )
        return Guide(
            [limit, goal],
            [Outline("", self.area)] if self.area else [],
            sorted(cells_of(parse(self.target))) if self.goal == "target" else [],
        )

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        changed = cells_of(given) ^ cells_of(board)
        if len(changed) > self.cells:
            problem = tn(
                "You have changed {count} cell, and may change {most}.",
                "You have changed {count} cells, and may change {most}.",
                len(changed),
                most=self.cells,
            )
            return Verdict(False, joined([problem, UNDO]))
        if self.area and (outside := count_outside(self.area, changed)):
            problem = tn(
                "You have changed {count} cell outside the box.",
                "You have changed {count} cells outside the box.",
                outside,
            )
            return Verdict(False, joined([problem, UNDO]))
        is_met, outcome = self._outcome(board, seconds)
        if is_met:
            return Verdict(True, joined([YES, outcome, PLAY_IT]), cost=len(changed))
        advice = (
            t("Undo, and try another change.") if changed else t("Change a cell at generation 0.")
        )
        return Verdict(False, joined([NOT_YET, outcome, advice]))

    def _outcome(self, board: Pattern, seconds: float) -> tuple[bool, str]:
        if self.goal == "target":
            if (age := self._age_of_target(board, clock() + seconds)) is None:
                return False, tn(
                    "It does not become the target within {count} generation.",
                    "It does not become the target within {count} generations.",
                    self.generations,
                )
            later = tn(
                "It becomes the target after {count} generation.",
                "It becomes the target after {count} generations.",
                age,
            )
            return True, later if age else t("It is the target already.")
        if left := advanced(board, self.generations, seconds).population:
            return self.goal == "survives", tn(
                "At generation {generation} it has {count} live cell.",
                "At generation {generation} it has {count} live cells.",
                left,
                generation=self.generations,
            )
        return self.goal == "dies", tn(
            "Everything dies within {count} generation.",
            "Everything dies within {count} generations.",
            self.generations,
        )

    def _age_of_target(self, board: Pattern, deadline: float) -> int | None:
        target, universe = parse(self.target).counted, open_universe(board)
        for age in range(self.generations + 1):
            advance_until(universe, age, deadline)
            view = universe.view()
            if view.population == target.population and view.cells() == target:
                return age
        return None


KIND = ChangeTask

from typing import Annotated, Literal

from msgspec import Meta

from app.lessons.tasks.kind import Area, Attempt, Guide, Kind, Outline, cells_of, count_outside
from app.lessons.text import counted
from app.protocol.classes import Verdict
from app.protocol.limits import MAX_GIVEN_CELLS, MAX_LINK
from engine.links import parse
from engine.pattern import Pattern
from engine.supervisor import clock
from engine.universes import advance_until, advanced, open_universe


class ChangeTask(Kind, tag="change"):
    """Change at most so many `cells`, within any `area`, to reach the `goal` in `generations`."""

    moment, uses_given = "start", True

    cells: Annotated[int, Meta(ge=1, le=1000)]
    goal: Literal["dies", "survives", "target"] = "dies"
    generations: Annotated[int, Meta(ge=1, le=1000)] = 100
    target: Annotated[str, Meta(max_length=2 * MAX_LINK, description="A pattern")] = ""
    area: Area | None = None

    def words(self) -> tuple[str, str]:
        titles = {"dies": "Make it vanish", "survives": "Keep it alive", "target": "Hit the target"}
        return titles[self.goal], "Switch cells on or off, then press Play to see what happens."

    def lacks(self, given: Pattern) -> str:
        if self.goal != "target":
            return "" if given.population else "draw the pattern that pupils are to change"
        if not (self.target and 0 < parse(self.target).population <= MAX_GIVEN_CELLS):
            return f"give it a target of 1 to {MAX_GIVEN_CELLS:,} cells"
        return ""

    def guide(self, given: Pattern) -> Guide:
        time = counted(self.generations, "generation")
        goal = {
            "dies": f"Everything must die within {time}.",
            "survives": f"Something must be alive after {time}.",
            "target": f"It must become just the ringed cells within {time}.",
        }[self.goal]
        where = " inside the box" if self.area else ""
        return Guide(
            [f"Change at most {counted(self.cells, 'cell')}{where}.", goal],
            [Outline("", self.area)] if self.area else [],
            sorted(cells_of(parse(self.target))) if self.goal == "target" else [],
        )

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        changed = cells_of(given) ^ cells_of(board)
        if len(changed) > self.cells:
            problem = f"You have changed {len(changed):,} cells, and may change {self.cells:,}."
            return Verdict(False, f"{problem} Undo, or start again.")
        if self.area and (outside := count_outside(self.area, changed)):
            problem = f"You have changed {counted(outside, 'cell')} outside the box."
            return Verdict(False, f"{problem} Undo, or start again.")
        is_met, outcome = self._outcome(board, seconds)
        if is_met:
            return Verdict(True, f"Yes! {outcome} Press Play to see.", cost=len(changed))
        advice = "Undo, and try another change." if changed else "Change a cell at generation 0."
        return Verdict(False, f"Not yet. {outcome} {advice}")

    def _outcome(self, board: Pattern, seconds: float) -> tuple[bool, str]:
        time = counted(self.generations, "generation")
        if self.goal == "target":
            if (age := self._age_of_target(board, clock() + seconds)) is None:
                return False, f"It does not become the target within {time}."
            later = f"It becomes the target after {counted(age, 'generation')}."
            return True, later if age else "It is the target already."
        if left := advanced(board, self.generations, seconds).population:
            return self.goal == "survives", f"After {time} it has {counted(left, 'live cell')}."
        return self.goal == "dies", f"Everything dies within {time}."

    def _age_of_target(self, board: Pattern, deadline: float) -> int | None:
        target, universe = parse(self.target).counted, open_universe(board)
        for age in range(self.generations + 1):
            advance_until(universe, age, deadline, "checking that")
            view = universe.view()
            if view.population == target.population and view.cells() == target:
                return age
        return None


KIND = ChangeTask

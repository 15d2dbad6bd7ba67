from app.lessons.tasks.form import Form, Note, Number
from app.lessons.tasks.kind import EMPTY, Attempt, Guide, cells_of
from app.lessons.tasks.ringed import Ringed, difference
from app.protocol.classes import Verdict
from engine.errors import LifeError
from engine.pattern import Pattern
from engine.solve import find_parent
from engine.universes import advanced
from engine.words import joined, sentence, t, tn

_SEARCH_SECONDS = 2


class ParentTask(Ringed, tag="parent"):
    """Draw something else that turns into the step's pattern after so many `generations`."""

    form = Form(
        t("Find a parent"),
        [
            Number("generations", t("Generations back")),
            Note(t("Pupils see your cells as rings, and draw something that turns into them.")),
        ],
    )

    def words(self) -> tuple[str, str]:
        return t("Find a parent"), t("Life cannot be run backwards, but you can work backwards.")

    def remark(self, given: Pattern) -> str:
        try:
            answer = find_parent(given, self.generations, _SEARCH_SECONDS)
        except LifeError:  # the solver does not take this rule, or so large a question
            return ""
        if answer.pattern is None:
            unknown = t("The search for a solution did not finish.")
            outcome = sentence(answer.denial) if answer.result == "none" else unknown
            return joined([outcome, t("Pupils may be unable to solve this.")])
        if answer.pattern.same_cells(given):
            return t("This is its own parent, so pupils must find a larger one.")
        return tn(
            "Lifecast found a solution of {count} cell.",
            "Lifecast found a solution of {count} cells.",
            answer.pattern.population,
        )

    def guide(self, given: Pattern) -> Guide:
        rule = tn(
            "Draw a different shape that becomes exactly the ringed cells after {count} step.",
            "Draw a different shape that becomes exactly the ringed cells after {count} steps.",
            self.generations,
        )
        return Guide([rule], marks=sorted(cells_of(given)))

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        if not board.population:
            return Verdict(False, EMPTY)
        if board.same_cells(given):
            return Verdict(
                False, t("Those are the ringed cells themselves. Find a different shape.")
            )
        child = Pattern(advanced(board, self.generations, seconds), board.rule)
        if child.same_cells(given):
            return Verdict(True, t("Yes! That turns into the ringed cells."), cost=board.population)
        if child.at(0, 0).same_cells(given.at(0, 0)):
            return Verdict(
                False, t("Nearly! That makes the right shape in another place. Move it.")
            )
        wrong = difference(cells_of(given), cells_of(child))
        # Translators: {wrong} is such as "2 cells missing and 1 cell too many".
        problem = t("Not yet: what it becomes has {wrong}. Step it to see which.", wrong=wrong)
        return Verdict(False, problem)


KIND = ParentTask

from app.lessons.tasks.kind import EMPTY, Attempt, Guide, cells_of
from app.lessons.tasks.marking import Marking, difference
from app.lessons.text import counted
from app.protocol.classes import Verdict
from engine.errors import LifeError
from engine.pattern import Pattern
from engine.solve import find_parent
from engine.universes import advanced

_SEARCH_SECONDS = 2


class ParentTask(Marking, tag="parent"):
    """Draw something else that turns into the step's pattern after so many `generations`."""

    def words(self) -> tuple[str, str]:
        return "Find a parent", "Life cannot be run backwards, but you can work backwards."

    def remark(self, given: Pattern) -> str:
        try:
            answer = find_parent(given, self.generations, _SEARCH_SECONDS)
        except LifeError:  # the solver does not take this rule, or so large a question
            return ""
        if answer.pattern is None:
            return f"{answer} Pupils may be unable to solve this."
        if answer.pattern.same_cells(given):
            return "This is its own parent, so pupils must find a larger one."
        return f"Lifecast found a solution of {counted(answer.pattern.population, 'cell')}."

    def guide(self, given: Pattern) -> Guide:
        later = counted(self.generations, "step")
        rule = f"Draw a different shape that becomes exactly the ringed cells after {later}."
        return Guide([rule], marks=sorted(cells_of(given)))

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        if not board.population:
            return Verdict(False, EMPTY)
        if board.same_cells(given):
            return Verdict(False, "Those are the ringed cells themselves. Find a different shape.")
        child = Pattern(advanced(board, self.generations, seconds), board.rule)
        if child.same_cells(given):
            return Verdict(True, "Yes! That turns into the ringed cells.", cost=board.population)
        if child.at(0, 0).same_cells(given.at(0, 0)):
            return Verdict(False, "Nearly! That makes the right shape in another place. Move it.")
        wrong = difference(cells_of(given), cells_of(child))
        return Verdict(False, f"Not yet: what it becomes has {wrong}. Step it to see which.")


KIND = ParentTask

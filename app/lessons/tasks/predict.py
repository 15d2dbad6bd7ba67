from app.lessons.tasks.kind import Attempt, Guide, cells_of
from app.lessons.tasks.marking import Marking, difference
from app.lessons.text import counted
from app.protocol.classes import Verdict
from engine.pattern import Pattern
from engine.universes import advanced


class PredictTask(Marking, tag="predict"):
    """Mark the cells that will be alive so many `generations` after the step's pattern."""

    def words(self) -> tuple[str, str]:
        return "Predict what happens", "Count each cell's neighbours, and work out its fate."

    def guide(self, given: Pattern) -> Guide:
        later = counted(self.generations, "step")
        rule = f"The ringed cells are alive now. Fill every cell that is alive after {later}."
        return Guide([rule], marks=sorted(cells_of(given)))

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        truth = cells_of(Pattern(advanced(given, self.generations, seconds), given.rule))
        marked = cells_of(board)
        if marked == truth:
            return Verdict(True, "Yes! That is exactly what happens.", cost=len(marked))
        advice = "Count the rings round each cell that you filled."
        if truth - marked:
            advice = "Cells that stay alive need filling too, as do those that are born."
        return Verdict(False, f"Not yet: that has {difference(truth, marked)}. {advice}")


KIND = PredictTask

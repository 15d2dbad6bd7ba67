from app.lessons.tasks.form import Form, Note, Number
from app.lessons.tasks.kind import Attempt, Guide, cells_of
from app.lessons.tasks.ringed import Ringed, difference
from app.protocol.classes import Verdict
from engine.pattern import Pattern
from engine.universes import advanced
from engine.words import joined, t, tn


class PredictTask(Ringed, tag="predict"):
    """Mark the cells that will be alive so many `generations` after the step's pattern."""

    form = Form(
        t("Predict by marking cells"),
        [
            Number("generations", t("Generations ahead")),
            Note(
                t("Pupils see your cells as rings on an empty board, so Step gives nothing away.")
            ),
        ],
    )

    def words(self) -> tuple[str, str]:
        return t("Predict what happens"), t("Count each cell's neighbours, and work out its fate.")

    def guide(self, given: Pattern) -> Guide:
        rule = tn(
            "The ringed cells are alive now. Fill every cell that is alive after {count} step.",
            "The ringed cells are alive now. Fill every cell that is alive after {count} steps.",
            self.generations,
        )
        return Guide([rule], marks=sorted(cells_of(given)))

    def judge(self, attempt: Attempt) -> Verdict:
        given, board, seconds = attempt
        truth = cells_of(Pattern(advanced(given, self.generations, seconds), given.rule))
        marked = cells_of(board)
        if marked == truth:
            return Verdict(True, t("Yes! That is exactly what happens."), cost=len(marked))
        advice = t("Count the rings round each cell that you filled.")
        if truth - marked:
            advice = t("Cells that stay alive need filling too, as do those that are born.")
        # Translators: {wrong} is such as "2 cells missing and 1 cell too many".
        problem = t("Not yet: that has {wrong}.", wrong=difference(truth, marked))
        return Verdict(False, joined([problem, advice]))


KIND = PredictTask

from dataclasses import replace

from app.lessons.tasks.describing import describe
from app.lessons.tasks.fate import fate_of, leaves_a_ship
from app.lessons.tasks.form import Form, Note
from app.lessons.tasks.kind import (
    PLAY_IT,
    UNDO,
    YES,
    Attempt,
    Guide,
    Kind,
    cells_of,
)
from app.protocol.classes import Verdict
from engine.analysis import identify
from engine.formats import parse
from engine.geometry import centred, enclosing
from engine.pattern import Pattern
from engine.universes import advanced
from engine.words import joined, t, tn

_GLIDER = "#CXRLE Pos=-7,-7\nbo$2bo$3o!"
_CLEARANCE = 2  # cells around the glider, within which anything would already be touching it
_ITS_WAY = centred(10, 10)


class GliderTask(Kind, tag="stop-glider"):
    """Put something in a glider's way, so that nothing flies on."""

    moment, uses_given, brings_board = "drawn", True, True

    form = Form(
        t("Stop a glider"),
        [Note(t("Leave the board empty for a glider, or draw another spaceship."))],
    )

    def words(self) -> tuple[str, str]:
        return t("Stop the glider"), t("Draw something in its way, so that nothing flies on.")

    def lacks(self, given: Pattern) -> str:
        is_ship = identify(self.start(given), 1).kind == "spaceship"
        return "" if is_ship else t("leave the board empty, or draw only the spaceship to stop")

    def start(self, given: Pattern) -> Pattern:
        return given if given.population else replace(given, cells=parse(_GLIDER).cells)

    def guide(self, given: Pattern) -> Guide:
        rule = t("Leave the glider as it is, with two empty cells all round it.")
        return Guide([rule], view=enclosing([self.start(given).bounds, _ITS_WAY]))

    def judge(self, attempt: Attempt) -> Verdict:
        """The pupil may have let the glider fly a while before drawing."""
        given, board, seconds = attempt
        glider = Pattern(advanced(self.start(given), board.generation, seconds), board.rule)
        if problem := _disturbance(glider, board):
            return Verdict(False, problem)
        found = fate_of(board, seconds)
        if found.kind == "spaceship":
            return Verdict(False, t("Nothing stops the glider yet. Draw something in its path."))
        if found.kind not in ("dies", "settles"):
            return Verdict(False, joined([describe(found, board), t("Try something smaller.")]))
        if leaves_a_ship(found):
            advice = t("Press Play to see why, then move what you drew.")
            return Verdict(False, joined([t("Something still flies away in the end."), advice]))
        outcome = t("The glider is stopped, and nothing flies on.")
        if found.kind == "dies":
            outcome = t("The glider is stopped, and nothing at all is left.")
        praise = joined([YES, outcome, PLAY_IT])
        return Verdict(True, praise, cost=board.population - glider.population)


def _disturbance(glider: Pattern, board: Pattern) -> str:
    assert glider.bounds
    near, own = cells_of(board.cropped(glider.bounds.grown(_CLEARANCE))), cells_of(glider)
    if own < near:
        return tn(
            "Your drawing has {count} cell too close to the glider. Draw further along its path.",
            "Your drawing has {count} cells too close to the glider. Draw further along its path.",
            len(near - own),
        )
    if own == near:
        return ""
    if board.generation:
        return t(
            "By generation {generation} the glider is no longer in flight. Start again, and "
            "check as soon as you have drawn.",
            generation=board.generation,
        )
    return joined([t("Part of the glider has been erased."), UNDO])


KIND = GliderTask

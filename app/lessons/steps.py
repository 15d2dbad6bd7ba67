"""A *step* is what someone writes. Made ready, it is a *handout*, and pupils get its *brief*.

Lessons, a class's handouts and puzzles are all steps.
"""

from dataclasses import replace
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct

from app.lessons.tasks import Task
from app.lessons.tasks.kind import Guide
from app.lessons.text import one_line
from app.protocol.classes import Request, Title
from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_GIVEN_CELLS, MAX_HINTS, MAX_INSTRUCTIONS, MAX_NOTES, MAX_TITLE
from engine.annotations import recalled
from engine.cells import Cells
from engine.formats import writer_for
from engine.geometry import Rect, centred, enclosing
from engine.pattern import Pattern
from engine.words import Phrase, t, tn

# Translators: The title of a step that has no task: pupils are free to try things out.
UNTITLED = t("Explore")
_REACH = centred(2 * 10**9, 2 * 10**9)

Instructions: TypeAlias = Annotated[str, Meta(max_length=MAX_INSTRUCTIONS)]
Notes: TypeAlias = Annotated[str, Meta(max_length=MAX_NOTES)]
Minutes: TypeAlias = Annotated[int, Meta(ge=0, le=600)]
Par: TypeAlias = Annotated[int, Meta(ge=0, le=100_000)]
Hints: TypeAlias = Annotated[tuple[Instructions, ...], Meta(max_length=MAX_HINTS)]


class Step(Request):
    """`text` and `hints` are for pupils, and `notes` are for the teacher.

    `par` is the fewest cells or parts with which the task is known to be solved.
    """

    title: Title = ""
    text: Instructions = ""
    minutes: Minutes = 0
    notes: Notes = ""
    hints: Hints = ()
    par: Par | None = None
    pattern: Annotated[str, Meta(description="A pattern file's text, or a link")] | None = None
    task: Task | None = None


class Brief(Struct):
    """What pupils are told with a board. Its `task` has no `answer`."""

    title: str
    text: str
    rule: str
    task: dict[str, Any] | None
    guide: Guide | None
    hints: tuple[str, ...]
    par: int | None
    step: int | None
    withdrawn: bool


class Handout(Step, kw_only=True):
    """`step` is its place in the class's lesson, if it has one.

    `pattern` is there only if the task is judged by it. `edition` counts corrections of the board.
    """

    rule: str
    guide: Guide | None = None
    step: int | None = None
    withdrawn: bool = False
    edition: int = 0

    def __post_init__(self) -> None:
        if self.task and not self.guide:  # format 2 stored none
            self.guide = _guide_to(self.task, Pattern())

    def brief(self) -> Brief:
        if self.withdrawn:
            return Brief("", "", self.rule, None, None, (), None, self.step, True)
        task = msgspec.to_builtins(self.task, enc_hook=str) if self.task else {}
        shown = {name: value for name, value in task.items() if name != "answer"} or None
        if shown and self.guide and self.guide.choices:
            shown["choices"] = self.guide.choices
        extras = self.guide, self.hints, self.par, self.step
        return Brief(self.title, self.text, self.rule, shown, *extras, False)


def live_cells(board: Pattern) -> Pattern:
    """Without notes or History's marks, which are no part of an answer and may be of any size."""
    return Pattern(board.counted, board.rule.unmarked(), board.generation)


def from_the_start(board: Pattern) -> Pattern:
    return replace(live_cells(board), generation=0)


def rle_of(board: Pattern) -> str:
    return writer_for("rle")(board).decode()


def words_of(step: Step, board_name: str = "") -> tuple[str, str]:
    """Its title and instructions. Any that it lacks come from its task."""
    title, text = step.task.words() if step.task else (recalled(board_name[:MAX_TITLE]), "")
    own = step.text if isinstance(step.text, Phrase) else step.text.strip()
    return one_line(step.title) or one_line(title) or UNTITLED, own or text


def lack_of(task: Task | None, given: Pattern) -> str:
    """Why a step is not ready for pupils, if it is not."""
    if task and task.uses_given:
        if given.population > MAX_GIVEN_CELLS or not _REACH.contains(given.bounds):
            return tn(
                "this task's board may have {count} cell, near its middle",
                "this task's board may have {count} cells, near its middle",
                MAX_GIVEN_CELLS,
            )
        if given.rule.unmarked().states > 2 or given.rule.strobes:
            return t("this task needs a rule of two states, without B0")
        given = from_the_start(given)
    return task.lacks(given) if task else ""


def made_ready(step: Step, given: Pattern) -> tuple[Handout, Pattern]:
    """With the board that pupils start from."""
    task, kept = step.task, None
    if problem := lack_of(task, given):
        raise RefusalError(t("this step is not ready: {problem}", problem=problem))
    if task and task.uses_given:
        given = replace(given, cells=given.counted, rule=given.rule.unmarked(), generation=0)
        kept = rle_of(from_the_start(given))
    title, text = words_of(step, given.name)
    fields = msgspec.structs.asdict(step)
    fields.update(title=title, text=text, pattern=kept, guide=task and _guide_to(task, given))
    handout = Handout(**fields, rule=str(given.rule))
    return handout, task.start(given) if task else given


def _guide_to(task: Task, given: Pattern) -> Guide:
    guide = task.guide(given)
    guide.moment = task.moment
    if not guide.view and (guide.outlines or guide.marks):
        rects = [Rect(*outline.area) for outline in guide.outlines]
        cells = given.bounds if task.uses_given else None
        guide.view = enclosing([*rects, Cells.from_points(guide.marks).bounds, cells])
    return guide

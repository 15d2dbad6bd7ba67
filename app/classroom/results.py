"""A class's results as spreadsheets: one with a row for each pupil, and one for each answer."""

import re
from collections import defaultdict
from collections.abc import Sequence

from app.classroom.outline import ClassOutline
from app.classroom.spreadsheets import Field, Spreadsheet
from app.lessons.judging import as_shown
from app.lessons.steps import Handout
from app.lessons.tasks.kind import Question
from app.protocol.classes import Work
from app.storage.schema import AnswerRow
from engine.words import t, tc

_FRACTION = re.compile(r"-?\d*\.\d+")


def results_csv(outline: ClassOutline, answers: Sequence[AnswerRow], sheet: Spreadsheet) -> bytes:
    tasks = {number: one for number, one in enumerate(outline.handouts, 1) if one.task}
    counted = {number for number, one in tasks.items() if not one.withdrawn}
    given: defaultdict[tuple[int, int], list[AnswerRow]] = defaultdict(list)
    for answer in answers:
        given[answer.pupil, answer.handout].append(answer)
    rows: list[list[Field]] = [[tc("A pupil's, as a heading", "Name"), t("Tasks solved")]]
    for number, handout in tasks.items():
        columns = _columns(handout, None, [], outline.due_at, sheet)
        rows[0] += [f"{number}. {sheet.said(heading)}" for heading, _ in columns]
    for pupil in outline.pupils:
        work = {one.handout: one for one in pupil.work}
        solved = sum(work[number].solved for number in counted & work.keys())
        rows.append([sheet.text(pupil.shown_name), solved])
        for number, handout in tasks.items():
            own = given[pupil.number, number]
            columns = _columns(handout, work.get(number), own, outline.due_at, sheet)
            rows[-1] += [field for _, field in columns]
    return sheet.file(rows)


def answers_csv(outline: ClassOutline, answers: Sequence[AnswerRow], sheet: Spreadsheet) -> bytes:
    names = {pupil.number: sheet.text(pupil.shown_name) for pupil in outline.pupils}
    work = {(pupil.number, one.handout): one for pupil in outline.pupils for one in pupil.work}

    def row(one: AnswerRow) -> list[Field]:
        handout = outline.handouts[one.handout - 1]
        return [
            names[one.pupil],
            one.handout,
            sheet.text(handout.title),
            sheet.time_in_column(one.given_at),
            _yes(_is_late(one.given_at, outline.due_at)),
            sheet.text(_answer(handout, one, sheet)),
            _yes(one.solved),
            one.score,
            sheet.text(work[one.pupil, one.handout].comment),
        ]

    headings = [
        tc("A pupil's, as a heading", "Name"),
        tc("A heading in the results", "Handout"),
        tc("A heading in the results", "Title"),
        sheet.heading_of_times(tc("A heading in the results", "Given at")),
        tc("A heading in the results", "Late"),
        tc("A heading in the results", "Answer"),
        tc("A heading in the results", "Solved"),
        tc("A heading in the results", "Score"),
        tc("A heading in the results", "Comment"),
    ]
    return sheet.file(
        [headings, *(row(one) for one in answers if (one.pupil, one.handout) in work)]
    )


def _columns(
    handout: Handout,
    work: Work | None,
    answers: list[AnswerRow],
    due_at: int | None,
    sheet: Spreadsheet,
) -> list[tuple[str, Field]]:
    """Each heading, with what goes under it."""
    title = t("{title} (withdrawn)", title=handout.title) if handout.withdrawn else handout.title
    columns: list[tuple[str, Field]] = [
        (title, _outcome(work, due_at)),
        # Translators: How many times a pupil pressed Check.
        (tc("A heading in the results", "Checks"), work.checks if work else 0),
    ]
    if handout.task and handout.task.is_scored:
        columns.append((t("Best (generations)"), work.score if work else None))
    if isinstance(handout.task, Question):
        lines = (f"{_answer(handout, one, sheet)} ({sheet.time(one.given_at)})" for one in answers)
        columns.append((tc("A heading in the results", "Answers"), sheet.text("\n".join(lines))))
    return columns


def _outcome(work: Work | None, due_at: int | None) -> str:
    if work is None:
        return t("not opened")
    if _is_late(work.solved_at, due_at):
        return t("solved late")
    return t("solved") if work.solved else t("not solved")


def _answer(handout: Handout, given: AnswerRow, sheet: Spreadsheet) -> str:
    if handout.guide and handout.guide.asks == "number" and _FRACTION.fullmatch(given.answer):
        return given.answer.replace(".", sheet.decimal_mark)
    return sheet.said(as_shown(handout, given.answer))


def _is_late(time: int | None, due_at: int | None) -> bool:
    return bool(time and due_at and time > due_at)


def _yes(truth: bool) -> str:
    return t("yes") if truth else t("no")

"""A class's results as spreadsheets: one with a row for each pupil, and one for each answer."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TypeAlias

from app.classroom.outline import ClassOutline
from app.lessons.steps import Handout
from app.lessons.tasks.kind import Question
from app.protocol.classes import Work
from app.storage.schema import AnswerRow

Field: TypeAlias = str | int | None

_ANSWERS = ["Name", "Handout", "Title", "Given at", "Late", "Answer", "Solved", "Score", "Comment"]


def results_csv(outline: ClassOutline, answers: Sequence[AnswerRow]) -> bytes:
    tasks = {number: one for number, one in enumerate(outline.handouts, 1) if one.task}
    counted = {number for number, one in tasks.items() if not one.withdrawn}
    given: defaultdict[tuple[int, int], list[AnswerRow]] = defaultdict(list)
    for answer in answers:
        given[answer.pupil, answer.handout].append(answer)
    rows: list[list[Field]] = [["Name", "Tasks solved"]]
    for number, handout in tasks.items():
        rows[0] += [f"{number}. {name}" for name, _ in _columns(handout, None, [], outline.due_at)]
    for pupil in outline.pupils:
        work = {one.handout: one for one in pupil.work}
        solved = sum(work[number].solved for number in counted & work.keys())
        rows.append([_as_text(pupil.shown_name), solved])
        for number, handout in tasks.items():
            own = given[pupil.number, number]
            rows[-1] += [one for _, one in _columns(handout, work.get(number), own, outline.due_at)]
    return _csv(rows)


def answers_csv(outline: ClassOutline, answers: Sequence[AnswerRow]) -> bytes:
    names = {pupil.number: _as_text(pupil.shown_name) for pupil in outline.pupils}
    work = {(pupil.number, one.handout): one for pupil in outline.pupils for one in pupil.work}

    def row(one: AnswerRow) -> list[Field]:
        title, comment = (
            outline.handouts[one.handout - 1].title,
            work[one.pupil, one.handout].comment,
        )
        when = _time(one.given_at), _yes(_is_late(one.given_at, outline.due_at))
        result = _as_text(one.answer), _yes(one.solved), one.score
        return [names[one.pupil], one.handout, _as_text(title), *when, *result, _as_text(comment)]

    return _csv([_ANSWERS, *(row(one) for one in answers if (one.pupil, one.handout) in work)])


def _columns(
    handout: Handout, work: Work | None, answers: list[AnswerRow], due_at: int | None
) -> list[tuple[str, Field]]:
    """Each heading, with what goes under it."""
    outcome = "not opened" if work is None else "solved" if work.solved else "not solved"
    if work and _is_late(work.solved_at, due_at):
        outcome = "solved late"
    title = handout.title + " (withdrawn)" * handout.withdrawn
    columns: list[tuple[str, Field]] = [(title, outcome), ("Checks", work.checks if work else 0)]
    if handout.task and handout.task.is_scored:
        columns.append(("Best (generations)", work.score if work else None))
    if isinstance(handout.task, Question):
        lines = (f"{one.answer} ({_time(one.given_at)})" for one in answers)
        columns.append(("Answers", _as_text("\n".join(lines))))
    return columns


def _is_late(time: int | None, due_at: int | None) -> bool:
    return bool(time and due_at and time > due_at)


def _time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking it for a formula, a number or a truth."""
    is_safe = not text or (text[0].isalpha() and text.upper() not in ("TRUE", "FALSE"))
    return text if is_safe else f"'{text}"


def _csv(rows: Iterable[Sequence[Field]]) -> bytes:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel mangles accents

"""What a teacher hands out: a step of the ready lesson, or a board and a task of their own."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from app.classroom.joining import one_line
from app.classroom.tasks import board_for, has_own_board, words_for
from app.protocol.classes import Brief, LessonStep, NewHandout, Task
from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_TITLE
from engine.formats import parse
from engine.pattern import Pattern

UNTITLED = "Explore"

_STEPS = tomllib.loads(Path(__file__).with_name("lesson.toml").read_text("utf-8"))["steps"]


def _step(written: dict[str, Any]) -> LessonStep:
    task = msgspec.convert(written.get("task"), Task | None)
    title, text = words_for(task) if task else ("", "")
    return msgspec.convert({"title": title, "text": text} | written, LessonStep)


LESSON = list(map(_step, _STEPS))


def handout_for(asked: NewHandout, source: Pattern | None) -> tuple[Brief, Pattern]:
    if asked.step:
        return _from_lesson(asked, asked.step)
    if source is not None and has_own_board(asked.task):
        raise RefusalError("that task brings its own board, so it takes no `source`")
    board = board_for(asked.task) if source is None else source
    title, text = words_for(asked.task) if asked.task else (board.name[:MAX_TITLE], "")
    title = one_line(asked.title) or one_line(title) or UNTITLED
    return Brief(title, one_line(asked.text) or text, str(board.rule), asked.task), board


def _from_lesson(asked: NewHandout, number: int) -> tuple[Brief, Pattern]:
    if asked != NewHandout(step=number, after=asked.after):
        raise RefusalError("a `step` of the lesson brings its own board, task and words")
    if number > len(LESSON):
        raise RefusalError(f"the lesson has {len(LESSON)} steps")
    step, drawn = LESSON[number - 1], _STEPS[number - 1].get("pattern")
    board = parse(drawn) if drawn else board_for(step.task)
    return Brief(step.title, step.text, str(board.rule), step.task, number), board

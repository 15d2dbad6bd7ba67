"""A lesson as a document: reading one with errors that name the step, and writing its file.

A step that is malformed is refused. One that is only unfinished is kept, with its *problem*.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, TypeAlias

import msgspec
import tomli_w
from msgspec import Meta

from app.lessons.steps import Handout, Step, lack_of, made_ready, rle_of
from app.lessons.tasks import TYPES
from app.lessons.text import one_line
from app.lessons.wording import as_ours
from app.protocol.classes import Request, Title
from app.protocol.errors import Code, RefusalError, refusal_for
from app.protocol.limits import MAX_STEPS
from app.protocol.validation import problem_in
from engine import links
from engine.decoding import decoded
from engine.errors import LifeError
from engine.formats import unwrapped
from engine.pattern import Pattern
from engine.words import Phrase, message_of, t, tn

Read: TypeAlias = Callable[[str], Pattern]  # what opens a step's `pattern`

READY = "first-steps", "gliders", "computing"
_STEP = "[[steps]]"
_HEADING = t("A Lifecast lesson. Open it under Lessons, at /lessons on any Lifecast server.")


class Lesson(Request):
    """A lesson, which is its title and its steps."""

    title: Title = ""
    steps: Annotated[list[Step], Meta(max_length=MAX_STEPS)] = []  # noqa: RUF012


_BLANK = Step()


@contextmanager
def naming_step(number: int, title: object) -> Iterator[None]:
    def placed(problem: str) -> str:
        if not (title and isinstance(title, str)):
            return t("step {number}: {problem}", number=number, problem=problem)
        shown = title if isinstance(title, Phrase) else title[:60]
        return t("step {number} ({title}): {problem}", number=number, title=shown, problem=problem)

    try:
        yield
    except msgspec.ValidationError as error:
        problem = _mistake_in(error)
        if str(error).endswith("`$.task.type`"):
            problem = t("{problem}. Use one of {types}", problem=problem, types=", ".join(TYPES))
        raise RefusalError(placed(problem)) from None
    except (RefusalError, LifeError) as error:
        raise RefusalError(placed(message_of(error)), refusal_for(error).code) from None


def _mistake_in(error: msgspec.ValidationError) -> str:
    """With its place as a file spells it."""
    return problem_in(ValueError(str(error).replace("`$.", "`")))


def lesson_from(fields: object) -> Lesson:
    """From JSON or TOML that has been decoded."""
    steps = fields.get("steps") if isinstance(fields, dict) else None
    if isinstance(steps, list):
        if len(steps) > MAX_STEPS:
            raise RefusalError(
                tn("a lesson may have {count} step", "a lesson may have {count} steps", MAX_STEPS),
                Code.OVER_LIMIT,
            )
        for number, step in enumerate(steps, 1):
            with naming_step(number, isinstance(step, dict) and step.get("title")):
                msgspec.convert(step, Step)
    try:
        return msgspec.convert(fields, Lesson)
    except msgspec.ValidationError as error:
        raise RefusalError(
            t("that is not a lesson: {problem}", problem=_mistake_in(error))
        ) from None


def read_file(content: bytes) -> Lesson:
    text = re.sub("\r\n?", "\n", decoded(content))
    try:
        return _lesson_in(text)  # as it stands, so that its own no-break spaces are kept
    except RefusalError:
        if _STEP not in text:
            raise
    whole, *blocks = unwrapped(text)
    return _lesson_in(next((b for b in blocks if b.count(_STEP) == whole.count(_STEP)), whole))


def _lesson_in(text: str) -> Lesson:
    try:
        fields = tomllib.loads(text)
    except RecursionError:
        raise RefusalError(t("that is not a lesson file: it is nested too deeply")) from None
    except ValueError as error:
        raise RefusalError(_misprint(error, text)) from None
    if "steps" not in fields:
        raise RefusalError(t("that is not a lesson file: it has no [[steps]]"))
    return lesson_from(fields)


def _misprint(error: ValueError, text: str) -> str:
    line = re.search(r"at line (\d+)", str(error))
    lines = text.split("\n")[: int(line[1]) if line else None]
    number = sum(one.strip() == _STEP for one in lines)
    # Translators: {detail} comes from the reader of TOML files, and is in English.
    problem = t("it is not valid TOML: {detail}", detail=message_of(error)[:300])
    if number:
        return t("step {number}: {problem}", number=number, problem=problem)
    return t("that is not a lesson file: {problem}", problem=problem)


def file_of(lesson: Lesson, say: Callable[[str], str] = str) -> bytes:
    """Each step is written by itself, or short ones would be squeezed onto one line."""
    parts = [tomli_w.dumps({"title": say(lesson.title)} | ({} if lesson.steps else {"steps": []}))]
    for step in msgspec.to_builtins(lesson.steps, enc_hook=say):
        task = {name: value for name, value in (step["task"] or {}).items() if value is not None}
        fields = {name: value for name, value in step.items() if value != getattr(_BLANK, name)}
        fields.pop("task", None)
        parts.append("[[steps]]\n" + tomli_w.dumps(fields, multiline_strings=True))
        if task:
            parts.append(tomli_w.dumps({"steps": {"task": task}}, multiline_strings=True))
    return (f"# {one_line(say(_HEADING))}\n\n" + "\n".join(parts)).encode()


def given_of(step: Step, read: Read = links.parse) -> Pattern:
    return read(step.pattern) if step.pattern and step.pattern.strip() else Pattern()


def reviewed(step: Step, read: Read) -> tuple[Step, str]:
    """The step as it is to be kept, and its problem, if any. This is a job.

    A link gives way to its cells, since another server may have another library.
    """
    given = given_of(step, read)
    if step.pattern and step.pattern.startswith(("http://", "https://")):
        step = msgspec.structs.replace(step, pattern=rle_of(given))
    return step, lack_of(step.task, given)


def step_made_ready(lesson: Lesson, number: int, read: Read) -> tuple[Handout, Pattern]:
    """This is a job."""
    if not 1 <= number <= len(lesson.steps):
        raise RefusalError(
            tn("the lesson has {count} step", "the lesson has {count} steps", len(lesson.steps))
        )
    step = lesson.steps[number - 1]
    with naming_step(number, step.title):
        handout, start = made_ready(step, given_of(step, read))
    handout.step = number
    return handout, start


@cache
def built_in(folder: str, name: str) -> Lesson:
    path = Path(__file__).with_name(folder) / f"{name}.toml"
    return as_ours(read_file(path.read_bytes()))

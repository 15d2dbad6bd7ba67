"""The HTTP API's lessons. The docstrings appear in the OpenAPI description."""

from typing import Annotated, Any

from flask import Blueprint, url_for
from msgspec import Struct
from msgspec.structs import replace

from app.lessons.documents import Lesson, file_of, given_of, lesson_from, read_file
from app.lessons.shelf import Draft, Found, looked_over
from app.lessons.steps import Step, from_the_start, lack_of, made_ready, words_of
from app.lessons.tasks import FORMS
from app.lessons.tasks.kind import Guide
from app.protocol import limits
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LESSON_BYTES
from app.web.guards import count_new_session
from app.web.language import say
from app.web.links.reading import pasted
from app.web.routes.inputs import File, Job, integer, json_body, segment
from app.web.routes.typed import Created, Input, Text, typed
from app.web.services import services
from app.web.work import as_job
from engine.words import t

routes = Blueprint("lessons", __name__, url_prefix="/api/lessons")

_ANY_VERSION = -1
_KILOBYTES = MAX_LESSON_BYTES // 1024
_FIELDS = json_body(dict, _KILOBYTES)
_FOR_FORMS = {"limits": limits, "task_forms": FORMS}
routes.record_once(lambda state: state.app.jinja_env.globals.update(_FOR_FORMS))

Identifier = Annotated[str, segment("identifier")]
# Decoded in two stages, so that an error can name its step.
Written = Annotated[dict[str, Any], Input("body", "application/json", Lesson, _FIELDS.read)]
Version = Annotated[int, integer("version", _ANY_VERSION, _ANY_VERSION, 2**53)]


class LessonState(Struct):
    """A lesson. A reader's `id` and `url` are the shared ones.

    `problems` says for each step why it is not ready for pupils, and is empty for one that is.
    """

    id: str
    url: str
    share_id: str
    share_url: str
    play_id: str
    play_url: str
    version: int
    title: str
    steps: list[Step]
    problems: list[str]


class Review(Struct):
    title: str
    text: str
    problem: str = ""
    guide: Guide | None = None
    remark: str = ""


def _state(found: Found) -> LessonState:
    lesson, problems = found.draft
    return LessonState(
        id=found.id,
        url=url_for("pages.lesson", identifier=found.id, _external=True),
        share_id=found.share_id,
        share_url=url_for("pages.lesson", identifier=found.share_id, _external=True),
        play_id=found.play_id,
        play_url=url_for("pages.puzzle", identifier=f"{found.play_id}-1", _external=True),
        version=found.version,
        title=lesson.title,
        steps=lesson.steps,
        problems=problems,
    )


def _looked_over(lesson: Lesson, before: Draft | None = None) -> Draft:
    return as_job(lambda: looked_over(lesson, pasted, before))


def _created(lesson: Lesson) -> Created[LessonState]:
    count_new_session()
    found = services().school.shelf.create(_looked_over(lesson))
    return Created(_state(found), url_for(".state", identifier=found.id))


def _own(identifier: str) -> Found:
    found = services().school.shelf.find(identifier)
    found.require_editor()
    return found


@routes.post("")
@typed
def create(written: Written, _job: Job) -> Created[LessonState]:
    """Keep a new lesson."""
    return _created(lesson_from(written))


@routes.post("/files")
@typed
def open_file(content: File, _job: Job) -> Created[LessonState]:
    """Keep a new lesson, from its file."""
    if len(content) > 2 * MAX_LESSON_BYTES:
        raise RefusalError(t("that file is too large to be a lesson"), Code.TOO_LARGE)
    return _created(as_job(lambda: read_file(content)))


@routes.post("/reviews")
@typed
def review(step: Annotated[Step, json_body(Step, _KILOBYTES)], _job: Job) -> Review:
    """For pages. What a step that is being written still lacks, or else what pupils would get."""

    def look() -> Review:
        given = given_of(step, pasted)
        if problem := lack_of(step.task, given):
            return Review(*words_of(step), problem)
        handout, _ = made_ready(step, given)
        remark = step.task.remark(from_the_start(given)) if step.task else ""
        return Review(*words_of(step), guide=handout.guide, remark=remark)

    return as_job(look)


@routes.get("/<identifier>")
@typed
def state(identifier: Identifier) -> LessonState:
    """The lesson, by its `id` or its `share_id`, or a ready one by its name."""
    return _state(services().school.shelf.find(identifier))


@routes.put("/<identifier>")
@routes.patch("/<identifier>", endpoint="change")
@typed
def save(identifier: Identifier, written: Written, version: Version, _job: Job) -> LessonState:
    """Replace the title, the steps or both. With `version`, only if the lesson is still at that."""
    old, new = _own(identifier), lesson_from(written)
    lesson = replace(old.draft.lesson, **{name: getattr(new, name) for name in written})
    expected = None if version == _ANY_VERSION else version
    return _state(services().school.shelf.save(old, _looked_over(lesson, old.draft), expected))


@routes.delete("/<identifier>")
@typed
def delete(identifier: Identifier) -> None:
    """Delete the lesson. Its copies and its classes stay."""
    services().school.shelf.delete(_own(identifier))


@routes.get("/<identifier>/lesson.toml")
@typed
def file(identifier: Identifier) -> Text:
    """The lesson as one file, which any server opens."""
    lesson = services().school.shelf.find(identifier).draft.lesson
    return Text(file_of(lesson, say)).to_save_as(f"{say(lesson.title)} lesson.toml")

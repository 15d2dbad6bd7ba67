"""The HTTP API's classes. The docstrings appear in the OpenAPI description."""

from typing import Annotated

from flask import Blueprint, url_for
from msgspec.structs import asdict

from app.classroom.outline import ClassOutline, ClassState, handout_in, outline_of
from app.classroom.results import answers_csv, results_csv
from app.classroom.spreadsheets import Spreadsheet
from app.lessons.judging import as_shown
from app.lessons.steps import UNTITLED, Step
from app.lessons.text import one_line
from app.protocol.classes import (
    Answer,
    ClassChanges,
    Comment,
    Joined,
    Joining,
    NewClass,
    NewName,
    Reconnection,
    Slip,
)
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_TITLE
from app.storage.classes import Roster
from app.storage.schema import AnswerRow, ClassRow
from app.web.guards import count_new_session, visitor
from app.web.language import say, visitors_language
from app.web.routes.exports import qr_code_of
from app.web.routes.handouts import HandoutNumber, from_lesson, from_step
from app.web.routes.inputs import Job, Teacher, json_body, numbered
from app.web.routes.sessions import state_of
from app.web.routes.typed import Created, Csv, Svg, typed
from app.web.services import services
from engine.words import t

routes = Blueprint("classes", __name__, url_prefix="/api")

Pupil = Annotated[int, numbered("pupil")]


def _join_url(code: str) -> str:
    return url_for("pages.join", code=code, _external=True)


def _return_url(code: str) -> str:
    return url_for("pages.come_back", identifier=code, _external=True)


def _outline(row: ClassRow) -> ClassOutline:
    school = services().school
    return outline_of(
        school.store.roster(row), school.rooms.whereabouts(row.key), services().settings.class_days
    )


def _state(identifier: str) -> ClassState:
    outline = _outline(services().school.find(identifier))
    stills = dict(services().stills.of([pupil.watch_id for pupil in outline.pupils]))
    for pupil in outline.pupils:
        pupil.population = still.population if (still := stills.get(pupil.watch_id)) else None
    url = url_for("pages.wall", identifier=identifier, _external=True)
    return ClassState(id=identifier, url=url, join_url=_join_url(outline.code), **asdict(outline))


def _slip(roster: Roster, number: int) -> Slip:
    if not (number in roster.pupils and (code := roster.pupils[number].return_code)):
        raise RefusalError(t("that pupil has no slip"), Code.NOT_FOUND)
    return Slip(number, roster.shown_names[number], code, _return_url(code))


def _spreadsheet() -> Spreadsheet:
    """For the teacher's own region, since Mexico's differ from Spain's."""
    language = visitors_language()
    return Spreadsheet(language, language.region)


@routes.post("/classes")
@typed
def create(asked: Annotated[NewClass, json_body(NewClass)], _job: Job) -> Created[ClassState]:
    """Start a class, at the first step of a lesson or from a board. It keeps its own copy."""
    school, lesson = services().school, None
    if (asked.source is None) == (asked.lesson is None):
        raise RefusalError(t("give either `lesson` or `source`"))
    if asked.lesson is None:
        first = from_step(Step(), asked.source)
    else:
        lesson = school.shelf.find(asked.lesson).draft.finished()
        first = from_lesson(lesson, 1)
    title = one_line(lesson.title) if lesson else first.handout.title
    title = ": ".join(filter(None, [one_line(asked.name), "" if title == UNTITLED else say(title)]))
    identifier = school.create(title[:MAX_TITLE] or say(t("My class")), first, lesson)
    return Created(_state(identifier), url_for(".state", identifier=identifier))


@routes.post("/classes/join")
@typed
def join(asked: Annotated[Joining, json_body(Joining)]) -> Joined:
    """Join a class, or return with the same token or a return code. Gives the pupil's board."""
    board, code = services().school.join(asked, visitor(), count_new_session)
    state = asdict(state_of(services().hub.find(board)))
    return Joined(**state, return_code=code, return_url=_return_url(code))


@routes.get("/classes/<identifier>")
@typed
def state(teacher: Teacher) -> ClassState:
    """The class and its pupils."""
    return _state(teacher.id)


@routes.delete("/classes/<identifier>")
@typed
def delete(teacher: Teacher) -> None:
    """Delete the class, with its pupils' names, results and boards."""
    services().school.delete(teacher.row.key)


@routes.patch("/classes/<identifier>")
@typed
def change(teacher: Teacher, changes: Annotated[ClassChanges, json_body(ClassChanges)]) -> None:
    """Rename the class, open or close it, pace it, ask for attention, or see to its code."""
    services().school.update(teacher.row.key, changes)


@routes.patch("/classes/<identifier>/pupils/<pupil>")
@typed
def rename(teacher: Teacher, pupil: Pupil, asked: Annotated[NewName, json_body(NewName)]) -> None:
    """Rename a pupil."""
    services().school.rename(teacher.row.key, pupil, asked.name)


@routes.delete("/classes/<identifier>/pupils/<pupil>")
@typed
def remove(teacher: Teacher, pupil: Pupil) -> None:
    """Remove a pupil, with their name, results and boards."""
    services().school.remove(teacher.row.key, pupil)


@routes.post("/classes/<identifier>/pupils/<pupil>/reconnect")
@typed
def reconnect(teacher: Teacher, pupil: Pupil) -> Reconnection:
    """A code with which a pupil gets their boards back on another device."""
    code, expires_at = services().school.offer_reconnection(teacher.row.key, pupil)
    return Reconnection(code, _join_url(code), expires_at)


@routes.post("/classes/<identifier>/slips")
@typed
def slips(teacher: Teacher) -> list[Slip]:
    """Every pupil's way back. Any who has none is given one."""
    roster = services().school.slips(teacher.row.key)
    return [_slip(roster, number) for number in roster.pupils]


@routes.post("/classes/<identifier>/pupils/<pupil>/slip")
@typed
def replace_slip(teacher: Teacher, pupil: Pupil) -> Slip:
    """Replace a pupil's way back. The old one stops working, as do the devices that they used."""
    services().school.replace_slip(teacher.row.key, pupil)
    return _slip(services().school.store.roster(teacher.row), pupil)


@routes.get("/classes/<identifier>/pupils/<pupil>/qr.svg")
@typed
def slip_qr_code(teacher: Teacher, pupil: Pupil) -> Svg:
    """A QR code of a pupil's `return_url`."""
    return qr_code_of(_slip(services().school.store.roster(teacher.row), pupil).return_url)


@routes.put("/classes/<identifier>/pupils/<pupil>/handouts/<handout>/comment")
@typed
def comment(
    teacher: Teacher,
    pupil: Pupil,
    handout: HandoutNumber,
    asked: Annotated[Comment, json_body(Comment)],
) -> None:
    """Send a pupil a comment on their work, in place of any before."""
    services().school.comment(teacher.row.key, pupil, handout, asked.text)


@routes.get("/classes/<identifier>/pupils/<pupil>/handouts/<handout>/answers")
@typed
def answers(teacher: Teacher, pupil: Pupil, handout: HandoutNumber) -> list[Answer]:
    """All that a pupil has had checked for a handout, oldest first."""
    store, key = services().school.store, teacher.row.key
    rows, handouts = store.answers(key, pupil=pupil, handout=handout), store.handouts(key)

    def told(one: AnswerRow) -> Answer:
        shown = as_shown(handout_in(handouts[handout - 1]), one.answer)
        return Answer(pupil, handout, one.given_at, shown, one.solved, one.score)

    return list(map(told, rows)) if handouts else []


@routes.get("/classes/<identifier>/results.csv")
@typed
def results(teacher: Teacher) -> Csv:
    """Who has solved what, with their answers to questions."""
    given = services().school.store.answers(teacher.row.key)
    content = results_csv(_outline(teacher.row), given, _spreadsheet())
    return Csv(content).to_save_as(f"{teacher.row.title} results.csv")


@routes.get("/classes/<identifier>/answers.csv")
@typed
def all_answers(teacher: Teacher) -> Csv:
    """Every answer, boards included, and when it was given."""
    given = services().school.store.answers(teacher.row.key)
    content = answers_csv(_outline(teacher.row), given, _spreadsheet())
    return Csv(content).to_save_as(f"{teacher.row.title} answers.csv")


@routes.get("/classes/<identifier>/qr.svg")
@typed
def qr_code(teacher: Teacher) -> Svg:
    """A QR code of the class's `join_url`."""
    return qr_code_of(_join_url(teacher.row.code))

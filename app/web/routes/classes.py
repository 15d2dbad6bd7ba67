"""The HTTP API's classes. The docstrings appear in the OpenAPI description."""

from typing import Annotated

from flask import Blueprint, url_for
from msgspec.structs import asdict
from werkzeug.utils import secure_filename

from app.classroom import tasks
from app.classroom.lesson import LESSON, UNTITLED, handout_for
from app.classroom.outline import outline_of
from app.classroom.results import results_csv
from app.history.document import FORMAT, Head, new_session
from app.history.records import Records
from app.protocol import commands
from app.protocol.classes import (
    Brief,
    ClassChanges,
    ClassOutline,
    ClassState,
    Joining,
    LessonStep,
    NewClass,
    NewHandout,
    NewName,
    Reconnection,
    Verdict,
)
from app.protocol.errors import RefusalError
from app.protocol.messages import SCRATCH_RATE
from app.protocol.replies import SessionState
from app.storage.schema import ClassRow
from app.web.guards import count_new_session, visitor
from app.web.routes.exports import qr_code_of
from app.web.routes.inputs import Author, Editor, Job, Teacher, json_body, numbered
from app.web.routes.sessions import apply, state_of
from app.web.routes.typed import Created, Csv, Svg, typed
from app.web.services import services
from app.web.work import as_job, ready_to_run, snapshot_of
from engine.formats import parse

routes = Blueprint("classes", __name__, url_prefix="/api")

Pupil = Annotated[int, numbered("pupil")]


def _join_url(code: str) -> str:
    return url_for("pages.join", code=code, _external=True)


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


def _prepared(asked: NewHandout) -> tuple[Brief, Records]:
    count_new_session()
    source = None if asked.source is None else snapshot_of(services().hub.find(asked.source))

    def prepare() -> tuple[Brief, Records]:
        brief, board = handout_for(asked, source.pattern() if source else None)
        rate, paces = (source.rate, source.paces) if source else (SCRATCH_RATE, {})
        head = Head(FORMAT, title=brief.title, rate=rate, paces=paces)
        return brief, new_session(ready_to_run(board), head)

    return as_job(prepare)


@routes.post("/classes")
@typed
def create(asked: Annotated[NewClass, json_body(NewClass)], _job: Job) -> Created[ClassState]:
    """Start a class, whose pupils each get a copy of the source board as it is now."""
    brief, start = _prepared(NewHandout(source=asked.source))
    title = "My class" if brief.title == UNTITLED else brief.title
    identifier = services().school.create(title, brief, start)
    return Created(_state(identifier), url_for(".state", identifier=identifier))


@routes.post("/classes/join")
@typed
def join(asked: Annotated[Joining, json_body(Joining)]) -> SessionState:
    """Join a class, or return to it with the same token. Gives the pupil's latest board."""
    identifier = services().school.join(asked, visitor(), count_new_session)
    return state_of(services().hub.find(identifier))


@routes.get("/lesson")
@typed
def lesson() -> list[LessonStep]:
    """The steps of the ready lesson."""
    return LESSON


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
    """Rename the class, open or close it, ask for attention, or renew or replace its code."""
    services().school.update(teacher.row.key, changes)


@routes.post("/classes/<identifier>/handouts")
@typed
def hand_out(
    teacher: Teacher, asked: Annotated[NewHandout, json_body(NewHandout)], _job: Job
) -> None:
    """Give every pupil a new board. Their earlier ones stay."""
    services().school.hand_out(teacher.row.key, *_prepared(asked), asked.after)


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


@routes.get("/classes/<identifier>/results.csv")
@typed
def results(teacher: Teacher) -> Csv:
    """Who has solved what."""
    response = Csv(results_csv(_outline(teacher.row)))
    name = secure_filename(f"{teacher.row.title} results.csv")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@routes.get("/classes/<identifier>/qr.svg")
@typed
def qr_code(teacher: Teacher) -> Svg:
    """A QR code of the class's `join_url`."""
    return qr_code_of(_join_url(teacher.row.code))


@routes.post("/sessions/<identifier>/check")
@typed
def check(access: Editor, _job: Job) -> Verdict:
    """Check a pupil's board, as it is now, against its task. The result is kept."""
    brief, _ = services().school.handout_of(access)
    if brief.task is None:
        raise RefusalError("this board came with no task")
    snapshot, seconds = snapshot_of(access), services().settings.job_seconds

    def judge() -> tuple[Verdict, str | None]:
        verdict = tasks.check(brief, board := snapshot.pattern(), seconds)
        return verdict, None if verdict.score is None else tasks.seed_text(board)

    verdict, seed = as_job(judge)
    services().school.record(access, verdict, seed)
    return verdict


@routes.post("/sessions/<identifier>/best")
@typed
def load_best(access: Editor, author: Author, _job: Job) -> SessionState:
    """Load the seed that earned a pupil's best score into their board. It can be undone."""
    seed = services().school.best_seed(access)
    return apply(access, author, commands.Load(pattern=""), as_job(lambda: parse(seed)))


@routes.post("/sessions/<identifier>/restart")
@typed
def restart(access: Editor, author: Author, _job: Job) -> SessionState:
    """Load what was handed out into a board of a class. It can be undone."""
    _, start = services().school.handout_of(access)
    return apply(access, author, commands.Load(pattern=""), as_job(snapshot_of(start).pattern))


@routes.post("/sessions/<identifier>/handouts/<handout>")
@typed
def turn_to(access: Editor, handout: Annotated[int, numbered("handout")]) -> SessionState:
    """From any of a pupil's boards, their board for that handout."""
    return state_of(services().hub.find(services().school.turn_to(access, handout)))

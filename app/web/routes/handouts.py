"""A class's handouts, and pupils' work on them. The docstrings are in the OpenAPI description."""

from typing import Annotated, Any

from flask import Blueprint
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, replace

from app import commands
from app.classroom.handouts import Prepared
from app.classroom.handouts import numbered as handout_numbered
from app.classroom.outline import handout_in
from app.history.document import FORMAT, Head, new_session
from app.history.records import Records
from app.lessons.documents import READY, Lesson, built_in, given_of, step_made_ready
from app.lessons.judging import judge_board, judge_reply, require_checkable, written_down
from app.lessons.steps import (
    Brief,
    Handout,
    Hints,
    Instructions,
    Minutes,
    Notes,
    Par,
    Step,
    made_ready,
    rle_of,
    words_of,
)
from app.lessons.tasks import Task
from app.lessons.tasks.kind import Question
from app.lessons.wording import keeping_ours
from app.protocol.classes import Request, Title, Verdict
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LESSON_BYTES
from app.protocol.messages import SCRATCH_RATE
from app.protocol.replies import SessionState
from app.session.descriptions import Snapshot
from app.storage import phrases
from app.storage.schema import HandoutRow
from app.web.guards import count_new_session
from app.web.language import say
from app.web.links.reading import pasted
from app.web.routes.checking import AnyReply, in_time
from app.web.routes.inputs import Author, Editor, Job, Teacher, Watcher, json_body, numbered
from app.web.routes.sessions import apply, state_of
from app.web.routes.typed import typed
from app.web.services import services
from app.web.work import as_job, ready_to_run, snapshot_of
from engine.formats import parse
from engine.pattern import Pattern
from engine.words import Phrase, t

routes = Blueprint("handouts", __name__, url_prefix="/api")

HandoutNumber = Annotated[int, numbered("handout")]
_KILOBYTES = MAX_LESSON_BYTES // 1024


class NewHandout(Step):
    """A `step` of the class's lesson; or a step written out, whose board may be a `source`'s.

    With `after`, it is refused unless that is the number of the latest handout.
    """

    step: Annotated[int, Meta(ge=1)] | None = None
    source: str | None = None
    after: int | None = None


class Correction(Request):
    """What is left out stays. Give a new board as a `pattern`, or as a `source`'s."""

    title: Title | UnsetType = UNSET
    text: Instructions | UnsetType = UNSET
    notes: Notes | UnsetType = UNSET
    minutes: Minutes | UnsetType = UNSET
    par: Par | UnsetType | None = UNSET
    hints: Hints | UnsetType = UNSET
    task: Task | UnsetType | None = UNSET
    pattern: str | UnsetType = UNSET
    source: str | None = None
    withdrawn: bool | None = None


def _step_in(written: Step, **changes: Any) -> Step:
    return Step(**{name: getattr(written, name) for name in Step.__struct_fields__} | changes)


def _snapshot(identifier: str) -> Snapshot:
    return snapshot_of(services().hub.find(identifier))


def _records(handout: Handout, start: Pattern, source: Snapshot | None = None) -> Records:
    rate, paces = (source.rate, source.paces) if source else (SCRATCH_RATE, {})
    head = Head(FORMAT, title=str(handout.title), rate=rate, paces=paces)
    if isinstance(handout.title, Phrase):
        head.title_phrase = phrases.encode(handout.title).decode()
    return new_session(ready_to_run(start), head)


def _source_for(step: Step, identifier: str | None) -> Snapshot | None:
    if identifier is None:
        return None
    if step.pattern:
        raise RefusalError(t("give either `pattern` or `source`"))
    if step.task and step.task.brings_board:
        raise RefusalError(t("that task brings its own board, so it takes no `source`"))
    return _snapshot(identifier)


def from_step(step: Step, source_id: str | None) -> Prepared:
    count_new_session()
    source = _source_for(step, source_id)
    if source and not (step.task or step.title.strip()):
        step = replace(step, title=source.shown_title)

    def prepare() -> Prepared:
        handout, start = made_ready(step, source.pattern() if source else given_of(step, pasted))
        return Prepared(handout, _records(handout, start, source))

    return as_job(prepare)


def from_lesson(lesson: Lesson, number: int) -> Prepared:
    def prepare() -> Prepared:
        handout, start = step_made_ready(lesson, number, pasted)
        return Prepared(handout, _records(handout, start))

    count_new_session()
    return as_job(prepare)


def _given(row: HandoutRow) -> Pattern:
    """The board as the teacher drew it, which is not always the one that pupils start from."""
    if kept := handout_in(row).pattern:
        return as_job(lambda: parse(kept))
    return as_job(_snapshot(row.board).pattern)


def _outlined(lesson: Lesson) -> list[Step]:
    def outlined(step: Step) -> Step:
        title, text = words_of(step)
        return replace(step, title=title, text=text, pattern=None)

    return list(map(outlined, lesson.steps))


@routes.get("/lesson")
@typed
def first_lesson() -> list[Step]:
    """The steps of the first ready lesson, without their boards."""
    return _outlined(built_in("ready", READY[0]))


@routes.get("/classes/<identifier>/lesson")
@typed
def lesson(teacher: Teacher) -> Lesson:
    """The class's own copy of its lesson, without its boards."""
    found = services().school.lesson_of(teacher.row.key)
    return Lesson(found.title, _outlined(found))


@routes.post("/classes/<identifier>/handouts")
@typed
def hand_out(
    teacher: Teacher, asked: Annotated[NewHandout, json_body(NewHandout, _KILOBYTES)], _job: Job
) -> None:
    """Give every pupil a new board. Their earlier ones stay."""
    school = services().school
    if not asked.step:
        prepared = from_step(_step_in(asked), asked.source)
    elif asked == NewHandout(step=asked.step, after=asked.after):
        prepared = from_lesson(school.lesson_of(teacher.row.key), asked.step)
    else:
        raise RefusalError(t("a `step` of the lesson brings its own board, task and words"))
    school.hand_out(teacher.row.key, prepared, asked.after)


@routes.get("/classes/<identifier>/handouts/<handout>")
@typed
def written_out(teacher: Teacher, handout: HandoutNumber, _job: Job) -> Step:
    """A handout as a step, with its board."""
    row = handout_numbered(services().school.store.handouts(teacher.row.key), handout)
    given = _given(row)
    return _step_in(handout_in(row), pattern=as_job(lambda: rle_of(given)))


@routes.patch("/classes/<identifier>/handouts/<handout>")
@typed
def correct(
    teacher: Teacher,
    handout: HandoutNumber,
    asked: Annotated[Correction, json_body(Correction, _KILOBYTES)],
    _job: Job,
) -> None:
    """Correct a handout, withdraw it or put it back. Pupils' boards and results stay."""
    school, key = services().school, teacher.row.key
    row, fields = handout_numbered(school.store.handouts(key), handout), asdict(asked)
    changes = {
        name: fields[name]
        for name in Step.__struct_fields__
        if fields.get(name, UNSET) is not UNSET
    }
    if changes or asked.source:
        step = _step_in(handout_in(row), **{"pattern": None} | changes)
        step = keeping_ours(step, handout_in(row), say)
        source, before = _source_for(step, asked.source), _snapshot(row.board)
        kept = None if source or "pattern" in changes else _given(row)

        def prepare() -> tuple[Handout, Records | None]:
            given = source.pattern() if source else kept or given_of(step, pasted)
            corrected, start = made_ready(step, given)
            is_same = start.same_cells(before.pattern()) and start.rule == before.blank.rule
            return corrected, None if is_same else _records(corrected, start, source)

        school.correct(key, handout, *as_job(prepare))
    if asked.withdrawn is not None:
        school.withdraw(key, handout, asked.withdrawn)


@routes.get("/sessions/<identifier>/brief")
@typed
def brief(access: Watcher) -> Brief:
    """What came with a board of a class, as pupils are told it."""
    return handout_in(services().school.handout_of(access)).brief()


@routes.post("/sessions/<identifier>/check")
@typed
def check(access: Editor, reply: AnyReply, _job: Job) -> Verdict:
    """Check a pupil's board as it is now, or the `answer` in the body. The result is kept."""
    school = services().school
    handout = handout_in(school.handout_of(access))
    if handout.withdrawn:
        raise RefusalError(t("your teacher has withdrawn this step"), Code.CLOSED)
    if isinstance(handout.task, Question):
        verdict, answer = judge_reply(handout.task, reply.answer, say)
    else:
        snapshot = snapshot_of(access)

        def judge() -> tuple[Verdict, str]:
            require_checkable(snapshot.view.population)  # before its cells are copied
            return judge_board(handout, board := snapshot.pattern()), written_down(board)

        verdict, answer = in_time(judge)
    school.record(access, verdict, answer, is_typed=isinstance(handout.task, Question))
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
    school = services().school
    row = school.handout_of(access)
    start = as_job(_snapshot(row.board).pattern)
    # The teacher's board would have nothing to demonstrate with, if pupils start from an empty one.
    if not (start.population or school.store.work_on(row.class_key, access.watch_id)):
        start = _given(row)
    state = apply(access, author, commands.Load(pattern=""), start)
    school.note_restart(access, handout_in(row).edition)
    return state


@routes.post("/sessions/<identifier>/handouts/<handout>")
@typed
def turn_to(access: Editor, handout: HandoutNumber) -> SessionState:
    """From any of a pupil's boards, their board for that handout."""
    return state_of(services().hub.find(services().school.turn_to(access, handout)))

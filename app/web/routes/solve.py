"""The four questions. Each is one job, which stops if its asker hangs up. No board is needed."""

from collections.abc import Callable
from typing import Annotated, TypeAlias

from flask import Blueprint
from msgspec import Meta, Struct

from app.protocol.limits import MAX_WAIT_SECONDS
from app.protocol.replies import Preview
from app.web.links.reading import pasted
from app.web.previews import preview_of
from app.web.routes.inputs import Job, json_body
from app.web.routes.typed import typed
from app.web.services import services
from app.web.work import as_job
from engine.analysis import shown_name
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.solve import Answer, Result, find_completion, find_parent, find_ship, find_synthesis
from engine.supervisor import stage
from engine.words import t

routes = Blueprint("solve", __name__, url_prefix="/api/solve")

_KILOBYTES = 1024


class Question(Struct, forbid_unknown_fields=True, kw_only=True):
    seconds: Annotated[float, Meta(gt=0, le=MAX_WAIT_SECONDS)] = 10


class AboutPattern(Question, kw_only=True):
    pattern: Annotated[str, Meta(description="A pattern file's text")]


class ParentQuestion(AboutPattern):
    generations: int = 1
    margin: int | None = None


class CompleteQuestion(AboutPattern):
    margin: int
    period: int = 1
    free: Annotated[str, Meta(description="A pattern whose live cells mark the free ones")] = ""


class ShipQuestion(Question):
    period: int
    move: tuple[int, int]
    width: int
    rule: str = "B3/S23"


class SynthesisQuestion(AboutPattern):
    gliders: int


class Solution(Struct, omit_defaults=True):
    """`bounds` says in English what was searched. `none` comes with a sentence as its `proof`.

    The rest is there if something was found.
    """

    result: Result
    bounds: str
    proof: str | None = None
    pattern: str | None = None
    rule: str | None = None
    box: Rect | None = None
    population: int | None = None
    generations: int | None = None
    smallest: bool | None = None
    name: str | None = None
    gliders: int | None = None
    preview: Preview | None = None


AsksParent: TypeAlias = Annotated[ParentQuestion, json_body(ParentQuestion, _KILOBYTES)]
AsksComplete: TypeAlias = Annotated[CompleteQuestion, json_body(CompleteQuestion, _KILOBYTES)]
AsksShip: TypeAlias = Annotated[ShipQuestion, json_body(ShipQuestion, _KILOBYTES)]
AsksSynthesis: TypeAlias = Annotated[SynthesisQuestion, json_body(SynthesisQuestion, _KILOBYTES)]


@routes.post("/parent")
@typed
def parent(asked: AsksParent, _job: Job) -> Solution:
    """A pattern that becomes exactly this one, so many `generations` later."""
    return _solved(
        lambda: find_parent(
            _read(asked.pattern), asked.generations, asked.seconds, margin=asked.margin
        )
    )


@routes.post("/complete")
@typed
def complete(asked: AsksComplete, _job: Job) -> Solution:
    """A still life or an oscillator, changed only in the `margin` and at any `free` cells."""

    def ask() -> Answer:
        pattern, free = _read(asked.pattern), _read(asked.free) if asked.free else None
        return find_completion(pattern, asked.margin, asked.period, asked.seconds, free=free)

    return _solved(ask)


@routes.post("/ship")
@typed
def ship(asked: AsksShip, _job: Job) -> Solution:
    """A spaceship that makes this `move` in each `period`, or for [0, 0] an oscillator."""
    options = asked.rule, asked.period, asked.move, asked.width, asked.seconds
    return _solved(lambda: find_ship(*options, workers=1))  # a job has a place on one core


@routes.post("/synthesis")
@typed
def synthesis(asked: AsksSynthesis, _job: Job) -> Solution:
    """At most so many `gliders`, which collide and leave only this pattern."""
    return _solved(lambda: find_synthesis(_read(asked.pattern), asked.gliders, asked.seconds))


def _read(text: str) -> Pattern:
    """Progress is the share of the search's time that is used, so reading counts for none."""
    with stage(0, 0):
        return pasted(text)


def _solved(ask: Callable[[], Answer]) -> Solution:
    def solve() -> Solution:
        answer = ask()
        found = Solution(**answer.as_dict())
        if answer.result == "none":
            # Translators: {denial} is a clause, such as "there is no parent of any size".
            found.proof = t("Proved: {denial}.", denial=answer.denial)
        if answer.pattern:
            found.name = found.name and shown_name(found.name)
            found.preview = preview_of(answer.pattern)
        return found

    with services().searches.borrow():
        return as_job(solve)

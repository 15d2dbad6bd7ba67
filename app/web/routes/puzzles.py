"""The HTTP API's puzzles, for which nothing is stored. The docstrings are in the description."""

from functools import cache
from typing import Annotated

from flask import Blueprint
from msgspec import Struct
from msgspec.structs import asdict

from app.lessons import puzzles
from app.lessons.documents import step_made_ready
from app.lessons.judging import judge_board, judge_reply
from app.lessons.steps import Brief, rle_of
from app.lessons.tasks.kind import Question
from app.protocol.classes import Reply, Verdict
from app.web.language import say
from app.web.links.reading import pasted
from app.web.routes.checking import in_time
from app.web.routes.inputs import Job, json_body, segment
from app.web.routes.typed import typed
from app.web.services import services
from app.web.work import as_job
from engine.pattern import Pattern

routes = Blueprint("puzzles", __name__, url_prefix="/api/puzzles")

Identifier = Annotated[str, segment("identifier")]


class Puzzle(Brief):
    """`pattern` is the board to start from, as RLE. `previous` and `next` are puzzles' IDs."""

    id: str
    chapter: str
    pattern: str
    previous: str | None
    next: str | None


class Puzzles(Struct):
    puzzles: list[Puzzle]


class Solution(Reply):
    """A board as a `pattern` file's text or a link, or else the `answer` to a question."""

    pattern: str = ""


def _puzzle(place: puzzles.Place) -> Puzzle:
    handout, start = step_made_ready(place.lesson, place.number, pasted)
    return Puzzle(
        **asdict(handout.brief()),
        id=place.id,
        chapter=place.lesson.title,
        pattern=rle_of(start),
        previous=place.previous,
        next=place.next,
    )


@cache
def _collection() -> Puzzles:
    return Puzzles(list(map(_puzzle, puzzles.collection().values())))


@routes.get("")
@typed
def collection(_job: Job) -> Puzzles:
    """The puzzles that come with Lifecast, from the easiest chapter on."""
    return as_job(_collection)


@routes.get("/<identifier>")
@typed
def puzzle(identifier: Identifier, _job: Job) -> Puzzle:
    """One of those; or, by a lesson's `play_id`, a hyphen and a number, that step of the lesson."""
    place = puzzles.find(identifier, services().school.shelf)
    return as_job(lambda: _puzzle(place))


@routes.post("/<identifier>/check")
@typed
def check(
    identifier: Identifier, solution: Annotated[Solution, json_body(Solution, 1024)], _job: Job
) -> Verdict:
    """Check a solution."""
    place = puzzles.find(identifier, services().school.shelf)

    def judge() -> Verdict:
        handout, _ = step_made_ready(place.lesson, place.number, pasted)
        if isinstance(handout.task, Question):
            return judge_reply(handout.task, solution.answer, say)[0]
        return judge_board(handout, pasted(solution.pattern) if solution.pattern else Pattern())

    return in_time(judge)

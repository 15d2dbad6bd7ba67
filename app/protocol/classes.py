"""What crosses the wire about classes. The docstrings appear in the OpenAPI description."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from app.protocol.limits import MAX_ANSWER, MAX_COMMENT, MAX_PUPILS, MAX_TITLE, MAX_TOKEN
from app.protocol.replies import SessionState

Title: TypeAlias = Annotated[str, Meta(max_length=MAX_TITLE)]
Presence: TypeAlias = Literal["here", "idle", "away"]
Pace: TypeAlias = Literal["teacher", "pupil"]


class Request(Struct, forbid_unknown_fields=True):
    pass


class NewClass(Request):
    """Give the `id` or `share_id` of a `lesson`, or any ID of a `source` board to start from.

    A `name`, such as 8A, goes before the class's title.
    """

    source: str | None = None
    lesson: str | None = None
    name: Title = ""


class Joining(Request):
    """`token` is a secret of the pupil's own choosing, by which they return.

    With a new token they return too, if the class shows that `name` for one of the `earlier` IDs.
    """

    code: Annotated[str, Meta(max_length=MAX_TOKEN)]
    name: str
    token: Annotated[str, Meta(min_length=1, max_length=MAX_TOKEN)]
    earlier: Annotated[tuple[str, ...], Meta(max_length=MAX_PUPILS)] = ()


class ClassChanges(Request):
    """`code` gives the present code more time, or replaces it. `due_at` is in Unix time."""

    title: Title | None = None
    open: bool | None = None
    attention: bool | None = None
    code: Literal["renew", "replace"] | None = None
    pace: Pace | None = None
    due_at: Annotated[int, Meta(ge=1, lt=2**35)] | UnsetType | None = UNSET


class NewName(Request):
    name: str


class Comment(Request):
    """An empty `text` takes it back."""

    text: Annotated[str, Meta(max_length=MAX_COMMENT)]


class Reply(Request):
    """What a pupil types or chooses, for a task that asks a question."""

    answer: Annotated[str, Meta(max_length=MAX_ANSWER)] = ""


class Work(Struct):
    """A pupil's board for one handout. `score` is the generations that their best seed lasted.

    `answer` is their latest to a question. The board `is_outdated` if the handout's was corrected.
    """

    handout: int
    watch_id: str
    checks: int
    solved: bool
    score: int | None
    answer: str
    solved_at: int | None
    comment: str
    is_outdated: bool


class Pupil(Struct):
    """`watch_id` and `population` are of their latest board. They have `at_handout` open.

    `place` is that handout, or else the one that they would come back to.
    """

    number: int
    name: str
    shown_name: str
    presence: Presence
    at_handout: int | None
    place: int
    watch_id: str
    work: list[Work]
    population: int | None = None


class Joined(SessionState, kw_only=True):
    """`return_url` brings this pupil back on any device, as does typing `return_code` to join."""

    return_code: str
    return_url: str


class Slip(Struct):
    """One pupil's way back, to print."""

    pupil: int
    name: str
    return_code: str
    return_url: str


class Answer(Struct):
    """One press of Check. A board is given as RLE. `given_at` is in Unix time."""

    pupil: int
    handout: int
    given_at: int
    answer: str
    solved: bool
    score: int | None


class Reconnection(Struct):
    """A code that moves one pupil's boards to whichever device joins with it first."""

    code: str
    join_url: str
    expires_at: int


class Verdict(Struct):
    """What the engine makes of a board. `score` is how many generations a seed lasted.

    `cost` is the cells or parts that a solution took, to compare with a par.
    """

    solved: bool
    text: str
    score: int | None = None
    cost: int | None = None

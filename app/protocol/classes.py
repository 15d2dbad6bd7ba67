"""What crosses the wire about classes. The docstrings appear in the OpenAPI description."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from app.protocol.limits import MAX_INSTRUCTIONS, MAX_PUPILS, MAX_TITLE, MAX_TOKEN

Title: TypeAlias = Annotated[str, Meta(max_length=MAX_TITLE)]
Presence: TypeAlias = Literal["here", "idle", "away"]


class Request(Struct, forbid_unknown_fields=True):
    pass


class StillLifeTask(Request, tag="still-life"):
    """Make one still life of so many cells."""

    cells: Annotated[int, Meta(ge=4, le=1000)]


class OscillatorTask(Request, tag="oscillator"):
    """Make an oscillator of this period."""

    period: Annotated[int, Meta(ge=2, le=1000)]


class SpaceshipTask(Request, tag="spaceship"):
    """Make any spaceship."""


class SeedTask(Request, tag="seed"):
    """Find the longest-lived seed within a square. One that lasts `generations` solves it."""

    box: Annotated[int, Meta(ge=3, le=32)]
    generations: Annotated[int, Meta(ge=1, le=10_000)] = 100


class GliderTask(Request, tag="stop-glider"):
    """Put something in a glider's way, so that nothing flies on."""


Task: TypeAlias = StillLifeTask | OscillatorTask | SpaceshipTask | SeedTask | GliderTask


class NewClass(Request):
    """`source` is any ID of the board that pupils start from."""

    source: str


class Joining(Request):
    """`token` is a secret of the pupil's own choosing, by which they return.

    With a new token they return too, if the class shows that `name` for one of the `earlier` IDs.
    """

    code: Annotated[str, Meta(max_length=MAX_TOKEN)]
    name: str
    token: Annotated[str, Meta(min_length=1, max_length=MAX_TOKEN)]
    earlier: Annotated[tuple[str, ...], Meta(max_length=MAX_PUPILS)] = ()


class ClassChanges(Request):
    """`code` gives the present code more time, or replaces it."""

    title: Title | None = None
    open: bool | None = None
    attention: bool | None = None
    code: Literal["renew", "replace"] | None = None


class NewName(Request):
    name: str


class NewHandout(Request):
    """A `step` of the lesson; or any of a `source` board, a `task` and words to go with them.

    With `after`, it is refused unless that is the number of the latest handout.
    """

    step: Annotated[int, Meta(ge=1)] | None = None
    source: str | None = None
    task: Task | None = None
    title: Title = ""
    text: Annotated[str, Meta(max_length=MAX_INSTRUCTIONS)] = ""
    after: int | None = None


class Brief(Struct):
    """What pupils are told with a board. `step` is its place in the lesson, if it has one."""

    title: str
    text: str
    rule: str
    task: Task | None = None
    step: int | None = None


class LessonStep(Struct):
    """`text` is for the pupils, and `notes` are for the teacher."""

    title: str
    minutes: int
    text: str
    notes: str
    task: Task | None = None


class Work(Struct):
    """A pupil's board for one handout. `score` is the generations that their best seed lasted."""

    handout: int
    watch_id: str
    checks: int
    solved: bool
    score: int | None


class Pupil(Struct):
    """`watch_id` and `population` are of their latest board. They have `at_handout` open."""

    number: int
    name: str
    shown_name: str
    presence: Presence
    at_handout: int | None
    watch_id: str
    work: list[Work]
    population: int | None = None


class ClassOutline(Struct):
    """`watch_id` is the teacher's own board. Handouts are numbered from 1.

    Unless it is used again, the class is deleted at `expires_at`, if that is not null.
    """

    title: str
    code: str
    code_expires_at: int
    code_has_expired: bool
    expires_at: int | None
    open: bool
    attention: bool
    watch_id: str
    handouts: list[Brief]
    pupils: list[Pupil]


class ClassState(ClassOutline):
    """A class. Its `id` and `url` are the teacher's secret."""

    id: str
    url: str
    join_url: str


class Reconnection(Struct):
    """A code that moves one pupil's boards to whichever device joins with it first."""

    code: str
    join_url: str
    expires_at: int


class Verdict(Struct):
    """What the engine makes of a board. `score` is how many generations a seed lasted."""

    solved: bool
    text: str
    score: int | None = None

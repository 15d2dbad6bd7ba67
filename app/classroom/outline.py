"""A stored class, as its teacher and its pupils are told of it."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec

from app.lessons.judging import as_shown
from app.lessons.steps import Handout
from app.protocol.classes import Presence, Pupil, Work
from app.storage import phrases
from app.storage.classes import Roster
from app.storage.schema import ClassRow, HandoutRow, PupilRow, WorkRow, now

# An open wall keeps renewing it. So pupils are let go if their teacher closes the page.
ATTENTION_SECONDS = 30


class Whereabouts(NamedTuple):
    """Of a pupil who has a page open."""

    is_idle: bool
    at_handout: int


def wants_attention(row: ClassRow) -> bool:
    return row.attention_until > now()


class ClassOutline(msgspec.Struct):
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
    pace: str
    due_at: int | None
    watch_id: str
    handouts: list[Handout]
    pupils: list[Pupil]


class ClassState(ClassOutline):
    """A class. Its `id` and `url` are the teacher's secret."""

    id: str
    url: str
    join_url: str


@lru_cache(1024)
def handout_in(row: HandoutRow) -> Handout:
    """Others share it, so it must not be changed."""
    return phrases.decode(row.brief, Handout)


def open_numbers(handouts: Sequence[HandoutRow]) -> list[int]:
    return [one.number for one in handouts if not handout_in(one).withdrawn]


def place_of(row: ClassRow, pupil: PupilRow, opened: list[int], work: Collection[WorkRow]) -> int:
    """The handout that a pupil comes back to: the latest, or at their own pace where they were."""
    if row.pace == "teacher":
        return opened[-1]
    if pupil.at_handout in opened:
        return pupil.at_handout
    return max((one.handout for one in work if one.handout in opened), default=opened[0])


def outline_of(roster: Roster, known: Mapping[int, Whereabouts], days: int) -> ClassOutline:
    """`known` has the pupils that this server can see for itself. Of others, storage tells."""
    row, opened = roster.row, open_numbers(roster.handouts)
    return ClassOutline(
        title=row.title,
        code=row.code,
        code_expires_at=row.code_until,
        code_has_expired=row.code_until <= now(),
        expires_at=row.used_at + days * 86_400 if days else None,
        open=row.is_open,
        attention=wants_attention(row),
        pace=row.pace,
        due_at=row.due_at,
        watch_id=row.board,
        handouts=list(map(handout_in, roster.handouts)),
        pupils=[
            _pupil(roster, pupil, opened, known.get(pupil.number))
            for pupil in roster.pupils.values()
            if roster.work_of(pupil.number)
        ],
    )


def work_of(roster: Roster, pupil: int) -> list[Work]:
    def told(one: WorkRow) -> Work:
        handout = handout_in(roster.handouts[one.handout - 1])
        result = one.checks, one.solved, one.score, as_shown(handout, one.answer), one.solved_at
        return Work(one.handout, one.board, *result, one.comment, one.edition < handout.edition)

    return list(map(told, roster.work_of(pupil)))


def _pupil(roster: Roster, row: PupilRow, opened: list[int], where: Whereabouts | None) -> Pupil:
    if where is None and row.here_until > now():
        where = Whereabouts(row.is_idle, row.at_handout)
    presence: Presence = "away" if where is None else "idle" if where.is_idle else "here"
    at_handout, work = where.at_handout if where else None, work_of(roster, row.number)
    place = at_handout or place_of(roster.row, row, opened, roster.work_of(row.number))
    names = row.name, roster.shown_names[row.number]
    return Pupil(row.number, *names, presence, at_handout, place, work[-1].watch_id, work)

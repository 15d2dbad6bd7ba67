"""A stored class, as its teacher and its pupils are told of it."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from app.protocol.classes import Brief, ClassOutline, Presence, Pupil, Work
from app.storage.classes import Roster
from app.storage.schema import ClassRow, HandoutRow, PupilRow, now

# An open wall keeps renewing it. So pupils are let go if their teacher closes the page.
ATTENTION_SECONDS = 30


class Whereabouts(NamedTuple):
    """Of a pupil who has a page open."""

    is_idle: bool
    at_handout: int


def wants_attention(row: ClassRow) -> bool:
    return row.attention_until > now()


def brief_of(handout: HandoutRow) -> Brief:
    return msgspec.json.decode(handout.brief, type=Brief)


def outline_of(roster: Roster, known: Mapping[int, Whereabouts], days: int) -> ClassOutline:
    """`known` has the pupils that this server can see for itself. Of others, storage tells."""
    row = roster.row
    return ClassOutline(
        title=row.title,
        code=row.code,
        code_expires_at=row.code_until,
        code_has_expired=row.code_until <= now(),
        expires_at=row.used_at + days * 86_400 if days else None,
        open=row.is_open,
        attention=wants_attention(row),
        watch_id=row.board,
        handouts=list(map(brief_of, roster.handouts)),
        pupils=[
            _pupil(pupil, roster.shown_names[pupil.number], work, known.get(pupil.number))
            for pupil in roster.pupils.values()
            if (work := work_of(roster, pupil.number))
        ],
    )


def work_of(roster: Roster, pupil: int) -> list[Work]:
    return [
        Work(one.handout, one.board, one.checks, one.solved, one.score)
        for one in roster.work_of(pupil)
    ]


def _pupil(row: PupilRow, shown_name: str, work: list[Work], where: Whereabouts | None) -> Pupil:
    if where is None and row.here_until > now():
        where = Whereabouts(row.is_idle, row.at_handout)
    presence: Presence = "away" if where is None else "idle" if where.is_idle else "here"
    at_handout = where.at_handout if where else None
    return Pupil(row.number, row.name, shown_name, presence, at_handout, work[-1].watch_id, work)

"""Giving, correcting and withdrawing a class's handouts. None of it touches a pupil's board."""

from typing import NamedTuple

from msgspec.structs import replace

from app.classroom.answers import mark_again
from app.classroom.boards import add_original
from app.classroom.outline import handout_in, open_numbers
from app.history.records import Records
from app.hosting.access import key_of
from app.lessons.steps import Handout
from app.lessons.tasks.kind import Question
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_HANDOUTS
from app.storage import phrases
from app.storage.classes import Transaction
from app.storage.schema import HandoutRow
from engine.words import t, tn


class Prepared(NamedTuple):
    handout: Handout
    start: Records


def add(change: Transaction, prepared: Prepared, after: int | None = None) -> HandoutRow:
    latest = len(change.handouts())
    if after not in (None, latest):
        raise RefusalError(t("something else has just been handed out"), Code.INTERRUPTED)
    if latest >= MAX_HANDOUTS:
        problem = tn(
            "a class may have {count} handout: start another class",
            "a class may have {count} handouts: start another class",
            MAX_HANDOUTS,
        )
        raise RefusalError(problem, Code.OVER_LIMIT)
    board = add_original(change, prepared.start)
    change.add(row := HandoutRow(change.row.key, latest + 1, board, _text(prepared.handout)))
    return row


def correct(change: Transaction, number: int, handout: Handout, start: Records | None) -> None:
    """With a new `start`, those who have begun get it when they start again."""
    row = numbered(change.handouts(), number)
    old = handout_in(row)
    handout = replace(handout, step=old.step, withdrawn=old.withdrawn, edition=old.edition)
    if start:
        change.delete_boards([key_of(row.board)])
        row, handout.edition = row._replace(board=add_original(change, start)), old.edition + 1
    change.replace(row._replace(brief=_text(handout)))
    was_typed = isinstance(old.task, Question)
    if isinstance(handout.task, Question) and was_typed and handout.task != old.task:
        mark_again(change, number, handout.task)


def withdraw(change: Transaction, number: int, is_withdrawn: bool) -> None:
    row = numbered(rows := change.handouts(), number)
    if is_withdrawn and open_numbers(rows) == [number]:
        raise RefusalError(t("pupils need one handout: give them another before withdrawing this"))
    change.replace(row._replace(brief=_text(replace(handout_in(row), withdrawn=is_withdrawn))))


def numbered(rows: list[HandoutRow], number: int) -> HandoutRow:
    if number > len(rows):
        raise no_such_handout()
    return rows[number - 1]


def no_such_handout() -> RefusalError:
    return RefusalError(t("there is no such handout"), Code.NOT_FOUND)


def _text(handout: Handout) -> str:
    return phrases.encode(handout).decode()

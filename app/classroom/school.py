"""All that can be done to a class. Each change is one transaction, so any server may make it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from app.classroom import answers, codes, handouts
from app.classroom.boards import add_copy
from app.classroom.codes import Guesses, WrongCodeError
from app.classroom.handouts import Prepared
from app.classroom.joining import (
    come_back,
    enrol,
    pupils_name,
    reconnect,
    replace_way_back,
    returning,
    with_way_back,
)
from app.classroom.outline import (
    ATTENTION_SECONDS,
    handout_in,
    open_numbers,
    place_of,
    wants_attention,
)
from app.classroom.rooms import Rooms
from app.history.records import Records
from app.hosting import access as ids
from app.hosting.access import KEY_LENGTH, Access, key_of
from app.hosting.hub import TOUCH_AFTER, Hub
from app.lessons.documents import READY, Lesson, built_in
from app.lessons.shelf import Shelf
from app.lessons.steps import Handout
from app.lessons.text import one_line
from app.protocol.classes import ClassChanges, Joining, Verdict
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import RECONNECTING_MINUTES
from app.storage import phrases
from app.storage.classes import Roster, Transaction, no_such_class
from app.storage.database import StorageError
from app.storage.schema import ClassRow, HandoutRow, PlanRow, PupilRow, WorkRow, now
from engine.words import t

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A pupil who has been let in."""

    board: str  # its editing ID
    return_code: str


class School:
    def __init__(self, hub: Hub) -> None:
        self._hub, self.store = hub, hub.database.classes
        self.rooms, self.shelf = Rooms(self.store), Shelf(hub)
        self._guesses = Guesses()

    def find(self, identifier: str) -> ClassRow:
        """Which counts as a use of it."""
        row = self.store.find(identifier[:KEY_LENGTH]) if ids.is_id(identifier) else None
        if not (row and ids.is_secret_of(identifier, row.digest)):
            raise no_such_class()
        with suppress(StorageError):
            return self.store.touch(row) if now() > row.used_at + TOUCH_AFTER else row
        return row

    def create(self, title: str, first: Prepared, lesson: Lesson | None) -> str:
        """Gives the teacher's ID."""
        self._hub.require_storage()
        key, secret = ids.random_text(KEY_LENGTH), ids.random_text()
        row = ClassRow(key, ids.digest_of(secret), title, "", codes.new_code(), self._code_expiry())
        with self.store.creating(row) as change:
            change.update(board=add_copy(change, handouts.add(change, first)))
            if lesson:
                change.add(plan := PlanRow(key, phrases.encode(lesson)))
                change.added_bytes += len(plan.document)
        self._hub.stored_bytes += change.added_bytes
        logger.info("Created class %s", key)
        return key + secret

    def lesson_of(self, key: str) -> Lesson:
        plan = self.store.plan(key)
        return phrases.decode(plan, Lesson) if plan else built_in("ready", READY[0])

    def update(self, key: str, changes: ClassChanges) -> None:
        with self._changing(key) as change:
            if changes.title is not None:
                change.update(title=one_line(changes.title))
            if changes.open is not None:
                change.update(is_open=changes.open)
            if changes.attention is not None:
                change.update(attention_until=now() + ATTENTION_SECONDS if changes.attention else 0)
            if changes.pace:
                change.update(pace=changes.pace)
            if changes.due_at is not msgspec.UNSET:
                change.update(due_at=changes.due_at)
            if changes.code:
                code = codes.new_code() if changes.code == "replace" else change.row.code
                change.update(code=code, code_until=self._code_expiry())

    def hand_out(self, key: str, prepared: Prepared, after: int | None) -> None:
        self._hub.require_storage()
        with self._changing(key) as change:
            handouts.add(change, prepared, after)

    def correct(self, key: str, number: int, handout: Handout, start: Records | None) -> None:
        if start:
            self._hub.require_storage()
        with self._changing(key) as change:
            handouts.correct(change, number, handout, start)

    def withdraw(self, key: str, number: int, is_withdrawn: bool) -> None:
        with self._changing(key) as change:
            handouts.withdraw(change, number, is_withdrawn)

    def delete(self, key: str) -> None:
        with self._changing(key) as change:
            boards = [change.row.board, *(one.board for one in change.handouts())]
            boards += [one.board for one in change.work()]
            change.delete()
        self._hub.close_deleted(map(key_of, boards))
        logger.info("Deleted class %s", key)

    def expire(self) -> None:
        self.shelf.expire()
        days = self._hub.settings.class_days
        for key in self.store.unused_for(days * 86_400) if days else ():
            with suppress(RefusalError):  # another server may have been quicker
                self.delete(key)

    def join(self, asked: Joining, address: str, count_new_pupil: Callable[[], None]) -> Entry:
        code = codes.tidy(asked.code)
        if len(code) == codes.RETURN_LENGTH:
            return self.come_back(code, address)
        name = pupils_name(asked.name)

        def recognise(change: Transaction) -> tuple[PupilRow, str]:
            secret = ids.secret_from(asked.token, change.row.key)
            if code != change.row.code:
                return reconnect(change, code, secret), secret
            if known := change.pupil(digest=ids.digest_of(secret)):
                return known, secret
            if earlier := returning(change, name, asked.earlier):
                return earlier
            pupil = enrol(change, name, ids.digest_of(secret))
            count_new_pupil()
            return pupil, secret

        return self._admit(code, address, recognise)

    def come_back(self, typed: str, address: str) -> Entry:
        code = codes.tidy(typed)
        return self._admit(code, address, lambda change: come_back(change, code))

    def slips(self, key: str) -> Roster:
        """In which every pupil has a return code."""
        with self._changing(key) as change:
            for pupil in change.roster().pupils.values():
                with_way_back(change, pupil)
            return change.roster()

    def replace_slip(self, key: str, number: int) -> None:
        with self._changing(key) as change:
            replace_way_back(change, _pupil(change, number))

    def comment(self, key: str, pupil: int, handout: int, text: str) -> None:
        with self._changing(key) as change:
            if not (found := change.work(pupil=pupil, handout=handout)):
                raise RefusalError(t("that pupil has not opened that handout"), Code.NOT_FOUND)
            change.replace(found[0]._replace(comment=one_line(text)))

    def rename(self, key: str, number: int, name: str) -> None:
        with self._changing(key) as change:
            change.update_pupils([_pupil(change, number).number], name=pupils_name(name))
        self._hub.database.purge()

    def remove(self, key: str, number: int) -> None:
        with self._changing(key) as change:
            boards = [key_of(one.board) for one in change.work(pupil=_pupil(change, number).number)]
            change.remove_pupil(number)
            change.delete_boards(boards)
        self._hub.close_deleted(boards)

    def offer_reconnection(self, key: str, number: int) -> tuple[str, int]:
        """A code, and when it expires. Asking again gives the same one until it has been used."""
        with self._changing(key) as change:
            pupil, until = _pupil(change, number), now() + 60 * RECONNECTING_MINUTES
            code = pupil.code if pupil.code and pupil.code_until > now() else codes.new_code()
            change.update_pupils([number], code=code, code_until=until)
        return code, until

    def require_free(self, access: Access) -> None:
        """A pupil's board takes no command of theirs while the teacher has their attention."""
        row = self.store.find(access.row.class_key) if access.is_pupil else None
        if row and wants_attention(row):
            raise ids.held()

    def turn_to(self, access: Access, number: int) -> str:
        """From one of a pupil's boards to their board for a handout, which is made if need be."""
        if not access.is_pupil:
            raise _not_a_pupils()
        with self._changing(access.row.class_key) as change:
            pupil, rows = change.pupil(digest=access.row.edit_digest), change.handouts()
            if pupil is None or number not in open_numbers(rows):
                raise handouts.no_such_handout()
            work = self._work_for(change, pupil, rows[number - 1])
        return key_of(work.board) + access.id[KEY_LENGTH:]

    def handout_of(self, access: Access) -> HandoutRow:
        """What came with a pupil's board. The teacher's has the latest."""
        key = access.row.class_key
        work, rows = self.store.work_on(key, access.watch_id), self.store.handouts(key)
        if work and rows:  # they were read last, so they have the work's unless the class has gone
            return rows[work.handout - 1]
        if rows and (row := self.store.find(key)) and access.watch_id == row.board:
            return rows[open_numbers(rows)[-1] - 1]
        raise _not_a_pupils()

    def note_restart(self, access: Access, edition: int) -> None:
        with self._changing(access.row.class_key) as change:
            for work in change.work(board=access.watch_id):
                change.replace(work._replace(edition=edition))

    def record(self, access: Access, verdict: Verdict, answer: str, is_typed: bool) -> None:
        with self._changing(access.row.class_key) as change:
            for work in change.work(board=access.watch_id):
                answers.record(change, work, verdict, answer, is_typed)

    def best_seed(self, access: Access) -> str:
        work = self.store.work_on(access.row.class_key, access.watch_id)
        if not (work and work.seed):
            raise RefusalError(t("no seed has been checked on this board"), Code.NOT_FOUND)
        return work.seed

    @contextmanager
    def _changing(self, key: str) -> Iterator[Transaction]:
        with self.store.changing(key) as change:
            yield change
        self._hub.stored_bytes += change.added_bytes
        self.rooms.nudge(key)

    def _admit(
        self, code: str, address: str, recognise: Callable[[Transaction], tuple[PupilRow, str]]
    ) -> Entry:
        try:
            if (key := self.store.key_with_code(code)) is None:
                raise WrongCodeError(code)
            self._guesses.require_allowed(address, code)
            with self._changing(key) as change:
                pupil, secret = recognise(change)
                pupil, rows = with_way_back(change, pupil, secret), change.handouts()
                begun = change.work(pupil=pupil.number)
                place = place_of(change.row, pupil, open_numbers(rows), begun)
                work = self._work_for(change, pupil, rows[place - 1])
        except WrongCodeError:
            self._guesses.note_wrong(address)
            raise
        self._guesses.note_right(address, code)
        return Entry(key_of(work.board) + secret, pupil.return_code or "")

    def _work_for(self, change: Transaction, pupil: PupilRow, handout: HandoutRow) -> WorkRow:
        if pupil.at_handout != handout.number:
            change.update_pupils([pupil.number], at_handout=handout.number)
        if found := change.work(pupil=pupil.number, handout=handout.number):
            return found[0]
        self._hub.require_storage()
        board, edition = add_copy(change, handout, pupil.digest), handout_in(handout).edition
        change.add(
            work := WorkRow(change.row.key, pupil.number, handout.number, board, edition=edition)
        )
        return work

    def _code_expiry(self) -> int:
        return now() + 3600 * self._hub.settings.class_code_hours


def _pupil(change: Transaction, number: int) -> PupilRow:
    if not (number <= change.row.joined and (pupil := change.pupil(number=number))):
        raise RefusalError(t("that pupil is not in the class"), Code.NOT_FOUND)
    return pupil


def _not_a_pupils() -> RefusalError:
    return RefusalError(t("this is not a pupil's board"), Code.NOT_FOUND)

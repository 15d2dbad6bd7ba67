"""All that can be done to a class. Each change is one transaction, so any server may make it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from app.classroom import codes
from app.classroom.boards import add_copy, add_handout
from app.classroom.codes import Guesses, WrongCodeError
from app.classroom.joining import enrol, one_line, pupils_name, reconnect, returning
from app.classroom.outline import ATTENTION_SECONDS, brief_of, wants_attention
from app.classroom.rooms import Rooms
from app.history.records import Records
from app.hosting import access as ids
from app.hosting.access import KEY_LENGTH, Access, key_of
from app.hosting.hub import TOUCH_AFTER, Hub
from app.protocol.classes import Brief, ClassChanges, Joining, Verdict
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import (
    MAX_HANDOUT_BYTES,
    MAX_HANDOUTS,
    MEGABYTE,
    RECONNECTING_MINUTES,
)
from app.storage.classes import Transaction, no_such_class
from app.storage.database import StorageError
from app.storage.schema import ClassRow, HandoutRow, PupilRow, WorkRow, now

logger = logging.getLogger(__name__)


class School:
    def __init__(self, hub: Hub) -> None:
        self._hub, self.store = hub, hub.database.classes
        self.rooms = Rooms(self.store)
        self._guesses = Guesses()

    def find(self, identifier: str) -> ClassRow:
        """Which counts as a use of it."""
        row = self.store.find(identifier[:KEY_LENGTH]) if ids.is_id(identifier) else None
        if not (row and ids.is_secret_of(identifier, row.digest)):
            raise no_such_class()
        with suppress(StorageError):
            return self.store.touch(row) if now() > row.used_at + TOUCH_AFTER else row
        return row

    def create(self, title: str, brief: Brief, start: Records) -> str:
        """Gives the teacher's ID."""
        self._require_room_for(start)
        key, secret = ids.random_text(KEY_LENGTH), ids.random_text()
        row = ClassRow(key, ids.digest_of(secret), title, "", codes.new_code(), self._code_expiry())
        with self.store.creating(row) as change:
            handout = add_handout(change, 1, brief, start)
            change.update(board=add_copy(change, handout))
        self._hub.stored_bytes += change.added_bytes
        logger.info("Created class %s", key)
        return key + secret

    def update(self, key: str, changes: ClassChanges) -> None:
        with self._changing(key) as change:
            if changes.title is not None:
                change.update(title=one_line(changes.title))
            if changes.open is not None:
                change.update(is_open=changes.open)
            if changes.attention is not None:
                change.update(attention_until=now() + ATTENTION_SECONDS if changes.attention else 0)
            if changes.code:
                code = codes.new_code() if changes.code == "replace" else change.row.code
                change.update(code=code, code_until=self._code_expiry())

    def hand_out(self, key: str, brief: Brief, start: Records, after: int | None) -> None:
        self._require_room_for(start)
        with self._changing(key) as change:
            latest = len(change.handouts())
            if after not in (None, latest):
                problem = "something else has just been handed out"
                raise RefusalError(problem, Code.INTERRUPTED)
            if latest >= MAX_HANDOUTS:
                problem = f"a class may have {MAX_HANDOUTS} handouts: start another class"
                raise RefusalError(problem, Code.OVER_LIMIT)
            add_handout(change, latest + 1, brief, start)

    def delete(self, key: str) -> None:
        with self._changing(key) as change:
            boards = [change.row.board, *(one.board for one in change.handouts())]
            boards += [one.board for one in change.work()]
            change.delete()
        self._hub.close_deleted(map(key_of, boards))
        logger.info("Deleted class %s", key)

    def expire(self) -> None:
        days = self._hub.settings.class_days
        for key in self.store.unused_for(days * 86_400) if days else ():
            with suppress(RefusalError):  # another server may have been quicker
                self.delete(key)

    def join(self, asked: Joining, address: str, count_new_pupil: Callable[[], None]) -> str:
        """Gives the editing ID of the pupil's latest board."""
        code, name = codes.tidy(asked.code), pupils_name(asked.name)
        try:
            if (key := self.store.key_with_code(code)) is None:
                raise WrongCodeError
            self._guesses.require_allowed(address, code)
            secret = ids.secret_from(asked.token, key)
            with self._changing(key) as change:
                digest = ids.digest_of(secret)
                if code != change.row.code:
                    pupil = reconnect(change, code, digest)
                elif known := change.pupil(digest=digest):
                    pupil = known
                elif earlier := returning(change, name, asked.earlier):
                    pupil, secret = earlier
                else:
                    pupil = enrol(change, name, digest)
                    count_new_pupil()
                work = self._work_for(change, pupil, change.handouts()[-1])
        except WrongCodeError:
            self._guesses.note_wrong(address)
            raise
        self._guesses.note_right(address, code)
        return key_of(work.board) + secret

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
            pupil, handouts = change.pupil(digest=access.row.edit_digest), change.handouts()
            if pupil is None or not 1 <= number <= len(handouts):
                raise RefusalError("there is no such handout", Code.NOT_FOUND)
            work = self._work_for(change, pupil, handouts[number - 1])
        return key_of(work.board) + access.id[KEY_LENGTH:]

    def handout_of(self, access: Access) -> tuple[Brief, Access]:
        """What came with a pupil's board, and how that started. The teacher's has the latest."""
        key = access.row.class_key
        row, work = self.store.find(key), self.store.work_on(key, access.watch_id)
        handouts = self.store.handouts(key)  # last, so it has the work's, unless the class has gone
        if not (row and handouts and (work or access.watch_id == row.board)):
            raise _not_a_pupils()
        handout = handouts[work.handout - 1 if work else -1]
        return brief_of(handout), self._hub.find(handout.board)

    def record(self, access: Access, verdict: Verdict, seed: str | None) -> None:
        """A solved task stays solved, and the best score stands, with the seed that earned it."""
        with self._changing(access.row.class_key) as change:
            for work in change.work(board=access.watch_id):
                after = work._replace(checks=work.checks + 1, solved=work.solved or verdict.solved)
                if verdict.score is not None and verdict.score >= (work.score or 0):
                    after = after._replace(score=verdict.score, seed=seed)
                change.update_work(after)

    def best_seed(self, access: Access) -> str:
        work = self.store.work_on(access.row.class_key, access.watch_id)
        if not (work and work.seed):
            raise RefusalError("no seed has been checked on this board", Code.NOT_FOUND)
        return work.seed

    @contextmanager
    def _changing(self, key: str) -> Iterator[Transaction]:
        with self.store.changing(key) as change:
            yield change
        self._hub.stored_bytes += change.added_bytes
        self.rooms.nudge(key)

    def _work_for(self, change: Transaction, pupil: PupilRow, handout: HandoutRow) -> WorkRow:
        if found := change.work(pupil=pupil.number, handout=handout.number):
            return found[0]
        self._hub.require_storage()
        board = add_copy(change, handout, pupil.digest)
        change.add(work := WorkRow(change.row.key, pupil.number, handout.number, board))
        return work

    def _require_room_for(self, start: Records) -> None:
        self._hub.require_storage()
        if start.unsaved_bytes > MAX_HANDOUT_BYTES:
            limit = MAX_HANDOUT_BYTES // MEGABYTE
            problem = f"this board is too large to hand out: the limit is {limit} MB as stored"
            raise RefusalError(problem, Code.OVER_LIMIT)

    def _code_expiry(self) -> int:
        return now() + 3600 * self._hub.settings.class_code_hours


def _pupil(change: Transaction, number: int) -> PupilRow:
    if not (number <= change.row.joined and (pupil := change.pupil(number=number))):
        raise RefusalError("that pupil is not in the class", Code.NOT_FOUND)
    return pupil


def _not_a_pupils() -> RefusalError:
    return RefusalError("this is not a pupil's board", Code.NOT_FOUND)

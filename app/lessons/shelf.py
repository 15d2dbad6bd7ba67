"""The lessons that people keep on this server. A lesson has a key, and three secrets.

Its `id` changes it. Its `share_id` reads all of it, for a colleague. Its `play_id` gives one step
at a time without answers or notes, for a pupil or a friend.
"""

import logging
import secrets
from contextlib import suppress
from typing import Literal, NamedTuple

from app.hosting import access as ids
from app.hosting.access import KEY_LENGTH
from app.hosting.hub import TOUCH_AFTER, Hub
from app.lessons.documents import READY, Lesson, Read, built_in, naming_step, reviewed
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LESSON_BYTES, MEGABYTE
from app.storage import phrases
from app.storage.database import StorageError
from app.storage.schema import LessonRow, now
from engine.words import t

logger = logging.getLogger(__name__)


class Draft(NamedTuple):
    """A lesson that has been looked over. It has a problem for each step, which may be empty."""

    lesson: Lesson
    problems: list[str]

    def finished(self) -> Lesson:
        for number, problem in enumerate(self.problems, 1):
            if problem:
                with naming_step(number, self.lesson.steps[number - 1].title):
                    raise RefusalError(t("this step is not ready: {problem}", problem=problem))
        return self.lesson


class Found(NamedTuple):
    id: str
    right: Literal["edit", "read", "play"]
    draft: Draft
    share_id: str
    play_id: str
    version: int = 0

    def require_editor(self) -> None:
        if self.right != "edit":
            problem = t("this link cannot change the lesson: make a copy of your own")
            raise RefusalError(problem, Code.NOT_OWNER)


def looked_over(lesson: Lesson, read: Read, before: Draft | None = None) -> Draft:
    """This is a job. Steps that are as they were `before` are not read again."""
    encode = phrases.encode
    known = (
        dict(zip(map(encode, before.lesson.steps), before.problems, strict=True)) if before else {}
    )
    draft = Draft(Lesson(lesson.title, []), [])
    for number, step in enumerate(lesson.steps, 1):
        if (problem := known.get(encode(step))) is None:
            with naming_step(number, step.title):
                step, problem = reviewed(step, read)
        draft.lesson.steps.append(step)
        draft.problems.append(problem)
    return draft


class Shelf:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._store = hub, hub.database.lessons

    def find(self, identifier: str, to_play: bool = False) -> Found:
        """Which counts as a use of it. A ready lesson goes by its name."""
        if identifier in READY:
            lesson = built_in("ready", identifier)
            draft = Draft(lesson, [""] * len(lesson.steps))
            return Found(identifier, "read", draft, identifier, identifier)
        row = self._store.find(identifier[:KEY_LENGTH]) if ids.is_id(identifier) else None
        if not (row and (found := _opened(row, identifier))):
            raise _no_such_lesson()
        if found.right == "play" and not to_play:
            raise _no_such_lesson()
        if now() > row.used_at + TOUCH_AFTER:
            with suppress(StorageError):
                self._store.touch(row.key)
        return found

    def create(self, draft: Draft) -> Found:
        self._hub.require_storage()
        key, secret, document = ids.random_text(KEY_LENGTH), ids.random_text(), _stored(draft)
        share, play = ids.random_text(), ids.random_text()
        self._store.create(LessonRow(key, ids.digest_of(secret), share, play, document))
        self._hub.stored_bytes += len(document)
        logger.info("Created lesson %s", key)
        return Found(key + secret, "edit", draft, key + share, key + play)

    def save(self, old: Found, draft: Draft, version: int | None) -> Found:
        """With a `version`, only if nobody has saved since. Saving the same again is harmless."""
        if draft == old.draft:
            return old
        document = _stored(draft)
        if (growth := len(document) - len(phrases.encode(old.draft))) > 0:
            self._hub.require_storage()
        if (saved := self._store.replace(old.id[:KEY_LENGTH], document, version)) is None:
            problem = t("the lesson has been changed somewhere else since this page read it")
            raise RefusalError(problem, Code.INTERRUPTED)
        self._hub.stored_bytes += growth
        return old._replace(draft=draft, version=saved)

    def delete(self, found: Found) -> None:
        self._store.delete(found.id[:KEY_LENGTH])
        self._hub.stored_bytes -= len(phrases.encode(found.draft))
        self._hub.database.purge()

    def expire(self) -> None:
        if days := self._hub.settings.lesson_days:
            self._store.expire(days * 86_400)


def _opened(row: LessonRow, identifier: str) -> Found | None:
    draft, secret = phrases.decode(row.document, Draft), identifier[KEY_LENGTH:]
    about = draft, row.key + row.share_secret, row.key + row.play_secret, row.version
    if ids.is_secret_of(identifier, row.digest):
        return Found(identifier, "edit", *about)
    if secrets.compare_digest(secret, row.share_secret):
        return Found(identifier, "read", *about)
    is_players = secrets.compare_digest(secret, row.play_secret)
    return Found(identifier, "play", *about) if is_players else None


def _stored(draft: Draft) -> bytes:
    if len(document := phrases.encode(draft)) > MAX_LESSON_BYTES:
        problem = t(
            "a lesson may take {size} MB, with its boards", size=MAX_LESSON_BYTES // MEGABYTE
        )
        raise RefusalError(problem, Code.TOO_LARGE)
    return document


def _no_such_lesson() -> RefusalError:
    return RefusalError(t("there is no lesson at this link"), Code.NOT_FOUND)

"""Letting a pupil in, under a name that is fit to show: as a newcomer, or back to their boards."""

import re
import unicodedata
from collections.abc import Sequence

from app.classroom.codes import WrongCodeError
from app.hosting.access import KEY_LENGTH, digest_of, key_of
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_PUPIL_NAME, MAX_PUPILS
from app.storage.classes import Transaction
from app.storage.schema import PupilRow, now

# Control characters, and those that would turn the rest of a line around.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Hangul's fillers and Braille's blank count as letters and a symbol, yet show nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"


def enrol(change: Transaction, name: str, digest: str) -> PupilRow:
    if change.row.code_until <= now():
        raise RefusalError("that code has expired: ask your teacher to renew it", Code.NOT_FOUND)
    if not change.row.is_open:
        raise RefusalError("this class is closed: ask your teacher to let you in", Code.CLOSED)
    if change.count_pupils() >= MAX_PUPILS:
        raise RefusalError(f"this class is full: it may have {MAX_PUPILS} pupils", Code.OVER_LIMIT)
    change.update(joined=change.row.joined + 1)
    change.add(pupil := PupilRow(change.row.key, change.row.joined, digest, name))
    return pupil


def returning(change: Transaction, name: str, ids: Sequence[str]) -> tuple[PupilRow, str] | None:
    """Among those who have used this device, the one whom the class calls so, and their secret."""
    secrets = {digest_of(one[KEY_LENGTH:]): one[KEY_LENGTH:] for one in ids}
    if not secrets:
        return None
    roster = change.roster()
    here = [pupil for pupil in roster.pupils.values() if pupil.digest in secrets]
    names = {_plain(pupil.name): pupil for pupil in here}
    shown = {_plain(roster.shown_names[pupil.number]): pupil for pupil in here}
    # Their number may have changed since they saw it.
    pupil = shown.get(_plain(name)) or names.get(re.sub(r"\(\d+\)$", "", _plain(name)))
    return (pupil, secrets[pupil.digest]) if pupil else None


def _plain(name: str) -> str:
    return "".join(name.casefold().split())


def reconnect(change: Transaction, code: str, digest: str) -> PupilRow:
    """The code then works only for the device that used it, whose answer may have been lost."""
    pupil = change.pupil(code=code)
    if pupil is None or (pupil.digest != digest and pupil.code_until <= now()):
        raise WrongCodeError
    # They may have joined afresh on this device, before asking for their work.
    if double := change.pupil(digest=digest):
        _give_digest(change, double, "")
    _give_digest(change, pupil, digest)
    change.update_pupils([pupil.number], code_until=0)
    return pupil._replace(digest=digest)


def _give_digest(change: Transaction, pupil: PupilRow, digest: str) -> None:
    change.update_pupils([pupil.number], digest=digest)
    change.relink_boards([key_of(one.board) for one in change.work(pupil=pupil.number)], digest)


def one_line(text: str) -> str:
    return " ".join(_UNFIT.sub(" ", text).split())


def pupils_name(typed: str) -> str:
    name = one_line(typed)
    if all(
        letter in _BLANKS or unicodedata.category(letter) in ("Cf", "Zs", "Mn") for letter in name
    ):
        raise RefusalError("type a name, so that your teacher knows who you are")
    if len(name) > MAX_PUPIL_NAME:
        raise RefusalError(f"a name may have {MAX_PUPIL_NAME} characters", Code.OVER_LIMIT)
    return name

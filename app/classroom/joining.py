"""Letting a pupil in, under a name that is fit to show: as a newcomer, or back to their boards."""

import re
import unicodedata
from collections.abc import Sequence

from app.classroom.codes import RETURN_LENGTH, WrongCodeError, new_code
from app.hosting.access import KEY_LENGTH, digest_of, key_of, masked, random_text
from app.lessons.text import one_line
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_PUPIL_NAME, MAX_PUPILS
from app.storage.classes import Transaction
from app.storage.schema import PupilRow, now
from engine.words import t, tn

# Hangul's fillers and Braille's blank count as letters and a symbol, yet show nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"


def enrol(change: Transaction, name: str, digest: str) -> PupilRow:
    if change.row.code_until <= now():
        raise RefusalError(t("that code has expired: ask your teacher to renew it"), Code.NOT_FOUND)
    if not change.row.is_open:
        raise RefusalError(t("this class is closed: ask your teacher to let you in"), Code.CLOSED)
    if change.count_pupils() >= MAX_PUPILS:
        raise RefusalError(
            tn(
                "this class is full: it may have {count} pupil",
                "this class is full: it may have {count} pupils",
                MAX_PUPILS,
            ),
            Code.OVER_LIMIT,
        )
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


def reconnect(change: Transaction, code: str, secret: str) -> PupilRow:
    """The code then works only for the device that used it, whose answer may have been lost."""
    pupil, digest = change.pupil(code=code), digest_of(secret)
    if pupil is None or (pupil.digest != digest and pupil.code_until <= now()):
        raise WrongCodeError
    # They may have joined afresh on this device, before asking for their work.
    if (double := change.pupil(digest=digest)) and double != pupil:
        _give_secret(change, double, random_text())
    change.update_pupils([pupil.number], code_until=0)
    return _give_secret(change, pupil, secret)


def come_back(change: Transaction, code: str) -> tuple[PupilRow, str]:
    """The pupil who has this return code, and their secret. Their other devices keep working."""
    if (pupil := change.pupil(return_code=code)) is None:
        raise WrongCodeError(code)
    if pupil.sealed:
        return pupil, masked(bytes.fromhex(pupil.sealed), code.encode(), pupil.digest).decode()
    secret = random_text()  # theirs is from before there were return codes, and is not known
    return _give_secret(change, pupil, secret), secret


def with_way_back(change: Transaction, pupil: PupilRow, secret: str | None = None) -> PupilRow:
    """They have a return code from now on. Given their secret, it leads to that."""
    code, sealed = pupil.return_code or new_code(RETURN_LENGTH), pupil.sealed
    if secret:
        sealed = masked(secret.encode(), code.encode(), pupil.digest).hex()
    if (code, sealed) != (pupil.return_code, pupil.sealed):
        change.update_pupils([pupil.number], return_code=code, sealed=sealed)
    return pupil._replace(return_code=code, sealed=sealed)


def replace_way_back(change: Transaction, pupil: PupilRow) -> PupilRow:
    """Whoever came in by the old code has their secret, so that goes too."""
    return _give_secret(change, pupil._replace(return_code=None), random_text())


def _give_secret(change: Transaction, pupil: PupilRow, secret: str) -> PupilRow:
    digest = digest_of(secret)
    change.update_pupils([pupil.number], digest=digest)
    change.relink_boards([key_of(one.board) for one in change.work(pupil=pupil.number)], digest)
    return with_way_back(change, pupil._replace(digest=digest), secret)


def pupils_name(typed: str) -> str:
    name = one_line(typed)
    if all(
        letter in _BLANKS or unicodedata.category(letter) in ("Cf", "Zs", "Mn") for letter in name
    ):
        raise RefusalError(t("type a name, so that your teacher knows who you are"))
    if len(name) > MAX_PUPIL_NAME:
        raise RefusalError(
            tn(
                "a name may have {count} character",
                "a name may have {count} characters",
                MAX_PUPIL_NAME,
            ),
            Code.OVER_LIMIT,
        )
    return name

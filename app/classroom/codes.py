"""The short codes that pupils type, and the limit on guessing them."""

import secrets

from limits import RateLimitItemPerHour, RateLimitItemPerMinute

from app.hosting.quotas import Rates
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import GUESSING_MINUTES, MAX_WRONG_CODES
from engine.words import t, tn

# No digits to mistake for letters, or to change a phone's keyboard for; no vowels to make words.
ALPHABET = "BCDFGHJKMNPRSTVWXYZ"
LENGTH, RETURN_LENGTH = 8, 12  # a return code lasts, so it must be harder to guess

_WRONG_CODES = RateLimitItemPerMinute(MAX_WRONG_CODES, GUESSING_MINUTES)
_FAMILIAR = RateLimitItemPerHour(1, 12, namespace="familiar")


def new_code(length: int = LENGTH) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def tidy(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


class WrongCodeError(RefusalError):
    def __init__(self, code: str = "") -> None:
        problem = tn(
            "no class has that code: check all {count} letter, or ask your teacher",
            "no class has that code: check all {count} letters, or ask your teacher",
            LENGTH,
        )
        if len(code) == RETURN_LENGTH:
            problem = t(
                "that return code is wrong, or has been replaced: ask your teacher for yours"
            )
        super().__init__(problem, Code.NOT_FOUND)


class Guesses:
    """Only wrong codes count. Past the limit a right one is refused too, or guessing could go on.

    But a code that has let someone in from an address is no secret there, and keeps working. So
    neither a school's typing mistakes nor one pupil's mischief shuts a class out.
    """

    def __init__(self) -> None:
        self._rates = Rates()

    def note_wrong(self, address: str) -> None:
        if not self._rates.hit(_WRONG_CODES, address):
            raise _too_many()

    def require_allowed(self, address: str, code: str) -> None:
        is_familiar = self._rates.is_used_up(_FAMILIAR, f"{address} {code}")
        if self._rates.is_used_up(_WRONG_CODES, address) and not is_familiar:
            raise _too_many()

    def note_right(self, address: str, code: str) -> None:
        self._rates.hit(_FAMILIAR, f"{address} {code}")


def _too_many() -> RefusalError:
    problem = tn(
        "too many wrong codes have come from this network: check yours, or wait {count} minute",
        "too many wrong codes have come from this network: check yours, or wait {count} minutes",
        GUESSING_MINUTES,
    )
    return RefusalError(problem, Code.TOO_OFTEN)

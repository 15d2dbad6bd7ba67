"""Reasons to turn a request down. docs/programming/api.md lists the codes, which never change."""

import logging
from enum import StrEnum

from msgspec import Struct

from engine.errors import LifeError, LimitError, NotInLibraryError, ShortageError
from engine.words import message_of, t

logger = logging.getLogger(__name__)


class Code(StrEnum):
    """Why a request was refused."""

    status: int

    def __new__(cls, name: str, status: int) -> "Code":
        code = str.__new__(cls, name)
        code._value_, code.status = name, status
        return code

    BAD_REQUEST = "bad_request", 400
    OVER_LIMIT = "over_limit", 400
    OFF_BOARD = "off_board", 400
    BEFORE_START = "before_start", 400
    WATCH_ONLY = "watch_only", 403
    NOT_OWNER = "not_owner", 403
    CLOSED = "closed", 403
    FOREIGN_ORIGIN = "foreign_origin", 403
    NOT_FOUND = "not_found", 404
    WRONG_METHOD = "wrong_method", 405
    NOTHING_TO_UNDO = "nothing_to_undo", 409
    NOTHING_TO_REDO = "nothing_to_redo", 409
    WOULD_CROP = "would_crop", 409
    WOULD_LOSE_STATES = "would_lose_states", 409
    ALREADY_PAST = "already_past", 409
    HELD = "held", 409
    INTERRUPTED = "interrupted", 409
    TIMED_OUT = "timed_out", 409
    STOPPED_AT_LIMIT = "stopped_at_limit", 409
    TOO_LARGE = "too_large", 413
    HISTORY_FULL = "history_full", 413
    TOO_OFTEN = "too_often", 429
    INTERNAL = "internal", 500
    SERVER_FULL = "server_full", 503
    BUSY = "busy", 503
    STARTING = "starting", 503
    RESTARTING = "restarting", 503
    NOT_CAUGHT_UP = "not_caught_up", 503
    STORAGE_FAILED = "storage_failed", 503
    NOT_SAVED = "not_saved", 503
    DAMAGED = "damaged", 503


class Error(Struct, omit_defaults=True):
    """`generation` is where an unfinished jump stopped."""

    error: str
    code: Code
    generation: int | None = None


class RefusalError(Exception):
    def __init__(
        self, message: str, code: Code = Code.BAD_REQUEST, generation: int | None = None
    ) -> None:
        """`generation` is where an unfinished jump has left the board."""
        super().__init__(message)
        self.code, self.generation = code, generation

    def copy(self) -> "RefusalError":
        """One without a traceback, whose frames would keep whole boards in memory."""
        return RefusalError(message_of(self), self.code, self.generation)

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickled without `__init__`, to which a subclass may give other parameters."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class DamagedError(RefusalError):
    """Stored data cannot be read. Trying again will not help."""

    def __init__(self, message: str) -> None:
        super().__init__(message, Code.DAMAGED)


_ENGINE_CODES = {
    ShortageError: Code.SERVER_FULL,
    LimitError: Code.OVER_LIMIT,
    NotInLibraryError: Code.NOT_FOUND,
}


def refusal_for(error: BaseException) -> RefusalError:
    """An exception that nobody expected is logged, and its text is kept from the visitor."""
    if isinstance(error, RefusalError):
        return error.copy()
    if isinstance(error, LifeError):
        return RefusalError(message_of(error), _ENGINE_CODES.get(type(error), Code.BAD_REQUEST))
    logger.error("Something unexpected went wrong", exc_info=error)
    return RefusalError(t("something went wrong on the server"), Code.INTERNAL)

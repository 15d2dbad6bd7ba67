"""What a visitor is told of any exception."""

import logging

from app.protocol.errors import Code, RefusalError
from engine.errors import LifeError, LimitError, ShortageError
from engine.library import NotInLibraryError

logger = logging.getLogger(__name__)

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
        return RefusalError(str(error), _ENGINE_CODES.get(type(error), Code.BAD_REQUEST))
    logger.error("Something unexpected went wrong", exc_info=error)
    return RefusalError("something went wrong on the server", Code.INTERNAL)

"""Reasons to turn a request down, each with its HTTP status."""


class RefusalError(Exception):
    status = 400

    def __init__(self, message: str, **details: int) -> None:
        super().__init__(message)
        self.details = details


class ForbiddenError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409


class TooLargeError(RefusalError):
    status = 413


class TooOftenError(RefusalError):
    status = 429


class DamagedError(RefusalError):
    """Stored data cannot be read. Trying again will not help."""

    status = 503


class UnavailableError(RefusalError):
    """The server is full, restarting or cut off from its storage. Trying again may help."""

    status = 503

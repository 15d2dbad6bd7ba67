"""The error that the engine raises for bad input, and its kinds."""


class LifeError(ValueError):
    """A file, rule or request that cannot be used. The message names the cause."""

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickled without `__init__`, to which a subclass may give other parameters."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class LimitError(LifeError):
    """The work is valid, but passes a stated limit on size, time or memory."""


class ShortageError(LimitError):
    """The work needs memory that others are using. It may succeed later."""


class NotInLibraryError(LifeError):
    pass

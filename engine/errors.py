"""The error that the engine raises for bad input, and its kinds."""

from engine.words import t


class LifeError(ValueError):
    """A file, rule or request that cannot be used. The message names the cause."""

    without_line = ""  # for a fault `on_line`, the message without its place

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickled without `__init__`, to which a subclass may give other parameters."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class LimitError(LifeError):
    """The work is valid, but passes a stated limit on size, time or memory."""


class ShortageError(LimitError):
    """The work needs memory that others are using. It may succeed later."""


class NotInLibraryError(LifeError):
    pass


def on_line(line: int, problem: str, kind: type[LifeError] = LifeError) -> LifeError:
    error = kind(t("line {line}: {problem}", line=str(line), problem=problem))
    error.without_line = problem
    return error

"""A limit on the time that an investigation or a search may take."""

import math

from engine.supervisor import clock, report


class OutOfTimeError(Exception):
    """Ends the work from however deep inside it. Whoever set the deadline uses what there is."""


class Deadline:
    """So many seconds from now, not counting any for which a server holds the work up.

    Use it on the asker's thread, which is the one that has the supervisor.
    """

    def __init__(self, seconds: float = math.inf) -> None:
        self._seconds, self._start = seconds, clock()

    def check(self) -> None:
        """Call it every few hundredths of a second. Progress is the share of the time that is used.

        The supervisor may hold the work up here, or stop it by raising.
        """
        spent = clock() - self._start
        if spent >= self._seconds:
            raise OutOfTimeError
        report(spent / self._seconds or None)

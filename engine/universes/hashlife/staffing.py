"""How many threads a long step gets: one for each spare core, for as long as that pays.

It does not pay if few things happen at once in the pattern, or if other programs have the cores.
So now and then there is a *trial*, of one thread and then of all. The winner works for a *spell*,
which grows each time that it wins again.
"""

from enum import Enum, auto
from threading import get_ident
from time import perf_counter, process_time, thread_time

import numba

_MOST_THREADS = 8
_LEAST_GAIN = 1.2  # a trial flatters the team, since one thread starts with cold caches
# Seconds of work.
_TRIAL_OF_ONE, _TRIAL_OF_ALL, _FIRST_SPELL, _LONGEST_SPELL = 0.003, 0.008, 0.02, 0.64
_LOOK_EVERY = 0.04  # seconds
_NEARLY_IDLE = 0.3  # the share of a core that others may be using, for it to count as spare

_cores: int = numba.config.NUMBA_NUM_THREADS


def limit_cores(cores: int) -> None:
    """For a process that may use fewer than it can see, as in a container."""
    global _cores
    _cores = min(_cores, cores)


class _Phase(Enum):
    SPELL = auto()
    TRYING_ONE = auto()
    TRYING_ALL = auto()


class SpareCores:
    """Those that the rest of this process, such as other boards, has lately left idle."""

    def __init__(self) -> None:
        self._count = self._thread = 0
        self._since = self._of_others = self.helped = 0.0  # the last is our helpers' CPU time

    def count(self) -> int:
        """Not counting the caller's own."""
        if self._thread != get_ident():
            self._count = 0
            self._look_afresh()
        elif (seconds := perf_counter() - self._since) >= _LOOK_EVERY:
            others = (process_time() - thread_time() - self._of_others - self.helped) / seconds
            self._count = max(0, int(_cores - 1 - others + _NEARLY_IDLE))
            self._look_afresh()
        return self._count

    def _look_afresh(self) -> None:
        self._thread, self._since = get_ident(), perf_counter()
        self._of_others, self.helped = process_time() - thread_time(), 0.0


class Staffing:
    def __init__(self, threads: int | None) -> None:
        self._threads, self._spare = threads, SpareCores()
        self._phase, self._spell, self._pays = _Phase.TRYING_ONE, _FIRST_SPELL, False
        self._work = self._seconds = self._rate_of_one = 0.0
        self._gain: float | None = None

    @property
    def seconds_left(self) -> float:
        """Of the present spell or trial."""
        trial = _TRIAL_OF_ONE if self._phase is _Phase.TRYING_ONE else _TRIAL_OF_ALL
        return (self._spell if self._phase is _Phase.SPELL else trial) - self._seconds

    def available(self) -> int:
        return min(self._threads or 1 + self._spare.count(), _MOST_THREADS)

    def threads(self) -> int:
        """For the next round."""
        available = self.available()
        is_wanted = self._pays if self._phase is _Phase.SPELL else self._phase is _Phase.TRYING_ALL
        return available if is_wanted else 1

    def count_help(self, seconds: float) -> None:
        self._spare.helped += seconds

    def note(self, threads: int, work: int, seconds: float) -> None:
        """How a round went."""
        self._work, self._seconds = self._work + work, self._seconds + seconds
        if self.seconds_left > 0:
            return
        rate, self._work, self._seconds = self._work / self._seconds, 0, 0
        if self._phase is _Phase.SPELL:
            self._phase = _Phase.TRYING_ONE
        elif self._phase is _Phase.TRYING_ONE or threads == 1:
            self._phase, self._rate_of_one = _Phase.TRYING_ALL, rate
        else:
            self._judge(rate / max(self._rate_of_one, 1))

    def _judge(self, gain: float) -> None:
        """Earlier trials count too, since any one may meet a hitch."""
        self._gain = gain if self._gain is None else (self._gain + gain) / 2
        pays = self._gain >= _LEAST_GAIN
        is_borne_out = pays == self._pays == (gain >= _LEAST_GAIN)
        self._spell = min(4 * self._spell, _LONGEST_SPELL) if is_borne_out else _FIRST_SPELL
        self._phase, self._pays = _Phase.SPELL, pays

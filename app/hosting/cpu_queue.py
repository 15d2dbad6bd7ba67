"""The one queue for the CPU. Each kind of work has so many places, and the rest sleep in line.

A thread that waits for the interpreter wakes thousands of times a second to ask for it, so a
hundred of them leave no time for work. A semaphore would not do: the thread that has just left
would get back in before those that were waiting.
"""

import threading
from bisect import insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from time import monotonic
from typing import NamedTuple, TypeAlias

Rank: TypeAlias = tuple[float, ...]  # the lowest goes first

_CHECK_INTERVAL = 0.1


class Work(Enum):
    BOARD = auto()
    SMALL_JOB = auto()
    LARGE_JOB = auto()
    # Two jobs that each waited for the other's memory would wait for ever, so only one may wait.
    HUNGRY_JOB = auto()
    SEARCH = auto()


class _Ticket(NamedTuple):
    rank: Rank
    work: Work
    called: threading.Event


class CpuQueue:
    def __init__(self, cores: int) -> None:
        self._free = {
            # Enough to fill the cores while some wait for the interpreter.
            Work.BOARD: min(cores + 2, 16),
            Work.SMALL_JOB: 4 * cores,
            Work.LARGE_JOB: cores,
            Work.HUNGRY_JOB: 1,
            Work.SEARCH: max(1, cores // 2),  # which would use all that it was given
        }
        self._line: list[_Ticket] = []
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, work: Work, courtesy: float = 0) -> Iterator[None]:
        """Wait for a place, as if we had come `courtesy` seconds later than we did."""
        self.enter(work, (monotonic() + courtesy,))
        try:
            yield
        finally:
            self.leave(work)

    def enter(self, work: Work, rank: Rank, check: Callable[[], None] | None = None) -> None:
        """`check` is called at the start of a wait and now and then, and ends it by raising."""
        with self._lock:
            if self._free[work]:
                self._free[work] -= 1
                return
            ticket = _Ticket(rank, work, threading.Event())
            insort(self._line, ticket, key=lambda one: one.rank)
        try:
            while check and not ticket.called.is_set():
                check()
                ticket.called.wait(_CHECK_INTERVAL)
            ticket.called.wait()
        except BaseException:
            with self._lock:
                if not (was_called := ticket.called.is_set()):
                    self._line.remove(ticket)
            if was_called:
                self.leave(work)
            raise

    def leave(self, work: Work) -> None:
        with self._lock:
            if ticket := self._first(work):
                self._line.remove(ticket)
                ticket.called.set()
            else:
                self._free[work] += 1

    def has_waiting_before(self, work: Work, rank: Rank) -> bool:
        with self._lock:
            return (ticket := self._first(work)) is not None and ticket.rank < rank

    def _first(self, work: Work) -> _Ticket | None:
        return next((ticket for ticket in self._line if ticket.work is work), None)

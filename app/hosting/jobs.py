"""Jobs: imports, exports, pictures, identification and soups. Each runs on its asker's thread.

Nobody knows a job's size beforehand, so each starts as a *small* one, and is *large* once it has
used a turn of CPU, or much memory. Between turns it then gives way to anyone who has had less. A
job is held up or stopped only when the engine reports progress or takes memory.
"""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, thread_time
from typing import NoReturn, TypeVar

from app.hosting.cpu_queue import CpuQueue, Rank, Work
from app.hosting.memory import SMALL_ACCOUNT, Account, Budget
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_WAIT_SECONDS
from app.session.shortage import Patience
from engine.errors import ShortageError
from engine.supervisor import supervised
from engine.words import t

T = TypeVar("T")

_TURN = 0.025
_LONGEST_TURN = 0.25  # by the clock, for a job whose work is done on other threads or processes
_ROUND, _CROWDED_ROUND = 0.5, 0.1  # seconds of a search


class Jobs:
    def __init__(self, budget: Budget, cpu: CpuQueue) -> None:
        self.budget, self.cpu = budget, cpu
        self.present: list[Job] = []  # replaced whole, for any thread to read
        self._turns: Counter[str] = Counter()  # that each owner's present jobs have had
        self._lock = threading.Lock()

    def run(
        self,
        work: Callable[[], T],
        owner: str = "",
        name: str | None = None,
        is_abandoned: Callable[[], bool] = lambda: False,
        kind: Work = Work.SMALL_JOB,
    ) -> T:
        """Do some work in its turn. It may be started more than once, so it must change nothing."""
        job = Job(self, owner, name, is_abandoned)
        with self._lock:
            self.present = [*self.present, job]
        try:
            with supervised(job):
                return job.run(work, kind)
        finally:
            with self._lock:
                self.present = [other for other in self.present if other is not job]
                self._turns -= Counter({owner: job.turns})

    def seconds_for_a_round(self) -> float:
        """A search is a series of jobs, which go in the order of their coming."""
        is_crowded = self.cpu.has_waiting_before(Work.SEARCH, (monotonic(),))
        return _CROWDED_ROUND if is_crowded else _ROUND

    def progress(self, name: str) -> float | None:
        return next((job.done for job in self.present if job.name == name), None)

    def count_turn(self, job: "Job") -> Rank:
        """Owners that have had least go first, and then their jobs that have had least.

        Counting in powers of two lets jobs of one size finish one by one, rather than all late.
        """
        with self._lock:
            job.turns += 1
            self._turns[job.owner] += 1
            return self._turns[job.owner].bit_length(), job.turns.bit_length(), job.arrived


class _StartAgainError(Exception):
    pass


def _start_again() -> NoReturn:
    raise _StartAgainError


class Job(Account):
    def __init__(
        self, jobs: Jobs, owner: str, name: str | None, is_abandoned: Callable[[], bool]
    ) -> None:
        super().__init__(jobs.budget)
        self.owner, self.name, self.arrived = owner, name, monotonic()
        self.done, self.turns = 0.0, 0
        self._jobs, self._is_abandoned = jobs, is_abandoned
        self._place: Work | None = None
        self._turn_ends = self._waited = 0.0
        self._turn_lapses = self.arrived + _LONGEST_TURN

    def run(self, work: Callable[[], T], kind: Work) -> T:
        """If it is short of memory while another waits for some, it lets go and starts again."""
        try:
            self._queue_as(
                kind, (self.arrived,) if kind is Work.SEARCH else self._jobs.count_turn(self)
            )
            with suppress(_StartAgainError):
                return work()
            self._queue_as(Work.HUNGRY_JOB, (self.arrived,))
            return work()
        finally:
            self._leave()

    def report(self, done: float | None) -> None:
        self.done = max(self.done, done or 0)
        if self._place and (thread_time() > self._turn_ends or self.clock() > self._turn_lapses):
            self._turn_lapses = self.clock() + _LONGEST_TURN
            self._check()
            self._take_turn()

    def clock(self) -> float:
        return monotonic() - self._waited

    def take(self, size: int, optional: bool) -> None:
        if self._place is Work.SMALL_JOB and self.held + size > 2 * SMALL_ACCOUNT:
            self._take_turn()
        try:
            super().take(size, optional)
        except ShortageError:
            if optional or not self._place:
                raise
            if self._place is not Work.HUNGRY_JOB:
                self._leave()
                self._jobs.cpu.enter(Work.HUNGRY_JOB, (self.arrived,), _start_again)
                self._place = Work.HUNGRY_JOB
            self._wait_for_memory(size)

    def _take_turn(self) -> None:
        """A search, and a job that has waited for memory, keep their places to the end."""
        self._turn_ends, large = thread_time() + _TURN, Work.LARGE_JOB
        if self._place in (Work.SMALL_JOB, large):
            rank = self._jobs.count_turn(self)
            if self._place is not large or self._jobs.cpu.has_waiting_before(large, rank):
                self._queue_as(large, rank)

    def _queue_as(self, kind: Work, rank: Rank) -> None:
        self._leave()
        since = monotonic()
        self._jobs.cpu.enter(kind, rank, lambda: self._check(since))
        self._place, self._turn_ends = kind, thread_time() + _TURN
        self._waited += monotonic() - since

    def _leave(self) -> None:
        if self._place:
            self._jobs.cpu.leave(self._place)
        self._place = None

    def _wait_for_memory(self, size: int) -> None:
        """Other jobs are sure to give theirs back. Boards get a little while to."""
        patience, since = Patience(), monotonic()

        def claim() -> None:
            self._check(since)
            if any(job.held > SMALL_ACCOUNT for job in self._jobs.present if job is not self):
                patience.renew()
            self._jobs.budget.grant(self, size, optional=False)

        patience.wait_for(claim)
        self._waited += monotonic() - since

    def _check(self, waiting_since: float | None = None) -> None:
        if self._is_abandoned():
            raise RefusalError(t("the job was cancelled"), Code.INTERRUPTED)
        if waiting_since and self._waited + monotonic() - waiting_since > MAX_WAIT_SECONDS:
            raise RefusalError(t("the server is busy: try again"), Code.BUSY)

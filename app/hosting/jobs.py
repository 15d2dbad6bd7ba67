"""Jobs: imports, exports, pictures and identification. Each runs on the thread that asked for it.

Nobody knows a job's size beforehand, so each starts in the *small lane* and moves to the *large
lane* once it has used a turn of CPU, or much memory. There, between turns, it gives way to anyone
who has had less. A job is held up or stopped only when the engine reports progress or takes memory.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic, sleep, thread_time
from typing import TypeVar

from app.hosting.cpu_queue import CpuQueue, Rank
from app.hosting.memory import PATIENCE, RETRY_INTERVAL, SMALL_ACCOUNT, Account, Budget
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_WAIT_SECONDS
from engine.errors import ShortageError
from engine.supervisor import supervised

T = TypeVar("T")

_TURN = 0.025


class Jobs:
    def __init__(self, budget: Budget, cores: int) -> None:
        self.budget = budget
        self.small_lane, self.large_lane = CpuQueue(4 * cores), CpuQueue(cores)
        # Two jobs that each waited for the other's memory would wait for ever. So only the one that
        # is in here may wait for any. Others let go of theirs, and start again when they get in.
        self.memory_lane = CpuQueue(1)
        self.present: list[Job] = []  # replaced whole, for any thread to read
        self._turns: Counter[str] = Counter()  # that each owner's present jobs have had
        self._lock = threading.Lock()

    def run(
        self,
        work: Callable[[], T],
        owner: str = "",
        name: str | None = None,
        is_abandoned: Callable[[], bool] = lambda: False,
    ) -> T:
        """Do some work in its turn. It may be started more than once, so it must change nothing."""
        job = Job(self, owner, name, is_abandoned)
        with self._lock:
            self.present = [*self.present, job]
        try:
            with supervised(job):
                return job.run(work)
        finally:
            with self._lock:
                self.present = [other for other in self.present if other is not job]
                self._turns -= Counter({owner: job.turns})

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


class Job(Account):
    def __init__(
        self, jobs: Jobs, owner: str, name: str | None, is_abandoned: Callable[[], bool]
    ) -> None:
        super().__init__(jobs.budget)
        self.owner, self.name, self.arrived = owner, name, monotonic()
        self.done, self.turns = 0.0, 0
        self._jobs, self._is_abandoned = jobs, is_abandoned
        self._lanes: set[CpuQueue] = set()  # that we have a place in
        self._turn_ends = self._waited = 0.0
        self._waiting_since: float | None = None

    def run(self, work: Callable[[], T]) -> T:
        try:
            self._take_turn(self._jobs.small_lane)
            with suppress(_StartAgainError):
                return work()
            self._leave(*self._lanes)
            self._enter(self._jobs.memory_lane, (self.arrived,))
            self._take_turn(self._jobs.large_lane)
            return work()
        finally:
            self._leave(*self._lanes)

    def report(self, done: float | None) -> None:
        self.done = max(self.done, done or 0)
        if self._lanes and thread_time() > self._turn_ends:
            self._check()
            self._take_turn(self._jobs.large_lane)

    def clock(self) -> float:
        return monotonic() - self._waited

    def take(self, size: int, optional: bool) -> None:
        if self._jobs.small_lane in self._lanes and self.held + size > 2 * SMALL_ACCOUNT:
            self._take_turn(self._jobs.large_lane)
        try:
            super().take(size, optional)
        except ShortageError:
            if optional or not self._lanes:
                raise
            self._wait_for_memory(size)

    def _take_turn(self, lane: CpuQueue) -> None:
        rank = self._jobs.count_turn(self)
        if lane not in self._lanes or lane.has_waiting_before(rank):
            self._leave(self._jobs.small_lane, self._jobs.large_lane)
            self._enter(lane, rank)
        self._turn_ends = thread_time() + _TURN

    def _wait_for_memory(self, size: int) -> None:
        jobs = self._jobs
        if jobs.memory_lane not in self._lanes:
            if not jobs.memory_lane.try_to_enter():
                raise _StartAgainError
            self._lanes.add(jobs.memory_lane)
        self._leave(jobs.small_lane, jobs.large_lane)
        with ExitStack() as unless_we_go_on:
            try:
                with self._waiting():
                    self._claim_when_free(size)
                unless_we_go_on.callback(self.give_back, size)  # no lease knows of it yet
            finally:
                self._take_turn(jobs.large_lane)
            unless_we_go_on.pop_all()

    def _claim_when_free(self, size: int) -> None:
        """Other jobs are sure to give their memory back. Boards get a little while to."""
        deadline = monotonic() + PATIENCE
        while True:
            sleep(RETRY_INTERVAL)
            self._check()
            if any(job.held > SMALL_ACCOUNT for job in self._jobs.present if job is not self):
                deadline = monotonic() + PATIENCE
            try:
                return super().take(size, optional=False)
            except ShortageError:
                if monotonic() > deadline:
                    raise

    def _enter(self, lane: CpuQueue, rank: Rank) -> None:
        with self._waiting():
            lane.enter(rank, self._check)
        self._lanes.add(lane)

    def _leave(self, *lanes: CpuQueue) -> None:
        for lane in self._lanes.intersection(lanes):
            self._lanes.remove(lane)
            lane.leave()

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self._waiting_since = monotonic()
        try:
            yield
        finally:
            self._waited += monotonic() - self._waiting_since
            self._waiting_since = None

    def _check(self) -> None:
        if self._is_abandoned():
            raise RefusalError("the job was cancelled", Code.INTERRUPTED)
        since = self._waiting_since
        if since and self._waited + monotonic() - since > MAX_WAIT_SECONDS:
            raise RefusalError("the server is busy: try again", Code.BUSY)

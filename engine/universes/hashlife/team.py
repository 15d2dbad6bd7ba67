"""Long steps on several cores. Threads join the caller's for a *round* of a few milliseconds.

None is in the store between rounds, so it grows and is collected just as it is for one thread.
How they work together is in seats.py, and how many there are is up to staffing.py.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from time import perf_counter, thread_time
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.cells.quadtree.arena import Task, in_turn
from engine.cells.quadtree.nodes import Store, StoreFullError
from engine.errors import LimitError
from engine.kernels.simd import aligned_zeros
from engine.rules import Rule
from engine.supervisor import Lease, optional
from engine.universes.hashlife.descent import OutOfFuelError, new_descent
from engine.universes.hashlife.evolve import Stepper, evolve, new_stepper, with_cache
from engine.universes.hashlife.seats import WAITED, begin_round, new_seats
from engine.universes.hashlife.staffing import Staffing

T = TypeVar("T")

_FUEL_A_SECOND, _LONGEST_ROUND = 3_000_000, 0.02
_BYTES_A_THREAD = 2**18
_TASKS_WORTH_A_THREAD = 16


class _Help(NamedTuple):
    seconds: float  # of the CPU
    found_store_full: bool


class Team:
    def __init__(self, rule: Rule, threads: int | None) -> None:
        """With no number of threads, it uses as many cores as are spare."""
        self.deadline = 0.0  # after which rounds are short
        self._rule, self._staffing = rule, Staffing(threads)
        self._is_long = False  # the last call took all its fuel, so the next is likely to
        self.disband()

    def disband(self) -> None:
        """Its threads end, and their memory is given back."""
        self._steppers: list[Stepper] = []
        self._pool: ThreadPoolExecutor | None = None

    def evolve(self, store: Store, stepper: Stepper, *step: int) -> int:
        """As the kernel of that name."""
        if not self._is_long:
            try:
                return self._evolve(store, stepper, *step)
            except OutOfFuelError:
                self._is_long = True
                raise
        fuel = stepper.descent.fuel
        threads = self._gather(stepper, self._staffing.threads())
        started = perf_counter()
        # Even for one thread a round is long, since it begins again from the root.
        seconds = min(self.deadline - started, self._staffing.seconds_left, _LONGEST_ROUND)
        fuel[0] = given = max(int(fuel[0]), int(seconds * _FUEL_A_SECOND))
        try:
            if threads == 1:
                return self._evolve(store, stepper, *step)
            return self._round(lambda one: self._evolve(store, one, *step), given, fuel)
        finally:
            self._is_long = fuel[0] < 0
            self._staffing.note(threads, given - int(fuel[0]), perf_counter() - started)

    def perform(self, tasks: list[Task]) -> Iterator[None]:
        """A `Performer`. A second thread works from the far end, and the last task goes alone."""
        if len(tasks) < _TASKS_WORTH_A_THREAD or self._staffing.available() == 1:
            yield from in_turn(tasks)
            return
        left, tickets = deque(tasks), iter(range(len(tasks) - 1))

        def from_the_far_end() -> None:
            for _ in tickets:
                started = thread_time()
                left.pop()()
                self._staffing.count_help(thread_time() - started)

        with ThreadPoolExecutor(1, "hashlife") as pool:
            helpers = _start(pool, [from_the_far_end])
            try:
                for _ in tickets:
                    left.popleft()()
                    yield
            finally:
                deque(tickets, maxlen=0)  # which stops the helper, if growth is dropped
        for helper in helpers:
            helper.result()
        yield from in_turn(list(left))

    def _evolve(self, store: Store, stepper: Any, *step: int) -> int:
        """A team for another kind of leaf replaces this method and the next."""
        return evolve(store, stepper, *step)

    def _another_stepper(self, own: Any) -> Any:
        return with_cache(new_stepper(self._rule), self._rule, len(own.tiles.squares.cache))

    def _gather(self, own: Stepper, threads: int) -> int:
        """Have a stepper for each thread, or settle for one if there is no memory to spare."""
        if threads in (1, len(self._steppers)):
            return threads
        self.disband()
        try:
            with optional():
                lease = Lease(threads * _BYTES_A_THREAD)
                others = [self._another_stepper(own) for _ in range(threads - 1)]
        except LimitError:
            return 1
        self._pool = lease.tie_to(ThreadPoolExecutor(threads - 1, "hashlife"))
        for stepper, seat in zip([own, *others], new_seats(threads), strict=True):
            fuel = aligned_zeros((16,), np.int64)  # on a cache line of its own
            self._steppers.append(stepper._replace(descent=new_descent(fuel, seat)))
        return threads

    def _round(self, work: Callable[[Stepper], int], each: int, fuel: NDArray[np.int64]) -> int:
        """Each thread has so much fuel of its own. What they put to use is taken from `fuel`."""
        assert self._pool
        (own, *others), descents = self._steppers, [one.descent for one in self._steppers]
        begin_round([descent.seat for descent in descents])
        for descent in descents:
            descent.fuel[0] = each
        # The pool holds its tasks for a moment longer than we do, and must not hold the store.
        shared = [work]
        helpers = _start(self._pool, [partial(_help, shared, other) for other in others])
        try:
            with suppress(OutOfFuelError):
                return work(own)
        finally:
            helps = [helper.result() for helper in helpers if not helper.cancel()]
            shared.clear()
            self._staffing.count_help(sum(one.seconds for one in helps))
            fuel[0] -= sum(each - one.fuel[0] - one.seat.notes[WAITED] for one in descents)
        raise StoreFullError if any(one.found_store_full for one in helps) else OutOfFuelError


def _start(pool: ThreadPoolExecutor, calls: list[Callable[[], T]]) -> list[Future[T]]:
    """All of them, or none if the system has no more threads to give."""
    try:
        return [pool.submit(call) for call in calls]
    except BaseException as error:
        pool.shutdown(cancel_futures=True)
        if isinstance(error, RuntimeError):
            return []
        raise


def _help(shared: list[Callable[[Stepper], int]], stepper: Stepper) -> _Help:
    started, is_full = thread_time(), False
    try:
        shared[0](stepper)
    except OutOfFuelError:
        pass
    except StoreFullError:
        is_full = True
    return _Help(thread_time() - started, is_full)

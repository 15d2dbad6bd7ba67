"""Sharing a search among workers, a batch of soups at a time, and adding the results in order."""

import operator
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from threading import Event
from time import perf_counter
from typing import Any

from engine.errors import LifeError
from engine.kernels.loading import load
from engine.rules import Rule
from engine.search.results import PILOT, SearchResult, counted
from engine.search.soups import Recipe, require_numbers
from engine.supervisor import Lease, Supervisor, report, supervised

MAX_WORKERS = 1024
_TRIES = 3
_SECONDS_A_BATCH = 0.25
_BATCHES_A_WORKER = 3  # so that one slow batch leaves nobody idle


class SearchError(LifeError):
    """The workers have failed. `result` is all that was counted, from which to carry on."""

    def __init__(self, cause: str, result: SearchResult) -> None:
        super().__init__(f"the search lost its workers after {result.soups:,} soups: {cause}")
        self.result = result


def search_range(recipe: Recipe, numbers: range) -> SearchResult:
    """Search some soups on this thread, which has the GIL for very little of the time."""
    require_numbers(numbers)
    if recipe.rule.table:
        load("engine.search")
        from engine.search.ashes import ashes
    else:
        from engine.search.slowly import ashes
    result, started = SearchResult(recipe, numbers.start), perf_counter()
    with closing(ashes(recipe, numbers)) as parts:
        for ash in parts:
            result += counted(recipe, ash)
            report(result.soups / len(numbers))
    return replace(result, seconds=perf_counter() - started)


def search(
    rule: str | Rule = "B3/S23",
    seed: str = "",
    symmetry: str = "C1",
    soups: int = 10_000,
    *,
    workers: int = 1,
    executor: Executor | None = None,
) -> SearchResult:
    """Run soups 0 to `soups` - 1, or only the first few if the rule proves explosive.

    The workers are threads, unless there is an executor. Then say how many it has.
    """
    result = SearchResult(Recipe(rule, seed, symmetry))
    with closing(searching(result, soups, workers=workers, executor=executor)) as results:
        for result in results:
            report(result.soups / soups)
    return result


def searching(
    so_far: SearchResult, soups: int, *, workers: int = 1, executor: Executor | None = None
) -> Generator[SearchResult, None, None]:
    """Carry on until there are so many soups in all, giving the total a few times a second.

    Closing the generator stops the workers.
    """
    if operator.index(soups) < 0 or not 1 <= operator.index(workers) <= MAX_WORKERS:
        raise LifeError(f"a search needs 0 or more soups, and 1 to {MAX_WORKERS:,} workers")
    require_numbers(remaining := range(so_far.start, so_far.start + soups))
    remaining = remaining[so_far.soups :]
    with nullcontext(executor) if executor else _threads(workers) as chosen:
        yield from _batches(so_far, remaining, chosen, workers)


def _batches(
    total: SearchResult, remaining: range, executor: Executor, workers: int
) -> Iterator[SearchResult]:
    started, size = perf_counter() - total.seconds, PILOT
    pending = deque[_Batch]()
    try:
        while pending or (remaining and not total.is_explosive):
            while remaining and len(pending) < _BATCHES_A_WORKER * workers:
                # They get smaller towards the end, so that the workers finish together.
                count = min(size, max(len(remaining) // (2 * workers), size // 8, 1))
                if total.soups < PILOT:  # nothing follows these until the rule has been judged
                    count = min(-(-PILOT // workers), total.start + PILOT - remaining.start)
                if not count:
                    break
                pending.append(_Batch(executor, total.recipe, remaining[:count]))
                remaining = remaining[count:]
            found = pending[0].result(total)
            pending.popleft()
            rate = found.soups / max(found.seconds, 1e-6)
            size = max(1, min(int(_SECONDS_A_BATCH * rate), 4 * size))
            total = replace(total + found, seconds=perf_counter() - started)
            yield total
    finally:
        for batch in pending:
            batch.future.cancel()


class _Batch:
    """Some soups that an executor is searching. If their worker is lost, they are sent again."""

    def __init__(self, executor: Executor, recipe: Recipe, numbers: range) -> None:
        self._submit = partial(executor.submit, search_range, recipe, numbers)
        self._send()

    def _send(self) -> None:
        try:
            self.future = self._submit()
        except Exception as error:  # each kind of executor has its own, once it is broken
            self.future = Future()
            self.future.set_exception(error)

    def result(self, so_far: SearchResult) -> SearchResult:
        for tries_left in reversed(range(_TRIES)):
            while not wait([self.future], 0.05).done and not self.future.cancelled():
                report()
            if self.future.cancelled():
                raise SearchError("its tasks were cancelled, as when a scheduler dies", so_far)
            if isinstance(error := self.future.exception(), LifeError | None):
                break
            if not tries_left:
                raise SearchError(repr(error), so_far) from error
            self._send()
        return self.future.result()


class _StoppedError(Exception):
    pass


class _Threads(ThreadPoolExecutor, Supervisor):
    """Its tasks stop at their next report, once it is shutting down."""

    def __init__(self, workers: int) -> None:
        ThreadPoolExecutor.__init__(self, workers, "search")
        Supervisor.__init__(self)
        self.stopping = Event()

    def submit(self, task: Any, /, *arguments: Any, **named: Any) -> Future[Any]:
        def run() -> Any:
            with supervised(self):
                return task(*arguments, **named)

        return super().submit(run)

    def report(self, done: float | None) -> None:
        if self.stopping.is_set():
            raise _StoppedError


@contextmanager
def _threads(workers: int) -> Iterator[Executor]:
    load("engine.search")
    from engine.search.ashes import WORKSPACE_BYTES

    with Lease(workers * WORKSPACE_BYTES), _Threads(workers) as threads:
        try:
            yield threads
        finally:
            threads.stopping.set()

"""Sharing a search among workers, a batch of soups at a time, and adding the results in order."""

import operator
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from threading import Event
from time import perf_counter
from typing import Any

from engine.errors import LifeError
from engine.kernels.loading import load
from engine.rules import Rule
from engine.search.results import PILOT, SearchResult
from engine.search.slowly import identified
from engine.search.soups import Recipe, require_numbers
from engine.supervisor import Lease, Supervisor, report, supervised

MAX_WORKERS = 1024
_TRIES = 3
_SECONDS_A_BATCH = 0.25
_BATCHES_A_WORKER = 3  # so that one slow batch leaves nobody idle


def search_range(recipe: Recipe, numbers: range) -> SearchResult:
    """Search some soups on this thread, which has the GIL for very little of the time."""
    require_numbers(numbers)
    if recipe.rule.table:
        load("engine.search")
        from engine.search.census import counts

        parts = counts(recipe, numbers)
    else:
        parts = (_counted_slowly(recipe, number) for number in numbers)
    result, started = SearchResult(recipe, numbers.start), perf_counter()
    with closing(parts):
        for part in parts:
            result += part
            report(result.soups / len(numbers))
    return result.taking(perf_counter() - started)


def _counted_slowly(recipe: Recipe, number: int) -> SearchResult:
    if not (found := identified(recipe, number)):
        return SearchResult(recipe, number, 1, unsettled=[number])
    census, lasting = found.census or {}, [(number, found.settles_at or 0)]
    samples = {code: [number] for code in census}
    return SearchResult(recipe, number, 1, census=census, samples=samples, lasting=lasting)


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
    if executor:
        yield from _batches(so_far, remaining, executor, workers)
    else:
        with _threads(workers) as threads:
            yield from _batches(so_far, remaining, threads, workers)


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
            found = pending[0].result()
            pending.popleft()
            rate = found.soups / max(found.seconds, 1e-6)
            size = max(1, min(int(_SECONDS_A_BATCH * rate), 4 * size))
            total = (total + found).taking(perf_counter() - started)
            yield total
    finally:
        for batch in pending:
            batch.future.cancel()


class _Batch:
    """Some soups that an executor is searching. If their worker is lost, they are sent again."""

    def __init__(self, executor: Executor, recipe: Recipe, numbers: range) -> None:
        self._send = partial(executor.submit, search_range, recipe, numbers)
        self.future = self._send()

    def result(self) -> SearchResult:
        for tries_left in reversed(range(_TRIES)):
            while not wait([self.future], 0.05).done and not self.future.cancelled():
                report()
            if tries_left and not isinstance(self.future.exception(), LifeError | None):
                self.future = self._send()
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
    from engine.search.workspace import WORKSPACE_BYTES

    with Lease(workers * WORKSPACE_BYTES), _Threads(workers) as threads:
        try:
            yield threads
        finally:
            threads.stopping.set()

"""When a session works, and on which thread. It knows nothing of what the work is.

A session has a thread of its own, which others reach through an inbox. While its turns are light
and regular it *coasts*: the server's one ticker takes them, and its own thread sleeps.
"""

import logging
import math
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic, thread_time
from typing import Protocol

from app.session.tenancy import Tenancy
from app.session.ticker import Ticker, Turn
from engine.kernels import loading
from engine.supervisor import Supervisor

logger = logging.getLogger(__name__)

_SHORT_TURN = 0.001
# Seconds for which a board that could use any amount of CPU lets those with a beat go first.
_COURTESY = 0.5


@dataclass(frozen=True)
class Host:
    """What a session needs of the server that it runs on."""

    writers: Executor
    encoders: Executor
    reel_makers: Executor
    ticker: Ticker
    tenancy: Tenancy
    supervisor: Supervisor
    # Counts so many bytes as the session's, beside those that it asks the supervisor for.
    carry: Callable[[int], None]


class Demand(Enum):
    """What the next turn asks of the CPU."""

    ANSWERS = auto()  # someone is waiting, or there is nothing to compute
    BEAT = auto()
    ENDLESS = auto()


class Work(Protocol):
    @property
    def is_over(self) -> bool: ...

    def next_due(self) -> float: ...

    def demand(self) -> Demand: ...

    def is_light(self) -> bool:
        """Whether the next turn is sure to be much like the last."""

    @property
    def take_trivial_turn(self) -> Turn:
        """Tried first while coasting. It says when another is due, unless it could not be taken."""

    def take_turn(self) -> None: ...


class Scheduler:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._gate = threading.Lock()
        self._is_open = True
        self._turn_cost = 0.0

    def post(self, task: Callable[[], object]) -> bool:
        """From any thread: have the session's own run a task, unless it has finished."""
        with self._gate:
            if self._is_open:
                self._inbox.put(task)
            return self._is_open

    def run(self, work: Work) -> None:
        while not work.is_over:
            due = work.next_due()
            if self._may_coast(work):
                turns = work.take_trivial_turn, partial(self._coast, work)
                with self._host.ticker.standing_in(due, *turns):
                    task, due = self._inbox.get(), 0
                _run(task)
            self.take_inbox(due)
            if not work.is_over:
                with self._share_of_cpu(work.demand()):
                    self._take_turn(work)

    def take_inbox(self, until: float) -> None:
        """Wait for a task until then at the latest, and run all that there are."""
        wait = None if until == math.inf else max(until - monotonic(), 0)
        if wait != 0:
            with suppress(Empty):
                _run(self._inbox.get(timeout=wait))
        for _ in range(self._inbox.qsize()):
            _run(self._inbox.get())

    def close(self) -> None:
        with self._gate:
            self._is_open = False
        self.take_inbox(0)

    def _take_turn(self, work: Work) -> None:
        spent = thread_time()
        work.take_turn()
        # A running average, so that no single turn decides how the next is taken.
        self._turn_cost += (thread_time() - spent - self._turn_cost) / 8

    def _may_coast(self, work: Work) -> bool:
        if loading.deferred:  # a turn that waited for a kernel would hold up the ticker
            return False
        return self._turn_cost < _SHORT_TURN and work.is_light()

    def _share_of_cpu(self, demand: Demand) -> AbstractContextManager[None]:
        if demand is Demand.ENDLESS:  # whatever its turns cost: on a crowded core they look cheap
            return self._host.tenancy.cpu_turn(_COURTESY)
        is_costly = demand is Demand.BEAT and self._turn_cost >= _SHORT_TURN
        return self._host.tenancy.cpu_turn(0) if is_costly else nullcontext()

    def _coast(self, work: Work) -> float | None:
        """A turn on the ticker's thread, while ours waits for its inbox."""
        try:
            self._take_turn(work)
            if self._may_coast(work):
                return work.next_due()
        except Exception:
            logger.exception("A session's turn failed")
        self.post(lambda: None)
        return None


def _run(task: Callable[[], object]) -> None:
    try:
        task()
    except Exception:
        logger.exception("A session's task failed")

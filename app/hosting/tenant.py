"""One board among many: which cache it works in, when it may, and how long it waits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic, thread_time

from app.hosting.commons import Common, Commons
from app.hosting.cpu_queue import CpuQueue, Work
from app.hosting.memory import SMALL_ACCOUNT, Account
from app.hosting.rations import Ration, Rations
from app.session.portion import Portion
from engine.errors import LimitError, ShortageError
from engine.universes import Plane, Universe

# Seconds before asking again. A wait for kin doubles, or asking would leave them no time to work.
_SHORTEST_WAIT, _LONGEST_WAIT = 0.01, 0.1


class Tenant:
    """The session's `Tenancy`."""

    def __init__(self, account: Account, cpu: CpuQueue, rations: Rations, commons: Commons) -> None:
        self._account, self._cpu, self._rations, self._commons = account, cpu, rations, commons
        self._common: Common | None = None
        self._outgrown: bytes | None = None  # the kin whose cache had no room for this board
        self._asked_at, self._queued, self._pause = monotonic(), 0.0, 0.0
        self.waiting = Portion()

    @property
    def is_sharing(self) -> bool:
        return self._common is not None

    @contextmanager
    def cpu_turn(self, courtesy: float) -> Iterator[None]:
        """Time without the CPU, in the queue or after it, uses up none of a turn at memory."""
        asked_at = monotonic()
        with self._cpu.turn(Work.BOARD, courtesy):
            started, spent = monotonic(), thread_time()
            self.waiting.add(started - asked_at)
            self._queued += started - asked_at
            yield
            self._queued += monotonic() - started - (thread_time() - spent)

    def work(
        self, universe: Universe, kin: Callable[[], bytes | None], task: Callable[[], None]
    ) -> float:
        is_rationed = self._common or self._account.allowance is not None
        is_small = max(universe.cache, universe.need) <= SMALL_ACCOUNT
        # A latecomer would take seconds to outgrow a small cache, at the back of a full CPU queue.
        if is_small and not (is_rationed or self._commons.has_cache_for(kin)):
            task()
            return 0
        now = monotonic()
        seconds, self._asked_at, self._queued = now - self._asked_at - self._queued, now, 0
        self.waiting.add(self._pause)
        self._pause = self._work_anywhere(universe, kin(), task, seconds)
        return self._pause

    def _work_anywhere(
        self, universe: Universe, kin: bytes | None, task: Callable[[], None], seconds: float
    ) -> float:
        if kin and kin != self._outgrown and isinstance(universe, Plane):
            self._common, boards = self._commons.find(kin, self)
            if self._common:
                self._rations.withdraw(self._account)
                try:
                    return self._work_in(self._common, boards, universe, task, seconds)
                except ShortageError:
                    raise
                except LimitError:  # which may be due to the others, and if not will be met again
                    self._outgrown = kin
        self._common = None
        ration = self._rations.ask(self._account, universe.cache, universe.need, 1, seconds)
        if not self._obey(ration, self._account, universe.rest):
            return _LONGEST_WAIT
        task()
        return 0

    def _work_in(
        self, common: Common, boards: int, plane: Plane, task: Callable[[], None], seconds: float
    ) -> float:
        heap = common.heap
        ration = self._rations.ask(common.account, heap.memory, heap.need, boards, seconds / boards)
        if not self._obey(ration, common.account, common.rest):
            return _LONGEST_WAIT
        plane.enough *= boards
        with common.turn(self) as is_ours:
            if not is_ours:
                return min(max(2 * self._pause, _SHORTEST_WAIT), _LONGEST_WAIT)
            with plane.working_in(heap):
                task()
        return 0

    def _obey(self, ration: Ration, account: Account, rest: Callable[[], None]) -> bool:
        """Give back memory if that is asked, and say whether to work."""
        if ration.must_rest:
            with suppress(LimitError):  # even moving out takes some
                rest()
                self._rations.note_rest(account)
        return ration.may_work

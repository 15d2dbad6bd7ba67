"""Boards that run the same thing share one cache, and so whatever any of them has computed.

Such boards are *kin*: their runs began alike, and have had no edits but to a machine's switches.
So nothing that anyone draws is ever in a shared cache. A board that has no kin keeps its own.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from app.hosting.memory import Account, Budget
from app.session.motion import SLICE
from engine.errors import LimitError
from engine.universes import SharedHeap

_FIRST_STEPS, _MOST_SLICES = 8, 100
_PRESENT_FOR, _LONGEST_ABSENCE = 10, 0.5  # seconds


class Common:
    """The cache of one set of kin, who use it one at a time. It has an account of its own."""

    def __init__(self, budget: Budget) -> None:
        self.account = Account(budget)
        # It must hold all that lies between the first board and the last, and so may be larger.
        self.account.largest = max(budget.largest, min(2 * budget.largest, budget.for_caches))
        self.heap = SharedHeap(self.account, budget.largest)
        self._in_use, self._queueing = threading.Lock(), threading.Lock()
        self._line: dict[object, int] = {}  # and for how many slices each has been first
        self._first_seen_at = 0.0

    @contextmanager
    def turn(self, board: object) -> Iterator[bool]:
        """Says whether the board may use the heap, having waited for no more than a slice."""
        if not (self._is_next(board) and self._in_use.acquire(timeout=SLICE)):
            yield False
            return
        steps = self.heap.steps
        try:
            yield True
        finally:
            if self.heap.steps > steps:
                with self._queueing:
                    self._line.pop(board, None)
            self._in_use.release()

    def rest(self) -> None:
        with self._in_use:
            self.heap.rest()

    def _is_next(self, board: object) -> bool:
        """A cramped heap takes its first steps one by one, or half-done ones would fill it."""
        with self._queueing:
            if not self.heap.is_cramped or self.heap.steps >= _FIRST_STEPS:
                self._line.clear()
                return True
            self._line.setdefault(board, 0)
            first, now = next(iter(self._line)), monotonic()
            if first is board or not self._line[first]:
                self._line[first], self._first_seen_at = self._line[first] + 1, now
            if self._line[first] > _MOST_SLICES or now > self._first_seen_at + _LONGEST_ABSENCE:
                del self._line[first]
            return first is board


class Commons:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._lock = budget, threading.Lock()
        self._seen: dict[bytes, dict[object, float]] = {}  # by kin, when each board last worked
        self._commons: dict[bytes, Common] = {}

    def has_cache_for(self, kin: Callable[[], bytes | None]) -> bool:
        return bool(self._commons) and kin() in self._commons

    def find(self, kin: bytes, board: object) -> tuple[Common | None, int]:
        """The cache that a board is to work in, if any, and how many boards have done so lately."""
        with self._lock:
            boards = self._seen.setdefault(kin, {})
            boards[board] = monotonic()
            if len(boards) > 1 and kin not in self._commons:
                self._commons[kin] = Common(self._budget)
            return self._commons.get(kin), len(boards)

    def tidy(self) -> None:
        """Forget those that nobody uses. They shrink too, since views may keep them in memory."""
        with self._lock:
            since = monotonic() - _PRESENT_FOR
            self._seen = {
                kin: present
                for kin, boards in self._seen.items()
                if (present := {board: at for board, at in boards.items() if at > since})
            }
            unused = {kin: self._commons.pop(kin) for kin in self._commons.keys() - self._seen}
            resting = [*unused.values(), *(self._commons.values() if self._budget.is_short else ())]
        for common in resting:
            with suppress(LimitError):  # even moving out takes some memory
                common.rest()

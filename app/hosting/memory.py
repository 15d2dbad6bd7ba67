"""The one budget of memory, which every board and every job draws on through an account.

A claim is *needed* or, if it would only serve speed, *optional*. A claim that could never be met
is too large. One that others are in the way of is a *shortage*: the hub then has them give back
what they can, and the claimant tries again.
"""

import math
import threading
import time
from functools import partial

from app.process import return_freed_memory
from app.protocol.limits import MEGABYTE
from app.session.shortage import Patience
from engine.errors import ShortageError
from engine.supervisor import Supervisor, too_large
from engine.words import tc

# An eighth is kept for accounts up to this size, so that large ones never shut small ones out.
SMALL_ACCOUNT = 4 * MEGABYTE
_THRIFT = 1.0  # seconds for which a shortage stops optional claims


class Budget:
    def __init__(self, total: int, largest: int) -> None:
        self.total, self.used = total, 0
        self._reserve = total // 8
        self._most = total - self._reserve
        self.for_caches = self._most - self._reserve  # which leaves them room to be collected
        self.largest = min(largest, self._most)
        self._high_water, self._short_at = 0, -math.inf
        self._lock = threading.RLock()  # the garbage collector gives memory back at any moment

    @property
    def is_short(self) -> bool:
        return time.monotonic() < self._short_at + _THRIFT

    def grant(self, account: "Account", size: int, optional: bool) -> None:
        with self._lock:
            held, free = account.held + size, self.total - self.used - size
            if held > self._most:
                raise too_large(self._most)
            spare = free - (self._reserve if held > SMALL_ACCOUNT else 0)
            # For speed alone, nobody gets more than their ration, or than they leave for others.
            if account.allowance is None or held <= SMALL_ACCOUNT:
                is_greedy = held > free
            else:
                is_greedy = size > account.allowance or spare < self._reserve // 2
            if optional and (self.is_short or spare < 0 or is_greedy):
                raise _full()
            if spare < 0:
                raise self._shortage()
            self.count(account, size)

    def count(self, account: "Account", change: int) -> None:
        with self._lock:
            account.held += change
            self.used += change
            self._high_water = max(self._high_water, self.used)

    def require_room_for_a_board(self) -> None:
        if self.total - self.used < self._reserve // 2:
            raise self._shortage()

    def settle(self) -> None:
        """Once much has been given back to the budget, see that the system gets it too."""
        if self._high_water - self.used > self._reserve // 2:
            self._high_water = self.used
            return_freed_memory()

    def _shortage(self) -> ShortageError:
        self._short_at = time.monotonic()
        return _full()


class Account(Supervisor):
    def __init__(self, budget: Budget, patience: float = 0) -> None:
        """A needed claim waits out a shortage for up to `patience` seconds."""
        super().__init__(budget.largest)
        self.held = 0
        self.allowance: float | None = None  # see rations.py
        self._budget, self._patience, self._carried = budget, patience, 0

    def take(self, size: int, optional: bool) -> None:
        claim = partial(self._budget.grant, self, size, optional)
        Patience(0 if optional else self._patience).wait_for(claim)

    def give_back(self, size: int) -> None:
        self._budget.count(self, -size)

    def carry(self, size: int) -> None:
        """Count so many bytes that are in use already, in place of the last such amount."""
        if size != self._carried:
            self._budget.count(self, size - self._carried)
            self._carried = size


def _full() -> ShortageError:
    return ShortageError(
        tc("In 120 bytes", "the server's memory is full: try again in a little while")
    )

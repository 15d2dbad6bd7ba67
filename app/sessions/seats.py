import heapq
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from time import monotonic


class Seats:
    """Lets a few threads in at once, and queues the rest.

    A thread that waits for the interpreter wakes thousands of times a second to ask for it, so a
    hundred of them leave no time for work. Here they sleep. A semaphore would not do: the thread
    that has just left would get back in before those that were waiting.
    """

    def __init__(self, number: int) -> None:
        self._free = number
        self._queue: list[tuple[float, int, threading.Event]] = []
        self._order = count()
        self._lock = threading.Lock()

    @contextmanager
    def taken(self, courtesy: float = 0) -> Iterator[None]:
        """Wait for a seat, as if we had come `courtesy` seconds later than we did."""
        self._wait(monotonic() + courtesy)
        try:
            yield
        finally:
            self._hand_over()

    def _wait(self, arrival: float) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            heapq.heappush(self._queue, (arrival, next(self._order), called := threading.Event()))
        called.wait()

    def _hand_over(self) -> None:
        with self._lock:
            if self._queue:
                heapq.heappop(self._queue)[2].set()
            else:
                self._free += 1

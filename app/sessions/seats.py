import threading
from collections import deque


class Seats:
    """Lets a few threads in at once, in the order of their arrival.

    A thread that waits for the interpreter wakes thousands of times a second to ask for it, so a
    hundred of them leave no time for work. Here they sleep. A semaphore would not do: the thread
    that has just left would get back in before those that were waiting.
    """

    def __init__(self, count: int) -> None:
        self._free = count
        self._queue: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._queue.append(called := threading.Event())
        called.wait()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._queue:
                self._queue.popleft().set()
            else:
                self._free += 1

import logging
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from time import monotonic

logger = logging.getLogger(__name__)

# A turn is told the time, and says when it wants the next one, if it does.
Turn = Callable[[float], float | None]

# Turns that fall due in one round share the cost of waking for it, which is more than a frame's.
_ROUNDS_A_SECOND = 500


class _StandIn:
    __slots__ = ("context", "full_turn", "is_wanted", "taking", "trivial_turn")

    def __init__(self, trivial_turn: Turn, full_turn: Callable[[], float | None]) -> None:
        self.trivial_turn, self.full_turn = trivial_turn, full_turn
        self.is_wanted, self.taking, self.context = True, threading.Lock(), copy_context()


class Ticker:
    """One thread that takes the short, regular turns of many playing sessions.

    Waking a thread for each frame, and passing the interpreter between hundreds of them, costs
    several times what the frames do.
    """

    def __init__(self) -> None:
        self._requests: SimpleQueue[tuple[float, _StandIn] | None] = SimpleQueue()
        self._rounds: defaultdict[int, list[_StandIn]] = defaultdict(list)
        threading.Thread(target=self._run, name="ticker", daemon=True).start()

    @contextmanager
    def standing_in(
        self, due: float, trivial_turn: Turn, full_turn: Callable[[], float | None]
    ) -> Iterator[None]:
        """Take the calling thread's turns while it is inside, and never after.

        Whenever a trivial turn gives no time, a full one is taken in that thread's context. That
        must not raise.
        """
        stand_in = _StandIn(trivial_turn, full_turn)
        self._requests.put((due, stand_in))
        try:
            yield
        finally:
            with stand_in.taking:
                stand_in.is_wanted = False

    def stop(self) -> None:
        self._requests.put(None)

    def _run(self) -> None:
        while True:
            first = min(self._rounds, default=None)
            wait = None if first is None else max((first + 1) / _ROUNDS_A_SECOND - monotonic(), 0)
            if first is not None and not wait and self._requests.empty():
                self._take_turns(self._rounds.pop(first))
                continue
            with suppress(Empty):
                if (request := self._requests.get(timeout=wait)) is None:
                    return
                self._plan(*request)

    def _take_turns(self, stand_ins: list[_StandIn]) -> None:
        for one in stand_ins:
            with one.taking:
                if not one.is_wanted:
                    continue
                try:
                    due = one.trivial_turn(monotonic())
                except Exception:
                    logger.exception("A session's turn failed")
                    due = None
                due = due or one.context.run(one.full_turn)
            self._plan(due, one)

    def _plan(self, due: float | None, stand_in: _StandIn) -> None:
        if due is not None and due < math.inf:
            self._rounds[int(due * _ROUNDS_A_SECOND)].append(stand_in)

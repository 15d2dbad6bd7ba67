"""Sharing the time among strips, and each strip among workers.

Nobody knows which strip has a ship, or which will never end. So all take turns, and one that is a
column harder, and so about eight times as large, gets an eighth of the time.

Workers only run the kernel, for about a hundredth of a second. The asker's thread does the rest,
so its supervisor sees all memory and can hold them up.
"""

from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress

from engine.analysis.deadline import Deadline
from engine.errors import LimitError
from engine.solve.ships.growing import EXHAUSTED, FOUND
from engine.solve.ships.plan import Plan, plan_of
from engine.solve.ships.strips import Course, Points, Strip
from engine.solve.ships.walks import Memory, Walk
from engine.supervisor import optional

_FIRST_TURN, _LONGEST_TURN = 2**14, 2**17  # in nodes


class _Hunt:
    """The search of one strip."""

    def __init__(self, strip: Strip, plan: Plan, memory: Memory) -> None:
        self.strip, self._plan, self._memory = strip, plan, memory
        self.work = _FIRST_TURN
        self._walks = [Walk(plan, memory)]
        self.waiting = deque(self._walks)
        self._finished: list[Walk] = []  # which are used again, for what they have seen

    @property
    def is_exhausted(self) -> bool:
        return len(self._finished) == len(self._walks)

    def take_back(self, walk: Walk, status: int) -> None:
        if status == EXHAUSTED:
            self._finished.append(walk)
        else:
            walk.make_room(status)
            self.waiting.append(walk)

    def spread(self, workers: int) -> None:
        """Have a walk ready for the next worker too, if it can be had."""
        if len(self.waiting) != 1 or len(self._walks) - len(self._finished) == workers:
            return
        with suppress(LimitError), optional():
            if not self._finished:
                self._finished.append(Walk(self._plan, self._memory))
                self._walks.append(self._finished[-1])
            if self.waiting[0].give_half_to(self._finished[-1]):
                self.waiting.append(self._finished.pop())

    def close(self) -> None:
        self._memory.give_back(sum(walk.size for walk in self._walks))


def _priority(strip: Strip, work: int) -> float:
    return work * 8**strip.difficulty


class Search:
    def __init__(self, course: Course, workers: int) -> None:
        self._course, self._workers = course, workers
        self._unopened, self._unproved = deque(course.strips()), set(course.covering())
        self._hunts: list[_Hunt] = []
        self._turns: dict[Future[int], tuple[_Hunt, Walk]] = {}
        self._memory, self._threads = Memory(), ThreadPoolExecutor(workers, "ships")

    def __enter__(self) -> "Search":
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown()
        self._memory.release()

    @property
    def is_proof(self) -> bool:
        """Whether there is no ship."""
        return not self._unproved

    def run(self, deadline: Deadline) -> Points | None:
        """The cells of a ship, or nothing once there is nowhere left that it can look."""
        while self._unproved and (self._unopened or self._hunts):
            deadline.check()
            for hunt, walk, status in self._take_turns():
                if status == FOUND:
                    return hunt.strip.points(walk.rows()) @ self._course.turn
                if hunt in self._hunts:
                    self._take_back(hunt, walk, status)
        return None

    def _take_turns(self) -> list[tuple[_Hunt, Walk, int]]:
        """Set the idle workers going, and return any turns that are over."""
        while len(self._turns) < self._workers:
            ready = (hunt for hunt in self._hunts if hunt.waiting)
            hunt = min(ready, key=lambda one: _priority(one.strip, one.work), default=None)
            if self._unopened and (
                not hunt
                or _priority(self._unopened[0], _FIRST_TURN) <= _priority(hunt.strip, hunt.work)
            ):
                return self._open(self._unopened.popleft())
            if not hunt:
                break
            hunt.spread(self._workers)
            walk, work = hunt.waiting.popleft(), min(hunt.work // 2, _LONGEST_TURN)
            hunt.work += work
            self._turns[self._threads.submit(walk.go, work)] = hunt, walk
        done = wait(self._turns, 0.05, FIRST_COMPLETED).done
        return [(*self._turns.pop(turn), turn.result()) for turn in done]

    def _open(self, strip: Strip) -> list[tuple[_Hunt, Walk, int]]:
        """Most strips are exhausted in their first turn, which is too short to be worth sending."""
        plan = plan_of(self._course, strip)
        try:
            hunt = _Hunt(strip, plan, self._memory)
        except LimitError:
            return []
        self._hunts.append(hunt)
        walk = hunt.waiting.popleft()
        return [(hunt, walk, walk.go(_FIRST_TURN))]

    def _take_back(self, hunt: _Hunt, walk: Walk, status: int) -> None:
        with suppress(LimitError):  # then the strip is given up, and proves nothing
            hunt.take_back(walk, status)
            if not hunt.is_exhausted:
                return
            self._unproved.discard(hunt.strip)
        self._hunts.remove(hunt)
        hunt.close()

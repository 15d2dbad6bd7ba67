"""A *walk* is one worker's share of a strip: a stack, which grows as it needs and can be split."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import LimitError
from engine.kernels.simd import aligned_empty
from engine.solve.ships.growing import STACK_IS_FULL, TOO_MANY_ROWS, grow
from engine.solve.ships.plan import Plan
from engine.solve.ships.stack import DEPTH, END, NEXT, REPEATS, STORED, TAIL, new_stack
from engine.supervisor import Lease, largest, optional, too_large

_MOST_ROWS = 2**22  # that may follow one node. The kernel could not pause among any more.


class Memory(Lease):
    """All that a search holds. It may be as much as one tree or grid."""

    def __init__(self) -> None:
        super().__init__()
        self._allowed, self._used = largest(), 0

    def take(self, size: int, share: float = 1) -> None:
        if self._used + size > share * self._allowed:
            raise too_large(self._allowed)
        self.resize(self._used + size)
        self._used += size

    def give_back(self, size: int) -> None:
        self._used -= size
        self.resize(self._used)


class Walk:
    """Only `go` may be called by a worker."""

    def __init__(self, plan: Plan, memory: Memory) -> None:
        self._plan, self._memory = plan, memory
        self._stack = new_stack(len(plan.masks), plan.steps.shape[1])
        memory.take(self.size)
        # The first node is the empty space before a ship.
        self._stack.nodes[:, 0], self._stack.levels[0] = 0, (0, 1)

    @property
    def size(self) -> int:
        """In bytes. The plan's tables are counted with each walk, though they are shared."""
        return sum(array.nbytes for array in (*self._stack, self._plan.tables))

    def go(self, work: int) -> int:
        return grow(self._plan, self._stack, work)

    def make_room(self, status: int) -> None:
        """Be ready to go on from why it stopped, or raise `LimitError`."""
        stack = self._stack
        depth = stack.counts[DEPTH]
        if status == TOO_MANY_ROWS:
            if (rows := 4 * stack.heads.shape[1]) > _MOST_ROWS:
                raise LimitError
            self._enlarge("heads", (2, rows))
            self._enlarge("cells", (2, rows))
        elif status == STACK_IS_FULL and depth + 1 == len(stack.levels):
            self._enlarge("levels", (2 * len(stack.levels), 2))
        elif status == STACK_IS_FULL:
            self._enlarge("nodes", (len(stack.nodes), 2 * stack.nodes.shape[1]))
        # Where nodes seldom repeat, a table that stays in the CPU's cache is worth more.
        stored, repeats = stack.counts[STORED], stack.counts[REPEATS]
        wanted = min(8 * stored, 4 * repeats + stored // 64)
        with suppress(LimitError), optional():
            if wanted > len(stack.seen):
                self._remember_more(2 ** min(int(wanted // len(stack.seen)).bit_length(), 4))

    def give_half_to(self, other: Walk) -> bool:
        """Every second node that waits, at each level, since the sparsest hold most of the work.

        Those have no children yet, so they may be moved. Return whether there were any to give.
        """
        mine = self._stack
        depth = mine.counts[DEPTH]
        levels = mine.levels[: depth + 1]
        waiting = levels[:, END] - levels[:, NEXT]
        if waiting.max() < 2:
            return False
        other._enlarge("levels", (len(mine.levels), 2))
        other._enlarge("nodes", (len(mine.nodes), mine.nodes.shape[1]))
        theirs, top = other._stack, levels[depth, END]
        theirs.nodes[:, :top] = mine.nodes[:, :top]
        theirs.levels[: depth + 1], theirs.counts[DEPTH] = levels, depth
        for level in np.flatnonzero(waiting):
            first, end = levels[level]
            for parity, stack in enumerate((mine, theirs)):
                half = stack.nodes[:, first + parity : end : 2]
                stack.levels[level, END] = first + half.shape[1]
                stack.nodes[:, first : first + half.shape[1]] = half
        return True

    def rows(self) -> list[int]:
        """The sequence of the ship that it has found."""
        nodes, rows = self._stack.nodes, []
        node = int(self._stack.counts[TAIL])
        while node:
            rows.append(int(nodes[0, node]) % 2**self._plan.bits)
            node = int(nodes[-1, node]) // 2
        return rows[::-1]

    def _remember_more(self, times: int) -> None:
        """A slot's number comes from the top of a hash, so each slot becomes a run of copies."""
        seen = self._stack.seen
        self._memory.take(times * seen.nbytes, share=0.5)
        self._replace("seen", np.repeat(seen, times, axis=0))

    def _enlarge(self, name: str, shape: tuple[int, int]) -> None:
        old = getattr(self._stack, name)
        if (size := shape[0] * shape[1]) > old.size:
            self._memory.take(size * old.itemsize)
            new = aligned_empty(shape, old.dtype)
            new[: len(old), : old.shape[1]] = old
            self._replace(name, new)

    def _replace(self, name: str, array: NDArray[Any]) -> None:
        self._memory.give_back(getattr(self._stack, name).nbytes)
        self._stack = self._stack._replace(**{name: array})

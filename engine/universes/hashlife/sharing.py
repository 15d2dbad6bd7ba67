"""One heap for several planes, so that what any of them has computed is known to all.

Nodes never change, and a node's future depends only on the rule. So planes under one rule can take
turns at one heap, and none can affect another's cells. Between its turns, a plane holds only a view
of its present tree, which the heap keeps as it does any view.
"""

import weakref
from time import monotonic, sleep

from engine.cells.quadtree.arena import Arena, memory_of
from engine.limits import DEFAULT_MEMORY
from engine.supervisor import Supervisor, supervised, too_large
from engine.universes.hashlife.heap import FEW_STEPS, Heap

_LONG_ENOUGH, _LONGEST_READ, _PAUSE = 120, 0.1, 0.001  # seconds


class SharedHeap(Heap[Arena]):
    """For one thread at a time, though any may read its views. `supervisor` grants its memory."""

    _keeps_views = True

    def __init__(self, supervisor: Supervisor, largest_trees: int = DEFAULT_MEMORY) -> None:
        """Whatever it is granted for a cache, its planes' cells may take only `largest_trees`."""
        self.supervisor, self._largest_trees = supervisor, largest_trees
        self.is_cramped = False  # whether few steps last filled it, and it was not enlarged
        with supervised(supervisor):
            super().__init__(Arena)

    @property
    def memory(self) -> int:
        return memory_of(self.store)

    @property
    def steps(self) -> int:
        """How many have been finished since it last grew or was collected."""
        return self._steps

    def wants_to_grow(self) -> bool:
        """More readily than one plane's, since a collection sets them all back."""
        return self._age < _LONG_ENOUGH or super().wants_to_grow()

    def collect(self, enlarge: bool = False) -> bool:
        was_brief = self._steps < FEW_STEPS
        is_larger = super().collect(enlarge)
        self.is_cramped = was_brief and not is_larger
        return is_larger

    def rest(self) -> None:
        with supervised(self.supervisor):
            self.shrink()

    def _start_filling(self) -> None:
        super()._start_filling()
        self.is_cramped = False

    def _prepare_to_edit(self) -> None:
        """A plane that joins brings few new nodes, and must not cost the others what they know."""
        while self.keep_growing():
            pass

    def _set_aside(self) -> None:
        """Some thread is often drawing a frame from the old store, whose memory the next needs."""
        old, deadline = weakref.ref(self.store.used), monotonic() + _LONGEST_READ
        super()._set_aside()
        while old() is not None and monotonic() < deadline:
            sleep(_PAUSE)
        if self.memory > self._largest_trees:
            raise too_large(self._largest_trees)

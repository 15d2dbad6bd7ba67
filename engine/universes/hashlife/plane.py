"""The infinite universe for two states."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter

from engine.cells.cells import NOTHING, Cells
from engine.cells.quadtree.arena import Arena, memory_of
from engine.cells.quadtree.edit import paint
from engine.cells.quadtree.nodes import ROOT_LEVEL, widen
from engine.cells.view import View
from engine.geometry import Rect
from engine.rules import Rule
from engine.supervisor import supervised
from engine.universes.hashlife.evolve import new_stepper, with_cache
from engine.universes.hashlife.handover import Handover
from engine.universes.hashlife.heap import Heap
from engine.universes.hashlife.one_tile import OneTile
from engine.universes.hashlife.pacing import HashLife
from engine.universes.hashlife.rotors.choice import Rotors
from engine.universes.hashlife.sharing import SharedHeap
from engine.universes.hashlife.streams.choice import Streams
from engine.universes.hashlife.team import Team

_MOST_SQUARES = 2**18


class Plane(HashLife[Arena]):
    def __init__(self, rule: Rule, threads: int | None = None, islands: int = 3) -> None:
        """`islands` is how many regions of chaos may be split off from the rest."""
        self._new_plane = partial(Plane, rule, threads, islands - 1) if islands else None
        self._team = Team(rule, threads)
        self._streams = Streams(rule, self._team.evolve)
        super().__init__(rule, Heap(Arena), self._streams.evolve, new_stepper(rule))
        self._perform = self._team.perform
        self._cache_size = self._wanted_cache_size()
        self._away: Cells | None = None  # the present tree, while it is left in a shared heap

    @property
    def memory(self) -> int:
        return memory_of(self._away.tree[0]) if self._away else super().memory

    @contextmanager
    def working_in(self, shared: SharedHeap) -> Iterator[None]:
        """Use that heap inside. Any change that is made outside goes to the plane's own again."""
        present, own = self.view(), self._heap
        self._away, own.root = present, 0
        own.shrink()
        self._heap = shared
        try:
            with supervised(shared.supervisor):
                self._come_back()
                yield
        finally:
            self._away, self._heap = self.view(), own

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        self._come_back()
        super().advance_to(generation, seconds)

    def restore(self, cells: View, generation: int) -> None:
        self._hold(cells.cells(), generation)
        self._start_afresh()

    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        def painted(arena: Arena) -> int:
            root = arena.run(widen, self._heap.root, ROOT_LEVEL)
            for brush, state in ((dead, False), (alive, True)):
                if brush:
                    root = arena.run(paint, root, arena.adopt(*brush.tree), ROOT_LEVEL, state)
            return root

        self._come_back()
        self._heap.edit(painted)
        self._start_afresh()

    def view(self) -> Cells:
        return self._heap.view() if self._away is None else self._away

    def rest(self) -> None:
        self._handover.drop()
        self._rotors.drop()
        self._team.disband()
        super().rest()
        self._fit_cache()

    def _bounds_of(self, root: int) -> Rect | None:
        return Cells(self._heap.store, root).bounds

    def _work(self, generation: int, deadline: float) -> None:
        if self._one_tile.wants(self.view, self.generation, generation):
            self._hold(*self._one_tile.work(generation))
        elif self._rotors.wants(self.view, self.generation, generation):
            if (cells := self._rotors.work(generation)) is not None:
                self._hold(cells, generation)
        elif not self._handover.wants(self.view, self.generation, generation):
            self._fit_cache()
            self._team.deadline = deadline
            if self.enough == math.inf:  # else it is a computer, whose printout passes nothing
                generation = self._streams.goal(self.view, self.generation, generation)
            super()._work(generation, deadline)
            self._rotors.note_step(self._heap.store)
        elif finished := self._handover.work(generation, deadline - perf_counter()):
            self._hold(*finished)

    def _fit_cache(self) -> None:
        if (size := self._wanted_cache_size()) != self._cache_size:
            self._cache_size = size
            self._team.disband()
            self._stepper = with_cache(self._stepper, self.rule, size)

    def _wanted_cache_size(self) -> int:
        """The cache of squares grows and shrinks with the store's leaves, emptying each time."""
        return min(8 * len(self._heap.store.leaves), _MOST_SQUARES)

    def _hold(self, cells: Cells, generation: int) -> None:
        store, root = cells.tree
        if store is self._heap.store or not root:
            self._heap.root = root
        else:
            self._heap.edit(lambda arena: arena.copy(store, root)[0])
        self.generation, self._away = generation, None

    def _come_back(self) -> None:
        if self._away is not None:
            self._hold(self._away, self.generation)

    def _start_afresh(self) -> None:
        super()._start_afresh()
        self._streams.start_afresh()
        self._handover = Handover(self.rule, self._new_plane)
        self._rotors = Rotors(self.rule, self._stepper.tiles.logic)
        self._one_tile = OneTile(self._stepper.tiles.logic)

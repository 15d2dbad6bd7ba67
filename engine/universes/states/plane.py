"""The infinite universe for many states."""

from engine.cells.cells import NOTHING, Cells
from engine.cells.quadtree.nodes import Store
from engine.cells.view import View
from engine.geometry import Rect
from engine.rules import Rule
from engine.universes.bit_planes import PlanesView
from engine.universes.hashlife.heap import Heap
from engine.universes.hashlife.pacing import HashLife
from engine.universes.hashlife.team import Team
from engine.universes.states.evolve import FEWEST_WINDOWS, Stepper, evolve, new_stepper, with_cache
from engine.universes.states.plane_cache import PlaneCache
from engine.universes.states.tree import ByteArena, QuadArena

_MOST_WINDOWS = 2**16


class _ByteTeam(Team):
    def _evolve(self, store: Store, stepper: Stepper, *step: int) -> int:
        return evolve(store, stepper, *step)

    def _another_stepper(self, own: Stepper) -> Stepper:
        return with_cache(new_stepper(self._rule), len(own.cache))


class BytePlane(HashLife[ByteArena]):
    def __init__(self, rule: Rule, threads: int | None = None) -> None:
        heap = Heap(QuadArena if rule.file else ByteArena)
        self._team = _ByteTeam(rule, threads)
        super().__init__(rule, heap, self._team.evolve, new_stepper(rule))
        self._perform = self._team.perform
        self._planes = PlaneCache(rule)

    @property
    def memory(self) -> int:
        return super().memory + self._planes.memory

    def restore(self, cells: View, generation: int) -> None:
        whole = cells.cells()
        self._heap.edit(lambda arena: arena.painted(0, whole, NOTHING))
        self.generation = generation
        self._start_afresh()

    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        self._heap.edit(lambda arena: arena.painted(self._heap.root, alive, dead))
        self._start_afresh()

    def view(self) -> PlanesView:
        return self._planes.view(self._heap.store, self._heap.root)

    def rest(self) -> None:
        self._planes.clear()
        self._team.disband()
        super().rest()
        self._fit_cache()

    def _work(self, generation: int, deadline: float) -> None:
        self._fit_cache()
        self._team.deadline = deadline
        super()._work(generation, deadline)

    def _fit_cache(self) -> None:
        """The cache of windows grows and shrinks with the store's leaves, emptying each time."""
        windows = min(max(2 * len(self._heap.store.leaves), FEWEST_WINDOWS), _MOST_WINDOWS)
        if (stepper := with_cache(self._stepper, windows)) is not self._stepper:
            self._stepper = stepper
            self._team.disband()

    def _bounds_of(self, root: int) -> Rect | None:
        return self._planes.view(self._heap.store, root).extent

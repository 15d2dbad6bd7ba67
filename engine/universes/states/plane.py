"""The infinite universe for many states."""

from engine.cells.cells import NOTHING, Cells
from engine.cells.view import View
from engine.geometry import Rect
from engine.rules import Rule
from engine.universes.bit_planes import PlanesView
from engine.universes.hashlife.heap import Heap
from engine.universes.hashlife.pacing import HashLife
from engine.universes.states.evolve import evolve, new_stepper
from engine.universes.states.plane_cache import PlaneCache
from engine.universes.states.tree import ByteArena, QuadArena


class BytePlane(HashLife[ByteArena]):
    def __init__(self, rule: Rule) -> None:
        heap = Heap(QuadArena if rule.file else ByteArena)
        super().__init__(rule, heap, evolve, new_stepper(rule))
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
        super().rest()

    def _bounds_of(self, root: int) -> Rect | None:
        return self._planes.view(self._heap.store, root).extent

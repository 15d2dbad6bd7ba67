"""The infinite universe: chooses HashLife's step sizes and looks after its memory."""

import math
from collections.abc import Callable
from time import perf_counter
from weakref import WeakValueDictionary

from engine.errors import LimitError
from engine.geometry import PLANE
from engine.hashlife.evolve import OutOfFuelError, evolve_root, new_stepper
from engine.quadtree.arena import Arena, memory_of, out_of_memory
from engine.quadtree.cells import NOTHING, Cells, require_on_plane
from engine.quadtree.edit import paint
from engine.quadtree.nodes import ROOT_LEVEL, StoreFullError
from engine.rule import Rule

_FUEL = 2000  # about a millisecond's work
_FIRST_STEP = 6
_ANY_STEP = 60
# A store that fills while the engine is this busy grows; otherwise it is collected.
_BUSY_SHARE = 0.1
_SMALL_STORE = 2**20


class Plane:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._stepper = new_stepper(rule)
        self._alternates = bool(rule.table[0])
        self._arena = Arena()
        self._lent: WeakValueDictionary[int, Cells] = WeakValueDictionary()
        self._filling_since, self._busy = perf_counter(), 0.0
        self.restore(NOTHING, 0)

    @property
    def memory(self) -> int:
        return memory_of(self._arena.store)

    def restore(self, cells: Cells, generation: int) -> None:
        store, root = cells.tree
        if store is not self._arena.store:
            root = self._with_room(lambda: self._arena.adopt(*cells.tree)[0])
        self.generation = generation
        self._start_from(root)

    def paint(self, cells: Cells, alive: bool) -> None:
        def painted() -> int:
            [brush] = self._arena.adopt(*cells.tree)
            return self._arena.run(paint, self._root, brush, ROOT_LEVEL, alive)

        self._start_from(self._with_room(painted))

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        now = perf_counter()
        deadline = now + seconds
        while self.generation < generation:
            if self._root:
                self._try_step(self._next_step(generation - self.generation))
            else:
                self.generation = generation
            before, now = now, perf_counter()
            self._busy += now - before
            if now >= deadline:
                break

    def view(self) -> Cells:
        """The present generation, at no cost: it shares this universe's nodes."""
        if (cells := self._lent.get(self._root)) is None:
            cells = self._lent[self._root] = Cells(self._arena.store, self._root)
        return cells

    def rest(self) -> None:
        if self.memory > _SMALL_STORE:
            self._collect(Arena())

    def _start_from(self, root: int) -> None:
        self._root, self._start = root, self.generation
        self._safe_until = self.generation
        self._largest_step, self._collections, self._easy_steps = _ANY_STEP, 0, 0

    def _next_step(self, remaining: int) -> int:
        """Steps double as a run goes on, so that an interrupted jump keeps half its work."""
        if self._alternates and self.generation % 2:
            return 0
        earned = max(_FIRST_STEP, (self.generation - self._start).bit_length() - 1)
        return min(earned, remaining.bit_length() - 1, self._largest_step)

    def _try_step(self, step: int) -> None:
        parity = self.generation % 2 if self._alternates else 0
        self._stepper.fuel[0] = _FUEL
        try:
            root = evolve_root(self._arena.store, self._stepper, self._root, step, parity)
        except OutOfFuelError:
            return
        except StoreFullError:
            self._make_room(step)
            return
        if self._stays_on_plane(root, step):
            self._root = root
            self.generation += 1 << step
            self._collections = 0
            self._easy_steps += 1
            if self._easy_steps % 32 == 0:
                self._largest_step = min(self._largest_step + 1, _ANY_STEP)

    def _stays_on_plane(self, root: int, step: int) -> bool:
        """Bounds are measured only once light could have reached the edge since the last look."""
        arrival = self.generation + (1 << step)
        if arrival <= self._safe_until:
            return True
        bounds = Cells(self._arena.store, root).bounds
        if step and not PLANE.contains(bounds):
            self._largest_step = step - 1
            return False
        require_on_plane(bounds)
        if bounds:
            reach = max(-bounds.x, -bounds.y, bounds.right, bounds.bottom)
            self._safe_until = arrival + PLANE.right - 1 - reach
        return True

    def _make_room(self, step: int) -> None:
        """Grow while remembering pays, else collect; if even that fails, take smaller steps."""
        busy = self._busy > _BUSY_SHARE * (perf_counter() - self._filling_since)
        if (busy or self._collections or self.memory < _SMALL_STORE) and self._arena.grow():
            self._move_lent(lambda roots: (self._arena, roots))
        else:
            stuck = self._collections and step == 0
            if self._collections:
                self._largest_step = max(step - 1, 0)
            self._collect()
            self._collections, self._easy_steps = 0 if stuck else 1, 0
            if stuck:
                raise out_of_memory()
        self._filling_since, self._busy = perf_counter(), 0.0

    def _with_room(self, operation: Callable[[], int]) -> int:
        """Run an edit, which grows the store if it must, and collects if it cannot."""
        old = self._arena.store
        if max(old.used[0] / len(old.leaves), old.used[1] / len(old.branches)) > 0.9:
            self._collect()
        try:
            return operation()
        except LimitError:
            self._collect()
            return operation()
        finally:
            self._move_lent(lambda roots: (self._arena, roots))

    def _collect(self, fresh: Arena | None = None) -> None:
        """Copy what is alive to a fresh store. Past generations still in use get another."""
        old, aside = self._arena.store, Arena()
        self._move_lent(lambda roots: (aside, aside.adopt(old, *roots)))
        self._lent.clear()
        fresh = fresh or Arena(len(old.leaves), len(old.branches))
        [self._root] = fresh.adopt(old, self._root)
        self._arena = fresh

    def _move_lent(self, move: Callable[[list[int]], tuple[Arena, list[int]]]) -> None:
        """Views must not keep an abandoned store in memory."""
        lent = dict(self._lent.items())
        arena, roots = move(list(lent))
        for cells, root in zip(lent.values(), roots, strict=True):
            cells.tree = arena.store, root

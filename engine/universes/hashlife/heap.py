"""The plane's memory: its present tree, the views lent out of it, and when to grow or collect."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from time import perf_counter
from typing import Generic, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from engine.cells.cells import Cells
from engine.cells.quadtree.arena import Arena, Performer, capacities_of, in_turn, memory_of, size_of
from engine.cells.quadtree.nodes import Store
from engine.errors import LimitError
from engine.supervisor import optional

A = TypeVar("A", bound=Arena)
Capacities: TypeAlias = tuple[int, int]  # for leaves and for branches

# A full store grows if it lasted fewer steps than this, or if the engine was this busy filling it.
FEW_STEPS, _BUSY_SHARE = 20, 0.6
_SMALL_STORE, _FEWEST_NODES = 2**20, 64


class Heap(Generic[A]):
    _keeps_views = False  # beside the present tree, when it is collected

    def __init__(self, kind: type[A]) -> None:
        self.root = 0
        self._kind, self._arena = kind, kind()
        self._lent: WeakValueDictionary[int, Cells] = WeakValueDictionary()
        self._growth: Iterator[None] | None = None
        self._generations = 0  # that have been run since it was last emptied
        self._needed: Capacities = 0, 0
        self._start_filling()

    @property
    def store(self) -> Store:
        return self._arena.store

    @property
    def need(self) -> int:
        """The bytes of the least store in which steps might fit, going by those that did not."""
        return self._size_of(self._needed)

    def view(self) -> Cells:
        """The present tree, at no cost: it shares the heap's nodes."""
        if (cells := self._lent.get(self.root)) is None:
            cells = self._lent[self.root] = Cells(self.store, self.root)
        return cells

    def edit(self, make_root: Callable[[A], int]) -> None:
        """Replace the tree. The store grows if it must, and is collected if it cannot."""
        self._prepare_to_edit()
        try:
            with suppress(LimitError):
                self.root = make_root(self._arena)
                return
            self._repoint_views()
            self.collect()
            self.root = make_root(self._arena)
        finally:
            self._repoint_views()

    def note_work(self, seconds: float, generations: int) -> None:
        """Of one step, which has run no generations if it is unfinished."""
        self._busy += seconds
        self._steps += generations > 0
        self._generations += generations

    def note_overflow(self, generations: int) -> None:
        """A step so long has filled the store, which is too small if it held hardly any more."""
        if self._generations <= generations:
            self._needed = max(self._needed, _doubled(self.store), key=self._size_of)

    def forget_need(self) -> None:
        self._needed = 0, 0

    def wants_to_grow(self) -> bool:
        return self._busy > _BUSY_SHARE * self._age or self._steps < FEW_STEPS

    def begin_growth(
        self, needed: bool, boldly: bool = False, perform: Performer = in_turn
    ) -> None:
        """It is then done in parts, by `keep_growing`. Raises `LimitError` if it is not allowed."""
        with nullcontext() if needed else optional():
            self._growth = self._arena.growth(boldly, perform)

    def keep_growing(self) -> bool:
        """Does a little of any growth under way, and says whether there was any."""
        if self._growth is None:
            return False
        if next(self._growth, "done"):
            self._growth = None
            self._repoint_views()
            self._start_filling()
        return True

    def collect(self, enlarge: bool = False) -> bool:
        """Keep only the present tree, in a store as large as before if that is allowed.

        Says whether it could `enlarge` it. That takes less memory than growth, which holds both.
        """
        same = capacities_of(self.store)
        choices = [_doubled(self.store), same] if enlarge else [same]
        if enlarge and self.need > self._size_of(choices[0]):
            choices.insert(0, self._needed)
        self._set_aside()
        for capacities in choices:
            with suppress(LimitError), optional():
                self._move_to(self._kind(capacities))
                return capacities != same
        return False

    def shrink(self) -> None:
        if self._steps >= FEW_STEPS:  # the pattern may have calmed down, and need less
            leaves, branches = map(min, self._needed, map(_room_for, self.store.used.tolist()))
            self._needed = leaves, branches
        if memory_of(self.store) > _SMALL_STORE:
            self._set_aside()

    @property
    def _age(self) -> float:
        """Seconds since it last grew or was collected."""
        return perf_counter() - self._filling_since

    def _prepare_to_edit(self) -> None:
        self._growth = None
        if max(self.store.used / capacities_of(self.store)) > 0.9:
            with suppress(LimitError):
                self.collect()

    def _size_of(self, capacities: Capacities) -> int:
        return size_of(*capacities, self._kind.leaf_words)

    def _set_aside(self) -> None:
        """Move to the smallest store that will do, which frees the old one. Views stay there."""
        self._move_to(self._kind())
        if not self._keeps_views:
            self._lent.clear()

    def _move_to(self, arena: A) -> None:
        self._growth, lent = None, dict(self._lent.items())
        self.root, *roots = arena.copy(self.store, self.root, *lent)
        self._arena, self._lent = arena, WeakValueDictionary(zip(roots, lent.values(), strict=True))
        self._generations = 0
        self._repoint_views()
        self._start_filling()

    def _start_filling(self) -> None:
        self._filling_since, self._busy, self._steps = perf_counter(), 0.0, 0

    def _repoint_views(self) -> None:
        """Growth keeps nodes' numbers, and views must not keep the smaller store in memory."""
        for root, cells in self._lent.items():
            cells.tree = self.store, root


def _doubled(store: Store) -> Capacities:
    """With twice the room for what has run out, and little to spare for the rest."""
    leaves, branches = (
        2 * room if used == room else min(room, _room_for(used))
        for room, used in zip(capacities_of(store), store.used.tolist(), strict=True)
    )
    return leaves, branches


def _room_for(nodes: int) -> int:
    return max(1 << int(1.25 * nodes).bit_length(), _FEWEST_NODES)

"""A node store that grows on demand, as far as the supervisor allows."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import (
    BRANCH_BYTES,
    ROOT_LEVEL,
    SLOT_BYTES,
    Store,
    StoreFullError,
    copy_tree,
    level_of,
    new_store,
    rehash,
    widen,
)
from engine.cells.quadtree.pages import next_store
from engine.errors import LimitError
from engine.supervisor import Lease, largest, optional, report, too_large, zeros

T = TypeVar("T")
Task: TypeAlias = Callable[[], None]
# Does tasks, a few for each item taken. They may go in any order, but no two neighbours at once.
Performer: TypeAlias = Callable[[list[Task]], Iterator[None]]

_SMALLEST = 64, 512
_QUADRUPLE_FROM = 2**22
_BYTES_AT_ONCE = 2**19


def size_of(leaves: int, branches: int, leaf_words: int) -> int:
    return leaves * (4 * leaf_words + SLOT_BYTES) + branches * (BRANCH_BYTES + SLOT_BYTES)


def capacities_of(store: Store) -> tuple[int, int]:
    return len(store.leaves), len(store.branches)


def memory_of(store: Store) -> int:
    return size_of(*capacities_of(store), store.leaves.shape[1])


def _leased_store(leaves: int, branches: int, leaf_words: int, old: Store | None = None) -> Store:
    if (size := size_of(leaves, branches, leaf_words)) > largest():
        raise too_large(largest())
    lease = Lease(size)
    store = next_store(old, leaves, branches) if old else new_store(leaves, branches, leaf_words)
    lease.tie_to(store.used)
    return store


def in_turn(tasks: list[Task]) -> Iterator[None]:
    for task in tasks:
        task()
        yield


class Arena:
    leaf_words, copy_tree = 32, staticmethod(copy_tree)

    def __init__(self, capacities: tuple[int, int] = _SMALLEST) -> None:
        self.store = _leased_store(*capacities, self.leaf_words)

    def run(self, operation: Callable[..., T], *arguments: Any) -> T:
        """Call a kernel that makes nodes, as often as it takes to give it enough room."""
        while True:
            with suppress(StoreFullError):
                return operation(self.store, *arguments)
            for _ in self.growth():
                report()

    def adopt(self, source: Store, root: int) -> int:
        """Copy a tree in from another store, widened for editing."""
        return self.run(widen, *self.copy(source, root), ROOT_LEVEL)

    def copy(self, source: Store, *roots: int) -> list[int]:
        copies = zeros((2, int(source.used.max())), np.uint32)

        def copy(target: Store, root: int) -> int:
            return self.copy_tree(source, target, copies, root, level_of(source, root))

        return [self.run(copy, root) for root in roots]

    def growth(self, boldly: bool = False, perform: Performer = in_turn) -> Iterator[None]:
        """Enlarges a full store, a little for each item taken, or raises `LimitError` at once.

        Drop it unfinished if the store is added to. A small one that is likely to need much more
        can grow `boldly`, and so move less often.
        """
        factors = (4, 2) if memory_of(self.store) > _QUADRUPLE_FROM else (8, 2) if boldly else (2,)
        for factor in factors:
            with suppress(LimitError), optional():
                return self._move_into(
                    self._larger(factor, crowded=0.25 if boldly else 0.5), perform
                )
        return self._move_into(self._larger(2, crowded=1), perform)

    def _larger(self, factor: int, crowded: float) -> Store:
        sizes = zip(capacities_of(self.store), self.store.used.tolist(), strict=True)
        leaves, branches = (
            room * (factor if used >= crowded * room else 1) for room, used in sizes
        )
        return _leased_store(leaves, branches, self.leaf_words, self.store)

    def _move_into(self, new: Store, perform: Performer) -> Iterator[None]:
        old = self.store
        leaves, branches = new.used[:] = old.used
        rows = (old.leaves[:leaves], new.leaves), (old.branches[:branches], new.branches)
        slots = (old.leaf_slots, new.leaf_slots), (old.branch_slots, new.branch_slots)
        copies = [partial(np.copyto, to[part], its[part]) for its, to, part in _moves(*rows)]
        rehashes: list[Task] = []
        for its, to, part in _moves(*slots):
            if part.start:
                rehashes.append(partial(rehash, its[part], to))
            else:  # it is next to the last part too, since a table wraps around
                rehash(its[part], to)
                yield
        yield from perform([*copies, *rehashes])
        self.store = new


def _moves(*pairs: tuple[NDArray[Any], NDArray[Any]]) -> Iterator[tuple[Any, Any, slice]]:
    """An old array, a new one that lies elsewhere, and each part of the old one."""
    for old, new in pairs:
        if not np.may_share_memory(old, new):
            yield from ((old, new, part) for part in _parts(old))


def _parts(array: NDArray[Any]) -> list[slice]:
    rows = _BYTES_AT_ONCE // array[:1].nbytes
    return [slice(start, min(start + rows, len(array))) for start in range(0, len(array), rows)]

"""A node store that grows on demand, up to a memory limit."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.errors import LimitError
from engine.limits import DEFAULT_MEMORY
from engine.quadtree.nodes import (
    BRANCH_BYTES,
    LEAF_BYTES,
    ROOT_LEVEL,
    Store,
    StoreFullError,
    copy_tree,
    level_of,
    new_store,
    rehash,
    widen,
)

T = TypeVar("T")

# How many bytes one tree or universe may take. A server lowers it in each of its threads.
memory_allowance: ContextVar[Callable[[], int]] = ContextVar(
    "memory_allowance", default=lambda: DEFAULT_MEMORY
)

_SMALLEST = 64, 512
_QUADRUPLE_FROM = 2**22
_BYTES_AT_ONCE = 2**19


def _size(leaves: int, branches: int) -> int:
    return leaves * LEAF_BYTES + branches * BRANCH_BYTES


def memory_of(store: Store) -> int:
    return _size(len(store.leaves), len(store.branches))


def out_of_memory() -> LimitError:
    megabytes = memory_allowance.get()() / 2**20
    return LimitError(f"the pattern is too large for the {megabytes:,.0f} MB of memory allowed")


class Arena:
    def __init__(self) -> None:
        self.store = new_store(*_SMALLEST)

    def run(self, operation: Callable[..., T], *arguments: Any) -> T:
        """Call a kernel that makes nodes, as often as it takes to give it enough room."""
        while True:
            try:
                return operation(self.store, *arguments)
            except StoreFullError:
                if not self.grow():
                    raise out_of_memory() from None

    def adopt(self, source: Store, root: int) -> int:
        """Copy a tree in from another store, widened for editing."""
        return self.run(widen, *self.copy(source, root), ROOT_LEVEL)

    def copy(self, source: Store, *roots: int) -> list[int]:
        copies = np.zeros((2, source.used.max()), np.uint32)

        def copy(target: Store, root: int) -> int:
            return copy_tree(source, target, copies, root, level_of(source, root))

        return [self.run(copy, root) for root in roots]

    def grow(self) -> bool:
        growth = self.growth()
        for _ in growth or ():
            pass
        return growth is not None

    def growth(self) -> Iterator[None] | None:
        """Enlarges whichever arrays are over half full, a little for each item taken.

        None if the allowance does not let us. Drop it unfinished if the store is added to.
        """
        old, allowed = self.store, memory_allowance.get()()
        capacities, used = (len(old.leaves), len(old.branches)), old.used.tolist()
        for factor, crowded in (
            (4 if memory_of(old) > _QUADRUPLE_FROM else 2, 0.5),
            (2, 0.5),
            (2, 1),
        ):
            leaves, branches = (
                capacity * (factor if count >= crowded * capacity else 1)
                for capacity, count in zip(capacities, used, strict=True)
            )
            if memory_of(old) < _size(leaves, branches) <= allowed:
                return self._move_into(new_store(leaves, branches))
        return None

    def recycle(self) -> None:
        """Start again, empty, at the same size. The old nodes stay readable by whoever has them."""
        old = self.store
        old.leaf_slots[:] = old.branch_slots[:] = 0
        new = new_store(len(old.leaves), len(old.branches))
        self.store = new._replace(leaf_slots=old.leaf_slots, branch_slots=old.branch_slots)

    def _move_into(self, new: Store) -> Iterator[None]:
        old = self.store
        leaves, branches = new.used[:] = old.used
        for source, target in (
            (old.leaves[:leaves], new.leaves),
            (old.branches[:branches], new.branches),
        ):
            for part in _parts(source):
                target[part] = source[part]
                yield
        for slots, larger in (
            (old.leaf_slots, new.leaf_slots),
            (old.branch_slots, new.branch_slots),
        ):
            for part in _parts(slots):
                rehash(slots[part], larger)
                yield
        self.store = new


def _parts(array: NDArray[Any]) -> list[slice]:
    rows = _BYTES_AT_ONCE // array[:1].nbytes
    return [slice(start, min(start + rows, len(array))) for start in range(0, len(array), rows)]

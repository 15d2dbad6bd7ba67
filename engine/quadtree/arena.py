"""A node store that grows on demand, up to a memory limit."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from engine.errors import LimitError
from engine.limits import DEFAULT_MEMORY
from engine.quadtree.nodes import (
    BRANCH_BYTES,
    LEAF_BYTES,
    ROOT_LEVEL,
    Store,
    StoreFullError,
    copy_tree,
    new_store,
    rehash,
)

T = TypeVar("T")

# How many bytes one tree or universe may take. A server lowers it in each of its threads.
memory_allowance: ContextVar[Callable[[], int]] = ContextVar(
    "memory_allowance", default=lambda: DEFAULT_MEMORY
)

_SMALLEST = 64, 512


def _size(leaves: int, branches: int) -> int:
    return leaves * LEAF_BYTES + branches * BRANCH_BYTES


def memory_of(store: Store) -> int:
    return _size(len(store.leaves), len(store.branches))


def out_of_memory() -> LimitError:
    megabytes = memory_allowance.get()() / 2**20
    return LimitError(f"the pattern is too large for the {megabytes:,.0f} MB of memory allowed")


class Arena:
    def __init__(self, leaves: int = _SMALLEST[0], branches: int = _SMALLEST[1]) -> None:
        self.store = new_store(leaves, branches)

    def run(self, operation: Callable[..., T], *arguments: Any) -> T:
        """Call a kernel that makes nodes, as often as it takes to give it enough room."""
        while True:
            try:
                return operation(self.store, *arguments)
            except StoreFullError:
                if not self.grow():
                    raise out_of_memory() from None

    def adopt(self, source: Store, *roots: int) -> list[int]:
        """Copy trees in from another store."""
        copies = np.zeros((2, source.used.max()), np.uint32)

        def copy(target: Store, root: int) -> int:
            return copy_tree(source, target, copies, root, ROOT_LEVEL)

        return [self.run(copy, root) for root in roots]

    def grow(self) -> bool:
        """Enlarge whichever arrays are over half full, if the allowance lets us."""
        old, allowed = self.store, memory_allowance.get()()
        capacities, used = (len(old.leaves), len(old.branches)), old.used.tolist()
        for factor, crowded in ((4, 0.5), (2, 0.5), (2, 1)):
            leaves, branches = (
                capacity * (factor if count >= crowded * capacity else 1)
                for capacity, count in zip(capacities, used, strict=True)
            )
            if memory_of(old) < _size(leaves, branches) <= allowed:
                break
        else:
            return False
        new = new_store(leaves, branches)
        new.leaves[: used[0]] = old.leaves[: used[0]]
        new.branches[: used[1]] = old.branches[: used[1]]
        new.used[:] = used
        rehash(old.leaf_slots, new.leaf_slots)
        rehash(old.branch_slots, new.branch_slots)
        self.store = new
        return True

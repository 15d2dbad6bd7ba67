"""A store that grows where it is, as far as it can."""

import mmap
from collections import deque

import numpy as np
import pytest

from engine.cells.quadtree import arena as arenas
from engine.cells.quadtree import pages
from engine.cells.quadtree.arena import Arena, in_turn
from engine.cells.quadtree.nodes import BRANCHES, make_branch, rehash


@pytest.mark.parametrize("system", ["has huge pages", "has none", "refuses addresses"])
def test_nodes_keep_their_numbers_and_are_found_again_through_every_growth(monkeypatch, system):
    def refuse(*_, **__):
        raise OSError("no addresses to spare")

    if system == "has huge pages" and not hasattr(mmap, "MADV_HUGEPAGE"):
        pytest.skip("this system has none")
    monkeypatch.setattr(pages, "_HUGE_PAGE", 2**12)
    monkeypatch.setattr(pages, "_ROOM_TO_GROW", 4)
    if system == "has none":
        monkeypatch.delattr(mmap, "MADV_HUGEPAGE", raising=False)
    if system == "refuses addresses":
        monkeypatch.setattr(mmap, "mmap", refuse)
    arena, stayed = Arena((64, 64)), []
    for _ in range(5):
        old = arena.store
        while (node := old.used[BRANCHES]) < len(old.branches):
            make_branch(old, 7, node, 0, 0, 0)
        deque(arena.growth())
        new, nodes = arena.store, range(1, len(old.branches))
        assert [make_branch(new, 7, node, 0, 0, 0) for node in nodes] == list(nodes)
        assert len(new.branches) == 2 * len(old.branches) and new.leaf_slots is old.leaf_slots
        stayed.append(np.shares_memory(old.branches, new.branches))
    assert stayed == (
        [False, True, True, False, True] if system == "has huge pages" else [False] * 5
    )


def test_the_ends_of_a_table_are_never_filled_at_once(monkeypatch):
    """They are neighbours, since the search for a slot wraps around."""
    monkeypatch.setattr(arenas, "_BYTES_AT_ONCE", 2**10)
    arena, filled = Arena((64, 1024)), []
    while (node := arena.store.used[BRANCHES]) < 1024:
        make_branch(arena.store, 7, node, 0, 0, 0)
    slots = arena.store.branch_slots

    def perform(tasks):
        filled.extend(task.args[0] for task in tasks if task.func is rehash)
        return in_turn(tasks)

    deque(arena.growth(perform=perform))
    ends = [any(np.shares_memory(part, end) for part in filled) for end in (slots[:1], slots[-1:])]
    assert len(filled) > 2 and not all(ends)
    assert np.count_nonzero(arena.store.branch_slots) == 1023

"""A store that grows where it is, as far as it can."""

import mmap
from collections import deque

import numpy as np
import pytest

from engine.cells.quadtree import pages
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.nodes import BRANCHES, make_branch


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

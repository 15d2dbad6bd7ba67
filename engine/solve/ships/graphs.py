"""Finding the rows that may follow some nodes, with a node in each lane of a vector.

A graph is crossed twice. Going left, we keep the edges that lead to its far side. Going right, we
follow those, and split a partial row in two wherever its next cell may be either dead or alive.
Between two edges lies a *vertex*, which is the two columns that they share. There are 16.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import int64, uint64

from engine.kernels.compiler import inline
from engine.kernels.simd import LANES, count_ones, equal, load, save, top_bits
from engine.solve.ships.plan import (
    BIT,
    CHILD,
    ELDER_FAR,
    ELDER_NEAR,
    FAR,
    IS_FLIPPED,
    MARGIN,
    MASK,
    NEAR,
    PARENT_FAR,
    PARENT_NEAR,
    SHIFT,
    WORD,
    Plan,
)
from engine.solve.ships.stack import BATCH, Stack
from engine.solve.ships.vectors import gather, reverse_bits, save_chosen

Words: TypeAlias = Any  # a vector

_LANE_NUMBERS = np.arange(LANES, dtype=np.uint64)
_EVERY_VERTEX = 0xFFFF
_DEAD_ON_THE_LEFT = 0x5555  # the vertices whose first cell of the new row is so
_NIBBLES = 0x1111_1111_1111_1111


@inline
def _nonzero(words: Words, left: int) -> int:
    """A bit for each lane that is not zero, of those that are in use with so many items left."""
    return ~int64(top_bits(equal(words, 0))) & ((1 << min(left, LANES)) - 1)


@inline
def term(plan: Plan, nodes: Any, at: int, terms: Any, group: int, which: int) -> Words:
    """One row of each of some nodes, lined up. The group is a graph, or a place's orbit."""
    word = load(nodes, terms[group, which, WORD] * nodes.shape[1] + at, LANES)
    row = word >> terms[group, which, BIT] & terms[group, which, MASK]
    if terms[group, which, IS_FLIPPED]:
        row = reverse_bits(row) >> 64 - plan.bits
    return row << terms[group, which, SHIFT]


@inline
def _edges_into(vertices: Words) -> Words:
    """Edge `e` ends at vertex `e // 4`, so each bit becomes four."""
    spread = (vertices | vertices << 24) & 0x0000_00FF_0000_00FF
    spread = (spread | spread << 12) & 0x000F_000F_000F_000F
    spread = (spread | spread << 6) & 0x0303_0303_0303_0303
    spread = (spread | spread << 3) & _NIBBLES
    return (spread << 4) - spread


@inline
def _starts_of(edges: Words) -> Words:
    folded = edges | edges >> 32
    return (folded | folded >> 16) & _EVERY_VERTEX


@inline
def _edges_out_of(vertices: Words) -> Words:
    """Edge `e` starts at vertex `e % 16`, so the whole set is repeated four times."""
    doubled = vertices | vertices << 16
    return doubled | doubled << 32


@inline
def _ends_of(edges: Words) -> Words:
    packed = edges | edges >> 2
    packed = (packed | packed >> 1) & _NIBBLES
    packed = (packed | packed >> 3) & 0x0303_0303_0303_0303
    packed = (packed | packed >> 6) & 0x000F_000F_000F_000F
    packed = packed | packed >> 12
    return (packed & 0xFF) | (packed >> 24 & 0xFF00)


@inline
def cross_leftwards(plan: Plan, stack: Stack, graph: int, first: int, count: int) -> int:
    """Give a head to each of some nodes that has a path. Return how many do."""
    nodes, terms, steps, tables = stack.nodes, plan.terms, plan.steps, plan.tables
    heads = 0
    for at in range(0, count, LANES):
        far = term(plan, nodes, first + at, terms, graph, FAR) >> MARGIN - 1
        near = term(plan, nodes, first + at, terms, graph, NEAR) >> MARGIN - 1
        child = term(plan, nodes, first + at, terms, graph, CHILD) >> MARGIN
        parent_far = term(plan, nodes, first + at, terms, graph, PARENT_FAR) >> MARGIN - 1
        parent_near = term(plan, nodes, first + at, terms, graph, PARENT_NEAR) >> MARGIN - 1
        elder_far = term(plan, nodes, first + at, terms, graph, ELDER_FAR) >> MARGIN - 2
        elder_near = term(plan, nodes, first + at, terms, graph, ELDER_NEAR) >> MARGIN - 2
        vertices = (far & 0) | _EVERY_VERTEX
        for step in range(steps.shape[1] - 1, -1, -1):
            own = (far >> step & 7) | (near >> step & 7) << 3 | (child >> step & 1) << 6
            parent = parent_near >> step & 7
            parents = (parent_far >> step & 7) | parent << 3
            elders = parent | (elder_far >> step & 31) << 3 | (elder_near >> step & 31) << 8
            edges = (
                gather(tables, steps[graph, uint64(step), 0], own)
                & gather(tables, steps[graph, uint64(step), 1], parents)
                & gather(tables, steps[graph, uint64(step), 2], elders)
                & _edges_into(vertices)
            )
            save(stack.edges, step * BATCH + (at & BATCH - 1), edges)
            vertices = _starts_of(edges)
        chosen = _nonzero(vertices, count - at)
        save_chosen(stack.heads, heads, load(_LANE_NUMBERS, 0, LANES) + at << 16 | vertices, chosen)
        heads += count_ones(uint64(chosen))
    return heads


@inline
def cross_rightwards(plan: Plan, stack: Stack, count: int) -> tuple[int, int]:
    """Spell out the heads' rows. Return where they start, and how many: -1 if too many."""
    heads, cells, room = stack.heads, stack.cells, stack.heads.shape[1]
    source, target = 0, room
    for at in range(count):
        cells[0, at] = 0
    for step in range(plan.lead + plan.bits):
        written = 0
        for at in range(0, count, LANES):
            if written + 2 * LANES > room:
                return 0, -1
            head, row = load(heads, source + at, LANES), load(cells, source + at, LANES)
            node, vertices = head >> 16 & BATCH - 1, head & _EVERY_VERTEX
            if step:
                edges = gather(stack.edges, (step - 1) * BATCH, node)
                vertices = _ends_of(_edges_out_of(vertices) & edges)
            for cell in range(2):
                with_cell = vertices & _DEAD_ON_THE_LEFT << cell
                chosen = _nonzero(with_cell, count - at)
                save_chosen(heads, target + written, node << 16 | with_cell, chosen)
                save_chosen(cells, target + written, row | cell << step, chosen)
                written += count_ones(uint64(chosen))
        source, target, count = target, source, written
    return source, count

"""The kernel: it grows nodes by a row, with a node in each lane of a vector.

A graph is crossed twice. Going left, we keep the edges that lead to its far side. Going right, we
follow those, and split a partial row in two wherever its next cell may be either dead or alive.
Between two edges lies a *vertex*, which is the two columns that they share. There are 16.

Nodes lie on a stack, in *levels* of equal length. The search is breadth first while a level is
small. Of a large level it takes the sparsest nodes, and comes back for the rest when those have
died out. So memory grows with a ship's length, and not with the time that has been spent.

A node that ends in the same rows as an earlier one has the same future, and is dropped. The table
of those that were `seen` holds them in full. It may forget one, which costs time but hides no ship.
"""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import LANES, at_most, count_ones, equal, load, save, top_bits
from engine.solve.ships.plan import BIT, IS_FLIPPED, MARGIN, MASK, SHIFT, WORD, Plan
from engine.solve.ships.vectors import gather, reverse_bits, save_chosen

Words: TypeAlias = Any  # a vector

BATCH = 128  # nodes whose edges are held at once
BEAM = 2048  # nodes that are taken from a level before going deeper
_FULL_LEVEL = 4 * BEAM

PAUSED, FOUND, EXHAUSTED, STACK_IS_FULL, TOO_MANY_ROWS = range(5)
DEPTH, WORK, STORED, REPEATS, LAST = range(5)
NEXT, END = range(2)

_EVERY_LANE = 2**LANES - 1
_LANE_NUMBERS = np.arange(LANES, dtype=np.uint64)
_EVERY_VERTEX = 0xFFFF
_NIBBLES = 0x1111_1111_1111_1111
_SCRAMBLE = np.uint64(0x9E37_79B9_7F4A_7C15)


class Stack(NamedTuple):
    # [word, node]. After its rows a node has a *tag*: twice its parent's place, plus one if some
    # cell so far has the full period.
    nodes: NDArray[np.uint64]
    levels: NDArray[np.int64]  # [depth]: the NEXT node to grow, and the END
    seen: NDArray[np.uint64]  # [slot, word]
    counts: NDArray[np.int64]  # DEPTH and the rest
    edges: NDArray[np.uint64]  # [step, node of a batch]
    # Partial rows, read from one side and written to the other. Each has its cells so far, and a
    # *head*: its node's place in the batch, above the set of vertices that it can have reached.
    heads: NDArray[np.uint64]  # [side, row]
    cells: NDArray[np.uint64]
    tallies: NDArray[np.int64]  # [population], for sorting


@inline
def _nonzero(words: Words, left: int) -> int:
    """A bit for each lane that is not zero, of those that are in use with so many items left."""
    return ~int64(top_bits(equal(words, 0))) & ((1 << min(left, LANES)) - 1)


@inline
def _row(plan: Plan, nodes: Any, at: int, terms: Any, group: int, which: int) -> Words:
    word = load(nodes, terms[group, which, WORD] * nodes.shape[1] + at, LANES)
    row = word >> terms[group, which, BIT] & terms[group, which, MASK]
    if terms[group, which, IS_FLIPPED]:
        row = reverse_bits(row) >> 64 - plan.bits
    return row << terms[group, which, SHIFT]


@inline
def _edges_into(vertices: Words) -> Words:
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
def _cross_leftwards(plan: Plan, stack: Stack, graph: int, first: int, count: int) -> int:
    """Give a head to each of some nodes that has a path. Return how many do."""
    nodes, terms, steps, tables = stack.nodes, plan.terms, plan.steps, plan.tables
    heads = 0
    for at in range(0, count, LANES):
        far = _row(plan, nodes, first + at, terms, graph, 0) >> MARGIN - 1
        near = _row(plan, nodes, first + at, terms, graph, 1) >> MARGIN - 1
        child = _row(plan, nodes, first + at, terms, graph, 2) >> MARGIN
        parent_far = _row(plan, nodes, first + at, terms, graph, 3) >> MARGIN - 1
        parent_near = _row(plan, nodes, first + at, terms, graph, 4) >> MARGIN - 1
        elder_far = _row(plan, nodes, first + at, terms, graph, 5) >> MARGIN - 2
        elder_near = _row(plan, nodes, first + at, terms, graph, 6) >> MARGIN - 2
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
def _cross_rightwards(plan: Plan, stack: Stack, count: int) -> tuple[int, int]:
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
                with_cell = vertices & 0x5555 << cell
                chosen = _nonzero(with_cell, count - at)
                save_chosen(heads, target + written, node << 16 | with_cell, chosen)
                save_chosen(cells, target + written, row | cell << step, chosen)
                written += count_ones(uint64(chosen))
        source, target, count = target, source, written
    return source, count


@inline
def _has_full_period(plan: Plan, nodes: Any, at: int, place: int) -> Words:
    """1 if the newest row completes an orbit of live cells that no shorter period would fit."""
    size = plan.orbits.shape[1]
    full = _row(plan, nodes, at, plan.orbits, place, 0)
    if size > 1:
        full = full | -1
    for stride in plan.strides:
        changes = full & 0
        for one in range(size):
            other = _row(plan, nodes, at, plan.orbits, place, (one + stride) % size)
            changes = changes | _row(plan, nodes, at, plan.orbits, place, one) ^ other
        full = full & changes
    return equal(full, 0) + 1


@inline
def _lay_children(
    plan: Plan, stack: Stack, place: int, first: int, source: int, count: int, top: int
) -> None:
    nodes, pitch, words = stack.nodes, stack.nodes.shape[1], len(plan.masks)
    oldest = (64 // plan.bits - 1) * plan.bits
    for at in range(0, count, LANES):
        parent = (load(stack.heads, source + at, LANES) >> 16 & BATCH - 1) + first
        carry = load(stack.cells, source + at, LANES) >> plan.lead
        for word in range(words):
            rows = gather(nodes, word * pitch, parent)
            save(nodes, word * pitch + top + at, (rows << plan.bits | carry) & plan.masks[word])
            carry = rows >> oldest
        is_full = gather(nodes, words * pitch, parent) & 1 | _has_full_period(
            plan, nodes, top + at, place
        )
        save(nodes, words * pitch + top + at, parent << 1 | is_full)


@inline
def _drop_reversed_noses(plan: Plan, stack: Stack, top: int, count: int) -> None:
    """Of a first row and its mirror image, one is emptied."""
    nodes, tags = stack.nodes, len(plan.masks) * stack.nodes.shape[1]
    for at in range(top, top + count, LANES):
        row = load(nodes, at, LANES)
        is_kept = at_most(row, reverse_bits(row) >> 64 - plan.bits)
        save(nodes, at, row & is_kept)
        save(nodes, tags + at, load(nodes, tags + at, LANES) & is_kept)


@inline
def _keep_unseen(stack: Stack, place: int, top: int, count: int) -> int:
    """Close up the children that have heads and are new. Return the top, or -1 for a ship."""
    nodes, seen, words = stack.nodes, stack.seen, uint64(len(stack.nodes) - 1)
    kept, repeats = uint64(top), 0
    for at in range(count):
        node = uint64(top) + (stack.heads[0, at] >> uint64(16))
        is_full = nodes[words, node] & uint64(1)
        mark = scrambled = uint64(2 * place) | is_full
        alive = uint64(0)
        for word in range(words):
            alive |= nodes[word, node]
            scrambled = (scrambled ^ scrambled >> uint64(29) ^ nodes[word, node]) * _SCRAMBLE
        if not alive:
            if is_full:
                stack.counts[LAST] = node
                return -1
            continue
        slot = (scrambled >> uint64(32)) * uint64(len(seen)) >> uint64(32)
        differences = seen[slot, words] ^ mark
        seen[slot, words], nodes[words, kept] = mark, nodes[words, node]
        for word in range(words):
            differences |= seen[slot, word] ^ nodes[word, node]
            seen[slot, word] = nodes[word, kept] = nodes[word, node]
        kept += uint64(differences != 0)
        repeats += differences == 0
    stack.counts[STORED] += int64(kept) - top
    stack.counts[REPEATS] += repeats
    return int64(kept)


@inline
def _population(nodes: Any, node: int) -> int:
    population = 0
    for word in range(len(nodes) - 1):
        population += count_ones(nodes[word, uint64(node)])
    return uint64(population)


@inline
def _sort_sparsest_first(stack: Stack, start: int, end: int) -> None:
    nodes, tallies = stack.nodes, stack.tallies
    for population in range(len(tallies)):
        tallies[population] = 0
    for node in range(start, end):
        tallies[_population(nodes, node)] += 1
    place = end
    for population in range(len(tallies)):
        tallies[population], place = place, place + tallies[population]
    for node in range(start, end):
        population = _population(nodes, node)
        for word in range(len(nodes)):
            nodes[word, uint64(tallies[population])] = nodes[word, uint64(node)]
        tallies[population] += 1
    for word in range(len(nodes)):
        for node in range(start, end):
            nodes[word, uint64(node)] = nodes[word, uint64(node + end - start)]


@inline
def _grow_level(plan: Plan, stack: Stack, depth: int) -> int:
    """Make the next level from some of the nodes of this one."""
    first, end = stack.levels[depth, NEXT], stack.levels[depth, END]
    last, top, batch, place = min(end, first + BEAM), end, BATCH, depth % len(plan.orbits)
    while first < last and top - end < _FULL_LEVEL:
        batch = min(batch, last - first)
        source, count = _cross_rightwards(
            plan, stack, _cross_leftwards(plan, stack, 2 * place, first, batch)
        )
        if count < 0:
            batch //= 2
            if batch:
                continue
            if top == end:
                stack.levels[depth, NEXT] = first
                return TOO_MANY_ROWS
            break
        _lay_children(plan, stack, place, first, source, count, top)
        if depth == 0 and plan.is_reversible:
            _drop_reversed_noses(plan, stack, top, count)
        top = _keep_unseen(
            stack, place, top, _cross_leftwards(plan, stack, 2 * place + 1, top, count)
        )
        if top < 0:
            return FOUND
        first += batch
        stack.counts[WORK] += batch + count
    if top - end > BEAM:
        _sort_sparsest_first(stack, end, top)
    stack.levels[depth, NEXT] = first
    stack.levels[depth + 1, NEXT], stack.levels[depth + 1, END] = end, top
    stack.counts[DEPTH] = depth + 1
    return PAUSED


def _type_of(kind: Any, *fields: Any) -> Any:
    return numba.types.NamedTuple(fields, kind)


_NUMBERS, _TERMS, _WORDS, _GRID = int64[::1], int64[:, :, ::1], uint64[::1], uint64[:, ::1]
_PLAN = _type_of(
    Plan, _TERMS, _TERMS, _WORDS, _TERMS, _NUMBERS, _WORDS, int64, int64, numba.boolean
)
_STACK = _type_of(Stack, _GRID, int64[:, ::1], _GRID, _NUMBERS, _GRID, _GRID, _GRID, _NUMBERS)


@kernel(int64(_PLAN, _STACK, int64))
def grow(plan: Plan, stack: Stack, work: int) -> int:
    """Go on for about so many nodes, and say why it stopped."""
    counts, levels = stack.counts, stack.levels
    goal, status = counts[WORK] + work, PAUSED
    while status == PAUSED and counts[WORK] < goal:
        while levels[counts[DEPTH], NEXT] == levels[counts[DEPTH], END]:
            if counts[DEPTH] == 0:
                return EXHAUSTED
            counts[DEPTH] -= 1
        depth = counts[DEPTH]
        room = stack.nodes.shape[1] - levels[depth, END]  # for a level and its sorted copy
        if depth + 1 == len(levels) or room < 2 * (_FULL_LEVEL + stack.heads.shape[1]):
            return STACK_IS_FULL
        status = _grow_level(plan, stack, depth)
    return status

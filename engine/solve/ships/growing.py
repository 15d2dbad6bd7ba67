"""The kernel, which grows nodes by a row at a time until a ship ends or no node is left."""

from typing import Any

import numba
import numpy as np
from numba import boolean, int64, uint64

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import LANES, at_most, count_ones, equal, load, save
from engine.solve.ships.graphs import Words, cross_leftwards, cross_rightwards, term
from engine.solve.ships.plan import Plan
from engine.solve.ships.stack import (
    BATCH,
    BEAM,
    DEPTH,
    END,
    FULL_LEVEL,
    NEXT,
    REPEATS,
    STORED,
    TAIL,
    WORK,
    Stack,
    new_stack,
)
from engine.solve.ships.vectors import gather, reverse_bits

PAUSED, FOUND, EXHAUSTED, STACK_IS_FULL, TOO_MANY_ROWS = range(5)

_SCRAMBLE = np.uint64(0x9E37_79B9_7F4A_7C15)


@inline
def _has_full_period(plan: Plan, nodes: Any, at: int, place: int) -> Words:
    """1 if the newest row completes an orbit of live cells that no shorter period would fit."""
    size = plan.orbits.shape[1]
    full = term(plan, nodes, at, plan.orbits, place, 0)
    if size > 1:  # then a cell that changes is alive somewhere in its orbit
        full = full | -1
    for stride in plan.strides:
        changes = full & 0
        for one in range(size):
            other = term(plan, nodes, at, plan.orbits, place, (one + stride) % size)
            changes = changes | term(plan, nodes, at, plan.orbits, place, one) ^ other
        full = full & changes
    return equal(full, 0) + 1


@inline
def _lay_children(
    plan: Plan, stack: Stack, place: int, first: int, source: int, count: int, top: int
) -> None:
    """Put a node on top for each spelled row: its parent's rows, with that one shifted in."""
    nodes, pitch, words = stack.nodes, stack.nodes.shape[1], len(plan.masks)
    oldest = (64 // plan.bits - 1) * plan.bits
    for at in range(0, count, LANES):
        parent = (load(stack.heads, source + at, LANES) >> 16 & BATCH - 1) + first
        carry = load(stack.cells, source + at, LANES) >> plan.lead
        for word in range(words):
            rows = gather(nodes, word * pitch, parent)
            save(nodes, word * pitch + top + at, (rows << plan.bits | carry) & plan.masks[word])
            carry = rows >> oldest
        was_full = gather(nodes, words * pitch, parent) & 1
        is_full = was_full | _has_full_period(plan, nodes, top + at, place)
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
                stack.counts[TAIL] = node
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
    """A counting sort into the room above the level, which is then copied back."""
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
    while first < last and top - end < FULL_LEVEL:
        batch = min(batch, last - first)
        fertile = cross_leftwards(plan, stack, 2 * place, first, batch)
        source, count = cross_rightwards(plan, stack, fertile)
        if count < 0:  # too many rows: try fewer nodes, or leave them for a later level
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
        hopeful = cross_leftwards(plan, stack, 2 * place + 1, top, count)
        top = _keep_unseen(stack, place, top, hopeful)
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


_CUBE, _WORDS = int64[:, :, ::1], uint64[::1]
_PLAN = numba.types.NamedTuple(
    (_CUBE, _CUBE, _WORDS, _CUBE, int64[::1], _WORDS, int64, int64, boolean), Plan
)


@kernel(int64(_PLAN, numba.typeof(new_stack(1, 1)), int64))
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
        if depth + 1 == len(levels) or room < 2 * (FULL_LEVEL + stack.heads.shape[1]):
            return STACK_IS_FULL
        status = _grow_level(plan, stack, depth)
    return status

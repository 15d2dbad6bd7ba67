"""All that the kernel needs to know of a rule and a strip, as data.

A *node* is the front part of a ship. Only its last rows can matter to what follows, and those are
packed into a few words, the newest lowest. A *term* says where one of them is, and how to line it
up with the others. A *graph* has the seven terms that are named in `edges`, and three tables for
each step across the strip. Any path along its edges spells a row that may follow.

Each place in the strip's cycle has two graphs. One is for the next row. The other is for the first
row further on that has the next as `parent_near`, or as `near`. Most nodes have no path through
that one, and are dropped before they multiply.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.solve.ships.edges import Edges, making_child, making_new, making_spare
from engine.solve.ships.strips import Course, Role, Site, Strip, Symmetry, prime_factors
from engine.supervisor import report

Term: TypeAlias = tuple[int, int, int, int, int]
Steps: TypeAlias = NDArray[np.int64]

FAR, NEAR, CHILD, PARENT_FAR, PARENT_NEAR, ELDER_FAR, ELDER_NEAR = range(7)  # a graph's terms
WORD, BIT, MASK, IS_FLIPPED, SHIFT = range(5)  # the parts of a term
_NO_TERM = 0, 0, 0, 0, 0
MARGIN = 3  # the bit of a term that is in the middle of the first step
_ANYWHERE = (Site(511, Role.FREE),) * 3


class Plan(NamedTuple):
    terms: NDArray[np.int64]  # [graph, row]
    steps: NDArray[np.int64]  # [graph, step]: where its three tables start
    tables: Edges
    # A cell's *orbit* is the cells that would equal it if the period were a fraction of itself.
    orbits: NDArray[np.int64]  # [place in the cycle, row]: terms, if that place completes one
    strides: NDArray[np.int64]  # how far round an orbit each longest such period goes
    masks: NDArray[np.uint64]  # the bits that are used in each word of a node
    bits: int  # in a row
    lead: int  # how many steps come before a row's first cell is the leftmost of an edge
    is_reversible: bool  # whether a nose need not be tried the other way round as well


def plan_of(course: Course, strip: Strip) -> Plan:
    planner = _Planner(course, strip)
    graphs, orbits = [], []
    for number in range(strip.cycle):
        report()
        y, t = strip.place(number)
        ahead = (y, t + 1) if strip.number(y, t + 1) > number else (y + 1, t)
        graphs += [planner.graph(y, t, number - 1), planner.graph(*ahead, number)]
        orbits.append(planner.orbit(y, t))
    terms, steps = (np.array(part, np.int64) for part in zip(*graphs, strict=True))
    strides = [planner.repeats // prime for prime in prime_factors(planner.repeats)]
    return Plan(
        terms,
        steps,
        np.concatenate(planner.tables),
        np.array(orbits, np.int64),
        np.array(strides, np.int64),
        np.array(planner.masks(), np.uint64),
        strip.bits,
        planner.indent + 1,
        not (strip.has_mirror or strip.run) and course.has_mirror,
    )


class _Planner:
    def __init__(self, course: Course, strip: Strip) -> None:
        self._rule, self._strip, self._whole = course.table, strip, course.widest
        whole = course.widest
        self.repeats = math.gcd(whole.period, whole.speed // whole.rise)
        # Steps begin on the axis, or just beyond where the last three rows reach.
        self.indent = -1 if strip.has_mirror else 1 - -2 * strip.run // strip.rise
        self._rows_a_word = 64 // strip.bits
        reaches = (strip.number(1, t) - strip.number(0, t + 1) for t in range(strip.period))
        self._rows_kept = max(2 * strip.period, *reaches)
        self.tables: list[Edges] = []
        self._starts: dict[tuple[Any, ...], int] = {}
        self._size = 0
        self._known_steps: dict[tuple[int, bool, bool, bool, bool], Steps] = {}

    def masks(self) -> list[int]:
        rests = range(self._rows_kept, 0, -self._rows_a_word)
        return [2 ** (min(rest, self._rows_a_word) * self._strip.bits) - 1 for rest in rests]

    def graph(self, y: int, t: int, newest: int) -> tuple[list[Term], Steps]:
        """For a row, once the sequence is known as far as its `newest`."""
        strip = self._strip
        origin = strip.left(y) - self.indent - MARGIN

        def terms(*rows: tuple[int, int]) -> list[Term]:
            return [self._term(*row, newest, strip.left(row[0]) - origin) for row in rows]

        own = terms((y - 2, t), (y - 1, t), (y - 1, t + 1))
        parents = terms((y - 1, t - 1), (y, t - 1))
        elders = terms((y - 1, t - 2), (y, t - 2))
        is_moved_aside = strip.run > 0 or strip.symmetry is Symmetry.GLIDE
        kind = (
            y % strip.rise,
            _NO_TERM not in own,
            _NO_TERM not in parents,
            _NO_TERM not in parents + elders,
            strip.number(y + 1, t - 2) == strip.number(y, t) and not is_moved_aside,
        )
        if kind not in self._known_steps:
            self._known_steps[kind] = self._steps(*kind)
        return own + parents + elders, self._known_steps[kind]

    def _steps(
        self, y: int, knows_own: bool, knows_parents: bool, knows_elders: bool, new_is_elder: bool
    ) -> Steps:
        """An equation that has a row which is not known asks nothing."""
        strip, start = self._strip, self._start
        columns = range(
            strip.left(y) - self.indent - 1, strip.left(y) + strip.bits + 2 + (strip.run > 0)
        )
        above, level, below = (tuple(strip.sites(row, columns)) for row in (y - 1, y, y + 1))
        steps = []
        for at in range(1, len(columns) - 1):
            of_child = above[at] if knows_own else Site(above[at].inside, Role.FREE)
            of_new = level[at] if knows_parents else Site(level[at].inside, Role.FREE)
            of_spare = (
                row[at - 1 : at + 2] if knows_elders else _ANYWHERE for row in (level, below)
            )
            steps.append(
                (
                    start(making_child, of_child),
                    start(making_new, of_new),
                    start(making_spare, *of_spare, new_is_elder and knows_elders),
                )
            )
        return np.array(steps)

    def orbit(self, y: int, t: int) -> list[Term]:
        rows, time = self._whole.speed // self.repeats, self._whole.period // self.repeats
        newest = self._strip.number(y, t)
        terms = [self._term(y - n * rows, t + n * time, newest, 0) for n in range(self.repeats)]
        return [_NO_TERM] * self.repeats if _NO_TERM in terms else terms

    def _term(self, y: int, t: int, newest: int, shift: int) -> Term:
        strip = self._strip
        if not 0 <= (age := newest - strip.number(y, t)) < self._rows_kept:
            return _NO_TERM
        word, slot = divmod(age, self._rows_a_word)
        return word, slot * strip.bits, 2**strip.bits - 1, strip.is_flipped(t), shift

    def _start(self, make: Callable[..., Edges], *arguments: Any) -> int:
        if (start := self._starts.get(key := (make, *arguments))) is None:
            start = self._starts[key] = self._size
            self.tables.append(make(self._rule, *arguments))
            self._size += len(self.tables[-1])
        return start

"""Whether a step goes to StreamLife or to plain HashLife. Their results are the same.

StreamLife is only considered for a pattern that has been slow, and that lies along a long diagonal.
Its kernels are loaded then, to count the passing streams. While there are enough, the method that
is not in use gets a *trial* now and then, and takes over if it finishes a step in the time that the
other would need. The futures of small nodes that a trial works out serve either method.
"""

import math
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from engine.cells.cells import Cells
from engine.cells.quadtree.nodes import Store
from engine.rules import LIFE, Rule
from engine.universes.hashlife.evolve import Stepper

# Steps are given as exponents. Above the base level, passing streams cost more than parting them.
_BASE, _SHORTEST_STEP, _ANY_STEP = 14, 16, 60
# Shorter streams cost less than the circuits at their ends, which plain HashLife runs faster.
_SHORTEST_DIAGONAL, _FEWEST_PASSING = 2**21, 64  # cells, and squares of the base level
_SQUARES_ACROSS = 64
_FIRST_WAIT, _QUICK_STEP = 0.25, 0.5  # seconds
_COLD_START = 2  # times as long as usual, for the step in which StreamLife first sorts the cells
# From one trial to the next, as multiples of the first one's time. After a cold start it is short.
_SHORT_WAIT, _LONG_WAIT = 3, 16


class _Layers(NamedTuple):
    count_passing: Callable[..., int]
    evolve: Callable[..., int]


class Streams:
    def __init__(self, rule: Rule, plain: Callable[..., int]) -> None:
        self._plain, self._is_life = plain, rule.table == LIFE.table
        self.start_afresh()

    def start_afresh(self) -> None:
        """For cells that have been edited."""
        self.is_layered = self._is_on_trial = False
        self._wait = self._between_looks = _FIRST_WAIT  # seconds of work until the next trial
        self._step, self._spent = 0, 0.0  # the one under way, and this method's seconds on it
        self._pace = {False: 0.0, True: math.inf}  # seconds a generation, by `is_layered`
        self._largest, self._quick = _ANY_STEP, _QUICK_STEP

    def goal(self, present: Callable[[], Cells], generation: int, target: int) -> int:
        """The generation to work towards next. Any trial that is due begins here."""
        if self._is_trial_due():
            if self.is_layered or _lies_along_a_diagonal(present()):
                self._change_method(is_on_trial=True)
            else:
                self._look_again_later()
        if self.is_layered or self._is_on_trial:
            return min(target, generation + (1 << self._largest))
        return target

    def evolve(
        self, store: Store, stepper: Stepper, root: int, top: int, step: int, parity: int
    ) -> int:
        """As the kernel of that name."""
        if step < _SHORTEST_STEP or not self._is_life:
            return self._plain(store, stepper, root, top, step, parity)
        layers = _load_layers(stepper) if self.is_layered else None
        started, is_done = perf_counter(), False
        try:
            is_new = self._is_on_trial
            if layers and is_new and layers.count_passing(store, root, top) < _FEWEST_PASSING:
                layers = None
                self._look_again_later()
                self._change_method(is_on_trial=False)
            method = layers.evolve if layers else self._plain
            root, is_done = method(store, stepper, root, top, step, parity), True
            return root
        finally:
            self._judge(step, perf_counter() - started, is_done)

    def _is_trial_due(self) -> bool:
        """A step of plain HashLife's may be long, so StreamLife does not wait for its end."""
        if self._is_on_trial:
            return False
        if self.is_layered:
            return self._wait <= 0 and not self._spent
        return self._wait <= 0 or self._pace[False] > _COLD_START * self._pace[True]

    def _look_again_later(self) -> None:
        self._between_looks *= 2
        self._wait = max(self._between_looks, _LONG_WAIT * self._spent * self.is_layered)
        self._pace[True] = math.inf

    def _change_method(self, is_on_trial: bool) -> None:
        self.is_layered, self._is_on_trial, self._spent = not self.is_layered, is_on_trial, 0.0
        if self.is_layered and is_on_trial:
            self._largest = _ANY_STEP

    def _judge(self, step: int, seconds: float, is_done: bool) -> None:
        spent = seconds + (self._spent if step == self._step else 0)
        self._step, self._spent, self._wait = step, 0 if is_done else spent, self._wait - seconds
        is_layered, pace = self.is_layered, spent / 2**step
        is_known = is_done or self._is_on_trial
        self._pace[is_layered] = pace if is_known else max(pace, self._pace[is_layered])
        if self._is_on_trial:
            if is_done:
                self._is_on_trial = False
                self._wait = max((_SHORT_WAIT if is_layered else _LONG_WAIT) * spent, _FIRST_WAIT)
                self._quick = max(spent, _QUICK_STEP)
            elif pace > self._pace[not is_layered] * (_COLD_START if is_layered else 1):
                self._change_method(is_on_trial=False)
                self._wait = max(_LONG_WAIT * spent, _FIRST_WAIT)
                self._pace[True] = math.inf if is_layered else self._pace[True]
        if is_layered and is_done:  # longer steps would gain little, and might not fit the store
            self._largest = step + (spent <= self._quick)


def _load_layers(stepper: Stepper) -> _Layers:
    from engine.universes.hashlife.streams.layers import count_passing, evolve_in_layers
    from engine.universes.hashlife.streams.workspace import new_workspace

    space = new_workspace(_BASE, stepper)
    return _Layers(partial(count_passing, space), partial(evolve_in_layers, space))


def _lies_along_a_diagonal(cells: Cells) -> bool:
    """Whether, seen from afar, it is mostly an unbroken line at 45°."""
    if cells.bounds is None or min(cells.bounds[2:]) < _SHORTEST_DIAGONAL:
        return False
    zoom = (max(cells.bounds[2:]) // _SQUARES_ACROSS).bit_length()
    squares = cells.to_array(cells.bounds.coarsened(zoom), zoom)
    y, x = np.nonzero(squares)
    longest = max(np.bincount(lanes).max() for lanes in (x + y, x - y + len(squares)))
    return int(longest) << zoom >= _SHORTEST_DIAGONAL and len(x) <= 8 * int(longest)

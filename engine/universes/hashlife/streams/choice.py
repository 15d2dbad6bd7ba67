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

_ANY_STEP = 60  # steps are given as exponents
_SQUARES_ACROSS = 64
_FIRST_WAIT, _QUICK_STEP, _STUCK = 0.25, 0.5, 1  # seconds
_HALVINGS_WHEN_STUCK = 3
_COLD_START = 2  # times as long as usual, for the step in which StreamLife first sorts the cells
# From one trial to the next, as multiples of the first one's time. After a cold start it is short.
_SHORT_WAIT, _LONG_WAIT = 3, 16


class _Scale(NamedTuple):
    shortest_diagonal: int  # in cells
    base: int  # the level above which passing streams cost more than parting them
    shortest_step: int
    fewest_passing: int  # squares of the base level


_LARGE, _SMALL = _Scale(2**21, 14, 16, 64), _Scale(2**15, 11, 12, 16)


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
        self._largest, self._quick = _ANY_STEP, _QUICK_STEP  # of StreamLife's steps
        self._shortened = _ANY_STEP  # the largest step of either method
        self._scale: _Scale | None = None

    def goal(self, present: Callable[[], Cells], generation: int, target: int) -> int:
        """The generation to work towards next. Any trial that is due begins here."""
        if not self._scale and self._is_life and target - generation >> _SMALL.shortest_step:
            self._scale = _scale_of(present())
        if self._is_trial_due():
            if self.is_layered or self._looks_promising(present()):
                self._change_method(is_on_trial=True)
            else:
                self._look_again_later()
        largest = self._largest if self.is_layered or self._is_on_trial else _ANY_STEP
        return min(target, generation + (1 << min(largest, self._shortened)))

    def evolve(
        self, store: Store, stepper: Stepper, root: int, top: int, step: int, parity: int
    ) -> int:
        """As the kernel of that name."""
        if not (scale := self._scale) or step < scale.shortest_step:
            return self._plain(store, stepper, root, top, step, parity)
        layers = _load_layers(scale.base, stepper) if self.is_layered else None
        started, is_done = perf_counter(), False
        try:
            is_new = self._is_on_trial
            if layers and is_new and layers.count_passing(store, root, top) < scale.fewest_passing:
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

    def _looks_promising(self, cells: Cells) -> bool:
        """Short streams may only begin to pass within one step. So one that is stuck is cut up."""
        self._scale = _scale_of(cells)
        if not _lies_along_a_diagonal(cells):
            return False
        if self._scale is _SMALL and self._spent > _STUCK:
            self._shortened = max(self._step - _HALVINGS_WHEN_STUCK, _SMALL.shortest_step)
        return True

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
        self._shortened = min(self._shortened + is_done, _ANY_STEP)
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


def _load_layers(base: int, stepper: Stepper) -> _Layers:
    from engine.universes.hashlife.streams.layers import count_passing, evolve_in_layers
    from engine.universes.hashlife.streams.workspace import new_workspace

    space = new_workspace(base, stepper)
    return _Layers(partial(count_passing, space), partial(evolve_in_layers, space))


def _scale_of(cells: Cells) -> _Scale:
    is_large = cells.bounds and min(cells.bounds[2:]) >= _LARGE.shortest_diagonal
    return _LARGE if is_large else _SMALL


def _lies_along_a_diagonal(cells: Cells) -> bool:
    """Whether, seen from afar, it is mostly an unbroken line at 45°."""
    shortest = _scale_of(cells).shortest_diagonal
    if cells.bounds is None or min(cells.bounds[2:]) < shortest:
        return False
    zoom = (max(cells.bounds[2:]) // _SQUARES_ACROSS).bit_length()
    squares = cells.to_array(cells.bounds.coarsened(zoom), zoom)
    y, x = np.nonzero(squares)
    longest = max(np.bincount(lanes).max() for lanes in (x + y, x - y + len(squares)))
    return int(longest) << zoom >= shortest and len(x) <= 8 * int(longest)

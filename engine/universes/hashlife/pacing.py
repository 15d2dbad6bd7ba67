"""What the infinite universes share: choosing HashLife's steps, which are given as exponents."""

import math
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any, Generic

from engine.cells.cells import require_on_plane
from engine.cells.quadtree.arena import Performer, in_turn, memory_of
from engine.cells.quadtree.nodes import StoreFullError, level_of
from engine.errors import LimitError
from engine.geometry import PLANE, Rect
from engine.rules import Rule
from engine.universes.hashlife.descent import OutOfFuelError, with_room_to_grow
from engine.universes.hashlife.heap import A, Heap
from engine.universes.universe import Universe

_FUEL = 8000  # two or three milliseconds of work
_FIRST_STEP, _SHORT_STEP, _ANY_STEP = 6, 22, 60
_BOLD_SECONDS = 0.25
_STEPS_BEFORE_TRYING_LARGER = 32


class HashLife(Universe, Generic[A]):
    def __init__(self, rule: Rule, heap: Heap[A], evolve: Callable[..., int], stepper: Any) -> None:
        """`evolve` is the kernel for the heap's kind of leaf, and takes `stepper`."""
        super().__init__(rule)
        self._heap, self._evolve, self._stepper = heap, evolve, stepper
        self._perform: Performer = in_turn  # the tasks of growth
        self._alternates = rule.strobes  # then only a single generation may start when odd
        self._start_afresh()

    @property
    def memory(self) -> int:
        return memory_of(self._heap.store)

    @property
    def cache(self) -> int:
        return memory_of(self._heap.store)

    @property
    def need(self) -> int:
        return self._heap.need

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        """It also times its work, by which it chooses steps and the size of the store."""
        now = perf_counter()
        deadline = now + seconds
        while self.generation < generation:
            before, reached = now, self.generation
            if self._heap.root:
                self._work(generation, deadline)
            else:
                self.generation = generation
            now = perf_counter()
            self._worked += now - before
            self._heap.note_work(now - before, self.generation - reached)
            if now >= deadline:
                break

    def rest(self) -> None:
        self._heap.shrink()
        if self._starved_in:
            self._recover()

    @abstractmethod
    def _bounds_of(self, root: int) -> Rect | None: ...

    def _work(self, generation: int, deadline: float) -> None:
        if self._starved_in and self.cache > self._starved_in:
            self._recover()
        if not self._heap.keep_growing():
            self._try_step(self._next_step(generation - self.generation))

    def _start_afresh(self) -> None:
        self._start = self._safe_until = self.generation
        self._worked = 0.0
        self._starved_in = 0  # the largest cache in which a step was halved for want of memory
        self._heap.forget_need()
        self._largest_step, self._easy_steps, self._just_collected = _ANY_STEP, 0, False

    def _next_step(self, remaining: int) -> int:
        """At first any step is tried. Then they double, so that an interruption keeps half."""
        if self._alternates and self.generation % 2:
            return 0
        wanted = min(remaining.bit_length() - 1, self._largest_step)
        earned = max(_FIRST_STEP, (self.generation - self._start).bit_length() - 1)
        return wanted if self._worked < _BOLD_SECONDS else min(wanted, earned)

    def _try_step(self, step: int) -> None:
        parity = self.generation % 2 if self._alternates else 0
        self._stepper.descent.fuel[0], store = _FUEL, self._heap.store
        try:
            root = with_room_to_grow(store, self._heap.root, step)
            root = self._evolve(store, self._stepper, root, level_of(store, root), step, parity)
        except OutOfFuelError:
            return
        except StoreFullError:
            root = None
        del store  # which, like a traceback, would hold it beside the one that replaces it
        if root is None:
            self._make_room(step)
        elif self._stays_on_plane(root, step):
            self._heap.root = root
            self.generation += 1 << step
            self._just_collected = False
            self._easy_steps += 1
            if self._easy_steps % _STEPS_BEFORE_TRYING_LARGER == 0:
                self._largest_step = min(self._largest_step + 1, _ANY_STEP)

    def _stays_on_plane(self, root: int, step: int) -> bool:
        """Only a root that spans the edge is measured, once light could have got there."""
        arrival = self.generation + (1 << step)
        if arrival <= self._safe_until or 1 << level_of(self._heap.store, root) <= PLANE.width:
            return True
        bounds = self._bounds_of(root)
        if step and not PLANE.contains(bounds):
            self._largest_step = step - 1
            return False
        require_on_plane(bounds)
        if bounds:
            reach = max(-bounds.x, -bounds.y, bounds.right, bounds.bottom)
            self._safe_until = arrival + PLANE.right - 1 - reach
        return True

    def _make_room(self, step: int) -> None:
        """The store is full. A step that does not fit even an emptied one is halved."""
        cache = self.cache
        if not self._just_collected:
            if cache < self.enough and (self._starved_in or self._heap.wants_to_grow()):
                self._enlarge(step)
            else:
                self._collect()
        elif step == 0:
            self._just_collected = False
            self._heap.begin_growth(needed=True)
        elif cache >= self.enough and step > _SHORT_STEP:
            self._collect()
            self._halve(step)
        elif not self._enlarge(step):
            self._halve(step)
            self._starved_in = max(self._starved_in, cache)

    def _enlarge(self, step: int) -> bool:
        """Says whether that was allowed. If not, the store has been collected instead.

        Growth keeps all that is known, but it holds two stores at once, and goes only so far.
        """
        self._heap.note_overflow(1 << step)
        if self.cache < self.enough and self.need <= 2 * self.cache:
            with suppress(LimitError):
                self._heap.begin_growth(False, boldly=step >= _FIRST_STEP, perform=self._perform)
                return True
        return self._collect(enlarge=True)

    def _collect(self, enlarge: bool = False) -> bool:
        self._just_collected = True
        return self._heap.collect(enlarge)

    def _halve(self, step: int) -> None:
        self._largest_step, self._easy_steps = step - 1, 0

    def _recover(self) -> None:
        """Try again the steps that were given up for want of memory."""
        self._largest_step, self._starved_in = _ANY_STEP, 0

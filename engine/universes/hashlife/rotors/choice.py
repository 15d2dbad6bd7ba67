"""When a long step is read from a film, rather than given to HashLife.

A square that holds several oscillators repeats only when they all do at once. So in a collection,
HashLife soon knows every leaf, yet goes on making branches. Those branches are *credit*, which pays
for ever longer films, each starting where the last one ended. A pattern that is no collection thus
loses only a small share of its time.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import sub

from engine.cells.cells import Cells
from engine.cells.quadtree.nodes import Store
from engine.errors import LimitError
from engine.geometry import PLANE, Rect
from engine.rules import Rule
from engine.supervisor import optional
from engine.universes.hashlife.rotors.film import Film
from engine.universes.logic import Logic

_SHORTEST_STEP = 2**13
_BRANCHES_A_LEAF = 6  # at least, for them to be credit
_MARGIN, _LARGEST_AREA = 32, 2**21
_FIRST_LENGTH, _NEXT_LENGTH, _LONGEST_ON_TRUST = 64, {64: 256, 256: 512, 512: 2048}, 512
_FEWEST_ROTORS = 4  # that came back, for the next film to be made on trust
# Costs are in the time that a branch takes. A generation's depends on the kind of logic.
_COST_OF_A_CALL, _CELLS_FOR_A_BRANCH = 40, (5000, 3000, 1000)
_COST_AT_ONCE, _FIRST_PRICE = 8000, 10_000
_MARKUP = 8  # of a film's price over its cost


class Rotors:
    def __init__(self, rule: Rule, logic: Logic) -> None:
        self._logic, self._may_pay = logic, not rule.strobes
        self._film: Film | None = None
        self._credit, self._price = 0, _FIRST_PRICE
        self._used: list[int] | None = None
        self._tried = -1  # the generation at which the first film last began

    def wants(self, present: Callable[[], Cells], generation: int, target: int) -> bool:
        if not self._may_pay or target - generation < _SHORTEST_STEP:
            return False
        if self._film and self._film.repeats:
            return self._film.start <= target
        if self._credit >= self._price and not self._film and generation != self._tried:
            with self._if_memory_allows():
                self._begin(present(), generation)
        return self._film is not None and self._credit >= self._price

    def note_step(self, store: Store) -> None:
        """After any work of HashLife's."""
        used = store.used.tolist()
        leaves, branches = map(sub, used, self._used or used)
        self._used = used
        if 0 <= _BRANCHES_A_LEAF * leaves < branches:
            self._credit += branches

    def work(self, target: int) -> Cells | None:
        """A few milliseconds of filming, or the cells at the target."""
        assert self._film
        with self._if_memory_allows():
            if self._film.repeats:
                return self._film.cells_at(target)
            self._shoot(self._film)
        return None

    def drop(self) -> None:
        """Give back the film's memory. Another may be made."""
        if self._film:
            self._film, self._tried = None, -1
            self._credit, self._price = 0, _FIRST_PRICE

    @contextmanager
    def _if_memory_allows(self) -> Iterator[None]:
        try:
            with optional():
                yield
        except LimitError:
            self._film, self._may_pay = None, False

    def _begin(self, cells: Cells, generation: int) -> None:
        assert cells.bounds
        x, y, width, height = cells.bounds.grown(_MARGIN)
        rect, self._tried = Rect(x, y, width + -width % 64, height), generation
        self._may_pay = rect.area <= _LARGEST_AREA and PLANE.contains(rect)
        if self._may_pay:
            self._film = Film(self._logic, cells.bitmap(rect), rect, generation, _FIRST_LENGTH)
            self._price = _FIRST_LENGTH * self._cost_of_a_generation(rect)

    def _shoot(self, film: Film) -> None:
        if film.is_finished:
            start, length = film.start + film.length, _NEXT_LENGTH[film.length]
            self._film = film = Film(self._logic, film.last, film.rect, start, length)
        if not film.shoot(1 + _COST_AT_ONCE // self._cost_of_a_generation(film.rect)):
            self._try_again_later()
        elif film.is_finished and not film.repeats:
            self._price_the_next(film)

    def _price_the_next(self, film: Film) -> None:
        """It is free if it is short, and most rotors have come back already."""
        came_back, others = film.count_rotors()
        if not (length := _NEXT_LENGTH.get(film.length)):
            self._try_again_later()
        elif came_back < max(others, _FEWEST_ROTORS) or length > _LONGEST_ON_TRUST:
            self._price = self._credit + _MARKUP * length * self._cost_of_a_generation(film.rect)

    def _try_again_later(self) -> None:
        """The pattern may yet settle."""
        self._film, self._price = None, _MARKUP * self._credit

    def _cost_of_a_generation(self, rect: Rect) -> int:
        return _COST_OF_A_CALL + rect.area // _CELLS_FOR_A_BRANCH[self._logic.kind]

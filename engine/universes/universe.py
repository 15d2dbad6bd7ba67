"""The one interface to a running world. running.py chooses the algorithm behind it."""

import math
from abc import ABC, abstractmethod
from time import perf_counter

from engine.cells.cells import NOTHING, Cells
from engine.cells.view import View
from engine.rules import Rule


class Universe(ABC):
    """`restore` and `paint` change nothing if they raise `LimitError`."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.generation = rule, 0
        self.enough: float = math.inf  # bytes, beyond which more would not make it faster

    @property
    @abstractmethod
    def memory(self) -> int: ...

    @property
    def cache(self) -> int:
        """The bytes in which it remembers what it has computed."""
        return 0

    @property
    def need(self) -> int:
        """The bytes of cache without which it is known to take small, slow steps."""
        return 0

    @abstractmethod
    def restore(self, cells: View, generation: int) -> None:
        """Replace the whole board."""

    @abstractmethod
    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        """Empty some cells, then put some in their states. Any off the grid are ignored."""

    def advance_to(self, generation: int, seconds: float = math.inf) -> None:
        """Work towards a generation for about this long. Call again to carry on.

        It always stops on a whole generation, also when it raises `LimitError`.
        """
        deadline = perf_counter() + seconds
        while self.generation < generation:
            self._work(generation, deadline)
            if perf_counter() >= deadline:
                break

    @abstractmethod
    def view(self) -> View: ...

    def rest(self) -> None:  # noqa: B027 - not all have any
        """Give back the memory that only serves speed."""

    @abstractmethod
    def _work(self, generation: int, deadline: float) -> None:
        """Do some of the work towards a generation, and little or none after the deadline."""

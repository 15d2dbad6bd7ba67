"""What a table or a tree becomes: one array, in which a kernel finds any cell's next state."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.lazy import lazy

NW, N, NE, W, CENTRE, E, SW, S, SE = range(9)
CALM_BELOW = 32
Blocks: TypeAlias = NDArray[np.intp]  # a row of nine states for each


@dataclass(frozen=True, eq=False)
class Lookup(ABC):
    states: int
    places: tuple[int, ...]  # where in the 3×3 block each input is
    array: NDArray[np.uint64]

    # For each turn and flip that has been asked about: see turning.py.
    symmetries: dict[tuple[int, bool], tuple[int, ...] | None] = field(default_factory=dict)

    @lazy
    def calm(self) -> list[int]:
        """Some states among which nothing ever happens, such as WireWorld's space and wire."""
        found: list[int] = []
        for state in range(min(self.states, CALM_BELOW)):
            if self.is_calm([*found, state]):
                found.append(state)
        return found

    @abstractmethod
    def next_states(self, blocks: Blocks) -> NDArray[np.intp]:
        """What the centre of each block becomes."""

    @abstractmethod
    def examples(self, count: int, dice: np.random.Generator) -> NDArray[np.intp]:
        """Rows of inputs that are spread over the cases which the rule tells apart."""

    @abstractmethod
    def is_calm(self, states: list[int]) -> bool:
        """True only if a cell stays as it is while it and its neighbours have these states."""

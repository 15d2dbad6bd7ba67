"""How a board takes turns with the others on its server, for the CPU and for memory."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from app.session.portion import Portion
from engine.universes import Universe


class Tenancy(Protocol):
    waiting: Portion  # for the others

    @property
    def is_sharing(self) -> bool:
        """Whether it last worked in one cache with other boards."""

    def cpu_turn(self, courtesy: float) -> AbstractContextManager[None]:
        """Waits for a share of the CPU, as if we had come so many seconds later than we did."""

    def work(
        self, universe: Universe, kin: Callable[[], bytes | None], task: Callable[[], None]
    ) -> float:
        """Do a task that advances the universe, or else say in how many seconds to ask again."""

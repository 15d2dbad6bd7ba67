"""What a format says of itself, so that patterns can be saved in it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t

_GOLLYS_REACH = Rect(-(2**31), -(2**31), 2**32, 2**32)


class Writer(NamedTuple):
    write: Callable[[Pattern], bytes]
    # What whoever saves a pattern in this format, and in no other, should know of the result.
    cautions: Callable[[Pattern], Iterable[str]] = lambda _: ()
    # The format's name, if it holds no states. Both functions are then given only live cells.
    two_states: str = ""


def beyond_golly(bounds: Rect | None, is_too_long: bool = False) -> Iterator[str]:
    if is_too_long or not _GOLLYS_REACH.contains(bounds):
        yield t(
            "Golly will misplace the cells of this file, because it counts only to 2^31. "
            "It reads macrocell (.mc) correctly."
        )

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801
    """`functools.cached_property` without the lock that, in Python 3.11, all instances share.

    With it, measuring one huge board would hold up the frames of every other.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, _owner: type) -> T:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value

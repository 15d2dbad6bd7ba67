"""Whoever the engine works for: they grant its memory, hear its progress, and may stop it.

The engine asks before it takes much memory, and calls `report` between the parts of any long
task. By default nobody objects. A server gives each board and each job a supervisor of its own.
"""

import io
import math
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.errors import LimitError
from engine.limits import DEFAULT_MEMORY
from engine.words import t

T = TypeVar("T")

_WORTH_COUNTING = 2**14


class Supervisor:
    def __init__(self, largest: int = DEFAULT_MEMORY) -> None:
        self.largest = largest  # the bytes that any one tree or grid may take

    def take(self, size: int, optional: bool) -> None:
        """Grant some bytes, or raise `LimitError`. Optional ones would only serve speed."""

    def give_back(self, size: int) -> None:
        """Called on whichever thread frees the memory."""

    def report(self, done: float | None) -> None:
        """Hear how far the task has got, from 0 to 1. It may hold the task up, or raise."""

    def clock(self) -> float:
        """Seconds, not counting any for which the task was held up."""
        return monotonic()


_NOBODY = Supervisor()
_supervisor = ContextVar("supervisor", default=_NOBODY)
_is_optional = ContextVar("is_optional", default=False)
_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda _: None)
_stage = ContextVar("stage", default=(0.0, 1.0))
_seconds_held_up = ContextVar("seconds_held_up", default=0.0)


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def supervised(supervisor: Supervisor) -> Iterator[None]:
    with setting(_supervisor, supervisor):
        yield


@contextmanager
def optional() -> Iterator[None]:
    """Memory that is asked for inside would only serve speed."""
    with setting(_is_optional, True):
        yield


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """What is reported inside, from 0 to 1, is this part of the task."""
    with setting(_stage, (_overall(start), _overall(end))):
        yield


@contextmanager
def telling(listener: Callable[[str], None]) -> Iterator[None]:
    """The listener hears of any long wait inside that a person should have explained."""
    with setting(_listener, listener):
        yield


def tell(text: str) -> None:
    _listener.get()(text)


def _overall(done: float) -> float:
    start, end = _stage.get()
    return start + done * (end - start)


def report(done: float | None = None) -> None:
    _supervisor.get().report(None if done is None else _overall(done))


def clock() -> float:
    return _supervisor.get().clock() - _seconds_held_up.get()


@contextmanager
def held_up() -> Iterator[None]:
    """The time inside is no part of the task, so the clock leaves it out."""
    since = clock()
    try:
        yield
    finally:
        _seconds_held_up.set(_supervisor.get().clock() - since)


def largest() -> int:
    return _supervisor.get().largest


def too_large(allowed: int) -> LimitError:
    megabytes = round(allowed / 2**20)
    return LimitError(
        t("the pattern is too large for the {megabytes} MB of memory allowed", megabytes=megabytes)
    )


class Lease:
    """Memory that counts as taken until the lease is released, or is itself freed."""

    def __init__(self, size: int = 0) -> None:
        self._supervisor, self._size = _supervisor.get(), 0
        self.resize(size)

    def resize(self, size: int) -> None:
        size = size if size >= _WORTH_COUNTING else 0
        if size > self._size:
            self._supervisor.take(size - self._size, _is_optional.get())
        elif size < self._size:
            self._supervisor.give_back(self._size - size)
        self._size = size

    def release(self) -> None:
        self.resize(0)

    def tie_to(self, owner: T) -> T:
        """Last for as long as an array does, or anything else that takes a weak reference."""
        if self._size:
            weakref.finalize(owner, self.release).atexit = False
        return owner

    def __enter__(self) -> "Lease":
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def __del__(self) -> None:
        if self._size:
            self._supervisor.give_back(self._size)  # at exit, this module's names may be gone


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """`np.zeros`, under a lease."""
    return _leased(np.zeros, shape, dtype)


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """`np.empty`, under a lease."""
    return _leased(np.empty, shape, dtype)


def _leased(make: Callable[..., T], shape: tuple[int, ...], dtype: DTypeLike) -> T:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < _WORTH_COUNTING:  # as most are, in every frame
        return make(shape, dtype)
    return Lease(size).tie_to(make(shape, dtype))


def gather(pieces: Iterable[bytes], lease: Lease) -> bytes:
    """Join pieces whose total size is not known beforehand, enlarging a lease as they come."""
    joined = io.BytesIO()
    for piece in pieces:
        lease.resize(joined.tell() + len(piece))
        joined.write(piece)
        report()
    return joined.getvalue()

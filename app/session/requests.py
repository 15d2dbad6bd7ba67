"""A command on its way through a session, and what its sender gets back."""

import math
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, NamedTuple, Protocol, TypeVar

from app.commands import Command
from app.history.authors import ANONYMOUS
from app.protocol.errors import RefusalError
from app.protocol.replies import Summary
from app.session.viewer import Viewer
from engine.pattern import Pattern

T = TypeVar("T")

_NO_PATTERN = Pattern()


class Receipt(NamedTuple):
    summary: Summary
    revision: int  # the first frame that shows the command


@dataclass(eq=False)
class Request:
    command: Command
    author: str = ANONYMOUS
    pattern: Pattern = _NO_PATTERN  # the one that a load or a paste brought
    viewer: Viewer | None = None  # if it came over a socket
    title: str = ""  # or else what its sender is called in a class
    jump_seconds: float = math.inf
    made_at: float = field(default_factory=monotonic)
    answer: Future[Receipt] = field(default_factory=Future)


class Listener(Protocol):
    """Hears what becomes of requests and of the board."""

    def done(self, request: Request) -> None: ...

    def refused(self, request: Request, refusal: RefusalError) -> None: ...

    def happened(self, request: Request, event: str, left_generation: int) -> None: ...

    def displaced(self, request: Request, last_edit: int, authors: set[str]) -> None: ...

    def restored(self, request: Request) -> None: ...

    def paused(self, cause: RefusalError) -> None: ...


def succeed(answer: Future[T], result: T) -> None:
    with suppress(InvalidStateError):  # whoever asked has given up
        answer.set_result(result)


def fail(answer: Future[Any], refusal: RefusalError) -> None:
    with suppress(InvalidStateError):
        answer.set_exception(refusal.copy())

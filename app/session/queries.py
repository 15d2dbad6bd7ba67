"""Questions that other threads have asked of a board, each waiting until it has a true answer."""

from collections.abc import Callable
from concurrent.futures import Future
from enum import IntEnum, auto
from typing import Any, NamedTuple

from app.history.document import Document
from app.protocol.errors import refusal_for
from app.session.motion import Motion
from app.session.requests import fail, succeed
from app.session.states import BoardState


class Needs(IntEnum):
    RECORDS = auto()  # only what is stored
    SHOWN = auto()  # the present, or the board that viewers are shown on the way to a jump's end
    PRESENT = auto()


class Query(NamedTuple):
    needs: Needs
    read: Callable[[Document], Any]
    answer: Future[Any]


class Queries:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.waiting: list[Query] = []

    def answer(self, motion: Motion) -> None:
        """Those that need more than there is wait, unless the board has stalled."""
        if not self.waiting:
            return
        available = Needs.SHOWN if motion.jump and motion.is_worth_showing else Needs.RECORDS
        available = Needs.PRESENT if motion.is_at_present else available
        problem = motion.problem if motion.state is BoardState.STALLED else None
        queries, self.waiting = self.waiting, []
        for query in queries:
            if query.needs <= available:
                self._read(query)
            elif problem:
                fail(query.answer, problem)
            elif not query.answer.done():
                self.waiting.append(query)

    def _read(self, query: Query) -> None:
        try:
            succeed(query.answer, query.read(self._document))
        except Exception as error:
            fail(query.answer, refusal_for(error))

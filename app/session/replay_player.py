"""Plays a recording: each edit in its turn, with time to see it, and the generations in between.

It only says where the board is to be. `Motion` gets it there, as it does any board.
"""

import math
from time import monotonic

import numpy as np

from app.history.course import Course, Place
from app.history.document import Document
from app.history.edits import Paint
from app.protocol.replay import Seek
from app.session.announcer import Announcer
from app.session.clock import FRAME_RATE
from app.session.player import Player
from app.session.requests import Listener
from app.session.states import BoardState
from app.session.tenancy import Tenancy

# In seconds. A stroke is traced, and then there is a rest before whatever comes next.
_TRACING_A_CELL, _LONGEST_TRACING = 0.025, 0.7
_REST, _REST_AFTER_DRAWING = 0.12, 1.0
_MOST_FOR_EDITS = 30  # beyond which they are hurried
_MOST_CELLS_TRACED = 4096
# A run goes at its board's speed. A long one then doubles that each time these seconds pass.
_USUAL_RATE, _DOUBLING = 30, 8
_STOPS = 1000  # of the scrubber


class ReplayPlayer(Player):
    def __init__(
        self, document: Document, listener: Listener, tenancy: Tenancy, announcer: Announcer
    ) -> None:
        super().__init__(document, listener, tenancy)
        self._announcer, self._rate = announcer, document.rate or _USUAL_RATE
        self._course = Course(self._timeline.log, self._head.tick)
        self._is_playing, self._at, self._due = False, 0.0, 0.0
        self._tracing = False  # whether the next edit has been announced, and is yet to be applied
        self._until: int | None = None  # the tick that the board has been sent to play to
        self._told: dict[str, object] = {}
        self._asked = Seek(0.0)  # until the board has been seen at the end of its first tick
        self._stage: dict[str, object] | None = None
        first = self._timeline.first_tick
        self._go(Place(first, self._course.applied_by(first)))

    def seek(self, seek: Seek) -> None:
        if self._stage is None:
            self._asked = Seek(self._asked.at if seek.at is None else seek.at, seek.playing)
            return
        if seek.at is not None:
            self._at = seek.at
            self._go(self._course.place_at(seek.at))
        elif not seek.playing:
            self._go(Place(self._head.tick, self._applied + self._tracing))
        self._is_playing = seek.playing

    def next_due(self, watched: bool) -> float:
        return min(super().next_due(watched), self._due if self._is_waiting else math.inf)

    def work(self, watched: bool) -> None:
        was_playing = self._is_playing
        if self._is_waiting and self._due <= monotonic():
            self._go_on()
        super().work(watched)
        if was_playing:  # never backwards, though a seek has asked for the middle of an edit
            reached = math.floor(self._course.share_at(self._place) * _STOPS) / _STOPS
            self._at = max(self._at, reached)
        if self._stage is None and self.motion.state is BoardState.READY:
            bounds = self._timeline.universe.view().extent
            self._stage = {"bounds": bounds and [*map(str, bounds)]}
            self.seek(self._asked)
        if watched and self._stage is not None:
            self._tell()

    @property
    def _place(self) -> Place:
        return Place(self._head.tick, self._applied)

    @property
    def _is_waiting(self) -> bool:
        """Whether the board is where it was last sent, and is to go further."""
        is_ready = self.motion.state is BoardState.READY
        return self._is_playing and is_ready and not self._head.playing

    def _go(self, place: Place) -> None:
        self._applied, self._tracing, self._until = place.applied, False, None
        self._due = monotonic() + _REST
        self._timeline.stop_after(place.applied)
        self.motion.put_present(place.tick)

    def _go_on(self) -> None:
        course, (tick, applied) = self._course, self._place
        has_failed = self._until not in (None, tick)  # and `Motion` has said why
        if has_failed or self._place == course.end:
            self._is_playing, self._until = False, None
        elif (stop := course.next_stop(applied)) > tick:
            self._run_towards(stop)
        else:
            self._edit_next()

    def _run_towards(self, stop: int) -> None:
        age = self._head.tick - self._timeline.first_tick
        rate = max(self._rate, age // _DOUBLING)
        self._until = min(stop, self._head.tick + rate * _DOUBLING)
        self._document.set_rate(rate, for_run=True)
        self.motion.set_playing(True, self._until)

    def _edit_next(self) -> None:
        course, (tick, applied) = self._course, self._place
        allowed = _MOST_FOR_EDITS / course.edits
        if not self._tracing and allowed > _REST and (seconds := self._trace(allowed - _REST)):
            self._tracing, self._due = True, monotonic() + seconds
            return
        together, last = max(int(1 / FRAME_RATE / allowed), 1), course.applied_by(tick)
        self._go(Place(tick, min(applied + together, last)))
        is_drawn = self._applied == last and tick == self._timeline.first_tick
        self._due = monotonic() + (_REST_AFTER_DRAWING if is_drawn else min(allowed, _REST))

    def _trace(self, allowed: float) -> float:
        """If the next edit is a stroke, has the page trace it. Says how long that is to take."""
        log = self._timeline.log
        edit = log.edit(self._applied) if log.at(self._applied).kind == "set" else None
        if not isinstance(edit, Paint):
            return 0
        points = np.frombuffer(edit.points, "<i8").reshape(-1, 2)
        if len(points) > _MOST_CELLS_TRACED:
            return 0
        seconds = min(len(points) * _TRACING_A_CELL, _LONGEST_TRACING, allowed)
        stroke = {"cells": points.astype(str).tolist(), "state": edit.alive * edit.state}
        self._announcer.tell_everyone({"type": "stroke", **stroke, "seconds": seconds})
        return seconds

    def _tell(self) -> None:
        news = {
            "type": "replay",
            "at": self._at,
            "playing": self._is_playing,
            **(self._stage or {}),
        }
        if news != self._told:
            self._told = news
            self._announcer.tell_everyone(news)

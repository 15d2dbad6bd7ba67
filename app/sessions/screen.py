"""Turns the timeline's present into the states that viewers are sent, as often as is worthwhile."""

import math
from time import monotonic, thread_time

from app.sessions.checkpoints import Moment, views_to_keep
from app.sessions.timeline import Timeline
from app.sessions.viewer import Viewer
from app.stream.frames import AGE_STEPS, State

# Rest between rounds of frames: at least so many seconds, and so many times the last round's cost.
_PROMPT_REST = 0.002, 1
_WORKING_REST = 1 / 40, 12
_LONGEST_REST = 0.5


class Screen:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._state: State | None = None
        self._shown: tuple[Moment, int] | None = None
        self._ended = self._cost = 0.0
        self._prompt = False
        self.wanted = False  # by a viewer, though the board has not changed

    @property
    def next_revision(self) -> int:
        """The first revision that includes all that has happened so far."""
        return (self._state.revision if self._state else 0) + self._is_stale()

    def hurry(self) -> None:
        """Someone is waiting to see what their command did."""
        self._prompt = True

    def next_due(self, working: bool) -> float:
        if not (self.wanted or self._is_stale()):
            return math.inf
        seconds, factor = _WORKING_REST if working and not self._prompt else _PROMPT_REST
        return self._ended + min(max(seconds, factor * self._cost), _LONGEST_REST)

    def show(self, viewers: list[Viewer]) -> None:
        started, spent = monotonic(), thread_time()
        self.wanted = self._prompt = False
        if self._is_stale():
            self._state = self._capture()
        assert self._state
        for viewer in viewers:
            viewer.feed.offer(self._state, started)
        self._state.forget_frames()
        self._ended = monotonic()
        self._cost = thread_time() - spent

    def _is_stale(self) -> bool:
        return self._shown != (self._timeline.now, self._timeline.scene)

    def _capture(self) -> State:
        timeline, last = self._timeline, self._state
        universe = timeline.universe
        view, scene = universe.view(), timeline.scene
        if last is None or last.scene != scene:
            # With no past to go by, a run's first cells count as newborn and any others as old.
            past = [view] if timeline.tick > timeline.first_tick else []
        elif last.generation == universe.generation:
            past = list(last.past)
        else:
            past = [last.view, *last.past][: views_to_keep(universe.rule, AGE_STEPS)]
        revision, self._shown = self.next_revision, (timeline.now, scene)
        timeline.graph.record(timeline.tick, view.population, timeline.first_tick)
        return State(view, universe.generation, revision, scene, past)

"""Turns the timeline's present into the states that viewers are sent, as often as is worthwhile."""

from time import monotonic, thread_time

from app.history.checkpoints import Moment, views_to_keep
from app.history.document import Document
from app.session.viewer import Viewer
from app.stream.frames import AGE_STEPS, FrameSource, Picture
from app.stream.miniatures import Miniatures
from app.stream.reel import Reel

# Rest between rounds of frames: at least so many seconds, and so many times the last round's cost.
_PROMPT_REST = 0.002, 1
_WORKING_REST = 1 / 40, 12
_LONGEST_REST = 0.5
# To keep 30 frames a second, a round rests only for what is left of a beat, or for what it has cost
# beyond an allowance. So an audience that is a little too large slows down only a little.
_BEAT, _ALLOWANCE = 0.03, 0.05


class Frames:
    def __init__(self, document: Document) -> None:
        self.miniatures = Miniatures()
        self._timeline = document.timeline
        self._state: FrameSource | None = None
        self._shown: tuple[Moment, int] | None = None
        self._revision = 0
        self._started = self._ended = self._cost = 0.0
        self._prompt = False
        self._wanted = False

    @property
    def next_revision(self) -> int:
        """The first revision that includes all that has happened so far."""
        return self._revision + self._is_stale()

    @property
    def is_wanted(self) -> bool:
        return self._wanted or self._is_stale()

    @property
    def is_asked_for(self) -> bool:
        """Whether anyone wants more than the next change."""
        return self._wanted or self.miniatures.is_wanted

    @property
    def current(self) -> FrameSource | None:
        """The last state shown, if the board has not changed since."""
        return None if self._is_stale() else self._state

    def want(self) -> None:
        """A viewer needs a frame, though the board may not have changed."""
        self._wanted = True

    def release(self) -> None:
        self._state = None

    def hurry(self) -> None:
        """Someone is waiting to see what their command did."""
        self._prompt = True

    def next_due(self, working: bool) -> float:
        seconds, factor = _WORKING_REST if working and not self._prompt else _PROMPT_REST
        rest = min(factor * self._cost, _LONGEST_REST)
        if not working:
            rest = min(rest, max(self._started + _BEAT - self._ended, self._cost - _ALLOWANCE))
        return self._ended + max(seconds, rest)

    def show(self, viewers: list[Viewer], is_present: bool) -> None:
        started, spent = monotonic(), thread_time()
        if self._is_stale():
            self._state = self._capture(self._past(), self.next_revision)
        assert self._state
        if is_present:
            timeline = self._timeline
            timeline.graph.record(timeline.tick, self._state.view.population, timeline.first_tick)
        self._wanted = True  # in case a frame cannot be made
        try:
            for viewer in viewers:
                viewer.feed.offer(self._state, started)
            self.miniatures.offer(self._state, viewers[0].feed.window if viewers else None)
        finally:
            self._state.forget_frames()
        self._wanted = self._prompt = False
        self._started, self._ended = started, monotonic()
        self._cost = thread_time() - spent

    def skip(self, revisions: int) -> None:
        """A reel has shown so many, and so the viewers are ahead of our last state."""
        self._revision, self._shown = self._revision + revisions, None

    def follow(self, reel: Reel, viewers: list[Viewer]) -> None:
        """The board has caught up with a reel. Carry on as if we had made its frames."""
        self._state = state = self._capture(reel.past(AGE_STEPS), self._revision)
        try:
            for viewer in viewers:
                viewer.feed.assume(state.shot(reel.window))
            self.miniatures.offer(state, reel.window)
        finally:
            state.forget_frames()

    def _is_stale(self) -> bool:
        return self._shown != (self._timeline.now, self._timeline.scene)

    def _past(self) -> list[Picture]:
        timeline, last = self._timeline, self._state
        universe = timeline.universe
        if last is None or last.scene != timeline.scene:
            # With no past to go by, a run's first cells count as newborn and any others as old.
            return [universe.view()] if timeline.tick > timeline.first_tick else []
        if last.generation == universe.generation:
            return list(last.past)
        return [last.view, *last.past][: views_to_keep(universe.rule, AGE_STEPS)]

    def _capture(self, past: list[Picture], revision: int) -> FrameSource:
        now, scene, universe = self._timeline.now, self._timeline.scene, self._timeline.universe
        view, lineage = universe.view(), now.short_lineage
        self._revision, self._shown = revision, (now, scene)
        return FrameSource(view, universe.generation, revision, scene, past, lineage)

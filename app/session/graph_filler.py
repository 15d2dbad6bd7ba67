"""Fills the gaps that jumps leave in the population graph, by running a second board."""

from time import thread_time

from app.history.document import Document
from app.history.graph import bucket_width
from app.history.timeline import Timeline
from app.protocol.errors import refusal_for
from app.session.motion import SLICE

# Seconds of computing that each command pays for.
_ALLOWANCE = 3.0
# Where time allows, a bucket is sampled this often, so that the graph's peak is the true one.
_SAMPLES_A_BUCKET = 32
_SAMPLES_BEFORE_JUDGING_THE_PACE = 16


class GraphFiller:
    def __init__(self, document: Document) -> None:
        self._document, self._allowance = document, _ALLOWANCE
        self._walk: _Walk | None = None

    @property
    def is_under_way(self) -> bool:
        return self._walk is not None

    def renew(self) -> None:
        self._allowance = _ALLOWANCE

    def begin(self) -> None:
        """Someone is looking at the graph."""
        if self._walk is None and self._allowance > 0 and self._document.is_caught_up:
            gaps = self._document.gaps
            self._walk = _Walk(self._document, gaps) if gaps else None

    def stop(self) -> None:
        self._walk = None

    def work(self) -> None:
        assert self._walk
        started = thread_time()
        try:
            while not self._walk.is_over and thread_time() < started + SLICE:
                self._walk.go_on(self._allowance)
        except Exception as error:
            refusal_for(error)
            self._allowance = 0
        self._allowance -= thread_time() - started
        if self._allowance <= 0 or self._walk.is_over:
            self.stop()


class _Walk:
    def __init__(self, document: Document, gaps: list[tuple[int, int]]) -> None:
        real = document.timeline
        self._timeline = Timeline(real.log, real.checkpoints, real.graph)
        self._lineage, self._gaps = real.log.lineage, gaps
        self._bucket = bucket_width(document.last_tick - real.first_tick)
        self._tick, self._stride = gaps[0][0], max(self._bucket // _SAMPLES_A_BUCKET, 1)
        self._samples, self._seconds = 0, 0.0  # at this stride

    @property
    def is_over(self) -> bool:
        return not self._gaps or self._timeline.log.lineage != self._lineage

    def go_on(self, seconds_left: float) -> None:
        timeline, started = self._timeline, thread_time()
        timeline.head_for(self._tick)
        timeline.work(self._tick, SLICE)
        if timeline.is_at(self._tick):
            population = timeline.universe.view().population
            timeline.graph.record(self._tick, population, timeline.first_tick)
            self._choose_next(seconds_left)
        self._seconds += thread_time() - started

    def _choose_next(self, seconds_left: float) -> None:
        self._samples += 1
        if self._samples >= _SAMPLES_BEFORE_JUDGING_THE_PACE and self._stride < self._bucket:
            samples_left = (self._gaps[-1][1] - self._tick) / self._stride
            if samples_left * self._seconds / self._samples > seconds_left / 2:
                self._stride, self._samples, self._seconds = 2 * self._stride, 0, 0.0
        if self._tick < self._gaps[0][1]:
            past_a_multiple = (self._tick - self._timeline.first_tick) % self._stride
            self._tick = min(self._tick + self._stride - past_a_multiple, self._gaps[0][1])
        else:
            del self._gaps[0]
            self._tick = self._gaps[0][0] if self._gaps else self._tick

"""The board at any tick: the nearest checkpoint, then the log and the rule from there."""

import logging
from time import perf_counter

from app.errors import DamagedError
from app.sessions.checkpoints import Checkpoints, Moment
from app.sessions.edits import Edit, Start, holding
from app.sessions.graph import Graph
from app.sessions.log import Log
from engine.limits import MAX_GENERATION
from engine.universe import Universe

logger = logging.getLogger(__name__)

_NOWHERE = Moment(0, 0, 0)  # in no line


class Timeline:
    def __init__(self, log: Log, checkpoints: Checkpoints, graph: Graph, tick: int) -> None:
        self.log, self.checkpoints, self.graph = log, checkpoints, graph
        self.scene = 0  # counts the times that the board has changed other than by going forward
        self.universe: Universe
        self.now = _NOWHERE
        self.head_for(tick)

    @property
    def tick(self) -> int:
        return self.now.tick

    @property
    def first_tick(self) -> int:
        return self.log.first_tick

    @property
    def last_tick(self) -> int:
        """The furthest that this run is known to have got."""
        sampled = self.graph.samples[-1][0] if self.graph.samples else 0
        return max(self.tick, self.log.at(-1).tick, sampled)

    def tick_of(self, generation: int) -> int:
        return generation + self.log.tick_of_generation_0

    def generation_of(self, tick: int) -> int:
        return tick - self.log.tick_of_generation_0

    def within_run(self, tick: int) -> int:
        return min(max(tick, self.first_tick), self.tick_of(MAX_GENERATION))

    def is_at(self, tick: int) -> bool:
        return self.now.tick == tick and self._next_edit_tick() != tick

    def edit(self, edit: Edit, author: str, kind: str) -> int:
        """Apply an edit now, dropping any future. If it fails, nothing has changed."""
        started = perf_counter()
        self.universe = edit.apply(self.universe)
        index = self.log.append(self.tick, author, kind, edit)
        self.scene += isinstance(edit, Start)
        self.graph.forget_after(self.tick)
        self._arrive(self.tick, len(self.log.line), started, edits=1)
        return index

    def head_for(self, tick: int) -> None:
        """Put the board at the latest known moment from which `work` can reach this tick."""
        known = [self.now, *self.checkpoints.moments()]
        usable = [moment for moment in known if moment.tick <= tick and self._in_line(moment)]
        best = max(usable, key=lambda moment: (moment.tick, moment.applied), default=None)
        if best == self.now:
            return
        current = None if self.now is _NOWHERE else self.universe
        if best is None:
            start = self.log.edit(0)
            assert isinstance(start, Start)
            self.universe = start.apply(current)
        else:
            try:
                self.universe = holding(current, self.checkpoints.load(best))
            except DamagedError as error:
                logger.warning("Replaying around a checkpoint: %s", error)
                self.checkpoints.discard(best)
                self.head_for(tick)
                return
        self.now = best or Moment(self.first_tick, 1, self.log.lineages[0])
        self.scene += 1

    def work(self, tick: int, seconds: float) -> None:
        """Go forward towards a tick for about this long, replaying the edits on the way."""
        deadline = perf_counter() + seconds
        while not self.is_at(tick):
            started, next_edit = perf_counter(), self._next_edit_tick()
            if next_edit == self.tick:
                self.universe = self.log.edit(self.now.applied).apply(self.universe)
                self._arrive(self.tick, self.now.applied + 1, started, edits=1)
                continue
            if started >= deadline:
                return
            stop = tick if next_edit is None else min(tick, next_edit)
            try:
                self.universe.advance_to(self.generation_of(stop), deadline - started)
            finally:
                self._arrive(self.tick_of(self.universe.generation), self.now.applied, started)

    def _arrive(self, tick: int, applied: int, started: float, edits: int = 0) -> None:
        self.now = Moment(tick, applied, self.log.lineages[applied - 1])
        effort = perf_counter() - started
        self.checkpoints.consider(self.now, self.universe, effort, edits, self._in_line)

    def _next_edit_tick(self) -> int | None:
        applied = self.now.applied
        return self.log.at(applied).tick if applied < len(self.log.line) else None

    def _in_line(self, moment: Moment) -> bool:
        applied, lineages = moment.applied, self.log.lineages
        if not 0 < applied <= len(lineages) or lineages[applied - 1] != moment.lineage:
            return False
        return applied == len(lineages) or self.log.at(applied).tick >= moment.tick

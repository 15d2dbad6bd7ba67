"""The board at any tick: the nearest checkpoint, then the log and the rule from there."""

import logging
import math
from time import perf_counter

from app.history.checkpoints import Checkpoints, Moment
from app.history.edits import Edit, Paint, Rerule, Start, holding, paint_all, rule_of
from app.history.graph import Graph
from app.history.log import Log
from app.protocol.errors import DamagedError
from engine.cells import Cells
from engine.limits import MAX_GENERATION
from engine.pattern import Pattern
from engine.rules import Rule
from engine.universes import open_universe

logger = logging.getLogger(__name__)

_NOWHERE = Moment(0, 0, 0)  # in no line
_STROKES_AT_ONCE, _STROKE_BYTES_AT_ONCE = 1024, 2**18


class Timeline:
    def __init__(self, log: Log, checkpoints: Checkpoints, graph: Graph) -> None:
        self.log, self.checkpoints, self.graph = log, checkpoints, graph
        self.scene = 0  # counts the times that the board has changed other than by going forward
        self.universe = open_universe(Pattern())
        self.now = _NOWHERE  # the moment that the universe holds
        self._whole_tick: int | None = None  # its tick, if it is in line and lacks no edit of that
        self._most_applied = math.inf  # a replay shows the line only so far

    @property
    def tick(self) -> int:
        return self.now.tick

    @property
    def first_tick(self) -> int:
        return self.log.first_tick

    @property
    def next_edit_tick(self) -> int | None:
        """Of the first entry that the board has still to apply."""
        applied = self.now.applied
        return self.log.at(applied).tick if applied < self._length else None

    @property
    def _length(self) -> int:
        return int(min(len(self.log.line), self._most_applied))

    def tick_of(self, generation: int) -> int:
        return generation + self.log.tick_of_generation_0

    def generation_of(self, tick: int) -> int:
        return tick - self.log.tick_of_generation_0

    def within_run(self, tick: int) -> int:
        return min(max(tick, self.first_tick), self.tick_of(MAX_GENERATION))

    def is_at(self, tick: int) -> bool:
        return self._whole_tick == tick

    def has_edits_until(self, tick: int) -> bool:
        next_edit = self.next_edit_tick
        return next_edit is not None and next_edit <= tick

    def in_line(self, moment: Moment) -> bool:
        applied, lineages = moment.applied, self.log.lineages
        if not 0 < applied <= self._length or lineages[applied - 1] != moment.lineage:
            return False
        return applied == len(lineages) or self.log.at(applied).tick >= moment.tick

    def rule_at(self, tick: int) -> Rule:
        if self.is_at(tick):
            return self.universe.rule
        edit = self.log.edit(self.log.last_rule(tick))
        assert isinstance(edit, Start | Rerule)
        return rule_of(edit)

    def edit(self, tick: int, edit: Edit, author: str, kind: str, has_notes: bool) -> None:
        """Apply an edit, dropping any future. If this raises, nothing has changed."""
        assert isinstance(edit, Start) or self.is_at(tick), "it would skip part of the log"
        started, prepared = perf_counter(), self.log.prepare(edit)
        self.universe = edit.apply(self.universe)
        self.log.append(tick, author, kind, prepared, has_notes)
        self.scene += isinstance(edit, Start)
        self._arrive(tick, len(self.log.line), started, edits=1)

    def suppose(self, entries: list[int], undone: bool) -> None:
        self.log.suppose(entries, undone)
        self._set_now(self.now)

    def stop_after(self, entries: int) -> None:
        """Take the line to end after so many entries, though that be in the middle of a tick."""
        self._most_applied = entries
        self._set_now(self.now)

    def head_for(self, tick: int) -> None:
        """Put the board at the latest known moment from which `work` can reach this tick."""
        known = [self.now, *self.checkpoints.moments()]
        usable = [moment for moment in known if moment.tick <= tick and self.in_line(moment)]
        best = max(usable, key=lambda moment: (moment.tick, moment.applied), default=None)
        if best == self.now:
            return
        if best is None:
            self.universe = self.log.edit(0).apply(self.universe)
        else:
            try:
                self.universe = holding(self.universe, *self.checkpoints.load(best))
            except DamagedError as error:
                logger.warning("Replaying around a checkpoint: %s", error)
                self.checkpoints.discard(best)
                self.head_for(tick)
                return
        self._set_now(best or Moment(self.first_tick, 1, self.log.lineages[0]))
        self.scene += 1

    def work(self, tick: int, seconds: float) -> None:
        """Go forward towards a tick for about this long, replaying the edits on the way."""
        deadline = perf_counter() + seconds
        while not self.is_at(tick) and (started := perf_counter()) < deadline:
            next_edit = self.next_edit_tick
            if next_edit == self.tick:
                replayed = self._replay()
                self._arrive(self.tick, self.now.applied + replayed, started, edits=replayed)
                continue
            stop = tick if next_edit is None else min(tick, next_edit)
            try:
                self.universe.advance_to(self.generation_of(stop), deadline - started)
            finally:
                self._arrive(self.tick_of(self.universe.generation), self.now.applied, started)

    def leap(self, tick: int, cells: Cells, seconds: float) -> None:
        """Go to a tick with no edit on the way, whose cells took so long to work out elsewhere."""
        assert not self.has_edits_until(tick), "it would skip part of the log"
        started = perf_counter() - seconds
        self.universe.restore(cells, self.generation_of(tick))
        self._arrive(tick, self.now.applied, started)

    def pin(self) -> None:
        """Keep the board as it is now at hand, in case we turn back."""
        self.checkpoints.pin(self.now, self.universe)

    def checkpoint_if_due(self) -> None:
        if self.in_line(self.now):
            self.checkpoints.consider(self.now, self.universe, self.in_line)

    def release(self) -> None:
        """Free the board's memory now, whoever still refers to the timeline."""
        del self.universe
        self.checkpoints.forget_recent()
        self.checkpoints.unpin()

    def _replay(self) -> int:
        """Apply the next edit, or all at once the strokes that come next. Says how many."""
        first = self.now.applied
        strokes: list[Paint] = []
        size = 0
        for position in range(first, min(first + _STROKES_AT_ONCE, self._length)):
            entry = self.log.at(position)
            if entry.kind != "set" or entry.tick != self.tick or size > _STROKE_BYTES_AT_ONCE:
                break
            stroke = self.log.edit(position)
            assert isinstance(stroke, Paint)
            strokes.append(stroke)
            size += len(stroke.points)
        if len(strokes) > 1:
            paint_all(strokes, self.universe)
        else:
            self.universe = (strokes[0] if strokes else self.log.edit(first)).apply(self.universe)
        return len(strokes) or 1

    def _set_now(self, now: Moment) -> None:
        self.now = now
        is_whole = self.in_line(now) and self.next_edit_tick != now.tick
        self._whole_tick = now.tick if is_whole else None

    def _arrive(self, tick: int, applied: int, started: float, edits: int = 0) -> None:
        self._set_now(Moment(tick, applied, self.log.lineages[applied - 1]))
        self.checkpoints.note_work(perf_counter() - started, edits)

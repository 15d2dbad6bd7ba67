"""Reads a machine's switches and lamps from the board's cells.

Between the ticks of a clock, its lamps change one by one and spell nonsense. So they are read only
while they *rest*, and that reading is held. A journey that would pass over a rest stops in it.
A computer's place in its program is held likewise, for when no state is armed.
"""

from bisect import bisect_right
from time import monotonic
from typing import Final, TypeAlias

from app.history.checkpoints import Moment
from app.history.document import Document
from app.protocol.errors import Code, RefusalError
from app.protocol.replies import Readings, Running
from engine.annotations import Console, Latch, Program
from engine.cells import NOTHING
from engine.circuits import is_lit, is_on
from engine.programs import is_broken, place_of, signals_in, values_of
from engine.words import t

Lamps: TypeAlias = dict[str, bool | None]

_SECONDS_APART, _SECONDS_APART_IN_A_CROWD = 0.1, 0.7
_STAGES: Final = "within", "begins", "ended", "divided_by_zero"


class Meter:
    def __init__(self, document: Document) -> None:
        self._document, self._timeline = document, document.timeline
        self._held: tuple[Moment, Lamps] | None = None
        self._latest: tuple[Moment, Readings] | None = None
        self._due = 0.0
        self._held_place: Latch | None = None
        self._was_broken = False
        self._seen = NOTHING  # a computer's cells, as pages were last told of them

    def read(self) -> Readings:
        """Of the present."""
        if not (console := self._document.notes.console):
            raise RefusalError(t("this board is not a machine: it has no lamps"), Code.NOT_FOUND)
        log, tick, lamps = self._timeline.log, self._timeline.tick, self._lamps(console)
        last = bisect_right(log.line, tick, key=lambda index: log.entries[index].tick) - 1
        wiring = next(at for at in range(last, -1, -1) if log.at(at).kind != "switch")
        settled = tick >= log.at(last).tick + console.settles_at
        if console.period and tick not in (rest := self._last_rest(tick)):
            held = self._held_from(rest) or {}
            lamps |= {one.name: held.get(one.name) for one in console.lamps if one.since is None}
            settled = settled and bool(held)
        cells = self._timeline.universe.view().cells()
        switches = {switch.name: is_on(switch, cells) for switch in console.switches}
        running = self._running(console.program) if console.program else None
        return Readings(switches, lamps, settled or bool(running), log.line[wiring], running)

    def latest(self, is_moving: bool, waiting: float) -> Readings | None:
        """While the board moves, it is read only as often as anyone could follow.

        That is costly too, so it is put off by the portion of its time that the board is `waiting`.
        """
        now, is_due = self._timeline.now, not is_moving or monotonic() >= self._due
        if not (console := self._document.notes.console):
            self._latest, self._seen = None, NOTHING
        elif not self._latest or (self._latest[0] != now and is_due):
            apart = max(_SECONDS_APART, waiting * _SECONDS_APART_IN_A_CROWD)
            self._latest, self._due = (now, self.read()), monotonic() + apart
            self._seen = self._timeline.universe.view().cells() if console.program else NOTHING
        return self._latest[1] if self._latest else None

    def stop_before(self, goal: int, may_go_back: bool) -> int | None:
        """A tick to call `hold` at, if the reading at the goal would otherwise be unknown."""
        rest, timeline = self._last_rest(goal), self._timeline
        if (step := self._next_step()) is not None and step < goal:
            return step
        if not rest or goal in rest or self._held_from(rest) is not None:
            return None
        if timeline.tick in rest and timeline.in_line(timeline.now):
            return timeline.tick
        if timeline.tick >= rest.stop and not may_go_back:
            return None
        first, last = map(timeline.generation_of, (rest.start, rest[-1]))
        bits = max((last ^ first - 1).bit_length() - 1, 0) if first else last.bit_length()
        return timeline.tick_of(last >> bits << bits)  # HashLife reaches round numbers soonest

    def hold(self) -> None:
        console = self._document.notebook.at(self._timeline.tick).console
        self._held = self._timeline.now, self._lamps(console) if console else {}
        program = console.program if console else None
        cells = self._timeline.universe.view().cells
        self._held_place = place_of(program, cells()) if program else None
        self._was_broken = bool(program and is_broken(program, cells()))

    def _running(self, program: Program) -> Running:
        cells, rest = self._timeline.universe.view().cells(), self._last_rest(self._timeline.tick)
        is_held, armed = self._held_from(rest) is not None, place_of(program, cells)
        place, values = armed or (self._held_place if is_held else None), values_of(program, cells)
        at_step = self._timeline.tick in rest
        broken = is_broken(program, cells) if at_step else is_held and self._was_broken
        return Running(
            place.line if place else None,
            "broken" if broken else _STAGES[place.stage] if place else None,
            {name: None if one is None else str(one) for name, one in values.variables.items()},
            list(map(str, values.printed)),
            values.has_more,
            values.at_rest,
            signals_in(program, cells, self._seen),
            program.boat_of(armed) if armed else None,
        )

    def _next_step(self) -> int | None:
        """Of a computer that is between two. HashLife knows its squares only from such a start."""
        console, timeline = self._document.notes.console, self._timeline
        if not (console and console.program and timeline.in_line(timeline.now)):
            return None
        step = timeline.tick_of(console.next_quiet(timeline.generation_of(timeline.tick)))
        return step if step > timeline.tick else None

    def _held_from(self, rest: range) -> Lamps | None:
        moment, lamps = self._held or (None, None)
        return lamps if moment and moment.tick in rest and self._timeline.in_line(moment) else None

    def _last_rest(self, tick: int) -> range:
        """In ticks, and only as far as it lies in this run."""
        console, timeline = self._document.notebook.at(tick).console, self._timeline
        if not (console and (rest := console.last_rest(timeline.generation_of(tick)))):
            return range(0)
        start, stop = map(timeline.tick_of, (rest.start, rest.stop))
        return range(max(start, timeline.first_tick), stop)

    def _lamps(self, console: Console) -> Lamps:
        universe = self._timeline.universe
        cells, age = universe.view().cells(), universe.generation - console.starts_at
        return {lamp.name: is_lit(lamp, cells, age) for lamp in console.lamps}

"""Reads a machine's switches and lamps from the board's cells."""

from bisect import bisect_right
from time import monotonic

from app.history.document import Document
from app.protocol.errors import Code, RefusalError
from app.protocol.replies import Readings
from engine.circuits import is_lit, is_on

_SECONDS_APART = 0.1


def read(document: Document) -> Readings:
    if not (console := document.notes.console):
        raise RefusalError("this board is not a machine: it has no lamps", Code.NOT_FOUND)
    log, tick, generation = document.timeline.log, document.head.tick, document.generation
    last = bisect_right(log.line, tick, key=lambda index: log.entries[index].tick) - 1
    wiring = next(at for at in range(last, -1, -1) if log.at(at).kind != "switch")
    cells = document.timeline.universe.view().cells()
    return Readings(
        switches={switch.name: is_on(switch, cells) for switch in console.switches},
        lamps={lamp.name: is_lit(lamp, cells, generation) for lamp in console.lamps},
        settled=tick >= log.at(last).tick + console.settles_at,
        wiring=log.line[wiring],
    )


class Meter:
    """While the board moves, it is read only as often as anyone could follow."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._readings: Readings | None = None
        self._of: object = None
        self._due = 0.0

    def latest(self, is_moving: bool) -> Readings | None:
        moment = self._document.timeline.now
        if not self._document.notes.console:
            self._readings = self._of = None
        elif moment != self._of and (not is_moving or monotonic() >= self._due):
            self._readings, self._of = read(self._document), moment
            self._due = monotonic() + _SECONDS_APART
        return self._readings

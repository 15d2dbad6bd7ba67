"""Population against time, in a bounded number of samples.

A run is divided into equal *buckets*, which double in width as it grows. Each needs one sample,
and a stretch of buckets that have none is a *gap*. The samples that an edit or an undo cuts off are
a *future*, which is kept in case the board goes back.
"""

from bisect import bisect_left
from contextlib import suppress
from itertools import pairwise
from typing import TypeAlias

import msgspec

from app.history.records import Records, parsed
from app.protocol.errors import RefusalError

Sample: TypeAlias = tuple[int, int]  # a tick and its population

MAX_SAMPLES = 256
_FUTURES_KEPT = 16  # a newer one may overwrite an older


class Graph:
    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples  # in order

    def record(self, tick: int, population: int, run_start: int) -> None:
        index = bisect_left(self.samples, (tick,))
        replaces = index < len(self.samples) and self.samples[index][0] == tick
        self.samples[index : index + replaces] = [(tick, population)]
        if len(self.samples) > MAX_SAMPLES:
            self._thin(run_start)

    def record_all(self, samples: list[Sample], run_start: int) -> None:
        """They are in order, and usually come after all that are known."""
        if self.samples and self.samples[-1][0] >= samples[0][0]:
            samples = sorted(dict([*self.cut_from(samples[0][0]), *samples]).items())
        self.samples += samples
        if len(self.samples) > MAX_SAMPLES:
            self._thin(run_start)

    def since(self, tick: int) -> list[Sample]:
        return self.samples[bisect_left(self.samples, (tick,)) :]

    def cut_from(self, tick: int) -> list[Sample]:
        cut = self.since(tick)
        del self.samples[len(self.samples) - len(cut) :]
        return cut

    def gaps(self, run_start: int, run_end: int) -> list[tuple[int, int]]:
        """The ticks on either side of each, or the ends of the run."""
        width = bucket_width(run_end - run_start)
        ticks = [run_start - width, *(tick for tick, _ in self.since(run_start)), run_end + width]
        return [
            (max(before, run_start), min(after, run_end))
            for before, after in pairwise(ticks)
            if (after - run_start) // width - (before - run_start) // width > 1
        ]

    def _thin(self, run_start: int) -> None:
        """Keep each bucket's first, and the extremes. Earlier runs keep a few, for an undo."""
        run, last = self.since(run_start), self.samples[-1]
        earlier = self.samples[: len(self.samples) - len(run)]
        width = bucket_width(last[0] - run_start)
        firsts = {(tick - run_start) // width: (tick, n) for tick, n in reversed(run)}
        extremes = (choose(run, key=lambda sample: sample[1]) for choose in (min, max))
        few = earlier[:: -(len(earlier) // 32 + 1)]
        self.samples = sorted({*few, *firsts.values(), *extremes, last})


def bucket_width(span: int) -> int:
    return 1 << (span // (MAX_SAMPLES * 3 // 4)).bit_length()


def keep_future(records: Records, graph: Graph, tick: int, lineage: int) -> None:
    """The line with this lineage no longer holds from a tick on."""
    future = graph.cut_from(tick)
    if future and future[-1][0] > tick:
        records.put(_record_for(lineage), msgspec.json.encode((lineage, future)))


def restore_future(records: Records, graph: Graph, tick: int, lineage: int) -> None:
    """The line with this lineage holds again. A graph is not worth failing for."""
    with suppress(RefusalError):
        if data := records.get(_record_for(lineage)):
            owner, future = parsed(data, tuple[int, list[Sample]])
            graph.samples += [sample for sample in future if owner == lineage and sample[0] >= tick]


def _record_for(lineage: int) -> str:
    return f"future/{lineage % _FUTURES_KEPT}"

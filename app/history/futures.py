"""The graphs of futures that an edit or an undo has left, kept in case the board goes back."""

from contextlib import suppress

import msgspec

from app.history.graph import Graph, Sample
from app.history.records import Records, parsed
from app.protocol.errors import RefusalError

_MOST_KEPT = 16  # a newer one may overwrite an older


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
    return f"future/{lineage % _MOST_KEPT}"

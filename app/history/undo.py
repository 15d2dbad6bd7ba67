"""What an undo, a redo or a restore would do: which entries it turns, and where the board goes."""

from typing import NamedTuple

from app.history.authors import Undone
from app.history.document import Document
from app.history.graph import keep_future, restore_future
from app.protocol.errors import Code, RefusalError
from engine.words import t


class Reversal(NamedTuple):
    entries: list[int]  # in the order in which they turn
    undoes: bool
    tick: int
    left_lineage: int
    returns: bool = False  # whether an undo takes the board to the moment of an edit


def plan_undo(document: Document, author: str, edit: int | None, loads: bool) -> Reversal:
    log = document.timeline.log
    index = log.undoable(author, edit)
    if index is None or (log.entries[index].kind == "load" and not loads):
        raise RefusalError(t("there is nothing to undo"), Code.NOTHING_TO_UNDO)
    if log.entries[index].is_timeless:
        return Reversal([index], True, document.head.tick, log.lineage)
    then = log.entries[index].tick
    returns = log.at(-1).tick == then if edit else not log.others_after(then, author)
    return Reversal([index], True, then if returns else document.head.tick, log.lineage, returns)


def plan_redo(document: Document, author: str) -> Reversal:
    log, redoable = document.timeline.log, document.authors.get(author).undone
    if not redoable:
        raise RefusalError(t("there is nothing to redo"), Code.NOTHING_TO_REDO)
    index, left = redoable[-1].index, redoable[-1].left_tick
    if log.displacers(index):
        problem = t("the board's past has changed since, so that cannot be redone")
        raise RefusalError(problem, Code.NOTHING_TO_REDO)
    if left is None or log.others_after(left, author):
        left = document.head.tick
    return Reversal([index], False, left, log.lineage)


def plan_restore(document: Document, index: int) -> Reversal:
    log = document.timeline.log
    if index < document.run:
        raise RefusalError(t("that drawing belongs to an earlier run"), Code.NOTHING_TO_UNDO)
    is_known = index < len(log.entries) and not log.entries[index].undone
    if not (is_known and (displacers := log.displacers(index))):
        raise RefusalError(t("there is nothing to bring back"), Code.NOTHING_TO_UNDO)
    return Reversal(displacers[::-1], True, log.entries[index].tick, log.lineage, returns=True)


def confirm(document: Document, author: str, reversal: Reversal) -> None:
    """Store a reversal that the log has so far only supposed, before the present moves."""
    timeline, redoable = document.timeline, document.authors.get(author).undone
    log, left_tick = timeline.log, document.head.tick if reversal.returns else None
    for index in reversal.entries:
        if reversal.undoes:
            redoable.append(Undone(index, left_tick))
        else:
            redoable.pop()
        log.store_entry(index)
    document.authors.store(author)
    if log.lineage == reversal.left_lineage:  # only the notes have changed
        return
    parting = min(log.entries[index].tick for index in reversal.entries)
    keep_future(document.records, timeline.graph, parting, reversal.left_lineage)
    restore_future(document.records, timeline.graph, parting, log.lineage)

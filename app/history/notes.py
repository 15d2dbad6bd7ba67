"""A run's notes: those that came with its file, and every change to them that is in effect.

A change is stored beside its entry of the log, and is undone with it. One that goes with an edit of
the cells holds from that edit's tick on. Any other holds for the whole run.
"""

import secrets
from bisect import bisect_right
from collections.abc import Iterable
from functools import reduce
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from app.history.log import Entry, Log
from app.history.records import Records, parsed
from app.protocol.errors import Code, RefusalError
from app.protocol.replies import Notes
from engine.annotations import (
    MAX_ALL_LABELS,
    MAX_LABELS,
    MAX_VIEWPOINTS,
    Console,
    Label,
    Look,
    Selection,
    Viewpoint,
)
from engine.geometry import Transform
from engine.pattern import Pattern
from engine.words import tn

T = TypeVar("T", Label, Viewpoint)

_LIMITS = MAX_LABELS, MAX_VIEWPOINTS, MAX_ALL_LABELS
_OVER_LIMITS = (
    tn("a board may have {count} label", "a board may have {count} labels", MAX_LABELS),
    tn("a board may have {count} viewpoint", "a board may have {count} viewpoints", MAX_VIEWPOINTS),
    tn(
        "a board may have {count} character in its labels",
        "a board may have {count} characters in its labels",
        MAX_ALL_LABELS,
    ),
)


class Carry(msgspec.Struct, array_like=True):
    """The arguments of `Annotations.transformed`, for the notes as they are at each replay."""

    transform: Transform
    delay: int = 0
    only: Selection | None = None


class Change(msgspec.Struct, omit_defaults=True):
    """`labels` and `viewpoints` are new. One in `altered` counts only while its key is in use.

    A `console` counts only on a board that has none.
    """

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] | None = None
    labels: tuple[Label, ...] = ()
    viewpoints: tuple[Viewpoint, ...] = ()
    altered_labels: tuple[Label, ...] = ()
    altered_viewpoints: tuple[Viewpoint, ...] = ()
    removed: tuple[str, ...] = ()
    console: Console | None = None
    carried: Carry | None = None
    kept: Selection | None = None
    look: Look | None = None


def keyed(things: Iterable[T]) -> tuple[T, ...]:
    return tuple(replace(thing, key=secrets.token_hex(6)) for thing in things)


def notes_of(pattern: Pattern, look: Look | None = None) -> Notes:
    """The `look` is the board's, which lasts until a pattern brings its own."""
    labels, viewpoints, opening, console = msgspec.structs.astuple(pattern.annotations)
    about = pattern.name, pattern.author, pattern.comments
    notes = Notes(keyed(labels), keyed(viewpoints), opening, console, *about)
    return notes.with_look(opening.look or look)


def changed(notes: Notes, change: Change) -> Notes:
    if change.carried:
        return notes.transformed(*msgspec.structs.astuple(change.carried))
    if change.kept:
        return notes.cropped(change.kept)
    if change.look:
        return notes.with_look(change.look)
    about = {field: getattr(change, field) for field in ("name", "author", "comments")}
    return replace(
        notes,
        **{field: value for field, value in about.items() if value is not None},
        labels=_updated(notes.labels + change.labels, change.altered_labels, change.removed),
        viewpoints=_updated(
            notes.viewpoints + change.viewpoints, change.altered_viewpoints, change.removed
        ),
        console=notes.console or change.console,
    )


def _updated(things: tuple[T, ...], altered: tuple[T, ...], gone: tuple[str, ...]) -> tuple[T, ...]:
    if not (altered or gone):
        return things
    new, removed = {thing.key: thing for thing in altered}, set(gone)
    return tuple(new.get(thing.key, thing) for thing in things if thing.key not in removed)


def require_room(before: Notes, after: Notes) -> None:
    """Undo may bring back more than fits, and then only adding is refused."""
    sizes = _sizes(before), _sizes(after)
    for old, new, most, problem in zip(*sizes, _LIMITS, _OVER_LIMITS, strict=True):
        if new > max(most, old):
            raise RefusalError(problem, Code.OVER_LIMIT)


def _sizes(notes: Notes) -> tuple[int, int, int]:
    return len(notes.labels), len(notes.viewpoints), sum(len(one.text) for one in notes.labels)


class Notebook:
    def __init__(self, records: Records, log: Log) -> None:
        self._records, self._log = records, log
        self._version = -1
        self._noting: dict[int, Entry] = {}
        self._ticks: list[int] = []  # from which the timed ones among those hold
        self._by_ticks_passed: dict[int, Notes] = {}
        self._last: tuple[list[int], Notes] = [], Notes()  # read, and the entries that made them

    def at(self, tick: int) -> Notes:
        """The same object for as long as they stay the same."""
        log = self._log
        if self._version != log.version:
            self._noting, self._by_ticks_passed = {at: log.entries[at] for at in log.noting}, {}
            self._ticks = [entry.tick for entry in self._noting.values() if not entry.is_timeless]
            self._version = log.version
        if (passed := bisect_right(self._ticks, tick)) not in self._by_ticks_passed:
            held = [at for at, one in self._noting.items() if one.is_timeless or one.tick <= tick]
            latest = dict([*self._by_ticks_passed.items()][-1:])  # a journey has two ends
            self._by_ticks_passed = latest | {passed: self._read([log.line[0], *held])}
        return self._by_ticks_passed[passed]

    def _read(self, indices: list[int]) -> Notes:
        known, notes = self._last
        if indices[: len(known)] != known:
            known, notes = [], Notes()
        names = [f"notes/{index}" for index in indices[len(known) :]]
        found = self._records.get_many(names)
        if not known:
            notes = parsed(first, Notes) if (first := found.get(names.pop(0))) else Notes()
        notes = reduce(changed, (parsed(found.get(name), Change) for name in names), notes)
        self._last = indices, notes
        return notes


def store(records: Records, index: int, notes: Notes | Change) -> None:
    if notes != Notes():
        records.put(f"notes/{index}", msgspec.json.encode(notes))

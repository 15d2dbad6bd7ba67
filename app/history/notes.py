"""A run's notes: those that came with its file, and every change to them that is in effect.

A change is stored beside its entry of the log, and is undone with it. Unlike cells, notes hold for
the whole run, whichever generation they were made at.
"""

import secrets
from collections.abc import Iterable
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from app.history.log import Log
from app.history.records import Records, parsed
from app.protocol.errors import Code, RefusalError
from app.protocol.notes import Notes
from engine.annotations import MAX_ALL_LABELS, MAX_LABELS, MAX_VIEWPOINTS, Label, Viewpoint
from engine.pattern import Pattern

T = TypeVar("T", Label, Viewpoint)

_LIMITS = {
    "labels": MAX_LABELS,
    "viewpoints": MAX_VIEWPOINTS,
    "characters in its labels": MAX_ALL_LABELS,
}


class Change(msgspec.Struct, omit_defaults=True):
    """`labels` and `viewpoints` are new. One in `altered` counts only while its key is in use."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] | None = None
    labels: tuple[Label, ...] = ()
    viewpoints: tuple[Viewpoint, ...] = ()
    altered_labels: tuple[Label, ...] = ()
    altered_viewpoints: tuple[Viewpoint, ...] = ()
    removed: tuple[str, ...] = ()


def keyed(things: Iterable[T]) -> tuple[T, ...]:
    return tuple(replace(thing, key=secrets.token_hex(6)) for thing in things)


def notes_of(pattern: Pattern) -> Notes:
    labels, viewpoints, opening, console = msgspec.structs.astuple(pattern.annotations)
    about = pattern.name, pattern.author, pattern.comments
    return Notes(*about, keyed(labels), keyed(viewpoints), opening, console)


def changed(notes: Notes, changes: Iterable[Change]) -> Notes:
    labels = {label.key: label for label in notes.labels}
    views = {view.key: view for view in notes.viewpoints}
    about: dict[str, object] = {}
    for change in changes:
        _update(labels, change.labels, change.altered_labels, change.removed)
        _update(views, change.viewpoints, change.altered_viewpoints, change.removed)
        given = {field: getattr(change, field) for field in ("name", "author", "comments")}
        about |= {field: value for field, value in given.items() if value is not None}
    return replace(notes, **about, labels=(*labels.values(),), viewpoints=(*views.values(),))


def _update(
    things: dict[str, T], new: Iterable[T], altered: Iterable[T], gone: Iterable[str]
) -> None:
    things |= {thing.key: thing for thing in new}
    things |= {thing.key: thing for thing in altered if thing.key in things}
    for key in gone:
        things.pop(key, None)


def require_room(before: Notes, after: Notes) -> None:
    """Undo may bring back more than fits, and then only adding is refused."""
    for old, new, (what, most) in zip(_sizes(before), _sizes(after), _LIMITS.items(), strict=True):
        if new > max(most, old):
            raise RefusalError(f"a board may have {most:,} {what}", Code.OVER_LIMIT)


def _sizes(notes: Notes) -> tuple[int, int, int]:
    return len(notes.labels), len(notes.viewpoints), sum(len(one.text) for one in notes.labels)


class Notebook:
    def __init__(self, records: Records, log: Log) -> None:
        self._records, self._log = records, log
        self._version, self._notes = -1, Notes()
        self._sources: list[str] = []  # the records that `_notes` was made from

    @property
    def notes(self) -> Notes:
        """The same object for as long as they stay the same."""
        if self._version != self._log.version:
            names = [f"notes/{index}" for index in [self._log.line[0], *self._log.noting]]
            if names != self._sources:
                self._notes, self._sources = self._read(names), names
            self._version = self._log.version
        return self._notes

    def _read(self, names: list[str]) -> Notes:
        known = len(self._sources) if names[: len(self._sources)] == self._sources else 0
        found = self._records.get_many(names[known:])
        first = found.get(names[0])
        notes = self._notes if known else parsed(first, Notes) if first else Notes()
        return changed(notes, (parsed(found.get(name), Change) for name in names[known or 1 :]))


def store(records: Records, index: int, notes: Notes | Change) -> None:
    if notes != Notes():
        records.put(f"notes/{index}", msgspec.json.encode(notes))

"""The log of edits, and which of them are in effect.

Time is counted in *ticks*: generations since the session began, carrying on through every clear
and import. The log is only appended to. Its *line* is what remains after two rules: an undone
entry is skipped, and an entry displaces every earlier entry that has a later tick, since editing
the past starts a new future. Undoing an entry therefore brings back the future it displaced.

An entry that changes only the notes stands outside time: it is in no line, and displaces nothing.
"""

import hashlib
import secrets
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import merge
from itertools import accumulate, takewhile
from typing import NamedTuple

import msgspec

from app.history import rulebook
from app.history.edits import Edit, Rerule, Start, encoded
from app.history.records import COPIES_IN_TRANSIT, Records, parsed
from app.protocol.errors import RefusalError
from engine.errors import LimitError
from engine.supervisor import Lease

_PAGE = 128
# A replay wants one edit after another, so small ones are fetched together.
_EDITS_AHEAD, _BYTES_AHEAD = 512, 2**16
# Any editor may undo these.
SHARED_KINDS = frozenset({"clear", "random", "load", "rule"})
_ONLY_NOTES = "notes"


class Entry(msgspec.Struct, array_like=True, gc=False, omit_defaults=True):
    tick: int
    author: str
    kind: str
    nonce: int
    starts_at: int | None  # the generation, if this entry starts a run
    undone: bool = False
    has_notes: bool = False  # whether it changes them

    @property
    def is_timeless(self) -> bool:
        return self.kind == _ONLY_NOTES


class Prepared(NamedTuple):
    edit: Edit
    record: bytes
    rule_files: dict[str, bytes]


class Log:
    def __init__(self, records: Records, length: int) -> None:
        self._records = records
        names = [f"log/{page}" for page in range(-(-length // _PAGE))]
        pages = records.get_many(names)
        self.entries: list[Entry] = []
        for name in names:
            self.entries += parsed(pages.get(name), list[Entry])
        del self.entries[length:]  # which the session's owner has added while we were reading
        self._ahead: dict[str, bytes] = {}
        # The present run's entries, and for each a number that identifies the line up to it.
        self.line: list[int] = []
        self.lineages: list[int] = []
        self.first_tick = self.tick_of_generation_0 = 0  # of the present run
        self.version = 0  # goes up whenever the run, or `noting`, may have changed
        self._untouched = -1, False  # for a lineage
        self._digest: tuple[int, bytes | None] = -1, None  # of an entry that starts a run
        self._fold()

    @property
    def noting(self) -> list[int]:
        """The entries in effect that change the run's notes, in order."""
        in_line, later = set(self.line), enumerate(self.entries[self.line[0] :], self.line[0])
        return [
            index
            for index, entry in later
            if entry.has_notes and (index in in_line or (entry.is_timeless and not entry.undone))
        ]

    @property
    def lineage(self) -> int:
        return self.lineages[-1]

    def at(self, position: int) -> Entry:
        return self.entries[self.line[position]]

    def edit(self, position: int) -> Edit:
        name = f"edit/{self.line[position]}"
        with Lease() as lease:
            if name not in self._ahead:
                self._fetch_from(position, lease)
            edit: Edit = parsed(self._ahead.pop(name, None), Edit, msgspec.msgpack)
        if isinstance(edit, Start | Rerule):
            return msgspec.structs.replace(edit, file=rulebook.fetch(self._records, edit.file))
        return edit

    def kin(self) -> bytes | None:
        """The same for all runs that began alike. None after any edit but to switches."""
        if self._untouched[0] != self.lineage:
            kinds = (self.entries[index].kind for index in self.line[1:])
            self._untouched = self.lineage, all(kind == "switch" for kind in kinds)
        if self._untouched[1] and self._digest[0] != self.line[0]:
            self._digest = self.line[0], None
            with suppress(RefusalError, LimitError):  # a board plays on while its storage fails
                self._digest = self.line[0], hashlib.sha256(encoded(self.edit(0))).digest()
        return self._digest[1] if self._untouched[1] else None

    def last_rule(self, tick: int) -> int:
        """The position of the entry that gives the board its rule at a tick."""
        entries = enumerate(self.entries[index] for index in self.line)
        changes = (at for at, entry in entries if entry.kind == "rule" and entry.tick <= tick)
        return max(changes, default=0)

    def prepare(self, edit: Edit) -> Prepared:
        """All of appending an edit that can fail."""
        file = edit.file if isinstance(edit, Start | Rerule) else ""
        return Prepared(edit, encoded(edit), rulebook.unstored(self._records, file))

    def append(
        self, tick: int, author: str, kind: str, prepared: Prepared, has_notes: bool = False
    ) -> None:
        edit, record, rule_files = prepared
        for name, data in rule_files.items():
            self._records.put(name, data)
        index, starts_at = len(self.entries), edit.generation if isinstance(edit, Start) else None
        entry = Entry(tick, author, kind, secrets.randbits(48), starts_at, has_notes=has_notes)
        while self.line and (starts_at is not None or self.at(-1).tick > tick):
            self.version += self.entries[self.line.pop()].has_notes
            self.lineages.pop()
        self.entries.append(entry)
        self.line.append(index)
        self.lineages.append(entry.nonce + sum(self.lineages[-1:]))
        self.version += has_notes or starts_at is not None
        self._note_start()
        self._records.put(f"edit/{index}", record)
        self.store_entry(index)

    def append_timeless(self, tick: int, author: str) -> None:
        self.entries.append(Entry(tick, author, _ONLY_NOTES, 0, None, has_notes=True))
        self.version += 1
        self.store_entry(len(self.entries) - 1)

    def undoable(self, author: str, wanted: int | None) -> int | None:
        """The last entry in effect that is the author's or is shared, and is any that is wanted."""
        for index in merge(reversed(self.line), reversed(self.noting), reverse=True):
            entry = self.entries[index]
            if (
                index
                and wanted in (None, index)
                and (entry.author == author or entry.kind in SHARED_KINDS)
            ):
                return index
        return None

    def suppose(self, indices: Iterable[int], undone: bool) -> None:
        """Change whether entries count, in memory alone until `store_entry`."""
        for index in indices:
            self.entries[index].undone = undone
        self._fold()

    def store_entry(self, index: int) -> None:
        page = index // _PAGE
        entries = self.entries[page * _PAGE : (page + 1) * _PAGE]
        self._records.put(f"log/{page}", msgspec.json.encode(entries))

    def displacers(self, index: int) -> list[int]:
        """The later entries that keep one out of the line, or would if it were not undone."""
        tick, later = self.entries[index].tick, enumerate(self.entries[index + 1 :], index + 1)
        tick = -1 if self.entries[index].is_timeless else tick
        return [
            other
            for other, entry in later
            if not (entry.undone or entry.is_timeless)
            and (entry.tick < tick or entry.starts_at is not None)
        ]

    def others_after(self, tick: int, author: str) -> list[int]:
        """Other authors' entries in the line after a tick, latest first."""
        return [index for index in self._after(tick) if self.entries[index].author != author]

    def worth_keeping_after(self, tick: int, author: str) -> list[int]:
        """The same with the author's own too, unless those only threw a machine's switches."""
        later = ((index, self.entries[index]) for index in self._after(tick))
        return [index for index, one in later if (one.author, one.kind) != (author, "switch")]

    def _after(self, tick: int) -> Iterator[int]:
        return takewhile(lambda index: self.entries[index].tick > tick, reversed(self.line))

    def _fetch_from(self, position: int, lease: Lease) -> None:
        names = [f"edit/{index}" for index in self.line[position : position + _EDITS_AHEAD]]
        sizes = self._records.sizes(names)
        totals = list(accumulate(sizes.get(name, 0) for name in names))
        count = max(bisect_right(totals, _BYTES_AHEAD), 1)
        lease.resize(COPIES_IN_TRANSIT * totals[count - 1])
        self._ahead = self._records.get_many(names[:count])

    def _fold(self) -> None:
        line, horizon = [], None
        for index in range(len(self.entries) - 1, -1, -1):
            entry = self.entries[index]
            if not (entry.undone or entry.is_timeless) and (
                horizon is None or entry.tick <= horizon
            ):
                line.append(index)
                horizon = entry.tick
                if entry.starts_at is not None:
                    break
        self.line, self.version = line[::-1], self.version + 1
        self.lineages = list(accumulate([self.entries[index].nonce for index in self.line]))
        if self.line:
            self._note_start()

    def _note_start(self) -> None:
        start = self.at(0)
        self.first_tick, self.tick_of_generation_0 = start.tick, start.tick - (start.starts_at or 0)

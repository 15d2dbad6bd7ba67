"""Saved boards that spare a replay. They are only ever a shortcut: the log alone is enough."""

import math
from collections import OrderedDict
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple, TypeAlias

import msgspec

from app.history import rulebook
from app.history.records import COPIES_IN_TRANSIT, Records, parsed
from app.protocol.limits import MEGABYTE
from engine.cells import Cells, View
from engine.rules import Rule
from engine.supervisor import Lease
from engine.universes import Universe

Pieces: TypeAlias = list[bytes]  # a checkpoint's records
# Runs its first argument on another thread, then its second with the result, or None, on ours.
InBackground: TypeAlias = Callable[[Callable[[], Pieces], Callable[[Pieces | None], None]], None]

MAX_STORED = 32
MAX_STORED_BYTES = 64 * MEGABYTE

# Seconds of computing that it may take to get back from a checkpoint, in memory and on disk.
_RECENT_EFFORT, _STORED_EFFORT = 0.01, 0.15
_STORED_EDITS = 50
_STORED_INTERVAL = 60
_COST_OF_FAILING = 0.5
_LARGE_BOARD = 2**25
_PIECE_BYTES, _MOST_PIECES = 2 * MEGABYTE, 64


class Moment(msgspec.Struct, array_like=True, frozen=True):
    """The board at a tick, after the first `applied` entries of the line with this lineage."""

    tick: int
    applied: int
    lineage: int

    @property
    def short_lineage(self) -> int:
        """For pages, whose numbers are exact only so far."""
        return self.lineage % 2**32

    def record(self, piece: int = 0) -> str:
        return f"checkpoint/{self.lineage}/{self.tick}" + (f"/{piece}" if piece else "")


def views_to_keep(rule: Rule, wanted: int) -> int:
    """A view of a bounded board holds a whole bitmap, so the largest boards keep just one."""
    return 1 if rule.is_finite and rule.world.area > _LARGE_BOARD else wanted


class Checkpoint(NamedTuple):
    rule: Rule
    generation: int
    view: View

    @classmethod
    def of(cls, universe: Universe) -> "Checkpoint":
        return cls(universe.rule, universe.generation, universe.view())


class _Stored(msgspec.Struct, array_like=True, omit_defaults=True):
    rule: str
    generation: int
    cells: bytes
    file: str = ""  # the hash of a rule file, which an earlier edit has stored


class Checkpoints:
    def __init__(self, records: Records, stored: list[Moment], in_background: InBackground) -> None:
        self.stored = stored
        self._records = records
        self._recent: OrderedDict[Moment, Checkpoint] = OrderedDict()
        self._pinned: dict[Moment, Checkpoint] = {}
        self._recent_effort = self._stored_effort = 0.0
        self._edits = 0
        self._stored_at = perf_counter()
        self._in_background, self._encoding, self._last_cost = in_background, False, 0.0

    def moments(self) -> list[Moment]:
        return [*self._pinned, *self._recent, *self.stored]

    def load(self, wanted: Moment) -> Checkpoint:
        if wanted in self._pinned:
            return self._pinned[wanted]
        if wanted in self._recent:
            self._recent.move_to_end(wanted)  # a step back is usually followed by another
            return self._recent[wanted]
        sizes = self._pieces_of(wanted)
        with Lease(COPIES_IN_TRANSIT * sum(sizes.values())):
            data = b"".join(self._records.get(name) or b"" for name in sizes)
            stored: _Stored = parsed(data, _Stored, msgspec.msgpack)
            rule = rulebook.rule_from(stored.rule, rulebook.fetch(self._records, stored.file))
            return Checkpoint(rule, stored.generation, Cells.from_bytes(stored.cells))

    def discard(self, moment: Moment) -> None:
        names = self._pieces_of(moment)
        self.stored.remove(moment)
        for name in names:
            self._records.put(name, None, unhurried=len(names) > 1)

    def pin(self, now: Moment, universe: Universe) -> None:
        self._pinned = {now: Checkpoint.of(universe)}

    def unpin(self) -> None:
        self._pinned.clear()

    def forget_recent(self) -> None:
        self._recent.clear()

    def note_work(self, seconds: float, edits: int) -> None:
        self._recent_effort += seconds
        self._stored_effort += seconds
        self._edits += edits

    def consider(self, now: Moment, universe: Universe, in_line: Callable[[Moment], bool]) -> None:
        """Keep the present, if the work that led to it has added up."""
        if self._recent_effort > _RECENT_EFFORT:
            self._recent_effort = 0
            self._recent[now] = Checkpoint.of(universe)
            while len(self._recent) > views_to_keep(universe.rule, 4):
                self._recent.popitem(last=False)
        due = (
            self._stored_effort > max(_STORED_EFFORT, 20 * self._last_cost)
            or self._edits >= _STORED_EDITS
            or (self._stored_effort and perf_counter() - self._stored_at > _STORED_INTERVAL)
        )
        if due and not self._encoding and now not in self.stored:
            self._store(now, universe, in_line)

    def _pieces_of(self, moment: Moment) -> dict[str, int]:
        """The names and sizes of those of its records that exist, in order."""
        names = [moment.record(piece) for piece in range(_MOST_PIECES)]
        sizes = self._records.sizes(names)
        return {name: sizes[name] for name in names if name in sizes}

    def _store(self, now: Moment, universe: Universe, in_line: Callable[[Moment], bool]) -> None:
        """Encoding a large board is slow, so neither frames nor acknowledgements wait for it."""
        (rule, generation, view), started = Checkpoint.of(universe), perf_counter()

        def encode() -> Pieces:
            cells, file = view.cells().to_bytes(), rulebook.hash_of(rulebook.text_of(rule))
            data = msgspec.msgpack.encode(_Stored(rule.full_name, generation, cells, file))
            size = max(_PIECE_BYTES, math.ceil(len(data) / _MOST_PIECES))
            return [data[start : start + size] for start in range(0, len(data), size)]

        def keep(pieces: Pieces | None) -> None:
            self._encoding, self._last_cost = False, perf_counter() - started
            if pieces is None:  # for want of memory, most likely, which trying soon would not mend
                self._last_cost = max(self._last_cost, _COST_OF_FAILING)
            else:
                for number, piece in enumerate(pieces):
                    self._records.put(now.record(number), piece, unhurried=len(pieces) > 1)
                self.stored.append(now)
                most = min(MAX_STORED, max(2, MAX_STORED_BYTES // sum(map(len, pieces))))
                while len(self.stored) > most:
                    self.discard(self._least_useful(now, in_line))

        self._encoding, self._stored_effort, self._edits, self._stored_at = True, 0, 0, started
        self._in_background(encode, keep)

    def _least_useful(self, now: Moment, in_line: Callable[[Moment], bool]) -> Moment:
        """One from another line, else the one whose loss leaves the smallest gap for its age."""
        others = [moment for moment in self.stored if moment != now]
        if stray := next((moment for moment in others if not in_line(moment)), None):
            return stray
        row = sorted(self.stored, key=_position)
        places = [0, *map(_position, row), 2 * _position(row[-1]) + 1]

        def loss(index: int) -> float:
            age = abs(_position(now) - places[index + 1]) + 1
            return (places[index + 2] - places[index]) / age**0.5

        return row[min((index for index in range(len(row)) if row[index] != now), key=loss)]


def _position(moment: Moment) -> int:
    return moment.tick + moment.applied

"""The library: the built-in patterns, and every runnable file in some folders."""

import logging
import os
import threading
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.circuits.machines import MACHINES, PICTURES
from engine.errors import LifeError, NotInLibraryError
from engine.library import gates
from engine.library.captions import CAPTIONS
from engine.library.catalogue import CLASSICS, Entry, welcome
from engine.library.gallery import STARTERS
from engine.library.sources import golly_collection, read_named, unlisted
from engine.pattern import Pattern
from engine.pictures.stills import thumbnail
from engine.rules import LIFE
from engine.supervisor import report

logger = logging.getLogger(__name__)

GOLLY_CREDIT = (
    "From the pattern collection of Golly, by Andrew Trevorrow, Tomas Rokicki and the Golly Gang, "
    "under the GNU General Public License. Each file's notes credit its makers."
)
_THUMBNAIL = 192, 144
_LONGEST_ABOUT = 200
# Seconds for which Golly's collection waits behind a new server's boards, unless it is asked for.
_UNHURRIED_START = 30


class Listing(Entry, kw_only=True):
    id: str


class Index(msgspec.Struct):
    """`complete` is false while folders are still being read."""

    complete: bool
    patterns: list[Listing]
    credits: dict[str, str]


class _Item(NamedTuple):
    entry: Entry
    load: Callable[[], Pattern]
    thumbnail: bytes


class Library:
    """It fills in the background, so that a large folder does not hold up the server."""

    def __init__(self, folders: str) -> None:
        self.welcome = welcome()
        self._folders = [Path(folder) for folder in folders.split(os.pathsep) if folder]
        self._items: dict[str, _Item] = {}
        self._credits: dict[str, str] = {}
        self._unlisted = unlisted()
        self._built_ins_ready, self._complete = threading.Event(), threading.Event()
        self._is_wanted, self._is_closed = threading.Event(), False
        threading.Thread(None, copy_context().run, "library", [self._fill], daemon=True).start()

    def close(self) -> None:
        """Stop filling."""
        self._is_closed = True
        self._is_wanted.set()

    def index(self) -> Index:
        self._is_wanted.set()
        self._built_ins_ready.wait()
        complete, books = self._complete.is_set(), self._items.copy()
        listings = [
            Listing(id=name, **{field: getattr(entry, field) for field in Entry.__struct_fields__})
            for name, (entry, *_) in books.items()
        ]
        return Index(complete, listings, self._credits.copy())

    def pattern(self, name: str) -> Pattern:
        try:
            return (self._unlisted.get(name) or self._item(name).load)()
        except OSError:
            raise NotInLibraryError(f"the library's file for {name!r} has gone") from None

    def ids_named(self, name: str) -> list[str]:
        self._built_ins_ready.wait()
        listed = [key for key, item in self._items.copy().items() if item.entry.name == name]
        return listed + [key for key, starter in STARTERS.items() if starter.name == name]

    def thumbnail(self, name: str) -> bytes:
        return self._item(name).thumbnail

    def _item(self, name: str) -> _Item:
        while name not in self._items and not self._complete.wait(0.02):
            if self._built_ins_ready.is_set():
                self._is_wanted.set()
            report()
        if name not in self._items:
            raise NotInLibraryError(f"the library has no pattern {name[:100]!r}")
        return self._items[name]

    def _fill(self) -> None:
        try:
            for name, classic in CLASSICS.items():
                self._add(name, classic, classic.pattern, classic.pattern())
            for name, machine in MACHINES.items():
                entry = Entry(name=machine.name, family="machines", about=machine.about)
                picture = (PICTURES / f"{name}.png").read_bytes()
                self._items[name] = _Item(entry, machine.pattern, picture)
            for name, gate in gates.GATES.items():
                identifier = f"gates/{name}/{'1' * len(gate.inputs)}"
                pattern = self.pattern(identifier)
                entry = Entry(name=pattern.name, family="circuits", about=gate.about)
                self._add(identifier, entry, self._unlisted[identifier], pattern)
            self._built_ins_ready.set()
            for folder in self._folders:
                self._add_folder(folder, f"folder/{folder.resolve().name}")
            if golly := golly_collection():
                self._is_wanted.wait(_UNHURRIED_START)
                self._credits["golly"] = GOLLY_CREDIT
                self._add_folder(golly, "golly")
        finally:
            self._built_ins_ready.set()
            self._complete.set()

    def _add(self, name: str, entry: Entry, load: Callable[[], Pattern], pattern: Pattern) -> None:
        self._items[name] = _Item(entry, load, thumbnail(pattern.cells, pattern.rule, *_THUMBNAIL))

    def _add_folder(self, folder: Path, family: str) -> None:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            if self._is_closed:
                return
            relative = path.relative_to(folder)
            name = f"{family}/{relative.as_posix()}"
            try:
                self._add_file(name, path, family)
            except (LifeError, OSError) as error:
                level = logging.DEBUG if family == "golly" else logging.INFO
                logger.log(level, "Left %s out of the library: %s", relative, error)

    def _add_file(self, name: str, path: Path, family: str) -> None:
        pattern, caption = read_named(path), CAPTIONS.get(name)
        entry = Entry(
            name=pattern.name,
            family=family,
            about=caption.words if caption else " ".join(pattern.comments)[:_LONGEST_ABOUT],
            discoverer=pattern.author or None,
            facts={"rule": pattern.rule.full_name} if pattern.rule != LIFE else {},
        )
        self._add(name, entry, partial(read_named, path, caption), pattern)

"""The library: the built-in patterns, and every runnable file in some folders."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextvars import copy_context
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.annotations.phrasebook import recalled
from engine.circuits.machines import PICTURES
from engine.errors import LifeError, NotInLibraryError
from engine.library import gates
from engine.library.captions import CAPTIONS
from engine.library.catalogue import CLASSICS, Classic, Facts, welcome
from engine.library.gallery import STARTERS
from engine.library.machines import MACHINES
from engine.library.naming import called, no_such_pattern
from engine.library.sources import golly_collection, read_named, unlisted
from engine.pattern import Pattern
from engine.pictures.stills import thumbnail
from engine.rules import LIFE
from engine.supervisor import report
from engine.words import t

logger = logging.getLogger(__name__)

GOLLY_CREDIT = t(
    "From the pattern collection of Golly, by Andrew Trevorrow, Tomas Rokicki and the Golly Gang, "
    "under the GNU General Public License. Each file's notes credit its makers."
)
_THUMBNAIL = 192, 144
_LONGEST_ABOUT = 200
# Seconds for which Golly's collection waits behind a new server's boards, unless it is asked for.
_UNHURRIED_START = 30
_BUILT_INS_WAIT = 2  # and for which the atlas does


class Listing(msgspec.Struct, kw_only=True):
    """A pattern of the atlas has a `population` and a size, and a page at `/patterns/ID`.

    It may `also` be of other families. Its `period` is its own, and not that of what it leaves.
    """

    id: str
    name: str
    family: str
    about: str
    discoverer: str | None = None
    year: int | None = None
    facts: Facts = {}
    aliases: list[str] = []
    also: list[str] = []
    period: int | None = None
    population: int | None = None
    width: int | None = None
    height: int | None = None


class Index(msgspec.Struct):
    """`complete` is false while folders are still being read. `titles` are those of families."""

    complete: bool
    patterns: list[Listing]
    credits: dict[str, str]
    titles: dict[str, str] = {}


class _Item(NamedTuple):
    listing: Listing
    load: Callable[[], Pattern]
    thumbnail: bytes | None = None  # the atlas's are drawn when they are first wanted


class Library:
    """It fills in the background, so that a large folder does not hold up the server."""

    def __init__(self, folders: str) -> None:
        self.welcome = welcome()
        self._folders = [Path(folder) for folder in folders.split(os.pathsep) if folder]
        self._items: dict[str, _Item] = {}
        self._credits: dict[str, str] = {}
        self._unlisted = unlisted()
        self._built_ins_ready, self._complete = threading.Event(), threading.Event()
        self._is_asked = threading.Event()  # for anything, where `_is_wanted` is for all
        self._is_wanted, self._is_closed = threading.Event(), False
        threading.Thread(None, copy_context().run, "library", [self._fill], daemon=True).start()

    def close(self) -> None:
        """Stop filling."""
        self._is_closed = True
        self._is_asked.set()
        self._is_wanted.set()

    def index(self) -> Index:
        self._is_wanted.set()
        self._await_built_ins()
        complete, items = self._complete.is_set(), self._items.copy()
        return Index(complete, [item.listing for item in items.values()], self._credits.copy())

    def pattern(self, name: str) -> Pattern:
        try:
            return (self._unlisted.get(name) or self._item(name).load)()
        except OSError:
            raise NotInLibraryError(
                t("the library's file for {name} has gone", name=repr(name))
            ) from None

    def ids_named(self, name: str) -> list[str]:
        self._await_built_ins()
        listed = [key for key, item in self._items.copy().items() if item.listing.name == name]
        return listed + [key for key, starter in STARTERS.items() if starter.name == name]

    def thumbnail(self, name: str) -> bytes:
        item = self._item(name)
        return item.thumbnail or _thumbnail_of_classic(item.listing.id)

    def _await_built_ins(self) -> None:
        self._is_asked.set()
        while not self._built_ins_ready.wait(0.02):
            report()

    def _item(self, name: str) -> _Item:
        self._await_built_ins()
        if name not in self._items and (classic := called(name)):
            return self._items[classic.id]
        while name not in self._items and not self._complete.wait(0.02):
            self._is_wanted.set()
            report()
        if name not in self._items:
            raise NotInLibraryError(no_such_pattern(name, MACHINES))
        return self._items[name]

    def _fill(self) -> None:
        try:
            self._is_asked.wait(_BUILT_INS_WAIT)
            if self._is_closed:
                return
            self._items |= {item.listing.id: item for item in _built_ins()}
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
        listing = Listing(
            id=name,
            name=pattern.name,
            family=family,
            about=recalled(caption.words)
            if caption
            else " ".join(pattern.comments)[:_LONGEST_ABOUT],
            discoverer=pattern.author or None,
            facts={"rule": pattern.rule.full_name} if pattern.rule != LIFE else {},
        )
        load = partial(read_named, path, caption)
        self._items[name] = _Item(listing, load, _thumbnail_of(pattern))


def _built_ins() -> Iterator[_Item]:
    for classic in sorted(CLASSICS.values(), key=lambda one: not one.story):
        yield _Item(_listing_of(classic), classic.pattern)
    for key, machine in MACHINES.items():
        name, about = recalled(machine.name), recalled(machine.about)
        listing = Listing(id=key, name=name, family="machines", about=about)
        yield _Item(listing, machine.pattern, (PICTURES / f"{key}.png").read_bytes())
    for kind, gate in gates.GATES.items():
        all_on = "1" * len(gate.inputs)
        load = partial(gates.build, kind, all_on)
        pattern, about = load(), recalled(gate.about)
        key, name = f"gates/{kind}/{all_on}", recalled(pattern.name)
        listing = Listing(id=key, name=name, family="circuits", about=about)
        yield _Item(listing, load, _thumbnail_of(pattern))


def _listing_of(classic: Classic) -> Listing:
    return Listing(
        id=classic.id,
        name=classic.title,
        family=classic.family,
        about=classic.about,
        discoverer=classic.discoverer,
        year=classic.year,
        facts=classic.facts,
        aliases=classic.aliases,
        also=classic.also,
        period=classic.period,
        population=classic.computed.population,
        width=classic.computed.width,
        height=classic.computed.height,
    )


def _thumbnail_of(pattern: Pattern) -> bytes:
    return thumbnail(pattern.cells, pattern.rule, *_THUMBNAIL)


@cache
def _thumbnail_of_classic(key: str) -> bytes:
    return _thumbnail_of(CLASSICS[key].pattern())

"""Finding the rule file that a name stands for.

The first is taken of: those brought with the pattern or held by the board, those in the folders
that were asked for, ours, and Golly's. A name is compared with a folder's listing, and is never
made into a path.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

from engine.decoding import decoded
from engine.rules.names import NAMES, plainly
from engine.rules.tables import built_in
from engine.rules.tables.rule_file import RuleFile, assemble
from engine.rules.tables.sections import MAX_RULE_FILE, Section, cut_out
from engine.supervisor import setting

GOLLY_FOLDERS = ("/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly")
_LOOKS = ("NAMES", "COLORS", "ICONS")

_brought: ContextVar[tuple[Section, ...]] = ContextVar("brought", default=())
_folders: ContextVar[str] = ContextVar("folders", default="")


def bringing(drafts: Iterable[Section]) -> AbstractContextManager[None]:
    return setting(_brought, (*drafts, *_brought.get()))


def holding(file: RuleFile | None) -> AbstractContextManager[None]:
    """Its name stands for this file, unless a pattern brings another."""
    return bringing([Section(file.text, 1, file.name)] if file else [])


def looking_in(folders: str) -> AbstractContextManager[None]:
    """They are listed as in PATH. If there are none, LIFECAST_RULES has them."""
    return setting(_folders, folders)


def find(name: str) -> RuleFile | None:
    """A file may leave its table to a later one, and its looks to `Family-shared`."""
    drafts = _all(name)
    if not (first := next(drafts, None)):
        return None
    sections = first.sections()
    while "TABLE" not in sections and (later := next(drafts, None)):
        sections |= {kind: part for kind, part in later.sections().items() if kind not in sections}
    family, hyphen, _ = first.rule.rpartition("-")
    if hyphen and (shared := next(_all(f"{family}-shared"), None)):
        looks = shared.sections().items()
        sections |= {kind: part for kind, part in looks if kind in _LOOKS and kind not in sections}
    return assemble(sections)


def nearest_to(name: str) -> str | None:
    """A rule that may have been meant: one that was brought, or one that is spelled much alike."""
    known = {plainly(other): other for other in (*NAMES, *built_in.NAMES)}
    alike = [known[key] for key in get_close_matches(plainly(name), known, 1, cutoff=0.8)]
    return next(iter([*alike, *(draft.rule[:60] for draft in _brought.get())]), None)


def is_built_in(file: RuleFile) -> bool:
    return file.text in built_in.named(file.name)


def _all(name: str) -> Iterator[Section]:
    ours = (draft for text in built_in.named(name) for draft in cut_out(text)[1])
    gollys = _in_folders(name, (Path(folder, "Rules") for folder in GOLLY_FOLDERS))
    return chain(supplied(name), ours, gollys)


def supplied(name: str) -> Iterator[Section]:
    yield from (draft for draft in _brought.get() if draft.rule == name)
    yield from (draft for draft in _brought.get() if plainly(draft.rule) == plainly(name))
    folders = _folders.get() or os.environ.get("LIFECAST_RULES", "")
    yield from _in_folders(name, map(Path, filter(None, folders.split(os.pathsep))))


def _in_folders(name: str, folders: Iterable[Path]) -> Iterator[Section]:
    for folder in folders:
        alike = (path for path in folder.glob("*.rule") if plainly(path.stem) == plainly(name))
        for path in sorted(filter(Path.is_file, alike), key=lambda path: (path.stem != name, path)):
            with path.open("rb") as file:
                yield from cut_out(decoded(file.read(4 * MAX_RULE_FILE)))[1][:1]

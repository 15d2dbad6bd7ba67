"""Where patterns come from, and finding one by name without waiting for a `Library` to fill."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from engine.circuits.machines.wonders import Wonder
from engine.errors import LifeError, NotInLibraryError
from engine.formats import parse, read
from engine.library import gates
from engine.library.captions import Caption
from engine.library.gallery import STARTERS
from engine.library.machines import MACHINES
from engine.library.naming import called, no_such_pattern
from engine.pattern import Pattern
from engine.rules.tables.search import GOLLY_FOLDERS
from engine.words import t

_MAY_BE_AN_ID = re.compile(r"(?!x[spq]\d+_)[\w$][\w ./'’+-]{0,200}")


def unlisted() -> dict[str, Callable[[], Pattern]]:
    """The built-in patterns that are not classics, by their ids."""
    switched = {
        f"gates/{name}/{switches}": partial(gates.build, name, switches)
        for name, gate in gates.GATES.items()
        for switches in map("".join, product("01", repeat=len(gate.inputs)))
    }
    whole = {name: one.pattern for name, one in (STARTERS | MACHINES).items()}
    return {**switched, "gates/signal": gates.signal, **whole}


def golly_collection() -> Path | None:
    return next(filter(Path.is_dir, (Path(folder, "Patterns") for folder in GOLLY_FOLDERS)), None)


def read_named(path: Path, caption: Caption | Wonder | None = None) -> Pattern:
    pattern = caption.on(read(path)) if caption else read(path)
    stem = re.sub(r"(\.[a-z]+)?(\.gz)?$", "", path.name)
    return replace(pattern, name=pattern.name or re.sub("[-_]", " ", stem))


def pattern(source: str | bytes | os.PathLike[str] | Pattern, rule: str | None = None) -> Pattern:
    """A pattern from its name, an apgcode, a file's text or a `Path`, under `rule` if given."""
    match source:
        case Pattern():
            found = source
        case str() if _MAY_BE_AN_ID.fullmatch(source):
            found = _named(source)
        case str() | bytes():
            found = parse(source)
        case os.PathLike():
            found = read(source)
        case _:
            raise TypeError(f"expected a library id, an apgcode or text, not {type(source)}")
    return found if rule is None else found.with_rule(rule)


def _named(name: str) -> Pattern:
    if classic := called(name):
        return classic.pattern()
    known = unlisted() | (_gollys() if name.startswith("golly/") else {})
    if load := known.get(name) or known.get(name.lower().replace(" ", "-")):
        return load()
    try:
        return parse(name)
    except LifeError:
        misplaced = f"the library has no pattern {name!r}: open a file with `read`"
        is_file = os.path.isfile(name)  # noqa: PTH113 - a Path would raise if the name is too long
        problem = misplaced if is_file else no_such_pattern(name, known)
        raise NotInLibraryError(problem) from None


def _gollys() -> dict[str, Callable[[], Pattern]]:
    if not (folder := golly_collection()):
        raise NotInLibraryError(t("Golly's collection is not installed"))
    return {
        f"golly/{path.relative_to(folder).as_posix()}": partial(read_named, path)
        for path in filter(Path.is_file, folder.rglob("*"))
    }

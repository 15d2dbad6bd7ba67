"""Where the library's patterns come from, besides the catalogue: builders and files."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from engine.circuits.machines import MACHINES
from engine.errors import LifeError
from engine.formats import read
from engine.library import gates
from engine.library.captions import Caption
from engine.library.gallery import STARTERS
from engine.pattern import Pattern
from engine.rules.tables.search import GOLLY_FOLDERS


class NotInLibraryError(LifeError):
    pass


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


def read_named(path: Path, caption: Caption | None = None) -> Pattern:
    pattern = caption.on(read(path)) if caption else read(path)
    stem = re.sub(r"(\.[a-z]+)?(\.gz)?$", "", path.name)
    return replace(pattern, name=pattern.name or re.sub("[-_]", " ", stem))

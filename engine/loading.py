"""Compiling, or loading from the cache, the kernels that only some rules need."""

import sys
from importlib import import_module

from engine.rules import Rule
from engine.rules.grids import WALLED
from engine.supervisor import report

_MODULES = [
    f"engine.states.{name}" for name in ("law", "board", "quads", "tree", "mirror", "plane")
]
_FOR_RANGED = [f"engine.ranged.{name}" for name in ("exchange", "step", "advance", "board")]
_FOR_FILES = ["engine.states.listing", "engine.formats.state_writers"]
_FOR_SEARCH = ["engine.search.census"]


def needs_bytes(rule: Rule) -> bool:
    """Whether it is beyond the engines that keep a bit for each cell."""
    grid = rule.grid
    is_plain = not grid or grid.is_plain_torus or (grid.shape == WALLED and grid.is_finite)
    return rule.states > 2 or rule.file is not None or not is_plain


def prepare(rule: Rule) -> None:
    """Do now, reporting progress, any compiling that running this rule would stop for."""
    if rule.ranged:
        _load(_FOR_RANGED)
    elif needs_bytes(rule):
        _load(_MODULES)


def prepare_everything() -> None:
    _load(_MODULES + _FOR_RANGED + _FOR_FILES + _FOR_SEARCH)


def _load(modules: list[str]) -> None:
    for done, name in enumerate(modules):
        if name not in sys.modules:
            report(done / len(modules))
        import_module(name)

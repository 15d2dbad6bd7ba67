"""The functions that take a pattern by its name, its text or a link to it."""

import math
import os
from typing import TypeAlias

from engine import analysis, library, links
from engine.analysis import GENERATIONS, Appearance
from engine.pattern import Pattern, require_pattern

Source: TypeAlias = str | bytes | os.PathLike[str] | Pattern


def pattern(source: Source, rule: str | None = None) -> Pattern:
    """A pattern from a name, an apgcode, a link, a file's text or a `Path`, under any `rule`."""
    linked = links.linked(source) if isinstance(source, str | bytes) else None
    return library.pattern(linked or source, rule)


def first_appearance(
    board: Pattern, sought: Source, generations: int = GENERATIONS, seconds: float = math.inf
) -> Appearance:
    """When an object first stands clear in the board's run, in any phase and orientation."""
    return analysis.first_appearance(require_pattern(board), pattern(sought), generations, seconds)

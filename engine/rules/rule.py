"""`Rule`: what cells become, and on which grid."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NoReturn

from engine.errors import LifeError, LimitError
from engine.geometry import PLANE, Rect
from engine.rules import generations, grids, lifelike, marks, ranged
from engine.rules.grids import Grid
from engine.rules.names import disambiguated, spelled_out
from engine.rules.ranged import Ranged
from engine.rules.tables import search
from engine.rules.tables.rule_file import RuleFile
from engine.rules.tables.sections import cut_out
from engine.words import t, tn

_LONGEST_RULE = 500


@dataclass(frozen=True)
class Rule:
    """`str(rule)` is the canonical name of what lives by it. `full_name` adds any marks."""

    name: str
    table: bytes = field(repr=False)  # whether the centre of each 3×3 block is alive next
    neighbours: int = field(repr=False)
    states: int = 2
    marks: str = ""  # History or Super
    grid: Grid | None = None
    # Either of these takes the place of `table`, which is then empty.
    ranged: Ranged | None = field(default=None, repr=False)
    file: RuleFile | None = None

    def __post_init__(self) -> None:
        if self.file and 0 not in self.file.lookup.calm and not self.is_finite:
            raise LifeError(
                t(
                    "empty space does not stay empty under {rule}, so it needs a bounded grid, "
                    "as in {rule}:T100,100",
                    rule=self.name,
                )
            )

    @staticmethod
    def parse(text: str) -> Rule:
        """A name and a grid, either of which may be left out if a `.rule` file's text follows."""
        text, files = cut_out(text)
        _require_short(text.strip())
        name, _, suffix = "".join(disambiguated(text).split()).partition(":")
        name = files[0].rule if files and not name else name
        with search.bringing(files):
            if _is_overridden(name) or not (rule := _of_a_family(name)):
                return Rule.of(search.find(name) or _refuse(name), suffix)
        rule = rule.on(rule.ranged.parse_grid(suffix) if rule.ranged else grids.parse(suffix))
        _require_short(str(rule))  # or it could be stored, and never read again
        return rule

    @staticmethod
    def of(file: RuleFile, grid: str) -> Rule:
        return Rule(file.name, b"", 0, file.lookup.states, grid=grids.parse(grid), file=file)

    @property
    def full_name(self) -> str:
        if not self.marks:
            return str(self)
        name = "Life" if self.name == LIFE.name else lifelike.for_many_states(self.name)
        return str(replace(self, name=name + self.marks))

    @property
    def world(self) -> Rect:
        """Everywhere that a cell may be."""
        return self.grid.rect if self.grid else PLANE

    @property
    def is_finite(self) -> bool:
        return self.grid is not None and self.grid.is_finite

    @property
    def has_table_without_b0(self) -> bool:
        """Whether each 3×3 block decides its centre's fate, and an empty one stays empty."""
        return bool(self.table and not self.table[0])

    @property
    def strobes(self) -> bool:
        """Whether empty space comes alive and then dies again, as under B0 without S8."""
        if self.ranged:
            return self.ranged.strobes
        return bool(self.table and self.table[0] and not self.table[-1])

    @property
    def reach(self) -> int:
        """How many cells away a neighbour can be."""
        return self.ranged.neighbourhood.reach if self.ranged else 1

    @property
    def is_triangular(self) -> bool:
        """If so, a pattern does something else when it is moved by an odd number of cells."""
        return self.ranged is not None and self.ranged.neighbourhood.is_triangular

    @property
    def is_life(self) -> bool:
        """On whatever grid, and under whatever marks."""
        return self.table == LIFE.table and self.unmarked().states == 2

    def on(self, grid: Grid | None) -> Rule:
        return replace(self, grid=grid)

    def marked(self, layer: str) -> Rule:
        if not layer:
            return self.unmarked()
        if not self.table or self.unmarked().states > 2 or generations.parse(self.name):
            raise LifeError(
                t(
                    "{layer} goes only with a two-state rule such as B3/S23, not {rule}",
                    layer=layer,
                    rule=self.name,
                )
            )
        return replace(self, states=marks.STATES[layer], marks=layer)

    def unmarked(self) -> Rule:
        return replace(self, states=2, marks="") if self.marks else self

    def __str__(self) -> str:
        return f"{self.name}:{self.grid}" if self.grid else self.name


def _require_short(text: str) -> None:
    longest = ranged.LONGEST_RULE if ranged.recognises(text) else _LONGEST_RULE
    if len(text) > longest:
        raise LimitError(
            tn(
                "a rule may have at most {count} character",
                "a rule may have at most {count} characters",
                longest,
            )
        )


def _is_overridden(name: str) -> bool:
    """Someone's own file comes before a name such as Maze, but never before a true spelling."""
    with suppress(LifeError):
        if spelled_out(name) in (name, "B3/S23") and _of_a_family(name):
            return False
    return any(search.supplied(name))


@lru_cache(maxsize=256)
def _of_a_family(name: str) -> Rule | None:
    marked = re.fullmatch(r"(?i)(.+)(history|super)", name)
    base, layer = (marked[1], marked[2].capitalize()) if marked else (name, "")
    base = spelled_out(lifelike.for_many_states(base) if layer else base)
    if dying := generations.parse(base):
        return Rule(*dying[0], states=dying[1]).marked(layer)
    if two_states := lifelike.parse(base):
        return Rule(*two_states).marked(layer)
    if wide := ranged.parse(base):
        return Rule(wide.name, b"", 0, wide.states, ranged=wide).marked(layer)
    return None


def _refuse(name: str) -> NoReturn:
    if near := search.nearest_to(name):
        raise LifeError(
            t(
                "unsupported rule {name} (did you mean {guess}?): no rule file has that name. "
                "Paste its @RULE text after the pattern, open its .rule file first, or give its "
                "folder in --rules or LIFECAST_RULES",
                name=repr(name),
                guess=near,
            )
        )
    raise LifeError(
        t(
            "unsupported rule {name}: no rule file has that name. "
            "Paste its @RULE text after the pattern, open its .rule file first, or give its "
            "folder in --rules or LIFECAST_RULES",
            name=repr(name),
        )
    )


LIFE = Rule.parse("B3/S23")

"""Edits: commands with nothing left to chance, so that replaying one gives the same cells.

Each changes its universe in one call, so one that fails has changed nothing.
These are a stored format: see docs/contributing/storage.md before changing them.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import msgspec
import numpy as np

from app.history import rulebook
from engine.annotations import Switch
from engine.cells import (
    NOTHING,
    Cells,
    Mode,
    View,
    converted,
    from_listed,
    laid,
    put_in_state,
    soup,
    transformed,
    union,
)
from engine.circuits import throw
from engine.geometry import Rect, Transform, enclosing
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease
from engine.universes import Universe, open_universe

_SORTING_COPIES = 6
_NOWHERE = Rect(0, 0, 0, 0)


class _Edit(msgspec.Struct, tag=str.lower, frozen=True):
    pass


class Fill(_Edit, frozen=True, omit_defaults=True):
    area: Rect
    density: float
    seed: int
    states: int = 2

    def apply(self, universe: Universe) -> Universe:
        universe.paint(self.cells(), dead=universe.view().cells().cropped(self.area))
        return universe

    def cells(self) -> Cells:
        return soup(self.area, self.density, self.seed, self.states)


class Start(_Edit, frozen=True, omit_defaults=True):
    """The beginning of a run. It depends on nothing before it."""

    rule: str
    generation: int = 0
    content: bytes | Fill | None = None
    file: str = ""  # any rule file's text. In storage, its hash stands here.

    @classmethod
    def under(cls, rule: Rule, generation: int = 0, content: bytes | Fill | None = None) -> "Start":
        return cls(rule.full_name, generation, content, rulebook.text_of(rule))

    @classmethod
    def of(cls, pattern: Pattern) -> "Start":
        return cls.under(pattern.rule, pattern.generation, pattern.cells.to_bytes())

    def apply(self, universe: Universe | None) -> Universe:
        cells = NOTHING
        if isinstance(self.content, Fill):
            cells = self.content.cells()
        elif self.content:
            cells = Cells.from_bytes(self.content)
        return holding(universe, rule_of(self), self.generation, cells)


class Paint(_Edit, frozen=True, omit_defaults=True):
    points: bytes  # x and y, as little-endian int64
    alive: bool
    state: int = 1  # if alive

    def apply(self, universe: Universe) -> Universe:
        cells = Cells.from_points(np.frombuffer(self.points, "<i8"))
        universe.paint(
            *((put_in_state(cells, self.state), NOTHING) if self.alive else (NOTHING, cells))
        )
        return universe


class Stamp(_Edit, frozen=True, omit_defaults=True):
    cells: bytes
    mode: Mode = "or"
    box: Rect | None = None  # what a mode acts on, if that is more than the cells' bounds
    lifted: Rect | None = None  # an area that is emptied first
    outside: bool = False  # or rather, all but that

    def apply(self, universe: Universe) -> Universe:
        piece = Cells.from_bytes(self.cells)
        if self.mode == "or" and not self.lifted:
            universe.paint(piece)
            return universe
        board = universe.view().cells()
        inside = board.cropped(self.lifted) if self.lifted else NOTHING
        gone = board.painted(inside, False) if self.outside else inside
        box = enclosing([self.box, piece.bounds]) or _NOWHERE
        beneath = NOTHING if self.mode == "or" else board.cropped(box).painted(gone, False)
        alive, dead = laid(piece, beneath, universe.rule, self.mode)
        universe.paint(alive, dead=gone.painted(dead, True))
        return universe


class Erase(_Edit, frozen=True):
    area: Rect
    outside: bool = False

    def apply(self, universe: Universe) -> Universe:
        inside = universe.view().cells().cropped(self.area)
        if self.outside:
            universe.restore(inside, universe.generation)
        else:
            universe.paint(dead=inside)
        return universe


class Move(_Edit, frozen=True, omit_defaults=True):
    area: Rect
    x: int
    y: int
    turns: int
    flip: bool
    states: tuple[int, ...] = ()  # what each becomes

    def apply(self, universe: Universe) -> Universe:
        lifted = universe.view().cells().cropped(self.area)
        transform = Transform.placing(self.area, self.x, self.y, self.turns, self.flip)
        universe.paint(transformed(lifted, transform, self.states), dead=lifted)
        return universe


class Throw(_Edit, frozen=True):
    """Each switch ends up on or off as it says, whichever it was."""

    switches: tuple[tuple[Switch, bool], ...]

    def apply(self, universe: Universe) -> Universe:
        cells = universe.view().cells()
        changes = union(throw(switch, cells, on) for switch, on in self.switches)
        beneath = cells.cropped(changes.bounds or _NOWHERE)
        universe.paint(*laid(changes, beneath, universe.rule, "xor"))
        return universe


class Stray(NamedTuple):
    """Cells that have wrapped round a torus, and the move that rejoins them to their objects."""

    places: bytes
    dx: int
    dy: int


class Rerule(_Edit, frozen=True, omit_defaults=True):
    rule: str
    strays: tuple[Stray, ...] = ()
    file: str = ""  # as in `Start`
    shift: tuple[int, int] = (0, 0)  # which the notes make too

    def apply(self, universe: Universe) -> Universe:
        rule = rule_of(self)
        cells = converted(rejoined(universe.view().cells(), self.strays), universe.rule, rule)
        cells = cells.moved(*self.shift)
        cells = transformed(cells, Transform.into(rule.world, cells.bounds))
        return holding(universe, rule, universe.generation, cells)


def rejoined(cells: Cells, strays: Sequence[Stray]) -> Cells:
    for places, dx, dy in strays:
        rest = cells.painted(Cells.from_bytes(places), alive=False)
        cells = rest.painted(cells.painted(rest, alive=False).moved(dx, dy), alive=True)
    return cells


Edit: TypeAlias = Start | Paint | Stamp | Erase | Move | Throw | Fill | Rerule


def rule_of(edit: Start | Rerule) -> Rule:
    return rulebook.rule_from(edit.rule, edit.file)


def encoded(edit: Edit) -> bytes:
    if isinstance(edit, Start | Rerule):
        edit = msgspec.structs.replace(edit, file=rulebook.hash_of(edit.file))
    return msgspec.msgpack.encode(edit)


def paint_all(strokes: Sequence[Paint], universe: Universe) -> None:
    """The same as applying each in turn: the last stroke over a cell decides it."""
    sizes = [len(stroke.points) for stroke in strokes]
    with Lease(_SORTING_COPIES * sum(sizes)):
        points = np.frombuffer(b"".join(stroke.points for stroke in strokes), "<i8").reshape(-1, 2)
        each = np.array([stroke.alive * stroke.state for stroke in strokes], np.uint8)
        states = np.repeat(each, np.array(sizes) // 16)
        order = np.lexsort(points.T)  # stable, so a cell's strokes stay in order
        points, states = points[order], states[order]
        is_last = np.ones(len(points), np.bool_)
        is_last[:-1] = (points[:-1] != points[1:]).any(axis=1)
        drawn = from_listed(points[is_last], states[is_last])
        erased = Cells.from_points(points[is_last & (states == 0)])
    universe.paint(drawn, dead=erased)


def holding(universe: Universe | None, rule: Rule, generation: int, cells: View) -> Universe:
    """A universe that holds these cells: the same one if possible, for what it remembers."""
    if universe is None or universe.rule != rule:
        universe = open_universe(Pattern(NOTHING, rule))
    universe.restore(cells, generation)
    return universe

"""`Pattern`: cells, the rule they live by, and what people wrote about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from operator import index
from os import PathLike
from typing import IO, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.annotations.annotations import Annotations, Selection
from engine.cells import algebra, matching
from engine.cells.algebra import carried_over, counted, no_such_state
from engine.cells.cells import NOTHING, Cells, union
from engine.cells.matching import Match
from engine.cells.states import from_states, to_states
from engine.errors import LifeError
from engine.geometry import Rect, Transform, centred
from engine.lazy import lazy
from engine.rules import LIFE, Rule, states_after
from engine.words import t


@dataclass(frozen=True)
class Pattern:
    """An immutable board. Make one with `lifecast.pattern`, `read`, `parse` or `from_array`."""

    cells: Cells = NOTHING
    rule: Rule = LIFE
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    # What a reader had to change or leave out, for the person who brought the file.
    notices: tuple[str, ...] = ()
    annotations: Annotations = field(default_factory=Annotations)

    @classmethod
    def from_array(
        cls, array: ArrayLike, rule: str = "B3/S23", origin: tuple[int, int] | None = None
    ) -> Pattern:
        """Non-zero entries of `array[y, x]` are alive, or are states if the rule has over two.

        `origin` is where `array[0, 0]` goes. By default that is (0, 0) on the plane, and an array
        is centred on a bounded grid.
        """
        numbers, parsed = np.asarray(array), Rule.parse(rule)
        if numbers.ndim != 2 or numbers.dtype.kind not in "biuf":
            raise LifeError("cells must be a two-dimensional array of numbers or booleans")
        height, width = numbers.shape
        x, y = origin or (centred(width, height)[:2] if parsed.grid else (0, 0))
        if parsed.states == 2:
            cells = Cells.from_array(numbers != 0, int(x), int(y))
        elif (is_state := np.isin(numbers, range(parsed.states))).all():
            cells = from_states(numbers.astype(np.uint8), int(x), int(y))
        else:
            raise LifeError(no_such_state(numbers[~is_state][0], parsed))
        if not parsed.world.contains(cells.bounds):
            raise LifeError(
                f"the {width}×{height} array has live cells outside the {parsed.grid} grid"
            )
        return cls(cells, parsed)

    @classmethod
    def from_text(
        cls,
        text: str,
        height: int = 16,
        *,
        rule: str = "B3/S23",
        font: str | PathLike[str] | None = None,
    ) -> Pattern:
        """Words that are `height` cells high in all, in a bold font or from a `font` file."""
        from engine.stencils.words import cells_of_text

        return cls.from_array(cells_of_text(text, height, font), rule)

    @classmethod
    def from_image(
        cls,
        path: str | PathLike[str] | IO[bytes],
        width: int = 128,
        *,
        rule: str = "B3/S23",
        threshold: float = 0.5,
        dither: bool = False,
        invert: bool = False,
    ) -> Pattern:
        """A picture, `width` cells wide. Dark is alive, and transparent is dead."""
        from engine.stencils.pictures import cells_of_picture

        return cls.from_array(cells_of_picture(path, width, threshold, dither, invert), rule)

    @lazy
    def counted(self) -> Cells:
        """The cells that make up the population: all but those that are only marked."""
        return counted(self.cells, self.rule)

    @property
    def population(self) -> int:
        return self.counted.population

    @property
    def bounds(self) -> Rect | None:
        """(x, y, width, height) around the live cells, or None if there are none."""
        return self.counted.bounds

    def to_array(self, area: tuple[int, int, int, int] | None = None) -> NDArray[np.bool_]:
        """`array[y, x]` for an area (x, y, width, height): by default the grid, or the bounds."""
        rect = self._rect_of(area, self.bounds)
        return self.counted.to_array(rect) if rect else np.zeros((0, 0), np.bool_)

    def to_states(self, area: tuple[int, int, int, int] | None = None) -> NDArray[np.uint8]:
        """The same with each cell's state. By default it takes in any marks too."""
        rect = self._rect_of(area, self.cells.bounds)
        return to_states(self.cells, rect) if rect else np.zeros((0, 0), np.uint8)

    def to_points(self) -> NDArray[np.int64]:
        """One row (x, y) for each live cell, in reading order."""
        return self.counted.points()

    def with_rule(self, rule: str | Rule) -> Pattern:
        """The same cells under another rule, centred if that is what it takes to fit its grid."""
        rule = Rule.parse(rule) if isinstance(rule, str) else rule
        cells = carried_over(self.cells, self.rule, rule)
        centring = Transform.into(rule.world, box := cells.bounds)
        if box and not rule.world.contains(centring.rect(box)):
            raise LifeError(
                t(
                    "the pattern is {width}×{height} cells, too large for the {grid} grid",
                    width=box.width,
                    height=box.height,
                    grid=rule.grid,
                )
            )
        return replace(self, cells=cells, rule=rule).transformed(centring)

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined(other, algebra.either)

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined(other, algebra.both)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined(other, algebra.only_ours)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined(other, algebra.only_one)

    def same_cells(self, other: Pattern) -> bool:
        """Whether it has the same states in the same places. Nothing else is compared."""
        return self.cells == require_pattern(other).cells

    def transformed(self, transform: Transform) -> Pattern:
        """Its cells, their states, its labels and viewpoints and its console, as one thing."""
        if transform == Transform():
            return self
        cells = algebra.transformed(self.cells, transform, states_after(self.rule, *transform[2:]))
        return self._placed(cells, self.annotations.transformed(transform))

    def moved(self, dx: int, dy: int) -> Pattern:
        """So many cells to the right, and down."""
        return self.transformed(Transform(index(dx), index(dy)))

    def at(self, x: int, y: int) -> Pattern:
        """Moved so that its `bounds` start at (x, y)."""
        return self.moved(index(x) - box.x, index(y) - box.y) if (box := self.bounds) else self

    def turned(self, quarter_turns: int = 1) -> Pattern:
        """Clockwise, about the cell (0, 0) or the middle of a bounded grid."""
        return self.transformed(
            Transform.about_middle(self.rule.world, index(quarter_turns), False)
        )

    def flipped(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """With left and right exchanged, or for "y" top and bottom, about the same middle."""
        if axis not in ("x", "y"):
            raise LifeError(f'the axis to flip must be "x" or "y", not {axis!r}')
        return self.transformed(Transform.about_middle(self.rule.world, 2 * (axis == "y"), True))

    def cropped(self, area: tuple[int, int, int, int]) -> Pattern:
        """The cells and annotations within (x, y, width, height), where they are."""
        annotations = self.annotations.cropped(Selection(rect := _rect(area), self.generation))
        return replace(self, cells=self.cells.cropped(rect), annotations=annotations)

    def find(
        self, other: Pattern, margin: int = 1, turning: bool = False, any_phase: bool = False
    ) -> list[Match]:
        """The top left (x, y) of each copy of `other` that has `margin` empty cells around it.

        With `turning` a copy may be turned or flipped, and with `any_phase` it may be at any point
        of its period. Each match says which, in its `phase`, `turns` and `flipped`.
        """
        found: dict[tuple[int, int], Match] = {}
        for phase, way, _, places in self._occurrences(other, margin, turning, any_phase):
            for x, y in places.points().tolist():
                found.setdefault((y, x), Match.at(x, y, phase, way))
        return [found[place] for place in sorted(found)]

    def matches(
        self, other: Pattern, margin: int = 1, turning: bool = False, any_phase: bool = False
    ) -> Pattern:
        """A cell at each place that `find` would list, however many there are."""
        occurrences = self._occurrences(other, margin, turning, any_phase)
        return Pattern(union(places for *_, places in occurrences), self.rule)

    def replaced(
        self, old: Pattern, new: Pattern, margin: int = 1, turning: bool = False
    ) -> Pattern:
        """Each copy of `old` gives way to `new`, which lies to it as `new` lies to `old`."""
        algebra.require_same_rule(self.rule.on(None), require_pattern(new).rule.on(None))
        gone = come = NOTHING
        for _, way, before, places in self._occurrences(old, margin, turning, any_phase=False):
            x, y, *_ = before.bounds or (0, 0)
            after = algebra.transformed(new.cells, way, states_after(self.rule, *way[2:]))
            gone = gone.painted(matching.stamped(before.occupied.moved(-x, -y), places), True)
            come = come.painted(matching.stamped(after.moved(-x, -y), places), True)
        cells = algebra.either(self.cells.painted(gone, False), come, self.rule)
        return self._placed(cells, self.annotations)

    def objects(self) -> list[Pattern]:
        """The separate objects, where they lie. What has not settled comes in clumps."""
        from engine.analysis.forms import objects_in  # which is built on this module

        return objects_in(self)

    def canonical(self) -> Pattern:
        """One form for all its positions, orientations and, if it repeats, phases."""
        from engine.analysis.forms import canonical

        return canonical(self)

    def rewound(self, generations: int = 1) -> Pattern:
        """As it was so many generations ago, if it is a spaceship or other objects that repeat."""
        from engine.analysis.forms import rewound

        return rewound(self, index(generations))

    def _occurrences(
        self, other: Pattern, margin: int, turning: bool, any_phase: bool
    ) -> Iterator[tuple[int, Transform, Cells, Cells]]:
        """For each different form of `other`: its phase, orientation, cells and places."""
        from engine.analysis.forms import phases_of

        algebra.require_same_rule(self.rule.on(None), require_pattern(other).rule.on(None))
        board = self.counted if self.rule.marks else self.cells
        seen = set[Cells]()
        for phase, one in enumerate(phases_of(other) if any_phase else [other]):
            sought = one.counted if self.rule.marks else one.cells
            for flip, turns in (divmod(way, 4) for way in range(8 if turning else 1)):
                way = Transform(0, 0, turns, bool(flip))
                shape = algebra.transformed(sought, way, states_after(self.rule, *way[2:]))
                if (form := shape.at(0, 0)) not in seen:
                    seen.add(form)
                    yield phase, way, shape, matching.places_of(form, board, index(margin))

    def _combined(self, other: Pattern, how: Callable[[Cells, Cells, Rule], Cells]) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        algebra.require_same_rule(self.rule, other.rule)
        if self.rule.strobes and (self.generation - other.generation) % 2:
            raise LifeError(
                f"under {self.rule} the background flashes, so an odd generation cannot be "
                "combined with an even one"
            )
        cells = how(self.cells, other.cells, self.rule)
        return Pattern(cells, self.rule, self.generation, annotations=self.annotations)

    def _placed(self, cells: Cells, annotations: Annotations) -> Pattern:
        if not self.rule.world.contains(cells.bounds):
            raise LifeError(t("that would put cells outside the {grid} grid", grid=self.rule.grid))
        return replace(self, cells=cells, annotations=annotations)

    def _repr_png_(self) -> bytes:
        from engine.pictures.stills import thumbnail  # which is built on this module

        return thumbnail(self.cells, self.rule, 480, 320)

    def _rect_of(self, area: tuple[int, int, int, int] | None, bounds: Rect | None) -> Rect | None:
        return _rect(area) if area else self.rule.world if self.rule.is_finite else bounds


def require_pattern(given: object) -> Pattern:
    if not isinstance(given, Pattern):
        raise TypeError(
            f"expected a Pattern, not {type(given).__name__}: make one with `lifecast.pattern`"
        )
    return given


def _rect(area: tuple[int, int, int, int]) -> Rect:
    rect = Rect(*map(int, area))
    if min(rect.width, rect.height) < 1:
        raise LifeError(t("an area needs a width and a height of at least 1"))
    return rect

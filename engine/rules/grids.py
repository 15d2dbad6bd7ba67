"""Bounded grids, such as `T64,48`, and how their edges are joined."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import LifeError, LimitError
from engine.geometry import PLANE, Rect, centred
from engine.limits import MAX_GRID_SIDE
from engine.words import t, tn

WALLED, TORUS, KLEIN_BOTTLE, CROSS_SURFACE, SPHERE = "PTKCS"
_SIDE = r"([0-9]*)(\*?)([-+][0-9]*)?"


class Edges(NamedTuple):
    """Two opposite edges: their length, or 0 if they are endless, and how they meet."""

    length: int
    twisted: bool = False
    shift: int = 0

    def __str__(self) -> str:
        return f"{self.length}{'*' * self.twisted}{f'{self.shift:+}' if self.shift else ''}"


class Grid(NamedTuple):
    shape: str
    across: Edges  # the top and the bottom
    down: Edges

    @property
    def width(self) -> int:
        return self.across.length

    @property
    def height(self) -> int:
        return self.down.length

    @property
    def is_finite(self) -> bool:
        return bool(self.width and self.height)

    @property
    def is_plain_torus(self) -> bool:
        return self.shape == TORUS and self.is_finite and not (self.across.shift or self.down.shift)

    @property
    def rect(self) -> Rect:
        return self.within(PLANE)

    def within(self, reach: Rect) -> Rect:
        """The grid, as far as `reach` goes in any direction in which it is endless."""
        box = centred(self.width, self.height)
        x, width = (box.x, box.width) if self.width else (reach.x, reach.width)
        y, height = (box.y, box.height) if self.height else (reach.y, reach.height)
        return Rect(x, y, width, height)

    def joins(self, width: int, height: int) -> NDArray[np.int64]:
        """Rows (x, y, source x, source y), for each cell just outside that is also one inside.

        They count from the top left of a part of the grid that has this size.
        """
        columns, rows = np.arange(-1, width + 1), np.arange(height)
        x = np.concatenate([columns, columns, np.full(height, -1), np.full(height, width)])
        y = np.concatenate([np.full(width + 2, -1), np.full(width + 2, height), rows, rows])
        laps_x, laps_y = x // width, y // height
        if self.shape == SPHERE:
            source_x, source_y = y.clip(0, width - 1), x.clip(0, height - 1)
            is_corner = (laps_x != 0) & (laps_y != 0)
            source_x[is_corner], source_y[is_corner] = source_y[is_corner], source_x[is_corner]
        else:
            twists = self.shape == CROSS_SURFACE
            source_x = _carried(x, laps_y, self.across, twists) % width
            source_y = _carried(y, laps_x, self.down, twists) % height
        is_open = ((laps_x != 0) & (self.width == 0)) | ((laps_y != 0) & (self.height == 0))
        return np.stack([x, y, source_x, source_y], axis=1)[~is_open & (self.shape != WALLED)]

    def __str__(self) -> str:
        return (
            f"S{self.width}" if self.shape == SPHERE else f"{self.shape}{self.across},{self.down}"
        )


def _carried(
    along: NDArray[np.int64], laps: NDArray[np.int64], edges: Edges, twists: bool
) -> NDArray[np.int64]:
    """Where a position along some edges comes out after crossing them."""
    if twists or edges.twisted:
        return np.where(laps, -1 - along - edges.shift, along)
    return along + laps * edges.shift


def parse(suffix: str) -> Grid | None:
    """None for the infinite plane."""
    text = suffix.upper()
    if re.fullmatch("[TPKCS]?", text):
        return None
    if not (match := re.fullmatch(f"([TPKCS]){_SIDE}(?:,{_SIDE})?", text)):
        raise LifeError(
            t("bad grid {grid}: write T64,48 for a torus or P64,48 for walls", grid=repr(suffix))
        )
    shape, across = match[1], _edges(*match.group(2, 3, 4))
    down = _edges(*match.group(5, 6, 7)) if match[5] else Edges(across.length)
    if shape == KLEIN_BOTTLE and not (across.twisted or down.shift):
        down = down._replace(twisted=True)
    grid = Grid(shape, across, down)
    if problem := _problem_with(grid):
        raise LifeError(t("bad grid {grid}: {problem}", grid=repr(suffix), problem=problem))
    if max(grid.width, grid.height) > MAX_GRID_SIDE:
        raise LimitError(
            tn(
                "grid {grid} is too large: a side may be {count} cell",
                "grid {grid} is too large: a side may be {count} cells",
                MAX_GRID_SIDE,
                grid=repr(suffix),
            )
        )
    return Grid(shape, _settled(across), _settled(down)) if grid.width or grid.height else None


def _edges(length: str, twist: str, shift: str | None) -> Edges:
    return Edges(int(length or 0), bool(twist), int(shift) if shift and shift[1:] else 0)


def _problem_with(grid: Grid) -> str | None:
    shape, both = grid.shape, (grid.across, grid.down)
    twists, shifted = sum(one.twisted for one in both), [one for one in both if one.shift]
    problems = {
        t("only a torus or a walled grid can be infinite one way"): (
            shape not in (TORUS, WALLED) and not grid.is_finite
        ),
        t("a sphere is square"): shape == SPHERE and grid.width != grid.height,
        t("a Klein bottle, and nothing else, has one twist"): twists != (shape == KLEIN_BOTTLE),
        t("only one pair of edges can be shifted"): len(shifted) == len(both),
        t("an infinite grid cannot be shifted"): shifted and not grid.is_finite,
        t("only a torus's edges, or twisted ones, can be shifted"): (
            shape != TORUS and not all(one.twisted for one in shifted)
        ),
    }
    return next((problem for problem, applies in problems.items() if applies), None)


def _settled(edges: Edges) -> Edges:
    """As in Golly, any shift of twisted edges counts as 1 if their length is even, or else 0."""
    shift = edges.shift and abs(edges.shift) % edges.length * (1 if edges.shift > 0 else -1)
    if edges.twisted:
        shift = int(shift != 0 and edges.length % 2 == 0)
    return edges._replace(shift=shift)

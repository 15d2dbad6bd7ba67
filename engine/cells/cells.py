"""`Cells`: an immutable set of cells, however many and however far apart.

A cell is in state 1 unless `planes` say more: each holds the cells for which one bit of the state
less one is set. So two-state cells have no planes, and are valid under any rule.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.cells.bitmap import TILE_LEVEL, Bitmap, blank, cells_of, cut, pack, unpack
from engine.cells.quadtree import storing
from engine.cells.quadtree.arena import Arena
from engine.cells.quadtree.edit import crop, paint, shift
from engine.cells.quadtree.measure import measure
from engine.cells.quadtree.nodes import LEVEL, ROOT_LEVEL, Store, level_of
from engine.cells.quadtree.render import render
from engine.cells.quadtree.words import (
    BITS,
    ROOT_CORNER,
    Words,
    X,
    Y,
    build,
    list_words,
    make_tiles,
    patches,
)
from engine.errors import LimitError
from engine.geometry import PLANE, Rect
from engine.lazy import lazy
from engine.limits import MAX_ARRAY_CELLS, MAX_POINTS, MAX_WORDS
from engine.supervisor import Lease, empty, gather
from engine.words import t, tn

_WORDS_AT_ONCE = 2**10


def require_on_plane(rect: Rect | None) -> None:
    if not PLANE.contains(rect):
        raise LimitError(t("the pattern passes the edge of the plane: coordinates end at ±2^62"))


class Cells:
    planes: tuple[Cells, ...] = ()

    def __init__(self, store: Store, root: int) -> None:
        # One attribute, so that a universe can move the tree while another thread reads it.
        self.tree = store, root

    @classmethod
    def from_words(cls, words: Words) -> Cells:
        arena, root, scratch = Arena(), 0, np.empty(128, np.uint32)
        for patch in patches(words):  # since a kernel starts again whenever the store grows
            built = arena.run(build, patch, False, ROOT_LEVEL, scratch)
            root = arena.run(paint, root, built, ROOT_LEVEL, True)
        return cls(arena.store, root)

    @classmethod
    def from_points(cls, points: ArrayLike) -> Cells:
        x, y = np.asarray(points, np.int64).reshape(-1, 2).T
        words = empty((len(x), 3), np.int64)
        np.bitwise_and(x, -64, out=words[:, X])
        np.left_shift(1, np.bitwise_and(x, 63, out=words[:, BITS]), out=words[:, BITS])
        words[:, Y] = y
        return cls.from_words(words)

    @classmethod
    def from_bitmap(cls, bitmap: Bitmap, covers: Rect) -> Cells:
        tiles = covers.coarsened(TILE_LEVEL)
        aligned = cells_of(tiles)
        bitmap = cut(bitmap, covers, aligned)
        arena, made = Arena(), empty((tiles.area, 3), np.int64)
        count = arena.run(make_tiles, bitmap, aligned.x, aligned.y, made)
        root = arena.run(build, made[:count], True, ROOT_LEVEL, np.empty(0, np.uint32))
        return cls(arena.store, root)

    @classmethod
    def from_array(cls, array: NDArray[np.bool_], x: int = 0, y: int = 0) -> Cells:
        rect = Rect(x, y, array.shape[1], array.shape[0])
        if not rect.area:
            return NOTHING
        require_on_plane(rect)
        return cls.from_bitmap(pack(array), rect)

    @classmethod
    def from_bytes(cls, data: bytes) -> Cells:
        """Read what `to_bytes` wrote. zlib's checksum guards the node numbers from damage."""
        occupied, *planes = (cls(*tree) for tree in storing.trees_in(data))
        return occupied.with_planes(planes)

    def to_bytes(self) -> bytes:
        """A stored format: see docs/contributing/storage.md before changing it."""
        with Lease() as lease:
            trees = (plane.compact().tree for plane in (self.occupied, *self.planes))
            return gather(chain.from_iterable(map(storing.deflated, trees)), lease)

    @property
    def occupied(self) -> Cells:
        """The same cells, all in state 1."""
        return Cells(*self.tree) if self.planes else self

    def with_planes(self, planes: Iterable[Cells]) -> Cells:
        kept = list(planes)
        while kept and not kept[-1]:
            kept.pop()
        if not kept:
            return self.occupied
        cells = Cells(*self.tree)
        cells.planes = tuple(kept)
        return cells

    @lazy
    def _summary(self) -> tuple[int, Rect | None]:
        return measure(*self.tree)

    @property
    def population(self) -> int:
        return self._summary[0]

    @property
    def bounds(self) -> Rect | None:
        return self._summary[1]

    @property
    def extent(self) -> Rect | None:
        return self.bounds

    def layers(self, zoom: int, tiles: Rect) -> list[Bitmap]:
        return [] if zoom else [plane.window(zoom, tiles) for plane in self.planes]

    def window(self, zoom: int, tiles: Rect) -> Bitmap:
        bitmap = blank(64 * tiles.width, 64 * tiles.height)
        render(*self.tree, zoom, tiles.x, tiles.y, bitmap)
        return bitmap

    def cells(self) -> Cells:
        return self

    def bitmap(self, rect: Rect, zoom: int = 0) -> Bitmap:
        """Any rectangle of pixels that are 2**zoom cells a side."""
        tiles = rect.coarsened(TILE_LEVEL)
        return cut(self.window(zoom, tiles), cells_of(tiles), rect)

    def to_array(self, rect: Rect, zoom: int = 0) -> NDArray[np.bool_]:
        if max(rect.width, 64) * max(rect.height, 64) > MAX_ARRAY_CELLS:
            raise LimitError(
                t(
                    "{width}×{height} is too large for an array of cells",
                    width=rect.width,
                    height=rect.height,
                )
            )
        return Lease(rect.area * 9 // 8).tie_to(unpack(self.bitmap(rect, zoom), rect.width))

    def count_words(self) -> int:
        """How many words `words` would give, or some number over MAX_WORDS."""
        return self._list_words(np.empty((0, 3), np.int64))

    def words(self) -> Words:
        """The live cells in reading order."""
        count = self.count_words()
        if count > MAX_WORDS:
            raise LimitError(t("the pattern is too large to list cell by cell"))
        words, ordered = empty((count, 3), np.int64), empty((count, 3), np.int64)
        self._list_words(words)
        with Lease(words.nbytes):  # for sorting
            order = np.argsort(words[:, Y], kind="stable")
            return words.take(order, axis=0, out=ordered, mode="clip")

    def points(self) -> NDArray[np.int64]:
        """One row (x, y) for each live cell, in reading order."""
        if self.population > MAX_POINTS:
            raise LimitError(
                tn(
                    "{count} cell is too many to list as points",
                    "{count} cells are too many to list as points",
                    self.population,
                )
            )
        words, points, listed = self.words(), empty((self.population, 2), np.int64), 0
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = words[start : start + _WORDS_AT_ONCE]
            octets = batch[:, BITS].copy().view(np.uint8)
            word, bit = np.divmod(np.flatnonzero(np.unpackbits(octets, bitorder="little")), 64)
            part, listed = points[listed : listed + len(bit)], listed + len(bit)
            part[:, X], part[:, Y] = batch[word, X] + bit, batch[word, Y]
        return points

    def compact(self) -> Cells:
        """The same cells in a store of their own that holds nothing else."""
        arena, root = self._workspace()
        if level_of(*self.tree) < ROOT_LEVEL:  # widening has left the narrow root behind
            return Cells(arena.store, root).with_planes(self.planes).compact()
        leaves, branches = arena.store.used
        store = storing.frozen(arena.store.leaves[:leaves], arena.store.branches[:branches])
        return Cells(store, root).with_planes(plane.compact() for plane in self.planes)

    def painted(self, brush: Cells, alive: bool) -> Cells:
        """With the brush's cells in its states, or without them."""
        if not brush:
            return self
        arena, root = self._workspace()
        root = arena.run(paint, root, arena.adopt(*brush.tree), ROOT_LEVEL, alive)
        cleared = (plane.painted(brush.occupied, False) for plane in self.planes)
        pairs = zip_longest(cleared, brush.planes if alive else (), fillvalue=NOTHING)
        return Cells(arena.store, root).with_planes(old.painted(new, True) for old, new in pairs)

    def within(self, mask: Cells) -> Cells:
        return self.painted(self.occupied.painted(mask, False), False)

    def cropped(self, rect: Rect) -> Cells:
        kept = self.bounds and rect.overlap(self.bounds)
        if kept is None or kept == self.bounds:
            return self if kept else NOTHING
        arena, root = self._workspace()
        edges = np.array([kept.x, kept.y, kept.right - 1, kept.bottom - 1], np.int64)
        corner, scratch = (ROOT_CORNER, ROOT_CORNER), np.empty(32, np.uint32)
        root = arena.run(crop, root, ROOT_LEVEL, *corner, edges, scratch)
        return Cells(arena.store, root).with_planes(plane.cropped(kept) for plane in self.planes)

    def moved(self, dx: int, dy: int) -> Cells:
        if self.bounds is None or dx == dy == 0:
            return self
        require_on_plane(self.bounds._replace(x=self.bounds.x + dx, y=self.bounds.y + dy))
        arena, root = self._workspace()
        # Look at four copies of the world through a window that has moved the opposite way.
        x, y = ((-distance - ROOT_CORNER) % 2**64 + ROOT_CORNER for distance in (dx, dy))
        root = arena.run(shift, root, root, root, root, ROOT_LEVEL, x, y, np.empty(64, np.uint64))
        return Cells(arena.store, root).with_planes(plane.moved(dx, dy) for plane in self.planes)

    def at(self, x: int, y: int) -> Cells:
        """Moved so that its bounds start at (x, y)."""
        return self.moved(x - self.bounds.x, y - self.bounds.y) if self.bounds else self

    def turned(self, turns: int, flip: bool = False) -> Cells:
        """As a `Transform` does. States stay as they are: `transformed` turns those too."""
        if turns % 4 == 0 and not flip:
            return self

        def reorient(squares: NDArray[Any]) -> NDArray[Any]:
            return np.rot90(squares[:, :, ::-1] if flip else squares, -turns, axes=(1, 2))

        store, root = self.occupied.compact().tree
        quadrants = store.branches[:, :LEVEL]
        quadrants[:] = reorient(quadrants.reshape(-1, 2, 2)).reshape(quadrants.shape)
        for batch in np.array_split(store.leaves, len(store.leaves) // 1024 + 1):
            squares = np.unpackbits(batch.view(np.uint8), bitorder="little").reshape(-1, 32, 32)
            octets = np.packbits(reorient(squares).ravel(), bitorder="little")
            batch[:] = octets.view(np.uint32).reshape(batch.shape)
        return Cells(store, root).with_planes(plane.turned(turns, flip) for plane in self.planes)

    def __bool__(self) -> bool:
        return self.tree[1] != 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return False
        ours, theirs = (storing.numbers_of(one.occupied.compact().tree) for one in (self, other))
        return np.array_equal(ours, theirs) and self.planes == other.planes

    def __hash__(self) -> int:
        return hash((self.population, self.bounds))

    def __repr__(self) -> str:
        return f"<{self.population} cells in {self.bounds}>"

    def _workspace(self) -> tuple[Arena, int]:
        arena = Arena()
        return arena, arena.adopt(*self.tree)

    def _list_words(self, words: Words) -> int:
        store, root = self.tree
        if level_of(store, root) < ROOT_LEVEL:
            store, root = self.occupied.compact().tree
        return list_words(store, root, ROOT_LEVEL, ROOT_CORNER, ROOT_CORNER, words, 0, MAX_WORDS)


def union(parts: Iterable[Cells]) -> Cells:
    arena, root = Arena(), 0
    for part in parts:
        root = arena.run(paint, root, arena.adopt(*part.tree), ROOT_LEVEL, True)
    return Cells(arena.store, root)


NOTHING = Cells(Arena().store, 0)  # calling a kernel here would hold up every import

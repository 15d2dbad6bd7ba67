"""`Cells`: an immutable set of live cells, however many and however far apart."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.bitmap import TILE_LEVEL, Bitmap, blank, cells_of, cut, pack, unpack
from engine.errors import LimitError
from engine.geometry import PLANE, Rect
from engine.lazy import lazy
from engine.limits import MAX_ARRAY_CELLS, MAX_POINTS, MAX_WORDS
from engine.quadtree.arena import Arena
from engine.quadtree.edit import crop, paint, shift
from engine.quadtree.measure import summarise
from engine.quadtree.nodes import LEVEL, ROOT_LEVEL, Store, level_of
from engine.quadtree.render import render
from engine.quadtree.words import BITS, ROOT_CORNER, Words, X, Y, build, list_words


def require_on_plane(rect: Rect | None) -> None:
    if not PLANE.contains(rect):
        raise LimitError("the pattern passes the edge of the plane: coordinates end at ±2^62")


class Cells:
    def __init__(self, store: Store, root: int) -> None:
        # One attribute, so that a universe can move the tree while another thread reads it.
        self.tree = store, root

    @classmethod
    def from_words(cls, words: Words) -> Cells:
        arena = Arena()
        root = arena.run(build, words, ROOT_LEVEL, np.empty(128, np.uint32))
        return cls(arena.store, root)

    @classmethod
    def from_points(cls, points: ArrayLike) -> Cells:
        x, y = np.asarray(points, np.int64).reshape(-1, 2).T
        return cls.from_words(np.column_stack([x & -64, y, 1 << (x & 63)]))

    @classmethod
    def from_tiles(cls, bitmap: Bitmap, tiles: Rect) -> Cells:
        columns, rows = np.nonzero(bitmap)
        bits = bitmap[columns, rows].view(np.int64)
        return cls.from_words(
            np.column_stack([64 * (columns + tiles.x), rows + 64 * tiles.y, bits])
        )

    @classmethod
    def from_array(cls, array: NDArray[np.bool_], x: int = 0, y: int = 0) -> Cells:
        rect = Rect(x, y, array.shape[1], array.shape[0])
        if not rect.area:
            return NOTHING
        require_on_plane(rect)
        tiles = rect.coarsened(TILE_LEVEL)
        return cls.from_tiles(cut(pack(array), rect, cells_of(tiles)), tiles)

    @classmethod
    def from_bytes(cls, data: bytes) -> Cells:
        """Read what `to_bytes` wrote. zlib's checksum guards the node numbers from damage."""
        numbers = np.frombuffer(zlib.decompress(data), "<u4")
        root, leaf_count = numbers[:2].tolist()
        leaves, branches = np.split(numbers[2:], [32 * leaf_count])
        padded = np.pad(branches.reshape(-1, LEVEL + 1), ((0, 0), (0, 7 - LEVEL)))
        return cls(_frozen(leaves.reshape(-1, 32).copy(), padded), root)

    def to_bytes(self) -> bytes:
        """A stored format: see docs/storage.md before changing it."""
        return zlib.compress(self._canonical(), 1)

    @lazy
    def _summary(self) -> tuple[int, Rect | None]:
        store, root = self.tree
        level = level_of(store, root)
        summarise(store, root, level)
        low, high, left, top, right, bottom = store.summaries[root].tolist()
        half = 1 << level - 1
        bounds = Rect(left - half, top - half, right - left + 1, bottom - top + 1)
        return high << 64 | low, bounds if root else None

    @property
    def population(self) -> int:
        return self._summary[0]

    @property
    def bounds(self) -> Rect | None:
        return self._summary[1]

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
            raise LimitError(f"{rect.width:,}×{rect.height:,} is too large for an array of cells")
        return unpack(self.bitmap(rect, zoom), rect.width)

    def count_words(self) -> int:
        """How many words `words` would give, or some number over MAX_WORDS."""
        return self._list_words(np.empty((0, 3), np.int64))

    def words(self) -> Words:
        """The live cells in reading order."""
        count = self.count_words()
        if count > MAX_WORDS:
            raise LimitError("the pattern is too large to list cell by cell")
        words = np.empty((count, 3), np.int64)
        self._list_words(words)
        return words[np.argsort(words[:, Y], kind="stable")]

    def points(self) -> NDArray[np.int64]:
        """One row (x, y) for each live cell, in reading order."""
        if self.population > MAX_POINTS:
            raise LimitError(f"{self.population:,} cells are too many to list as points")
        words = self.words()
        octets = words[:, BITS].copy().view(np.uint8)
        word, bit = np.divmod(np.flatnonzero(np.unpackbits(octets, bitorder="little")), 64)
        return np.column_stack([words[word, X] + bit, words[word, Y]])

    def compact(self) -> Cells:
        """The same cells in a store of their own that holds nothing else."""
        arena, root = self._workspace()
        if level_of(*self.tree) < ROOT_LEVEL:  # widening has left the narrow root behind
            return Cells(arena.store, root).compact()
        leaves, branches = arena.store.used
        kept = _frozen(arena.store.leaves[:leaves].copy(), arena.store.branches[:branches].copy())
        return Cells(kept, root)

    def painted(self, brush: Cells, alive: bool) -> Cells:
        arena, root = self._workspace()
        root = arena.run(paint, root, arena.adopt(*brush.tree), ROOT_LEVEL, alive)
        return Cells(arena.store, root)

    def cropped(self, rect: Rect) -> Cells:
        kept = self.bounds and rect.overlap(self.bounds)
        if kept is None or kept == self.bounds:
            return self if kept else NOTHING
        arena, root = self._workspace()
        edges = np.array([kept.x, kept.y, kept.right - 1, kept.bottom - 1], np.int64)
        corner, scratch = (ROOT_CORNER, ROOT_CORNER), np.empty(32, np.uint32)
        root = arena.run(crop, root, ROOT_LEVEL, *corner, edges, scratch)
        return Cells(arena.store, root)

    def moved(self, dx: int, dy: int) -> Cells:
        if self.bounds is None or dx == dy == 0:
            return self
        require_on_plane(self.bounds._replace(x=self.bounds.x + dx, y=self.bounds.y + dy))
        arena, root = self._workspace()
        # Look at four copies of the world through a window that has moved the opposite way.
        x, y = ((-distance - ROOT_CORNER) % 2**64 + ROOT_CORNER for distance in (dx, dy))
        root = arena.run(shift, root, root, root, root, ROOT_LEVEL, x, y, np.empty(64, np.uint64))
        return Cells(arena.store, root)

    def at(self, x: int, y: int) -> Cells:
        """Moved so that its bounds start at (x, y)."""
        return self.moved(x - self.bounds.x, y - self.bounds.y) if self.bounds else self

    def turned(self, turns: int, flip: bool = False) -> Cells:
        """Flipped left to right, then given clockwise quarter turns, about the point (-½, -½)."""
        if turns % 4 == 0 and not flip:
            return self

        def reorient(squares: NDArray[Any]) -> NDArray[Any]:
            return np.rot90(squares[:, :, ::-1] if flip else squares, -turns, axes=(1, 2))

        store, root = self.compact().tree
        store.branches[:, :LEVEL] = reorient(store.branches[:, :LEVEL].reshape(-1, 2, 2)).reshape(
            -1, LEVEL
        )
        for batch in np.array_split(store.leaves, len(store.leaves) // 4096 + 1):
            squares = np.unpackbits(batch.view(np.uint8), bitorder="little").reshape(-1, 32, 32)
            octets = np.packbits(reorient(squares).ravel(), bitorder="little")
            batch[:] = octets.view(np.uint32).reshape(batch.shape)
        return Cells(store, root)

    def __bool__(self) -> bool:
        return self.tree[1] != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and self._canonical() == other._canonical()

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
            store, root = self.compact().tree
        return list_words(store, root, ROOT_LEVEL, ROOT_CORNER, ROOT_CORNER, words, 0, MAX_WORDS)

    def _canonical(self) -> bytes:
        """Copying visits nodes in one fixed order, so equal trees give equal bytes."""
        store, root = self.compact().tree
        parts = [np.array([root, len(store.leaves)]), store.leaves, store.branches[:, : LEVEL + 1]]
        return b"".join(part.astype("<u4", copy=False).tobytes() for part in parts)


def union(parts: Iterable[Cells]) -> Cells:
    arena, root = Arena(), 0
    for part in parts:
        root = arena.run(paint, root, arena.adopt(*part.tree), ROOT_LEVEL, True)
    return Cells(arena.store, root)


def _frozen(leaves: NDArray[np.uint32], branches: NDArray[np.uint32]) -> Store:
    """A store that can be read but not added to."""
    no_slots, used = np.zeros(0, np.uint64), np.array([len(leaves), len(branches)], np.int64)
    summaries = np.zeros((len(branches), 6), np.uint64)
    return Store(leaves, branches, no_slots, no_slots, used, summaries)


NOTHING = Cells.from_points([])

"""Frames for one state of a board, each built once however many viewers need it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeAlias

import msgspec

from engine.cells import FIRST_LAYER, Bitmap, View, blank, pack_changes
from engine.geometry import Rect

# A cell's tint stops changing once it has been alive for this many frames before the present one.
AGE_STEPS = 6
_ENOUGH_BYTES = 2**19  # a frame this large gets no more of the past
_NOTHING = blank(0, 0)
_CHANGING = b'{"revision":%d,"generation":"%d","population":"%d","bounds":%b,'
_LASTING = b'"zoom":%d,"tiles":["%d","%d",%d,%d],"fresh":%b,"seeds":%d,"lineage":%d}'

Bounds: TypeAlias = tuple[int, int, int, int] | None
Buffer: TypeAlias = bytes | memoryview


class Window(NamedTuple):
    zoom: int
    tiles: Rect


@lru_cache(256)
def shared(window: Window) -> Window:
    """One object for equal windows, which a large audience then compares at a glance."""
    return window


class Picture(Protocol):
    """As much of a `View` as it takes to work out ages."""

    def window(self, zoom: int, tiles: Rect) -> Bitmap: ...


class Shot(msgspec.Struct, eq=False):
    """What a viewer has, once it has taken in all that it was sent."""

    scene: int
    revision: int
    window: Window
    picture: Bitmap
    layers: list[Bitmap]

    def can_follow(self, known: "Shot") -> bool:
        is_alike = known.window.zoom == self.window.zoom and len(known.layers) == len(self.layers)
        return is_alike and known.scene == self.scene


class FrameSource:
    """`revision` counts changes. `scene` counts those after which ages must start again."""

    def __init__(
        self,
        view: View,
        generation: int,
        revision: int,
        scene: int,
        past: Sequence[Picture],
        lineage: int,
    ) -> None:
        self.view, self.generation, self.revision, self.scene = view, generation, revision, scene
        self.past = past  # latest first
        self.lineage = lineage
        self._shots: dict[Window, Shot] = {}
        self._updates: dict[tuple[Shot | None, Window], tuple[bytes, Shot]] = {}

    def shot(self, window: Window) -> Shot:
        shot = self._shots.get(window)
        if shot is None:
            picture = self.view.window(window.zoom, window.tiles)
            layers = self.view.layers(window.zoom, window.tiles)
            shot = self._shots[window] = Shot(self.scene, self.revision, window, picture, layers)
        return shot

    def frame(self, known: Shot | None, window: Window) -> tuple[bytes, Shot]:
        """The frame that brings a viewer from what it has to this state, and what it then has."""
        update = self._updates.get((known, window))
        if update is None:
            shot = self.shot(window)
            base = known if known and shot.can_follow(known) else None
            update = self._updates.get((base, window)) or (self._build(base, shot), shot)
            self._updates[known, window] = self._updates[base, window] = update
        return update

    def forget_frames(self) -> None:
        """Panning over a paused board would otherwise collect them without end."""
        self._shots.clear()
        self._updates.clear()

    def _build(self, known: Shot | None, shot: Shot) -> bytes:
        zoom, tiles = shot.window
        bounds = self.view.extent if shot.layers else self.view.bounds
        base = _NOTHING, 0, 0
        if known:
            base = known.picture, tiles.x - known.window.tiles.x, tiles.y - known.window.tiles.y
        records, seeds = pack_changes(shot.picture, *base), 0
        for number, layer in enumerate(shot.layers):
            before = known.layers[number] if known else _NOTHING
            records += pack_changes(layer, before, *base[1:], ago=FIRST_LAYER + number)
        if not shot.layers and (known is None or known.window != shot.window):
            while seeds < len(self.past) and len(records) < _ENOUGH_BYTES:
                records += pack_changes(self.past[seeds].window(zoom, tiles), *base, ago=seeds + 1)
                seeds += 1
        framed = framer(shot.window, self.lineage, not known, seeds)
        return framed(self.revision, self.generation, self.view.population, bounds, records)


def framer(
    window: Window, lineage: int, fresh: bool = False, seeds: int = 0
) -> Callable[[int, int, int, Bounds, Buffer], bytes]:
    """Makes frames that have these in common."""
    about = window.zoom, *window.tiles, b"true" if fresh else b"false", seeds, lineage
    form = _CHANGING + _LASTING % about

    def framed(
        revision: int, generation: int, population: int, bounds: Bounds, records: Buffer
    ) -> bytes:
        box = b'["%d","%d","%d","%d"]' % bounds if bounds else b"null"
        header = form % (revision, generation, population, box)
        return len(header).to_bytes(2, "little") + header + records

    return framed

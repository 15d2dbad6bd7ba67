"""The universe for Larger than Life, on the plane or on a grid."""

import numpy as np

from engine.cells.cells import NOTHING, Cells, require_on_plane
from engine.cells.view import View
from engine.geometry import PLANE
from engine.rules import Rule
from engine.supervisor import largest, too_large
from engine.universes.bit_planes import PlanesView, count_planes
from engine.universes.ranged.advance import AT_THE_EDGE, FULL, NOT_BEGUN, advance
from engine.universes.ranged.exchange import add_tiles, cells_in, draw, move_tiles
from engine.universes.ranged.law import law_of
from engine.universes.ranged.step import FUEL, GENERATION, TILE
from engine.universes.ranged.tiles import Tiles, most_tiles, new_tiles, side_for, sweep
from engine.universes.ranged.window import new_window
from engine.universes.universe import Universe

_FUEL_A_CALL = 2**19  # operations on strips, which take a millisecond or two
_LEAST_CAPACITY = 4  # tiles


class RangedBoard(Universe):
    _tiles: Tiles
    _view: PlanesView | None

    def __init__(self, rule: Rule) -> None:
        assert rule.ranged
        super().__init__(rule)
        self._law = law_of(rule.ranged)
        self._window = new_window(self._law, side_for(rule))
        self._progress = np.zeros(4, np.int64)
        self._hold(new_tiles(rule, 0))

    @property
    def memory(self) -> int:
        return self._tiles.cells.nbytes + self._window.nbytes

    def restore(self, cells: View, generation: int) -> None:
        self._hold(self._painted(new_tiles(self.rule, 0), generation, cells.cells(), NOTHING))
        self.generation = generation

    def paint(self, alive: Cells = NOTHING, dead: Cells = NOTHING) -> None:
        self._hold(self._painted(self._tiles, self.generation, alive, dead))

    def view(self) -> PlanesView:
        if self._view is None:
            count = count_planes(self.rule) if self.rule.states > 2 else 1  # only the first is read
            planes = [cells_in(self._tiles, self.generation, plane) for plane in range(count)]
            self._view = PlanesView(planes, self.rule)
        return self._view

    def rest(self) -> None:
        sweep(self._tiles)
        self._hold(self._tiles)
        if 2 * (used := int(self._tiles.used[0])) < len(self._tiles.rows):
            self._tiles = self._moved(self._tiles, used)

    def _work(self, generation: int, deadline: float) -> None:
        progress = self._progress
        progress[GENERATION], progress[FUEL] = self.generation, _FUEL_A_CALL
        outcome = advance(self._tiles, self._law, self._window, progress, generation)
        if progress[GENERATION] != self.generation:
            self.generation, self._view = int(progress[GENERATION]), None
        if outcome == FULL:
            self._tiles = self._enlarged(self._tiles)
        elif outcome == AT_THE_EDGE:
            require_on_plane(PLANE.grown(self.rule.reach))  # which raises the usual error

    def _hold(self, tiles: Tiles) -> None:
        self._tiles, self._view = tiles, None
        self._progress[TILE] = NOT_BEGUN

    def _painted(self, tiles: Tiles, generation: int, alive: Cells, dead: Cells) -> Tiles:
        """The same tiles, unless more are needed. Whatever can fail comes before any drawing."""
        alive, dead = alive.cropped(self.rule.world), dead.cropped(self.rule.world)
        if 2 * alive.population > largest():
            raise too_large(largest())
        erased, occupied, *bits = (part.words() for part in (dead, alive, *alive.planes))
        placed = 0
        while (placed := placed + add_tiles(tiles, occupied[placed:])) < len(occupied):
            tiles = self._enlarged(tiles)
        draw(tiles, generation, erased, False, 0)
        draw(tiles, generation, occupied, False, 1)
        for bit, words in enumerate(bits):
            draw(tiles, generation, words, True, 1 << bit)
        return tiles

    def _enlarged(self, tiles: Tiles) -> Tiles:
        allowed = (largest() - self._window.nbytes) // (2 * tiles.side**2)
        capacity = min(max(2 * len(tiles.rows), _LEAST_CAPACITY), allowed, most_tiles(self.rule))
        if capacity <= len(tiles.rows):
            raise too_large(largest())
        return self._moved(tiles, capacity)

    def _moved(self, tiles: Tiles, capacity: int) -> Tiles:
        moved = new_tiles(self.rule, capacity)
        move_tiles(tiles, moved)
        return moved

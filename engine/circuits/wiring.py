"""Wires that carry a circuit's outputs to bars of gliders, which can be seen from far away.

They run on a lattice of points that are ACROSS steps apart. A point (i, j), where i + j is even,
is the cell (ACROSS × i, ACROSS × j).
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

from engine.annotations.console import Lamp
from engine.circuits import tiles
from engine.circuits.parts import LEFT, RIGHT, SOUTH_EAST, SOUTH_WEST, Points
from engine.circuits.tiles import ACROSS, TURN_DELAY
from engine.geometry import Rect, Transform

_COST_OF_A_TURN = 6
_STEPS = [Transform(turns=heading).direction(1, 1) for heading in range(4)]


class Visit(NamedTuple):
    """A point, and the heading with which a stream comes into it."""

    i: int
    j: int
    heading: int

    def then(self, heading: int) -> "Visit":
        di, dj = _STEPS[heading % 4]
        return Visit(self.i + di, self.j + dj, heading % 4)

    def tile(self, tile: tiles.Tile) -> Points:
        u, v = (self.i + self.j) // 2, (self.j - self.i) // 2
        return tiles.placed(tile, self.heading, ACROSS * u, ACROSS * v)


Path: TypeAlias = list[Visit]


class Bar(NamedTuple):
    """A box that one stream enters at a top corner, and bounces round in like a billiard ball.

    If its sides have no common factor, the stream crosses every point before it finds a corner.
    """

    box: Rect  # in points
    is_entered_on_the_right: bool = False

    @property
    def entrance(self) -> Visit:
        if self.is_entered_on_the_right:
            return Visit(self.box.right, self.box.y, SOUTH_WEST)
        return Visit(self.box.x, self.box.y, SOUTH_EAST)

    @property
    def area(self) -> Rect:
        return Rect(*(ACROSS * number for number in self.box))

    def path(self) -> Path:
        box, path = self.box, [self.entrance.then(self.entrance.heading)]
        while True:
            here = path[-1]
            ahead = (here.then(here.heading + turn) for turn in (0, LEFT, RIGHT))
            inside = [
                to for to in ahead if box.x <= to.i <= box.right and box.y <= to.j <= box.bottom
            ]
            if not inside:
                return path
            path.append(inside[0])

    def lamp(self, name: str) -> Lamp:
        """On the first stretch, which no other crosses."""
        i, j, heading = self.entrance
        dx, dy = (ACROSS // 2 * step for step in _STEPS[heading])
        x, y, area = ACROSS * i + dx - 8, ACROSS * j + dy - 8, self.area
        return Lamp(name, x, y, box=(area.x - x, area.y - y, area.width, area.height))


class Wiring:
    def __init__(
        self, starts: list[Visit], bars: list[Bar], last_lane: int, busy_lane: int | None
    ) -> None:
        """Joins each start to its bar, keeping beyond the starts and before `last_lane`.

        A stream flies on along any `busy_lane`, so wires may cross that but not turn on it.
        """
        self._first_sum = starts[0].i + starts[0].j
        self._last_lane, self._busy_lane = last_lane, busy_lane
        self._solid = {
            point
            for x, y, width, height in (bar.box for bar in bars)
            for point in product(range(x, x + width + 1), range(y, y + height + 1))
        }
        # Each point that a wire crosses, or will, with the diagonal that it takes there.
        ends = [*starts, *(bar.entrance.then(bar.entrance.heading + 2) for bar in bars)]
        self._crossed = {(i, j, heading % 2) for i, j, heading in ends}
        self.paths: list[Path] = []
        for start, bar in zip(starts, bars, strict=True):
            self.paths.append(self._route(start, bar.entrance) + bar.path())

    @property
    def delay(self) -> int:
        """Generations until the last bar is full."""
        return max(
            4 * ACROSS * len(path) + TURN_DELAY * len([*_turns(path)]) for path in self.paths
        )

    def cells(self) -> Iterator[Points]:
        for path in self.paths:
            yield from (visit.tile(tiles.TURNS[turn]) for visit, turn in _turns(path))
            yield path[-1].tile(tiles.END)

    def _route(self, start: Visit, goal: Visit) -> Path:
        """The cheapest way, by A*. Of equal hopes it follows the one that has got furthest."""
        doorstep = goal.then(goal.heading + 2)
        self._crossed -= {(i, j, heading % 2) for i, j, heading in (start, doorstep)}
        came_from: dict[Visit, Visit] = {}
        waiting = [(0, 0, start, start)]
        while goal not in came_from:
            _, minus_cost, here, before = heappop(waiting)
            if here not in came_from:
                came_from[here] = before
                for to in self._steps_from(here, goal):
                    cost = 1 - minus_cost + _COST_OF_A_TURN * (to.heading != here.heading)
                    heappush(waiting, (cost + _least_cost(to, goal), -cost, to, here))
        path = [goal]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        path.reverse()
        self._crossed |= {(i, j, heading % 2) for i, j, heading in path}
        self._solid |= {(visit.i, visit.j) for visit, _ in _turns(path)}
        return path

    def _steps_from(self, here: Visit, goal: Visit) -> Iterator[Visit]:
        is_crossed = (here.i, here.j, 1 - here.heading % 2) in self._crossed
        is_crossed |= (here.j - here.i) // 2 == self._busy_lane
        for turn in (0,) if is_crossed else (0, LEFT, RIGHT):
            i, j, heading = to = here.then(here.heading + turn)
            is_taken = (i, j) in self._solid or (i, j, heading % 2) in self._crossed
            is_in_bounds = i + j >= self._first_sum and j - i < 2 * self._last_lane
            if to == goal or (is_in_bounds and not is_taken):
                yield to


def _least_cost(here: Visit, goal: Visit) -> int:
    steps = max(abs(goal.i - here.i), abs(goal.j - here.j))
    return steps + _COST_OF_A_TURN * (here.heading != goal.heading)


def _turns(path: Path) -> Iterator[tuple[Visit, int]]:
    for here, to in pairwise(path):
        if here.heading != to.heading:
            yield here, (to.heading - here.heading) % 4

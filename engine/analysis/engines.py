"""The engine of a gun, rake or puffer: how it moves, when it repeats, and what it makes.

Lay a growing pattern over itself one period later, following its engine. The engine matches, and so
does each stream behind it, since every object has taken the place of the one made before. Only the
*ends* differ: the oldest objects of each stream, and whatever the start left behind. Those have
long settled, so they can be counted, and the later ends have one period's output more.

Only the ends are ever listed, so it is no matter how long the streams have grown.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product, zip_longest
from typing import NamedTuple, NotRequired, TypeAlias, TypedDict

import numpy as np

from engine.analysis.evolution import FAR_AHEAD, Evolution
from engine.analysis.names import name_of
from engine.analysis.objects import WIDEST_GAP, Separator
from engine.analysis.things import BYTES_A_POINT, Cycle, predict
from engine.cells.cells import NOTHING, Cells, union
from engine.rules import Rule
from engine.supervisor import Lease

Move: TypeAlias = tuple[int, int]
Tally: TypeAlias = Counter[tuple[str, str | None]]  # by apgcode and direction

_MOST_VELOCITIES = 12
_MOST_CELLS = 50_000  # in the ends
_GAPS = 1, 2, 4  # that an object in the ends may have, where its other pieces happen to match
_LONGEST_PIECE = 64
_LONGEST_PERIOD = 128  # enough for a Cordership
_CELL_GENERATIONS = 25_000  # for which the ends are watched
# Their periods, and how many of each object they make in that time.
_SWITCH_ENGINES = {
    "block-laying switch engine": (288, {"xs4_33": 8}),
    "glider-producing switch engine": (
        384,
        {
            "xq4_153": 1,
            "xp2_7": 4,
            "xs4_33": 3,
            "xs6_696": 2,
            "xs5_253": 1,
            "xs6_356": 1,
            "xs7_2596": 1,
        },
    ),
}


class Emission(TypedDict):
    """One kind of object, and how many a period. `direction` is null for one that is left lying."""

    apgcode: str
    direction: str | None
    count: int
    name: NotRequired[str]


class Engine(NamedTuple):
    cycle: Cycle
    emits: list[Emission]


def engine_of(evolution: Evolution, age: int, population_period: int) -> Engine | None:
    """For a pattern that gains evenly from this age on, if one engine explains all of the gain."""
    # An engine may be back as its own mirror image, or turned, when the population repeats.
    lap = 4 * population_period
    cycles = [_cycle(evolution, age, Cycle(lap, *move)) for move in _moves(evolution, age, lap)]
    for gap, cycle in product(_GAPS, filter(None, cycles)):
        old, new = _ends(evolution, age, cycle, gap)
        after = _tally(evolution, age + cycle.period, new, lap)
        before = _tally(evolution, age, old, lap) if after else None
        if after and before is not None and before < after:
            return Engine(cycle, emissions(after - before, evolution.pattern.rule))
    return None


def emissions(made: Tally, rule: Rule) -> list[Emission]:
    """What flies comes first, and then the commonest."""
    emits = []
    for code, direction in sorted(made, key=lambda kind: (not kind[1], -made[kind], kind)):
        emits.append(Emission(apgcode=code, direction=direction, count=made[code, direction]))
        if name := name_of(code, rule):
            emits[-1]["name"] = name
    return emits


def switch_engine_name(engine: Engine, rule: Rule) -> str | None:
    """They arise from soups in any phase and amid any debris, so they are known by their work."""
    period, dx, dy = engine.cycle
    if not (rule.is_life and 12 * abs(dx) == 12 * abs(dy) == period):
        return None
    work = period, {one["apgcode"]: one["count"] for one in engine.emits}
    return next((name for name, known in _SWITCH_ENGINES.items() if known == work), None)


def compass(dx: int, dy: int) -> str | None:
    """North is up. An oblique heading counts as the diagonal beside it."""
    return ("N" * (dy < 0) + "S" * (dy > 0) + "W" * (dx < 0) + "E" * (dx > 0)) or None


def _moves(evolution: Evolution, age: int, lap: int) -> Iterator[Move]:
    """How far the parts go in a lap: first the topmost, then the topmost of the rest, and so on."""
    first, second, third = (evolution.at(age + laps * lap).occupied for laps in range(3))
    before, after, seen = second, third, set[Move]()
    while before and after and len(seen) < _MOST_VELOCITIES:
        (x, y), (later_x, later_y) = _tip(before), _tip(after)
        move = later_x - x, later_y - y
        if move in seen or max(map(abs, move)) > lap * evolution.pattern.rule.reach:
            return
        seen.add(move)
        yield move
        before = before.painted(first.moved(*move), alive=False)
        after = after.painted(second.moved(*move), alive=False)


def _tip(cells: Cells) -> tuple[int, int]:
    """The first cell in reading order."""
    assert cells.bounds
    row = cells.cropped(cells.bounds._replace(height=1)).bounds
    assert row
    return row.x, row.y


def _cycle(evolution: Evolution, age: int, lap: Cycle) -> Cycle | None:
    """The shortest part of a lap in which all that keeps pace with it comes round again."""
    bounds = evolution.at(age).bounds
    assert bounds
    laps = FAR_AHEAD + 16 * max(bounds.width, bounds.height)  # by when all else is out of sight

    def view(later: Cycle) -> Cells:
        x, y = bounds.x + laps * lap.dx + later.dx, bounds.y + laps * lap.dy + later.dy
        cells = evolution.at(age + laps * lap.period + later.period)
        return cells.cropped(bounds._replace(x=x, y=y)).moved(-x, -y)

    start = view(Cycle(0, 0, 0))
    for parts in range(lap.period // evolution.stride, 0, -1):
        if not (lap.period // evolution.stride % parts or lap.dx % parts or lap.dy % parts):
            cycle = Cycle(*(whole // parts for whole in lap))
            if start and view(cycle) == start:
                return cycle
    return None


def _ends(evolution: Evolution, age: int, cycle: Cycle, gap: int) -> tuple[Cells, Cells]:
    """The pieces that do not match, as they are before and after a cycle."""
    period, dx, dy = cycle
    before, after = evolution.at(age).moved(dx, dy), evolution.at(age + period)
    ends = _with_neighbours(_differences(before, after), union([before, after]), gap, evolution)
    return before.within(ends).moved(-dx, -dy), after.within(ends)


def _differences(one: Cells, other: Cells) -> Cells:
    layers = zip_longest(
        (one.occupied, *one.planes), (other.occupied, *other.planes), fillvalue=NOTHING
    )
    return union(a.painted(b, False) for pair in layers for a, b in (pair, pair[::-1]))


def _with_neighbours(seeds: Cells, among: Cells, gap: int, evolution: Evolution) -> Cells:
    """With all that is linked to them in steps of `gap`, or nothing if that goes on and on."""
    steps = np.array([*product(range(-gap, gap + 1), repeat=2)])
    found = newest = seeds
    for _ in range(_LONGEST_PIECE):
        evolution.deadline.check()
        if found.population > _MOST_CELLS:
            break
        with Lease(BYTES_A_POINT * newest.population + steps.nbytes * newest.population):
            around = Cells.from_points(newest.points()[:, None] + steps)
        if not (newest := around.within(among).painted(found, alive=False)):
            return found
        found = found.painted(newest, alive=True)
    return NOTHING


def _tally(evolution: Evolution, age: int, cells: Cells, lap: int) -> Tally | None:
    """The objects that some of an age's cells make up, if they are all still there far ahead."""
    if not cells:
        return Counter()
    alone = evolution.of(cells, age)
    if alone.at(lap).population != cells.population:  # an engine takes long to fail what follows
        return None
    watched = min(max(_CELL_GENERATIONS // cells.population, 2), _LONGEST_PERIOD)
    things = Separator(alone, WIDEST_GAP).separate(0, watched, _LONGEST_PERIOD)
    if not things:
        return None
    expected = predict(things, FAR_AHEAD, evolution.pattern.rule)
    if evolution.at(age + FAR_AHEAD).within(expected) != expected:
        return None
    return Counter((one.species.label, compass(*one.species.cycle[1:])) for one in things)

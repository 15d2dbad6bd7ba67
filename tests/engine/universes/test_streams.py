import random

import pytest

import lifecast
from engine.cells import union
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from engine.universes.hashlife import pacing
from engine.universes.hashlife.streams import choice
from engine.universes.hashlife.streams.choice import Streams
from tests.support import reference
from tests.support.golly import COLLECTION, bgolly, macrocell_cells
from tests.support.patterns import cells_of, pattern_of, points_of, soup
from tests.support.programs import missing
from tests.support.reference import picture
from tests.support.thinning import long, thinned

SOUTH_EAST = [reference.run(picture(".O. ..O OOO"), phase) for phase in range(4)]
BLOCK = picture("OO OO")


def propagator():
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    return lifecast.read(COLLECTION / "HashLife/linear-propagator-p237228340.mc.gz")


def stream(chance, length, spacings=(12, 90)):
    """Gliders at uneven distances, which fly towards the origin along x = y."""
    cells, at = set(), 10
    while (at := at + chance.randrange(*spacings)) < length:
        cells |= {(x - at, y - at) for x, y in chance.choice(SOUTH_EAST)}
    return cells


def passing(gap, length, seed=0, mirrored=False, spacings=(12, 90)):
    """Two streams that meet head on, so many lanes apart, anywhere on the grid of nodes."""
    chance = random.Random(seed)
    cells = stream(chance, length, spacings)
    cells |= {(gap - x, -y) for x, y in stream(chance, length, spacings)}
    dx, dy = chance.randrange(1024), chance.randrange(1024)
    return {((-x if mirrored else x) + dx, y + dy) for x, y in cells}


def in_layers(pattern, base=9):
    """A plane that gives StreamLife every step that it can take."""
    universe = open_universe(pattern)
    plain = universe._evolve
    layered = choice._load_layers(base, universe._stepper).evolve
    universe._evolve = lambda *step: (layered if step[4] >= base - 2 else plain)(*step)
    return universe


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("gap", [*range(-24, 25), 4096, 4096 + 30])
def test_streams_that_touch_or_nearly_touch_match_plain_hashlife(gap, mirrored):
    start = pattern_of(passing(gap, 700, gap, mirrored))
    universe = in_layers(start)
    for generation in (1024, 3072 + 128 + 5):
        universe.advance_to(generation)
        assert universe.view() == lifecast.advance(start, generation).cells


@pytest.mark.parametrize("seed", thinned(range(24), 4))
def test_many_lanes_among_obstacles_and_other_ships_match_bgolly(seed):
    chance, cells = random.Random(seed), set()
    for lane in range(0, 400, 100):
        pair = passing(chance.randrange(8, 50), 1500, seed, mirrored=lane == 300 and seed % 3 == 0)
        cells |= {(x + lane, y) for x, y in pair}
    for obstacle in (BLOCK, picture("OOO"), picture(".O..O O.... O...O OOOO.")):
        dx, dy = chance.randrange(1200), chance.randrange(1200)
        cells |= {(x + dx, y + dy) for x, y in obstacle}
    universe = in_layers(start := pattern_of(cells))
    universe.advance_to(6000)
    assert points_of(universe.view()) == macrocell_cells(bgolly(lifecast.encode(start), 6000))


@pytest.mark.parametrize("mirrored", [long(False), True])
@pytest.mark.parametrize("spacings", [(12, 90), (32, 33)])
def test_passing_streams_take_a_fraction_of_the_nodes(mirrored, spacings):
    start = pattern_of(passing(26, 2**14, 3, mirrored, spacings))
    layered, plain = in_layers(start), open_universe(start)
    for universe in (layered, plain):
        universe.advance_to(2**16)
    assert layered.view() == plain.view()
    assert layered._heap.store.used.sum() < plain._heap.store.used.sum() / 10


def test_a_reflected_stream_is_parted_although_edges_keep_cutting_its_gliders():
    universe = in_layers(propagator(), base=14)
    for generation in range(2**20, 2**23 + 1, 2**20):
        universe.advance_to(generation)
    assert universe._heap.store.used.sum() < 3_000_000


def test_edits_collections_and_abandoned_steps_change_nothing(monkeypatch):
    monkeypatch.setattr(pacing, "_FUEL", 300)
    chance, start = random.Random(5), pattern_of(passing(25, 6000))
    layered, plain = in_layers(start), open_universe(start)
    for turn in range(12):
        for _ in range(chance.randrange(1, 9)):
            layered.advance_to(layered.generation + 2**12, seconds=0)
        if turn % 3 == 0:
            layered._heap.collect()
        generation = layered.generation + chance.randrange(500, 2500)
        for universe in (layered, plain):
            universe.advance_to(generation)
        assert layered.view() == plain.view()
        x, y = chance.choice(plain.view().points().tolist())
        brush = cells_of((x + dx, y + dy) for dx, dy in BLOCK)
        for universe in (layered, plain):
            universe.paint(**{"alive" if turn % 2 else "dead": brush})


def test_a_step_that_does_not_fit_in_memory_is_taken_in_parts():
    start = pattern_of(passing(25, 6000) | {(x + 400, y) for x, y in points_of(soup(40, 40))})
    with supervised(Supervisor(largest=2**22)):
        universe = in_layers(start)
        universe.advance_to(2**13)
    assert universe.memory <= 2**22
    assert 7 <= universe._largest_step < 13
    assert universe.view() == lifecast.advance(start, 2**13).cells


def long_streams():
    return cells_of(passing(40, 2**21, spacings=(400, 4000)))


def short_streams():
    return cells_of(passing(40, 2**16, spacings=(100, 1000)))


def test_only_a_long_diagonal_is_considered():
    ash = lifecast.advance(soup(200, 200), 2**24).cells
    row = cells_of((x, y) for x in range(0, 2**22, 1000) for y in (0, 2**21))
    assert min(ash.bounds[2:]) > 2**21
    for cells in (long_streams(), long_streams().turned(1), union([long_streams(), row.at(0, 0)])):
        assert choice._lies_along_a_diagonal(cells)
    assert choice._lies_along_a_diagonal(short_streams())
    for cells in (ash, row, cells_of(passing(40, 2**13))):
        assert not choice._lies_along_a_diagonal(cells)


class Race:
    """Two methods on a clock of their own, which take so many seconds for 2**20 generations."""

    def __init__(self, monkeypatch, rule="B3/S23", passing_squares=1000, cells=long_streams):
        self.seconds = {"plain": 0.0, "layered": 0.0}
        monkeypatch.setattr(choice, "perf_counter", lambda: sum(self.seconds.values()))
        layers = choice._Layers(lambda *_: passing_squares, self._method("layered"))
        monkeypatch.setattr(choice, "_load_layers", lambda *_: layers)
        self._streams = Streams(pattern_of([], rule).rule, self._method("plain"))
        self._cells, self._done, self.steps = cells(), {}, []

    def _method(self, name):
        def work(_store, _stepper, _root, _top, step, _parity):
            self.seconds[name] += 0.01
            self._done[name, step] = self._done.get((name, step), 0) + 0.01
            if self._done[name, step] < self._costs[name] * 2 ** (step - 20):
                raise pacing.OutOfFuelError
            self._done.clear()

        return work

    def run(self, steps, **costs):
        """Gives the seconds taken."""
        self._costs, before, left = costs, sum(self.seconds.values()), steps << 20
        while left:
            step = min(self._streams.goal(lambda: self._cells, 0, left).bit_length() - 1, 20)
            try:
                self._streams.evolve(None, None, 1, 30, step, 0)
            except pacing.OutOfFuelError:
                continue
            left -= 1 << step
            self.steps.append(step)
        return sum(self.seconds.values()) - before


def test_the_faster_method_gets_nearly_all_the_time_as_the_pattern_changes(monkeypatch):
    race = Race(monkeypatch)
    for plain, layered in ((5, 1), (1, 1.8), (6, 1), (1, 10)):
        assert race.run(300, plain=plain, layered=layered) < 1.25 * 300


@pytest.mark.parametrize("case", [{"rule": "B36/S23"}, {"passing_squares": 10}])
def test_streamlife_is_never_tried_under_other_rules_or_without_streams(monkeypatch, case):
    race = Race(monkeypatch, **case)
    race.run(10, plain=5, layered=1)
    assert race.seconds["layered"] == 0


@pytest.mark.parametrize(("cells", "shortest"), [(short_streams, 17), (long_streams, 20)])
def test_a_step_of_short_streams_that_is_stuck_is_cut_up_for_a_while(monkeypatch, cells, shortest):
    race = Race(monkeypatch, passing_squares=0, cells=cells)
    race.run(1, plain=4, layered=1)
    assert race.steps[0] == shortest
    race.run(3, plain=0.1, layered=1)
    assert race.steps[-1] == 20


@pytest.mark.parametrize("pass_each_other", [True, False])
@pytest.mark.parametrize("length", [2**17, 2**22])
def test_the_plane_takes_to_streamlife_by_itself(monkeypatch, length, pass_each_other):
    monkeypatch.setattr(choice, "_FIRST_WAIT", 0)
    monkeypatch.setattr(choice, "_COLD_START", 10**9)
    out = cells_of(stream(random.Random(0), length, (400, 4000)))
    start = lifecast.Pattern(union([out, out.turned(2).at(*out.bounds[:2]).moved(60, 0)]))
    start = start if pass_each_other else lifecast.Pattern(out)
    universe = open_universe(start)
    step = min(length // 16, 2**16)
    universe.advance_to(step)
    universe.advance_to(2 * step)
    assert universe._streams.is_layered == pass_each_other
    expected = macrocell_cells(bgolly(lifecast.encode(start), 2 * step))
    assert points_of(universe.view()) == expected


@pytest.mark.long
def test_the_propagator_copies_itself():
    start = propagator()
    end = lifecast.advance(start, 237_228_340)
    assert end.cells.population == 2 * start.cells.population
    assert not start.cells.painted(end.cells, False)
    assert not start.cells.moved(0, -256).painted(lifecast.advance(end, 277).cells, False)

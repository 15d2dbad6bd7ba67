from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifecast
from engine.cells import union
from engine.cells.bitmap import unpack
from engine.errors import LimitError
from engine.geometry import Rect
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from engine.universes.dense.board import DenseBoard
from engine.universes.hashlife.handover import Handover
from engine.universes.hashlife.one_tile import OneTile
from tests.support import reference
from tests.support.golly import bgolly, macrocell_cells, rle_cells
from tests.support.patterns import cells_of, pattern_of, points_of, soup
from tests.support.reference import ACORN, GLIDER, R_PENTOMINO, normalised, picture
from tests.support.thinning import long

clumps = st.sets(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), max_size=60)
sides = st.sampled_from([1, 2, 3, 63, 64, 65, 127, 128, 129]) | st.integers(1, 70)
counts = st.sets(st.integers(1, 8))


@pytest.fixture
def allow_megabytes():
    with supervised(supervisor := Supervisor()):
        yield lambda size: setattr(supervisor, "largest", int(size * 2**20))


@given(sides, sides, st.booleans(), st.integers(0, 20), st.none() | st.tuples(counts, counts))
def test_a_bounded_board_matches_the_reference(width, height, wraps, generations, rule):
    birth, survival = rule or ({3}, {2, 3})
    name = "B{}/S{}".format(*("".join(map(str, half)) for half in (birth, survival)))
    start = soup(width, height, f"{name}:{'T' if wraps else 'P'}{width},{height}")
    grid = width, height, wraps
    expected = reference.run(
        points_of(start), generations, birth=birth, survival=survival, grid=grid
    )
    assert points_of(lifecast.advance(start, generations)) == expected


@given(st.lists(st.tuples(clumps, st.booleans(), st.integers(0, 35)), max_size=4))
def test_both_universes_match_the_reference_with_edits_between_steps(script):
    universes = [open_universe(pattern_of([], rule)) for rule in ("Life", "Life:T301,300")]
    expected = set()
    for brush, alive, generations in script:
        expected = reference.run(expected | brush if alive else expected - brush, generations)
        for universe in universes:
            universe.paint(**{"alive" if alive else "dead": cells_of(brush)})
            universe.advance_to(universe.generation + generations)
            assert points_of(universe.view()) == expected
            assert universe.view().population == len(expected)
        assert universes[0].view().bounds == universes[1].view().bounds


@pytest.mark.parametrize(
    ("kind", "width", "height"),
    [
        *((kind, *size) for kind in "TP" for size in [(1, 9), (2, 9), (9, 1), (9, 2)]),
        *((kind, *size) for kind in "TP" for size in [(63, 40), (64, 64), (65, 33)]),
        *[("T", 16384, 3), long("T", 3, 16384), ("P", 16384, 3), ("P", 3, 16384)],
    ],
)
def test_a_bounded_board_matches_bgolly(kind, width, height):
    start = soup(width, height, f"B3/S23:{kind}{width},{height}")
    for generations in (1, 37):
        expected = macrocell_cells(bgolly(lifecast.encode(start), generations))
        assert points_of(lifecast.advance(start, generations)) == expected


@pytest.mark.parametrize(
    ("kind", "width", "height"),
    [("T", 8191, 2101), long("P", 8191, 2101), ("T", 2100, 128), ("P", 2100, 128)],
)
def test_a_board_of_many_blocks_matches_plain_numpy(kind, width, height):
    """The first is shared by two threads, and the second is a ring of rows with no margin."""
    start = soup(width, height, f"B3/S23:{kind}{width},{height}")
    expected = start.to_array().astype(np.uint8)
    for _ in range(67):
        padded = np.pad(expected, 1, "wrap" if kind == "T" else "constant")
        rows = padded[:-2] + padded[1:-1] + padded[2:]
        total = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
        expected = ((total == 3) | (total == 4) & (expected == 1)).astype(np.uint8)
    universe = open_universe(start, threads=2)
    universe.advance_to(67)
    assert np.array_equal(universe.view().cells().to_array(start.rule.world), expected)


@pytest.mark.parametrize(
    ("seed", "age", "population"), [(R_PENTOMINO, 1103, 116), (ACORN, 5206, 633)]
)
def test_methuselahs_reach_their_published_populations(seed, age, population):
    assert lifecast.advance(pattern_of(seed), age).population == population


@pytest.mark.parametrize("rule", ["B3/S23", pytest.param("B2/S", marks=pytest.mark.long)])
def test_young_chaos_that_the_plane_hands_to_the_dense_kernel_matches_bgolly(rule, monkeypatch):
    bursts, work = [], Handover.work
    monkeypatch.setattr(Handover, "work", lambda *args: bursts.append(1) or work(*args))
    start = soup(810, 830, rule)
    start = replace(start, cells=start.cells.moved(-1001, 77))
    expected = lifecast.parse(bgolly(lifecast.encode(start), 555))
    assert lifecast.advance(start, 555).cells == expected.cells
    assert bursts


@pytest.mark.parametrize("gap", [1100, 10**12])
def test_islands_of_chaos_run_apart_and_still_meet_what_comes_at_them(gap, monkeypatch):
    """Under Seeds everything spreads at the speed of light. Plain HashLife has the answer."""
    boards, restore = [], DenseBoard.restore
    monkeypatch.setattr(
        DenseBoard, "restore", lambda *args: boards.append(args[0]) or restore(*args)
    )
    first, second = soup(1024, 900, "B2/S"), soup(810, 830).cells.moved(-5000, 3000)
    spark = cells_of({(1024 + gap - 512, 400), (1024 + gap - 512, 401)})
    start = replace(first, cells=union([first.cells, second, spark]))
    reached = lifecast.advance(start, 555)
    assert len({board._rect.x < -3000 for board in boards}) == 2
    monkeypatch.setattr(Handover, "wants", lambda *_: False)
    assert reached.cells == lifecast.advance(start, 555).cells


def test_a_glider_is_exact_at_the_last_generation():
    last = lifecast.advance(pattern_of(GLIDER), 2**60)
    assert points_of(last) == {(x + 2**58, y + 2**58) for x, y in GLIDER}
    with pytest.raises(lifecast.LifeError, match=r"2\^60"):
        lifecast.advance(last, 1)


def test_the_edge_of_the_plane_stops_a_run_on_its_last_whole_generation():
    start = {(x + 2**62 - 50, y - 2**62) for x, y in GLIDER}
    universe = open_universe(pattern_of(start))
    with pytest.raises(LimitError, match="edge of the plane"):
        universe.advance_to(10**6)
    cells = points_of(universe.view())
    assert cells == reference.run(start, universe.generation)
    assert max(x for x, _ in cells) == 2**62 < max(x for x, _ in reference.step(cells))


def test_populations_pass_64_bits():
    doublings = [f"{level} {' '.join([str(level - 3)] * 4)}" for level in range(4, 51)]
    blocks = lifecast.parse("\n".join(["[M2]", "$.**$.**$", *doublings]))
    assert lifecast.advance(blocks, 1001).population == 4 * 4**47


def test_a_small_memory_cap_gives_the_same_cells(allow_megabytes):
    expected = lifecast.advance(soup(200, 200), 5001)
    allow_megabytes(0.7)
    universe = open_universe(soup(200, 200))
    first = universe.view()
    universe.advance_to(5001)
    assert universe.memory <= 0.7 * 2**20
    assert universe.view().cells() == expected.cells
    assert first.cells() == soup(200, 200).cells


def test_a_pattern_that_outgrows_memory_stays_on_a_good_generation(allow_megabytes):
    start = soup(30, 30, "B2/S")
    universe = open_universe(start)
    allow_megabytes(0.5)
    with pytest.raises(LimitError, match="memory"):
        universe.advance_to(10**6)
    allow_megabytes(500)
    assert universe.generation > 100
    assert universe.view().cells() == lifecast.advance(start, universe.generation).cells


@pytest.mark.parametrize("rule", ["Life", "Life:T600,600"])
def test_an_interrupted_jump_is_on_a_whole_generation_and_carries_on(rule):
    start = soup(600, 600, rule)
    universe = open_universe(start)
    universe.advance_to(3001, seconds=0)
    assert universe.generation < 3001
    assert universe.view().cells() == lifecast.advance(start, universe.generation).cells
    while universe.generation < 3001:
        universe.advance_to(3001, seconds=0)
    assert universe.view().cells() == lifecast.advance(start, 3001).cells


def test_a_board_that_stops_between_blocks_can_be_viewed_edited_and_sent_elsewhere():
    start = soup(16384, 1000, "Life:T16384,1000")
    universe = open_universe(start)
    first_view = universe.view()
    universe.advance_to(40, seconds=0)
    assert universe.generation == 0
    universe.paint(dead=start.cells.moved(1, 0))
    edited = replace(start, cells=universe.view().cells())
    universe.advance_to(40, seconds=0)
    universe.advance_to(5)
    universe.advance_to(70)
    assert universe.view().cells() == lifecast.advance(edited, 70).cells
    assert first_view.cells() == start.cells


@given(
    st.sets(st.tuples(st.integers(-150, 150), st.integers(-99, 99)), max_size=40),
    st.integers(0, 9) | st.just(57),
    st.sampled_from(["Life", "Life:T301,199"]),
)
def test_a_window_lights_every_pixel_that_holds_a_cell(points, zoom, rule):
    window = open_universe(pattern_of(points, rule)).view().window(zoom, Rect(-3, -2, 6, 4))
    ys, xs = np.nonzero(unpack(window, 6 * 64))
    lit = set(zip((xs - 3 * 64).tolist(), (ys - 2 * 64).tolist(), strict=True))
    assert lit == {(x >> zoom, y >> zoom) for x, y in points}


@pytest.mark.parametrize("zoom", [0, 1, 2, 3, 5, 6, 7, 8, 9, 30, 57])
def test_a_window_after_a_step_when_the_root_is_no_larger_than_it_needs_to_be(zoom):
    universe = open_universe(pattern_of(R_PENTOMINO))
    universe.advance_to(150)
    ys, xs = np.nonzero(unpack(universe.view().window(zoom, Rect(-2, -2, 4, 4)), 256))
    lit = set(zip((xs - 128).tolist(), (ys - 128).tolist(), strict=True))
    assert lit == {(x >> zoom, y >> zoom) for x, y in reference.run(R_PENTOMINO, 150)}


def test_arrays_go_in_and_come_out():
    blinker = lifecast.Pattern.from_array([[1, 1, 1]], origin=(10**12, -5))
    turned = lifecast.advance(blinker)
    assert turned.to_array().tolist() == [[True]] * 3
    assert turned.bounds == (10**12 + 1, -6, 1, 3)
    assert turned.to_array((10**12, -5, 3, 1)).tolist() == [[False, True, False]]
    assert pattern_of(picture("O"), "Life:T4,2").to_array().tolist() == [[0, 0, 0, 0], [0, 0, 1, 0]]
    assert blinker._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: lifecast.Pattern.from_array([1, 0]), "two-dimensional"),
        (lambda: lifecast.Pattern.from_array([["O"]]), "numbers"),
        (lambda: lifecast.Pattern.from_array(np.ones((5, 5)), "Life:T4,4"), "outside"),
        (lambda: lifecast.Pattern.from_array([[1, 1]], origin=(2**62, 0)), "edge of the plane"),
        (lambda: pattern_of({(0, 0), (10**6, 10**6)}).to_array(), "too large"),
        (lambda: lifecast.advance(pattern_of(GLIDER), -1), "backwards"),
    ],
)
def test_the_python_api_names_what_is_wrong(attempt, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        attempt()


@pytest.mark.parametrize(
    ("rule", "seed"),
    [("B345/S5", 1), ("B345/S5", 2), ("B36/S23", 3), ("B3678/S34678", 4), ("B013568/S01", 5)],
)
def test_small_patterns_that_stay_in_their_pen_or_leave_it_match_bgolly(rule, seed, monkeypatch):
    runs, work = [], OneTile.work
    monkeypatch.setattr(OneTile, "work", lambda *args: runs.append(1) or work(*args))
    start = soup(9, 12, rule, seed)
    universe = open_universe(start)
    for generation in (4100, 4101, 20_011):
        while universe.generation < generation:
            universe.advance_to(generation, seconds=0)
        expected = rle_cells(bgolly(lifecast.encode(start), generation, "rle", "QuickLife"))
        assert normalised(points_of(universe.view())) == expected
    assert runs
    monkeypatch.setattr(OneTile, "wants", lambda *_: False)
    assert universe.view().cells() == lifecast.advance(start, 20_011).cells


@pytest.mark.parametrize("generation", [2**60 - 16, 2**60])
def test_an_oscillator_in_a_pen_skips_whole_periods(generation):
    pentadecathlon = picture("..O....O..\nOO.OOOO.OO\n..O....O..")
    reached = lifecast.advance(pattern_of(pentadecathlon, "B3/S238"), generation)
    assert points_of(reached) == reference.run(pentadecathlon, generation % 15, survival=(2, 3, 8))


@pytest.mark.parametrize("rule", ["B3/S23", long("B36/S23"), "B37/S2-i34q", long("B2-a/S12")])
def test_every_length_of_step_matches_bgolly_with_many_tiles_at_once(rule):
    start = soup(700, 500, rule)
    universe = open_universe(start)
    for power in range(8):
        universe.advance_to(universe.generation + 2**power)
    assert universe.view().cells() == lifecast.parse(bgolly(lifecast.encode(start), 255)).cells

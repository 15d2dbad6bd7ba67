"""Larger than Life and HROT."""

import random
import warnings
from dataclasses import replace

import numpy as np
import pytest

import lifecast
from engine.analysis import strays
from engine.geometry import Rect
from engine.library import identify_at
from engine.limits import MAX_COORDINATE
from engine.rules import Rule
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from tests.support.patterns import mixed_soup, pattern_of, points_of, states_of
from tests.support.reference import GLIDER, picture, run
from tests.support.thinning import long

LIFE = "R1,C0,S2-3,B3"
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
BUG = picture(
    "....OOO.... ...OOOOO... ..OOOOOOO.. .OOOOOOOOO. .OOOOOOOOO. OOOO...OOOO "
    "OOO.....OOO OOOO...OOOO .OOO...OOO. ..OO...OO.. ...OOOOO..."
)
# At range 2, as Golly's help draws them. Only the Gaussian one counts its middle.
SHAPES = {
    "M": "11111 11111 11011 11111 11111",
    "N": "00100 01110 11011 01110 00100",
    "C": "01110 11111 11011 11111 01110",
    "2": "00100 01110 11011 01110 00100",
    "B": "01010 10101 01010 10101 01010",
    "D": "10101 01010 10001 01010 10101",
    "+": "00100 00100 11011 00100 00100",
    "X": "10001 01010 00000 01010 10001",
    "*": "10101 01110 11011 01110 10101",
    "#": "01010 11111 01010 11111 01010",
    "H": "11100 11110 11011 01111 00111",
    "A": "10100 01100 11011 00110 00101",
    "3": "00100 00100 11000 00010 00001",
    "L": "011111110 111111111 111101111 011111110 001111100",
    "G": "12321 24642 36963 24642 12321",
    "@891890": "10001 00100 01010 00100 10000",
    "@FC1001L": "11111 10000 01000 00000 00001",
    "W1234501230003000000700006H": "12345 01230 00300 00007 00006",
}


def drawn(rows):
    return np.array([list(map(int, row)) for row in rows.split()])


def plainly(cells, weights, births, survivals, states, wraps, is_triangular=False, values=(0, 1)):
    """One generation of a whole grid."""
    (height, width), (down, across) = cells.shape, np.array(weights.shape) // 2
    padded = np.pad(cells, ((down, down), (across, across)), "wrap" if wraps else "constant")
    padded = np.array([*values, *[0] * states])[padded]

    def counted(weights):
        return sum(w * padded[y:, x:][:height, :width] for (y, x), w in np.ndenumerate(weights))

    counts = counted(weights)
    if is_triangular:
        counts = np.where(np.indices(cells.shape).sum(axis=0) % 2, counted(weights[::-1]), counts)
    lives = (cells == 0) & np.isin(counts, births) | (cells == 1) & np.isin(counts, survivals)
    return np.where(lives, 1, np.where(cells, (cells + 1) % states, 0))


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("r5, c1, m1, s34..58, b34..45, nm", BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("Bosco's Rule:t90", BOSCO + ":T90,90"),
        ("bugs:P0,0", BOSCO + ":P10,10"),
        ("Bugs:T", BOSCO),
        ("Modern Art", "R10,C255,M1,S2..3,B3..3,NM"),
        ("R3,C2,S9,7,8,1-3,2,B12,NM", "R3,C0,S1-3,7-9,B12"),
        ("R2,C3,S,B,n#", "R2,C3,S,B,N#"),
        ("R3,C0,S2,B3,NL:T5,40", "R3,C0,S2,B3,NL:T12,40"),
        ("R1,C3,S2,B3,Nw12340132f,01al", "R1,C3,S2,B3,NW12340132F,01AL"),
        ("R500,C256,S1002000,B1", "R500,C256,S1002000,B1"),
    ],
)
def test_a_rule_has_gollys_name(spelling, name):
    assert str(Rule.parse(spelling)) == str(Rule.parse(name)) == name


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("R0,C0,S,B", "from 1 to 500"),
        ("R501,C0,S,B", "from 1 to 500"),
        ("R251,C0,S,B,NL", "from 1 to 250"),
        ("R51,C0,S,B,NG", "from 1 to 50"),
        ("R2,C257,S,B", "256 states"),
        ("R2,C0,S25,B3", "S must be from 0 to 24"),
        ("R2,C0,M1,S0..3,B3..3,NM", "S must be from 1 to 25"),
        ("R2,C0,S2,B5-3", "lower limit of B"),
        ("R2,C3,S2,B0", "B0 goes only with two states"),
        ("R2,C0,S2,B3,NQ", "after N comes"),
        ("R2,C0,S2,B3,N@89", "needs 6 digits"),
        ("R1,C0,S2,B3,NW11", "needs 9 or 18 digits"),
        ("R1,C3,S2,B3,NW111101111,01", "all 3 states"),
        ("R1,C0,S2,B8,NW111101111,12", "empty space"),
        ("R2,C0,B3,S2", "write Larger than Life as"),
        ("Bugs:K40*,40", "plain torus or within walls"),
        ("Bugs:T40+1,40", "plain torus or within walls"),
        ("BugsHistory", "History goes only with a two-state rule such as B3"),
        pytest.param("R22,C0,S2,B3,NW" + "1" * 45**2, "2,000 characters", id="too long"),
        pytest.param(
            "R21,C0,S" + ",".join(map(str, range(100, 166, 2))) + ",B10,NW" + "1" * 43**2 + ":T0",
            "2,000 characters",
            id="too long once it is spelled out",
        ),
    ],
)
def test_a_bad_rule_is_refused_with_the_cause(rule, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        Rule.parse(rule)


@pytest.mark.parametrize("grid", ["T139,133", "P139,133", "T8,9"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_neighbourhood_agrees_with_a_plain_count(shape, grid):
    weights, chance = drawn(SHAPES[shape]), random.Random(shape)
    counts, states = range(1, weights.sum() + 1), chance.choice([2, 2, 4])
    births, survivals = (chance.sample(counts, len(counts) // 2) for _ in range(2))
    lists = (",".join(map(str, one)) for one in (survivals, births))
    rule = "R2,C{},S{},B{},N{}:{}".format(states, *lists, shape, grid)
    pattern = mixed_soup(*Rule.parse(rule).world[2:], rule)
    cells = pattern.to_states()
    for _ in range(5):
        cells = plainly(cells, weights, births, survivals, states, grid[0] == "T", shape[-1] == "L")
    assert np.array_equal(lifecast.advance(pattern, 5).to_states(), cells)


def test_weights_may_be_negative_and_states_may_have_their_own():
    pattern = mixed_soup(70, 50, "R1,C4,S0-300,B1-90,700-900,NW08107F0A850A08FF08,2F0A:P70,50")
    cells, weights = pattern.to_states(), np.array([[8, 16, 127], [10, -5, 10], [8, -127, 8]])
    births = [*range(1, 91), *range(700, 901)]
    for _ in range(5):
        cells = plainly(cells, weights, births, range(301), 4, False, values=(2, 15, 0, 10))
    assert cells.any()
    assert np.array_equal(lifecast.advance(pattern, 5).to_states(), cells)


@pytest.mark.parametrize(("shape", "reach"), [("M", 7), ("N", 40), ("H", 130), ("C", 500)])
def test_a_lone_cell_brings_its_whole_neighbourhood_to_life(shape, reach):
    pattern = pattern_of([(0, 0)], f"R{reach},C0,S0,B1,N{shape}")
    expected = pattern.rule.ranged.neighbourhood.weights() > 0
    assert np.array_equal(lifecast.advance(pattern).to_array(), expected)


@pytest.mark.parametrize("grid", ["", ":T70,37", ":P70,37"])
@pytest.mark.parametrize(
    ("rule", "same"),
    [
        ("R1,C0,S0-1,B0-1,3,5-6,8", "B013568/S01"),
        ("R1,C0,S0-4,6-8,B0-4,7-8", "B0123478/S01234678"),
        ("R1,C4,S3-5,B2", "345/2/4"),
        ("1,3,3,3,4", "Life"),
    ],
)
def test_range_one_is_as_in_the_other_families(rule, same, grid):
    ours, theirs = (mixed_soup(70, 37, one + grid) for one in (rule, same))
    for generations in (1, 200):
        ours, theirs = lifecast.advance(ours, generations), lifecast.advance(theirs, generations)
        assert ours.cells == theirs.cells


@pytest.mark.parametrize(
    "rule", [long(BOSCO), "R3,C5,S6-14,B8-12,NN:T90,150", "R2,C0,S4-9,B0-6:P99,99"]
)
def test_edits_steps_rests_and_views_in_any_order_agree_with_one_run(rule, monkeypatch):
    chance, model = random.Random(rule), mixed_soup(40, 40, rule)
    universe, views = open_universe(model), []
    monkeypatch.setattr("engine.universes.ranged.board._FUEL_A_CALL", 2000)
    for seed in range(80):
        brush = mixed_soup(15, 15, rule, seed).cells.at(*chance.choices(range(-70, 70), k=2))
        action = chance.choice(["draw", "erase", "rest", "step", "begin", "begin"])
        if action in ("step", "begin"):
            seconds = 0 if action == "begin" else np.inf
            universe.advance_to(model.generation + chance.choice([1, 2, 9]), seconds)
            model = lifecast.advance(model, universe.generation - model.generation)
        elif action == "rest":
            universe.rest()
        else:
            universe.paint(**{"alive" if action == "draw" else "dead": brush})
            cells = model.cells.painted(brush, action == "draw").cropped(model.rule.world)
            model = replace(model, cells=cells)
        views.append((universe.view(), model))
    for view, then in views:
        assert (view.cells(), view.population) == (then.cells, then.population)


def test_one_heavy_generation_can_be_interrupted():
    universe = open_universe(mixed_soup(99, 99, "R500,C0,S1-9000,B3000-9000,NC"))
    before = universe.view().cells()
    for _ in range(20):
        universe.advance_to(1, 0)
    assert (universe.generation, universe.view().cells()) == (0, before)


def test_ships_that_are_far_apart_travel_far_in_little_memory():
    start = pattern_of(GLIDER | {(x + 10**15, y - 10**15) for x, y in GLIDER}, LIFE)
    with supervised(Supervisor(2**20)):
        assert lifecast.advance(start, 40_000).cells == start.cells.moved(10_000, 10_000)


def test_a_board_that_only_blinks_reaches_any_generation():
    blinker = picture("OOO")
    assert points_of(lifecast.advance(pattern_of(blinker, LIFE), 2**59 + 1)) == run(blinker, 1)


def test_a_board_that_outgrows_its_memory_stops_on_a_whole_generation():
    start = pattern_of([(0, 0)], "R9,C0,S,B1")
    with supervised(Supervisor(2**20)):
        universe = open_universe(start)
        with pytest.raises(lifecast.LifeError, match="memory"):
            universe.advance_to(10**6)
        with pytest.raises(lifecast.LifeError, match="memory"):
            universe.paint(pattern_of((999 * n, 0) for n in range(99)).cells)
    assert universe.view().cells() == lifecast.advance(start, universe.generation).cells


def test_a_ship_stops_at_the_edge_of_the_plane():
    start = pattern_of({(x + MAX_COORDINATE - 50, y) for x, y in GLIDER}, LIFE)
    with pytest.raises(lifecast.LifeError, match="edge of the plane"):
        lifecast.advance(start, 400)


@pytest.mark.parametrize("extension", ["rle", "mc", "cells", "lif"])
@pytest.mark.parametrize(
    "shape", ["#", "*", "+:T50,50", pytest.param("W" + "1F" * 21**2 + ",01L", id="long")]
)
def test_a_rule_survives_export(shape, extension):
    pattern = mixed_soup(20, 20, f"R10,C0,S2,5-7,B3,9,N{shape}")
    with warnings.catch_warnings(action="ignore"):
        again = lifecast.parse(lifecast.encode(pattern, extension))
    assert (again.rule, again.cells.at(0, 0)) == (pattern.rule, pattern.cells.at(0, 0))


def test_macrocell_keeps_states_and_cautions_that_golly_cannot_read_it():
    pattern = mixed_soup(20, 20, "ModernArt")
    with pytest.warns(UserWarning, match="Golly cannot open"):
        assert states_of(lifecast.parse(lifecast.encode(pattern, "mc"))) == states_of(pattern)


def test_a_board_too_wide_for_golly_gets_a_caution():
    with pytest.warns(UserWarning, match="billion cells"):
        lifecast.encode(pattern_of([(0, 0), (40_000, 40_000)], BOSCO))


@pytest.mark.parametrize(("board", "grid"), [("", ""), ("#BOARD 60x40\n#WRAP 1\n", ":T60,40")])
def test_mcell_has_a_grid_only_if_it_states_one(board, grid):
    text = f"#MCell 4.20\n#GAME Larger than Life\n#RULE {BOSCO}\n{board}#L 3A\n"
    assert str(lifecast.parse(text).rule) == BOSCO + grid


def test_bugs_are_identified_alone_in_company_and_by_a_tap():
    one = pattern_of(BUG, BOSCO)
    ship = lifecast.identify(one)
    assert (ship.kind, ship.period, ship.speed) == ("spaceship", 12, "2c/3 orthogonal")
    both = replace(one, cells=one.cells.painted(one.cells.moved(60, 0), True))
    assert lifecast.identify(both).census == {ship.apgcode: 2}
    picked, identity = identify_at(both, *one.to_points()[0].tolist(), 5)
    assert (picked.cells, identity) == (one.cells, ship)


def test_an_object_may_have_gaps_as_wide_as_the_range():
    pair = pattern_of([(-50, 0), (30, 0)], "R20,C0,S1,B:T100,100")
    assert list(strays(pair.cells, pair.rule.grid, pair.rule.reach)) == [(100, 0)]
    pairs = pattern_of([(0, 0), (20, 0), (0, 90), (20, 90), (300, 0)], "R20,C0,S1,B")
    identity = lifecast.identify(pairs)
    assert (identity.settles_at, list(identity.census.values())) == (1, [2])


def test_a_triangle_that_has_moved_by_one_has_not_come_round_again():
    # It is born beside a neighbour, which leaves it the other way up.
    identity = lifecast.identify(pattern_of([(0, 0)], "R1,C0,S,B1,N@10L"))
    assert (identity.period, identity.dx, identity.apgcode) == (2, 2, None)
    # Two triangles that touch along an edge survive, and two that touch at their tips die.
    pairs = pattern_of([(1, 0), (1, 1), (20, 0), (20, 1)], "R1,C0,S1,B,N@40L")
    identity = lifecast.identify(pairs)
    assert (identity.census, identity.places) == ({"xs2": 1}, {"xs2": [Rect(1, 0, 1, 2)]})

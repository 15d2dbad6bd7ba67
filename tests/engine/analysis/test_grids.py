"""What becomes of patterns on bounded grids, against running them until they repeat."""

import pytest

import lifecast
from engine.universes import open_universe
from tests.support.patterns import pattern_of, soup
from tests.support.reference import GLIDER, picture

NORTH_WEST = "OOO O.. .O."
LWSS = ".O..O O.... O...O OOOO."
DOT = {(8, 6)}


def at(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def first_repeat(pattern):
    """The first generation that comes again, and how much later."""
    universe, seen = open_universe(pattern), {}
    while (key := universe.view().cells().to_array(pattern.rule.world).tobytes()) not in seen:
        seen[key] = universe.generation
        universe.advance_to(universe.generation + 1)
    return seen[key], universe.generation - seen[key]


@pytest.mark.parametrize(
    ("rule", "cells", "census"),
    [
        ("Life:T64,64", GLIDER | DOT, {"xq4_153": 1}),
        ("Life:T40,30", GLIDER | DOT, {"xq4_153": 1}),
        ("Life:T32,32", GLIDER | at(GLIDER, -16, -16) | {(8, -6)}, {"xq4_153": 2}),
        ("Life:T40,40", GLIDER | picture(NORTH_WEST, -15, 5) | DOT, {"xq4_153": 2}),
        ("Life:T40,40", picture(LWSS) | picture("OOO", 0, 12) | DOT, {"xq4_6frc": 1, "xp2_7": 1}),
        (
            "Life:T40,40",
            GLIDER | DOT | {(19, 0), (19, 1), (-20, 0), (-20, 1)},
            {"xq4_153": 1, "xs4_33": 1},
        ),
        ("Life:T30+7,20", GLIDER | DOT, {"xq4_153": 1}),
        ("Life:K40*,30", picture(LWSS, 0, -8) | DOT, {"xq4_6frc": 1}),
        ("Life:K30*,24", GLIDER | DOT, {"xq4_153": 1}),
        ("Life:C40,30", picture(LWSS, 0, -8) | DOT, {"xq4_6frc": 1}),
        ("Life:P80,80", GLIDER | DOT, {"xs4_33": 1}),
        ("R1,C0,S2-3,B3:T40,30", GLIDER | DOT, {"xq4_153": 1}),
    ],
)
def test_ships_that_are_left_on_a_grid_come_round_again(rule, cells, census):
    pattern = pattern_of(cells, rule)
    found = lifecast.identify(pattern, 120)
    assert (found.kind, found.settles_at, found.period) == ("settles", *first_repeat(pattern))
    settled = lifecast.advance(pattern, found.settles_at)
    assert (found.census, found.final_population) == (census, settled.population)


@pytest.mark.parametrize("grid", ["T24,20", "K20*,20", "S20", "T20,20+3", "P20,20"])
@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H"])
def test_a_soup_settles_when_its_board_first_repeats(rule, grid):
    pattern = soup(20, 20, f"{rule}:{grid}")
    found = lifecast.identify(pattern, 120)
    assert (found.settles_at, found.period or 1) == first_repeat(pattern)


def test_a_ship_that_takes_millions_of_generations_to_come_round_is_not_followed_there():
    found = lifecast.identify(pattern_of(GLIDER | DOT, "Life:T2000,1999"), 120)
    assert (found.settles_at, found.period) == (1, 4 * 2000 * 1999)


def test_a_ship_may_hit_something_after_many_laps():
    pattern = pattern_of(GLIDER | picture("OO OO", 20, -20), "Life:T64,63")
    found = lifecast.identify(pattern, 120)
    assert (found.settles_at, found.period or 1) == first_repeat(pattern)
    assert found.settles_at > 1000


def test_ships_that_never_were_unsettled_make_the_board_an_oscillator():
    pattern = pattern_of(GLIDER | picture(NORTH_WEST, -15, 5), "Life:T300,300")
    found = lifecast.identify(pattern, 120)
    assert (found.kind, found.period, found.census) == ("oscillator", 1200, {"xq4_153": 2})


@pytest.mark.parametrize(("rule", "ship"), [("T20,0", GLIDER), ("P0,30", picture(LWSS))])
def test_a_ship_may_escape_along_an_endless_grid(rule, ship):
    found = lifecast.identify(
        pattern_of(ship | DOT | picture("OO OO", 0, -12), f"Life:{rule}"), 120
    )
    assert (found.kind, found.settles_at, found.period) == ("settles", 1, 4)
    assert sum(found.census.values()) == 2

"""An oscillator's heat and volatility against LifeWiki's, and its map against a plain reference."""

import pytest

import lifecast
from engine.library.catalogue import CLASSICS, welcome
from tests.support.patterns import pattern_of, points_of
from tests.support.reference import picture, step
from tests.support.thinning import thinned

OSCILLATORS = [name for name, one in CLASSICS.items() if one.family == "oscillators"]


def periods_in(chart):
    return {
        (chart["x"] + x, chart["y"] + y): chart["periods"][letter]
        for y, row in enumerate(chart["rows"])
        for x, letter in enumerate(row)
        if letter != "."
    }


def assert_agrees_with_the_reference(pattern, **rule):
    found, phases = lifecast.identify(pattern, 120), [points_of(pattern)]
    while (later := step(phases[-1], **rule)) != phases[0]:
        phases.append(later)
    lives = {cell: [cell in phase for phase in phases] for cell in set().union(*phases)}
    assert periods_in(found.period_map) == {
        cell: next(n for n in range(1, len(life) + 1) if life[n:] + life[:n] == life)
        for cell, life in lives.items()
    }
    changes = sum(len(phase ^ phases[n - 1]) for n, phase in enumerate(phases))
    assert found.heat == round(changes / len(phases), 4)


@pytest.mark.parametrize(
    ("name", "heat", "volatility", "strict"),
    [
        ("blinker", 4, 0.8, 0.8),
        ("toad", 8, 0.8, 0.8),
        ("beacon", 2, 0.25, 0.25),
        ("clock", 8, 0.8, 0.8),
        ("pulsar", 42.7, 0.73, 0.73),
        ("pentadecathlon", 22.4, 1, 1),
        ("figure-eight", 16.5, 1, 1),
    ],
)
def test_published_values(name, heat, volatility, strict):
    found = lifecast.identify(CLASSICS[name].pattern())
    assert round(found.heat, 1) == heat
    assert (round(found.volatility, 2), round(found.strict_volatility, 2)) == (volatility, strict)


@pytest.mark.parametrize("name", thinned(OSCILLATORS, 15))
def test_each_cells_period(name):
    cells = lifecast.advance(CLASSICS[name].pattern(), 3).cells.turned(1).moved(-(2**61), 5)
    assert_agrees_with_the_reference(lifecast.Pattern(cells))


def test_a_board_of_many_periods_and_one_across_the_edges_of_a_torus():
    assert_agrees_with_the_reference(lifecast.advance(welcome(), 300))
    assert_agrees_with_the_reference(
        pattern_of(picture("OOO", -4, -4), "Life:T8,8"), grid=(8, 8, True)
    )


def test_strict_volatility_counts_only_cells_of_the_whole_period():
    blinker_and_pulsar = picture("OOO", 30, 0) | points_of(CLASSICS["pulsar"].pattern())
    found = lifecast.identify(pattern_of(blinker_and_pulsar))
    assert (found.period, found.volatility, found.strict_volatility) == (6, round(68 / 93, 4), 0)


@pytest.mark.parametrize(("width", "has_map"), [(256, True), (257, False), (10**12, False)])
def test_a_map_has_at_most_256_cells_a_side(width, has_map):
    found = lifecast.identify(pattern_of(picture("OOO") | picture("OOO", width - 3, 0)))
    assert (found.heat, bool(found.period_map)) == (8, has_map)


@pytest.mark.parametrize("code", ["xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"])
def test_a_spaceships_heat(code):
    found, cells, changes = (
        lifecast.identify(lifecast.parse(code)),
        points_of(lifecast.parse(code)),
        0,
    )
    for _ in range(4):
        changes += len(cells ^ (cells := step(cells)))
    assert (found.heat, found.volatility) == (changes / 4, None)


def test_a_cell_that_only_changes_its_state_adds_to_the_heat():
    # Each generation two cells are born, two begin to die, and two are gone.
    assert lifecast.identify(lifecast.parse("x = 2, y = 2, rule = /2/3\n2A$2B!")).heat == 6


def test_only_what_changes_on_a_steady_background_has_heat():
    assert lifecast.identify(CLASSICS["block"].pattern()).heat is None
    flashing = lifecast.identify(pattern_of(picture("O"), "B0/S"))
    assert (flashing.kind, flashing.heat) == ("oscillator", None)

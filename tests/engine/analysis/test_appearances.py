"""When an object first appears, against published generations and a plain reference."""

from itertools import count, product

import pytest

import lifecast
from engine.supervisor import Supervisor, supervised
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import GLIDER, R_PENTOMINO, normalised, picture, run, step


def touching(cells):
    return {(x + i, y + j) for x, y in cells for i, j in product((-1, 0, 1), repeat=2)}


def islands(cells):
    while cells:
        island = {min(cells)}
        while (wider := touching(island) & cells) != island:
            island = wider
        yield island
        cells = cells - island


def first_by_reference(cells, sought, period, last):
    ways = [*product(range(period), (1, -1), (1, -1), (1, -1))]
    forms = [normalised({(x * a, y * b)[::c] for x, y in run(sought, n)}) for n, a, b, c in ways]
    for generation in range(last + 1):
        for island in islands(cells):
            if normalised(island) in forms:
                later = run(island, period)
                if run(cells, period) & touching(later) == later:
                    return generation
        cells = step(cells)
    return None


@pytest.mark.parametrize(("sought", "generation"), [("glider", 69), ("o$obo$3o$2bo!", 48)])
def test_the_r_pentominos_first_glider_and_herschel(sought, generation):
    found = lifecast.first_appearance(pattern_of(R_PENTOMINO), sought)
    assert found.generation == found.until == generation
    there = lifecast.advance(pattern_of(R_PENTOMINO), generation).cropped(found.area)
    assert there.canonical() == lifecast.pattern(sought).canonical()


@pytest.mark.parametrize("seed", range(4))
def test_soups_agree_with_the_reference(seed):
    start = soup(16, 16, seed=seed)
    for sought, period in [(GLIDER, 4), (picture("OOO"), 2), (picture(".OO. O..O .OO."), 1)]:
        found = lifecast.first_appearance(start, pattern_of(sought), 80)
        assert found.generation == first_by_reference(points_of(start), sought, period, 80)


def test_generations_are_the_boards_own_and_the_search_says_where_it_stopped():
    later = lifecast.advance(pattern_of(R_PENTOMINO), 30).moved(2**60, -(2**60))
    assert lifecast.first_appearance(later, "glider", 39).generation == 69
    assert lifecast.first_appearance(later, "glider", 38) == lifecast.Appearance(None, None, 68)
    assert lifecast.first_appearance(lifecast.Pattern(), "glider", 5).until == 5


def test_it_stops_when_time_runs_out():
    supervisor = Supervisor()
    supervisor.clock = count().__next__  # a second passes at each look, once a generation
    with supervised(supervisor):
        found = lifecast.first_appearance(pattern_of(R_PENTOMINO), "pulsar", seconds=100)
    assert found.generation is None
    assert 20 < found.until < 100


def test_states_must_match():
    ship = lifecast.parse("x = 2, y = 2, rule = /2/3\n2A$2B!")
    lookalike = lifecast.parse("x = 2, y = 2, rule = /2/3\nAB$BA!")
    assert lifecast.first_appearance(ship.turned(), ship, 0).generation == 0
    assert lifecast.first_appearance(lookalike, ship, 0).generation is None


@pytest.mark.parametrize(
    ("sought", "generations", "cause"),
    [("b!", 9, "empty"), ("o999bo!", 9, "1,000 cells a side"), ("glider", -1, "backwards")],
)
def test_refusals(sought, generations, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        lifecast.first_appearance(
            pattern_of(GLIDER), lifecast.parse(sought) if "!" in sought else sought, generations
        )

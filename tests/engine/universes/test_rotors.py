"""Collections of oscillators, whose long steps are read from a film."""

import gc
import math
import random
from dataclasses import replace

import pytest

import lifecast
from engine.cells import union
from engine.errors import ShortageError
from engine.geometry import Rect
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from engine.universes.hashlife import pacing, team
from engine.universes.hashlife.rotors import film as filming
from engine.universes.hashlife.rotors.film import Film
from engine.universes.hashlife.staffing import Staffing
from engine.universes.logic import logic_of
from tests.support import reference
from tests.support.golly import COLLECTION, bgolly, macrocell_cells
from tests.support.patterns import cells_of, pattern_of, points_of, soup
from tests.support.programs import missing
from tests.support.reference import GLIDER, picture
from tests.support.thinning import thinned

BLINKER, PENTADECATHLON = "OOO", "..O....O.. OO.OOOO.OO ..O....O.."
RECT = Rect(-50, -40, 128, 110)


def golly_file(name):
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    [path] = COLLECTION.rglob(f"{name}.*")
    return replace(lifecast.read(path), generation=0)


def by_bgolly(start, generation):
    return macrocell_cells(bgolly(lifecast.encode(start), generation))


def film_of(pattern, length):
    film = Film(logic_of(pattern.rule), pattern.cells.bitmap(RECT), RECT, 0, length)
    while not film.is_finished:
        if not film.shoot(7):
            return None
    return film


@pytest.fixture
def readings(monkeypatch):
    """The generations that are read from a film. When it is made does not depend on the clock."""
    monkeypatch.setattr(pacing, "_BOLD_SECONDS", math.inf)
    monkeypatch.setattr(team, "_LONGEST_ROUND", 0)
    monkeypatch.setattr(Staffing, "threads", lambda _: 1)
    read, cells_at = [], Film.cells_at
    monkeypatch.setattr(Film, "cells_at", lambda film, at: read.append(at) or cells_at(film, at))
    return read


def test_a_film_need_only_be_as_long_as_the_longest_period():
    cells = picture(PENTADECATHLON, 8) | picture(BLINKER, 12, 20) | picture("OO OO", -20, 5)
    short, film = (film_of(pattern_of(cells), length) for length in (14, 15))
    assert (short.repeats, short.count_rotors()) == (False, (1, 1))
    assert (film.repeats, film.count_rotors()) == (True, (2, 0))
    for age in range(30):
        assert film.cells_at(30 * 10**16 + age) == cells_of(reference.run(cells, age))


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125", "B3/S2-i34q", "B2-a/S12", "B2/S34H"])
def test_a_film_that_repeats_is_right_about_young_and_old_ash(rule):
    repeating = 0
    for seed in range(40):
        start = soup(12, 12, rule, seed)
        start = replace(lifecast.advance(start, 5 * seed), generation=0)
        film = RECT.grown(-2).contains(start.bounds) and film_of(start, 24)
        if film and film.repeats:
            repeating += 1
            assert film.cells_at(1000 + seed) == lifecast.advance(start, 1000 + seed).cells
    assert 0 < repeating < 40


@pytest.mark.parametrize("dx", range(3, 8))
@pytest.mark.parametrize("dy", range(6))
def test_cells_that_share_a_neighbourhood_are_one_rotor(dx, dy):
    """Blinkers, both ways up, at the distances at which they begin to matter to each other."""
    cells = picture(BLINKER) | picture("O O O", dx, dy)
    film = film_of(pattern_of(cells), 2)
    assert film.repeats == (reference.run(cells, 2) == cells)
    if film.repeats:
        changing = cells ^ reference.run(cells, 1)
        ours = {(x, y) for x, y in changing if abs(x - 1) + abs(y) == 1}
        gap = min(max(abs(x - a), abs(y - b)) for x, y in ours for a, b in changing - ours)
        assert film.count_rotors() == (1 if gap <= 2 else 2, 0)


@pytest.mark.parametrize(("sx", "sy"), [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_a_glider_that_reaches_the_edge_spoils_a_film(sx, sy):
    assert film_of(pattern_of({(sx * x, sy * y) for x, y in GLIDER}), 400) is None


@pytest.mark.parametrize("limit", ["_MOST_CHANGES", "_MOST_CHANGING"])
def test_too_much_change_spoils_a_film(monkeypatch, limit):
    assert film_of(soup(30, 30), 8)
    monkeypatch.setattr(filming, limit, 200)
    assert film_of(soup(30, 30), 8) is None


# Each with the exponent of a step that is long enough to pay for its film.
COLLECTIONS = {
    "billiard-table": 17,
    "make-osc-p5-plus": 22,
    "oscillators": 17,
    "low-period": 17,
    "phase-shift": 17,
    "honey-farm-hasslers": 17,
    "unique-high-period": 17,
    "traffic-light-hasslers": 17,
}


@pytest.mark.parametrize("name", thinned(COLLECTIONS, 3))
def test_gollys_collections_are_filmed_and_match_bgolly(readings, name):
    start = golly_file(name)
    universe = open_universe(start)
    while universe.generation < 2**60:
        universe.advance_to(2**60, seconds=0)
    assert readings == [2**60]
    universe = open_universe(start)
    universe.advance_to(generation := 2 ** COLLECTIONS[name] + 1)
    assert points_of(universe.view()) == by_bgolly(start, generation)
    assert len(readings) == 2


def test_an_edit_is_the_end_of_a_film(readings):
    start = golly_file("billiard-table")
    universe = open_universe(start)
    universe.advance_to(2**40)
    assert readings
    glider = cells_of(GLIDER).moved(1000, 1000)
    later = replace(start, cells=universe.view().cells().compact())
    universe.paint(alive=glider)
    universe.advance_to(2**40 + 2**14)
    expected = by_bgolly(replace(later, cells=union([later.cells, glider])), 2**14)
    assert points_of(universe.view()) == expected


def test_a_collection_that_a_glider_leaves_stays_with_hashlife(readings):
    table = golly_file("billiard-table")
    corner = table.bounds.right + 10, table.bounds.bottom + 10
    start = replace(table, cells=union([table.cells, cells_of(GLIDER).moved(*corner)]))
    assert points_of(lifecast.advance(start, 2**17)) == by_bgolly(start, 2**17)
    assert not readings


def test_a_film_is_done_without_if_memory_is_short(readings):
    class Grudging(Supervisor):
        def take(self, size, optional):
            if size == 4 * 448 * 286:  # a number for each cell of the film
                refused.append(optional)
                raise ShortageError("no memory to spare")

    start, refused = golly_file("billiard-table"), []
    with supervised(Grudging()):
        later = lifecast.advance(start, 2**17)
    assert points_of(later) == by_bgolly(start, 2**17)
    assert refused == [True] and not readings


def test_a_plane_at_rest_keeps_no_film(readings):
    universe = open_universe(golly_file("billiard-table"))
    universe.advance_to(2**40)
    universe.rest()
    gc.collect()
    assert readings and not any(isinstance(thing, Film) for thing in gc.get_objects())


@pytest.mark.parametrize("seed", thinned(range(6), 6))
def test_filming_is_exact_through_collections_rests_and_changes_of_goal(readings, seed):
    chance, start = random.Random(seed), golly_file("billiard-table")
    with supervised(Supervisor(2**22)):
        universe = open_universe(start)
        while len(readings) < 3:
            universe.advance_to(universe.generation + chance.randrange(2**15), seconds=0)
            if chance.random() < 0.02:
                universe.rest()
        universe.advance_to(universe.generation + 77)
    assert points_of(universe.view()) == by_bgolly(start, universe.generation)

"""A pattern's objects, its canonical form, finding it in any phase, and rewinding it."""

import pickle
import random
from collections import Counter
from functools import reduce
from itertools import product
from operator import or_

import pytest

import lifecast
from lifecast import LifeError, Pattern, advance, pattern
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import GLIDER, R_PENTOMINO, picture, run
from tests.support.thinning import long

BRAIN_SHIP = "x = 2, y = 2, rule = /2/3\n2A$2B!"


def oriented(one, turns, flipped):
    return (one.flipped() if flipped else one).turned(turns)


def assert_parts_of(whole, parts):
    assert reduce(or_, parts).same_cells(whole)
    assert sum(part.population for part in parts) == whole.population


def test_the_settled_r_pentomino_is_25_objects():
    settled = advance(pattern_of(R_PENTOMINO), 1103)
    objects = settled.objects()
    assert len(objects) == 25
    assert_parts_of(settled, objects)
    census = Counter(lifecast.identify(one).apgcode for one in objects)
    assert census == lifecast.identify(settled).census
    assert {one.generation for one in objects} == {1103}


def test_objects_of_several_pieces_stay_whole_and_close_ones_are_parted():
    names = "pulsar", "twin-bees-shuttle", "xq4_6frc", "xs8_rr"
    scene = reduce(or_, (pattern(name).at(0, 40 * row) for row, name in enumerate(names)))
    assert [one.population for one in scene.objects()] == [
        48,
        pattern(names[1]).population,
        12,
        4,
        4,
    ]


def test_what_has_not_settled_comes_in_clumps():
    scene = pattern_of(R_PENTOMINO | picture("OO OO", 30, 5) | picture("O.O", 0, 30))
    assert [one.bounds for one in scene.objects()] == [(0, 0, 3, 3), (30, 5, 2, 2), (0, 30, 3, 1)]
    assert_parts_of(chaos := advance(pattern_of(R_PENTOMINO), 300), chaos.objects())
    assert Pattern().objects() == []


def test_an_object_across_the_edges_of_a_torus_is_one():
    cells = {(-10, 0), (9, 0), (-10, 1), (9, 1)}
    assert [points_of(one) for one in pattern_of(cells, "B3/S23:T20,20").objects()] == [cells]


def test_too_many_cells_to_part():
    with pytest.raises(LifeError, match="200,000 cells"):
        soup(700, 700).objects()


@pytest.mark.parametrize(
    ("source", "period"),
    [("glider", 4), ("pentadecathlon", 15), ("eater", 1), ("acorn", 0), (BRAIN_SHIP, 1)],
)
def test_one_canonical_form_for_every_position_orientation_and_phase(source, period):
    one, chance = pattern(source), random.Random(source)
    form = one.canonical()
    assert (form.bounds[:2], form.generation, form.name) == ((0, 0), 0, "")
    assert one.find(form, turning=True, any_phase=True) or form.find(one, 1, True, True)
    for turns, flipped in product(range(4), (False, True)):
        other = oriented(advance(one, chance.randint(0, period)), turns, flipped)
        assert other.moved(chance.randrange(-(10**12), 10**12), 7).canonical() == form


def test_different_patterns_have_different_forms():
    assert pattern("boat").canonical() != pattern("glider").canonical()
    assert pattern("acorn").canonical() != advance(pattern("acorn")).canonical()
    assert Pattern().canonical() == Pattern()
    # A hexagonal rule is not the same in a mirror, as the square grid shows it.
    diagonal = pattern_of(picture("O. .O"), "B3/S34H")
    assert diagonal.canonical() != diagonal.flipped().canonical()
    assert diagonal.canonical() == pattern_of(picture("OO"), "B3/S34H").canonical()


@pytest.mark.parametrize("name", ["glider", long("xq4_6frc"), long("pentadecathlon")])
def test_each_match_says_how_to_make_it(name):
    sought, chance = pattern(name), random.Random(name)
    copies = [
        oriented(advance(sought, chance.randrange(15)), *way).at(25 * n, -3 * n)
        for n, way in enumerate(product(range(4), (False, True)))
    ]
    scene = reduce(or_, copies)
    found = scene.find(sought, turning=True, any_phase=True)
    assert found == [copy.bounds[:2] for copy in reversed(copies)]
    assert points_of(scene.matches(sought, 1, True, True)) == set(found)
    for match, copy in zip(pickle.loads(pickle.dumps(found)), reversed(copies), strict=True):
        made = oriented(advance(sought, match.phase), match.turns, match.flipped)
        assert made.at(*match).same_cells(copy)


def test_any_phase_does_not_turn():
    glider = pattern_of(GLIDER)
    [match] = (advance(glider, 3) | glider.turned(2).at(30, 0)).find(glider, any_phase=True)
    assert (match.phase, match.turns, match.flipped) == (3, 0, False)


@pytest.mark.parametrize("generations", [0, 1, 6, 41])
def test_gliders_on_their_way_to_collide_are_rewound_together(generations):
    cells = GLIDER | picture("O.O OO. .O.", 9, 1) | picture("OOO", 4, 20)
    earlier = pattern_of(cells, generation=10).rewound(generations)
    assert run(points_of(earlier), generations) == cells
    assert earlier.generation == max(10 - generations, 0)


def test_a_spaceship_is_rewound_any_distance_and_round_a_torus():
    assert pattern("glider").rewound(4 * 10**15).same_cells(pattern("glider").moved(10**15, 10**15))
    on_torus = pattern_of(GLIDER, "B3/S23:T16,16")
    assert on_torus.rewound(41).same_cells(advance(on_torus, 64 - 41))


@pytest.mark.parametrize(
    ("cells", "generations", "cause"),
    [
        (R_PENTOMINO, 1, "only spaceships"),
        (GLIDER | picture("OO OO", -10, -10), 100, "in the way"),
        (GLIDER, -1, "negative"),
    ],
)
def test_what_cannot_be_rewound(cells, generations, cause):
    with pytest.raises(LifeError, match=cause):
        pattern_of(cells).rewound(generations)

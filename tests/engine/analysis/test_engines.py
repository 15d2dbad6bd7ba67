"""What guns, rakes and puffers make, against the Life Lexicon, LifeWiki and Golly's own notes."""

import random
from collections import Counter
from itertools import product

import pytest

import lifecast
from engine.analysis.engines import compass
from engine.cells import Cells, union
from engine.library import identify_at
from engine.library.catalogue import CLASSICS, cells_of
from tests.support.golly import COLLECTION
from tests.support.programs import missing
from tests.support.thinning import long, thinned

GUN, RAKE = cells_of("gosper-glider-gun"), cells_of("space-rake")


def output(identity):
    return {
        (one.get("name", one["apgcode"]), one["direction"]): one["count"]
        for one in identity.emits or ()
    }


def identified(*parts):
    return lifecast.identify(lifecast.Pattern(union(parts)), 120)


def turned(x, y, turns, flip):
    """Where a step of (x, y) points afterwards."""
    origin, end = (Cells.from_points([at]).turned(turns, flip).bounds for at in [(0, 0), (x, y)])
    return end.x - origin.x, end.y - origin.y


def cell_of_engine(classic, age):
    """The foremost cell, or for a gun the topmost, of those that were there in the first lap."""
    lap, dx, dy = classic.engine
    young = lifecast.advance(classic.pattern(), age % lap).cells
    young = young if dx or dy else young.cropped(classic.pattern().bounds)
    points = young.moved(age // lap * dx, age // lap * dy).points()
    return Cells.from_points(points[(points @ (dx, dy)).argmax()])


def test_the_gosper_gun():
    assert identified(GUN).as_dict() == {
        "name": "Gosper glider gun",
        "library": "gosper-glider-gun",
        "links": {"lifewiki": "https://conwaylife.com/wiki/Gosper_glider_gun"},
        "kind": "growing",
        "period": 30,
        "emits": [{"apgcode": "xq4_153", "direction": "SE", "count": 1, "name": "glider"}],
    }


@pytest.mark.parametrize(
    ("turns", "flip", "age"), [(0, False, 7), (1, True, 1013), (2, True, 2**30)]
)
def test_the_space_rake_in_any_orientation_and_however_long_it_has_run(turns, flip, age):
    found = identified(lifecast.advance(lifecast.Pattern(RAKE), age).cells.turned(turns, flip))
    assert (found.kind, found.period, found.speed) == ("growing", 20, "c/2 orthogonal")
    assert (found.dx, found.dy) == turned(10, 0, turns, flip)
    assert output(found) == {("glider", compass(*turned(1, -1, turns, flip))): 1}


def test_noahs_ark_is_catalogued_with_its_published_animals():
    animals = Counter()
    for count, code, _, _ in CLASSICS["noahs-ark"].emits:
        animals[lifecast.identify(lifecast.parse(code)).name] += count
    pairs = dict.fromkeys(["boat", "block on table", "long boat", "ship"], 2)
    herds = {"block": 42, "blinker": 40, "beehive": 22, "loaf": 8, "glider": 4}
    assert animals == herds | pairs | {"beacon": 1}


def test_the_five_by_five_seed_becomes_a_block_laying_switch_engine():
    found = identified(lifecast.parse("3obo$o$3b2o$b2obo$obobo!").cells)
    assert (found.period, found.speed) == (288, "c/12 diagonal")
    assert output(found) == {("block", None): 8}
    assert found.name == "block-laying switch engine"


def test_a_switch_engine_with_a_block_in_the_right_place_produces_gliders():
    found = identified(lifecast.parse("bobo$o$bo2bo$3b3o10$2o$2o!").cells.turned(1))
    assert (found.name, found.period) == ("glider-producing switch engine", 384)
    assert output(found)["glider", compass(found.dx, found.dy)] == 1


@pytest.mark.parametrize(
    ("name", "period", "speed", "made"),
    [
        ("period-52-glider-gun", 52, None, {("glider", "SE"): 1}),
        long("gun-p165mwss", 165, None, {("middleweight spaceship", "E"): 1}),
        # Its ships outrun it, so the engine is not at the front.
        ("forward-LWSS-rake-p90", 90, "c/3 orthogonal", {("middleweight spaceship", "N"): 1}),
        ("zigzag-wickstretcher", 60, None, {}),
    ],
)
def test_gollys_machines(name, period, speed, made):
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    found = lifecast.identify(lifecast.read(next(COLLECTION.rglob(f"{name}.rle"))), 120)
    assert (found.period, found.speed, output(found)) == (period, speed, made)


def test_a_rake_of_many_states_has_no_whole_apgcodes():
    rake = lifecast.parse("x = 4, y = 4, rule = /2/3\n3AB$.2A$4A$.B!")
    found = lifecast.identify(rake, 120)
    assert (found.period, found.dx, output(found)) == (8, 8, {("xq1", "N"): 1})


def test_two_guns_count_together_and_bystanders_do_not_count():
    bystanders = cells_of("glider").at(-40, -40), cells_of("pulsar").at(60, -30)
    found = identified(GUN, GUN.turned(0, flip=True).at(-60, 0), *bystanders)
    assert (found.period, output(found)) == (30, {("glider", "SE"): 1, ("glider", "SW"): 1})


def test_engines_that_part_company_have_no_one_output():
    found = identified(GUN, RAKE.turned(2).at(-100, -100))
    assert (found.kind, found.emits, found.speed) == ("growing", None, None)


@pytest.mark.parametrize("name", thinned([key for key, one in CLASSICS.items() if one.engine], 7))
def test_a_picked_engine_fires_the_way_that_it_is_turned(name):
    classic, chance = CLASSICS[name], random.Random(name)
    (lap, *move), period = classic.engine, classic.facts["period"]
    for turns, flip in chance.sample([*product(range(4), (False, True))], 3):
        age, heading = chance.randrange(40 * lap), turned(*move, turns, flip)
        cells = lifecast.advance(classic.pattern(), age).cells.turned(turns, flip)
        x, y, *_ = cell_of_engine(classic, age).turned(turns, flip).bounds
        _, found = identify_at(lifecast.Pattern(cells), x, y, 10)
        assert (found.name, found.period) == (classic.name, period)
        assert [found.dx or 0, found.dy or 0] == [step * period // lap for step in heading]
        assert {(one["count"], one["apgcode"], one["direction"]) for one in found.emits} == {
            (count, code, compass(*turned(x, y, turns, flip)))
            for count, code, x, y in classic.emits
        }


def test_a_picked_gun_is_known_though_its_gliders_are_eaten_at_once():
    stopped = lifecast.Pattern(union([GUN, cells_of("eater").at(24, 11)]))
    for age in (120, 147):  # at the second, the eater has spoilt the newest glider
        _, found = identify_at(lifecast.advance(stopped, age), 0, 4, 10)
        assert output(found) == {("glider", "SE"): 1}


def test_a_near_relative_of_a_classic_is_not_given_its_output():
    simkin = cells_of("simkin-glider-gun")
    two_barrels = lifecast.Pattern(simkin.cropped(simkin.bounds._replace(height=15)))
    assert output(lifecast.identify(two_barrels, 120)) == {("glider", "NW"): 1, ("glider", "SE"): 1}
    for age in range(0, 120, 20):
        assert identify_at(lifecast.advance(two_barrels, age), 0, 0, 0.1)[1].emits is None

"""An apgcode opens as the object that it was made from, under any rule."""

import base64

import numpy as np
import pytest

import lifecast
from engine.rules import Rule
from engine.rules.symmetry import SQUARE, symmetries
from engine.search import Recipe, locate, search_range
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import normalised


def life_but_for(*blocks):
    """Life as a MAP rule, with the outcomes of some 3×3 blocks reversed."""
    table = [bool(b.bit_count() == 3 or (b.bit_count() == 4 and b & 16)) for b in range(512)]
    outcomes = [outcome != (block in blocks) for block, outcome in enumerate(table)]
    return "MAP" + base64.b64encode(np.packbits(outcomes)).decode().rstrip("=")


LOPSIDED, MIRRORED = life_but_for(0b110_010_001), life_but_for(0b111_000_000)
# Rule files: B2/S34H, and one in which a lone cell flies east, and any other stays.
TABLE = "@RULE Own\n@TABLE\nn_states:2\nneighborhood:{}\nsymmetries:{}\n{}"
HEXAGONS = TABLE.format(
    "hexagonal", "permute", "01100001\n10000000\n11000000\n11100000\n11111100\n11111110"
)
EASTWARD = TABLE.format("Moore", "none", "0000000101\n1000000000")
RULES = {
    HEXAGONS: 12,
    EASTWARD: 2,
    "B3/S23": 8,
    "B3/S2-i34q": 8,
    "B2/S013V": 8,
    "B2/S34H": 12,
    "B017/S1": 8,
    LOPSIDED: 1,
    MIRRORED: 2,
    "R2,C0,S3-6,B5-6,NH": 12,
    "R2,C0,S1-2,B2,N3": 6,
    "R2,C0,S5-9,B7-8": 8,
    "R1,C0,S2-3,B3,NW111101110": 2,
}


@pytest.mark.parametrize(("rule", "count"), RULES.items(), ids=lambda value: str(value)[:24])
def test_a_rules_symmetries_are_those_under_which_a_soup_does_the_same(rule, count):
    start, matrices = soup(24, 24, rule), symmetries(Rule.parse(rule))
    later = lifecast.advance(start, 4).to_points()
    assert len(later) and len({matrix.tobytes() for matrix in matrices}) == count
    for matrix in (*matrices, *SQUARE):
        turned = lifecast.advance(pattern_of(start.to_points() @ matrix, rule), 4)
        is_same = points_of(turned) == set(map(tuple, (later @ matrix).tolist()))
        assert is_same == (matrix.tolist() in matrices.tolist())


def assert_reopens(code, rule, thing):
    """Some phase of it must be the thing's cells, turned in a way that the rule allows."""
    opened = lifecast.pattern(code, rule)
    found = lifecast.identify(opened, 60)
    assert (found.apgcode, found.census) == (code, None)
    phases = [lifecast.advance(opened, age).to_points() for age in range(found.period)]
    images = [points @ matrix for points in phases for matrix in symmetries(opened.rule)]
    assert normalised(points_of(thing)) in [
        normalised(set(map(tuple, one.tolist()))) for one in images
    ]


@pytest.mark.parametrize(
    ("rule", "soups"),
    [
        ("B2/S34H", 300),
        (HEXAGONS, 40),
        (LOPSIDED, 10),
        (MIRRORED, 10),
        ("R1,C0,S2-3,B3,NW111101110", 6),
    ],
    ids=lambda value: str(value)[:24],
)
def test_every_code_of_a_census_opens_as_the_object_that_was_found(rule, soups):
    recipe = Recipe(rule, "k_lifecast")
    result = search_range(recipe, range(soups))
    assert len(result.census) > 2
    for code, (number, *_) in result.samples.items():
        generation, area = locate(recipe, number, code)
        assert_reopens(code, rule, lifecast.advance(recipe.soup(number), generation).cropped(area))


@pytest.mark.parametrize("generation", [0, 1])
def test_a_code_is_of_an_even_generation_when_the_background_flashes(generation):
    settled = lifecast.advance(soup(16, 16, "B02348/S02"), 500 + generation)
    census = lifecast.identify(settled, 60).census
    assert len(census) > 1
    for code in census:
        assert lifecast.identify(lifecast.pattern(code, "B02348/S02"), 60).apgcode == code


def test_one_object_has_one_code_however_its_rule_is_written():
    spelled, tabled = (search_range(Recipe(rule), range(40)) for rule in ("B2/S34H", HEXAGONS))
    assert spelled.census == tabled.census

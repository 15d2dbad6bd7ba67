"""Every one of apgsearch's censuses, and many soups against `identify`."""

import pytest

import lifecast
from engine.search import Recipe, search_range
from tests.support.censuses import CENSUSES, assert_agrees_with_apgsearch, name_of_case

pytestmark = pytest.mark.long


@pytest.mark.parametrize("case", CENSUSES, ids=name_of_case)
def test_the_census_agrees_with_apgsearch(case):
    assert_agrees_with_apgsearch(case)


@pytest.mark.parametrize(
    ("rule", "symmetry"),
    [
        ("B2/S34H", "C1"),
        ("B3/S23", "C1"),
        ("B3/S23", "D4_+2"),
        ("B36/S23", "C1"),
        ("B3/S2-i34q", "C2_1"),
    ],
)
def test_each_soup_leaves_what_identify_finds(rule, symmetry):
    recipe = Recipe(rule, "k_check", symmetry)
    for number in range(150):
        result = search_range(recipe, range(number, number + 1))
        if not result.unsettled:
            identity = lifecast.identify(recipe.soup(number))
            assert result.census == identity.census, number
            assert result.longest == [(number, identity.settles_at)]

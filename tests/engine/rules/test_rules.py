import random
import re

import pytest

import lifecast
from engine.rules import Rule
from engine.rules.lifelike import SHAPES
from tests.support.golly import bgolly, macrocell_cells, rle_cells
from tests.support.patterns import points_of, soup
from tests.support.reference import normalised
from tests.support.thinning import thinned


@pytest.mark.parametrize(
    "spelling",
    [
        *["B36/S23", "23/36", "b3s23", "S23/B3", "s23b3", "B234", "S23", "/2", "3/", "B3/23"],
        *["3/S23", "23/B3", "b2/s34h", "B13/S012v", "B2cekin/S12", "B3_S23-a4ei6", "B33/S32"],
        *["B4aceijkn/S4aceijknq", "B3-aceijk/S2-ace", "B2ace/S3aceijk", "B1c/S7-c", "B4-ceaikny/S"],
        *["B3/S23:t20,10", "B3/S23:P7", "B3/S23:T0,0", "B03/S23"],
        *["w110", "mapYiioIA==", "B3/S23:k8,6", "B3/S23:K8*-3,6", "B3/S23:K7*+1,6", "B3/S23:s9"],
        *["B3/S23:T8+11,6", "B3/S23:T8,6-2", "B3/S23:C5", "B3/S23:P0,4", "B3/S23:T8+8,6"],
    ],
)
def test_a_spelling_has_gollys_canonical_form(spelling):
    written = bgolly(f"x = 1, y = 1, rule = {spelling}\no!".encode(), 0, "rle", "QuickLife")
    assert str(Rule.parse(spelling)) == re.search(r"rule = (\S+)", written)[1]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        *[(brain, "/2/3") for brain in ("B2/S/3", "b2/s/c3", "g3b2s", "Brian's Brain")],
        ("s23_b2nic_8:t9", "23/2cin/8:T9,9"),
        ("mapYiioIB/3", "MAPYiioIA/3"),
        ("23/2/4h", "23/2/4H"),
        ("b3/s23history", "LifeHistory"),
        ("HighLifeSuper:S9", "B36/S23Super:S9"),
        ("LifeHHistory", "B3/S23HHistory"),
        ("MAPQKQIyCSQARQUgAgUEwEQCQ==History", "MAPQKQIyCSQARQUgAgUEwEQCQHistory"),
    ],
)
def test_a_rule_of_many_states_has_its_canonical_name(spelling, name):
    assert Rule.parse(spelling).full_name == name


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("345/2/257", "2 to 256 states"),
        ("345/02/4", "cannot have B0"),
        ("/2/3History", "only with a two-state rule"),
        ("MAPAAAA", "6, 22 or 86"),
        ("NoSuchRule", "NoSuchRule"),
        ("W23", "even number"),
        ("B9/S", "9 neighbours"),
        ("B7/SH", "7 neighbours"),
        ("B2z/S", "2z"),
        ("B2a/SH", "2a names no neighbourhood"),
        ("B1o/SH", "1o names no neighbourhood"),
        ("B2o/S", "2o names no neighbourhood"),
        ("B2a/SV", "cannot have letters"),
        ("Life:K40*,20*", "one twist"),
        ("Life:S30,20", "square"),
        ("Life:C4,0", "infinite one way"),
        ("Life:T30+7,20-1", "one pair"),
        ("Life:T0,68+1", "infinite grid cannot be shifted"),
        ("Life:P9+1,9", "can be shifted"),
        ("Life:T16385,4", "16,384"),
        ("Life:Q", "bad grid"),
        ("B3" * 300, "500 characters"),
    ],
)
def test_other_rules_and_grids_are_refused_by_name(rule, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        Rule.parse(rule)


def random_rule(family, seed):
    chance = random.Random(f"{family}{seed}")
    neighbours = {"H": 6, "V": 4}.get(family, 8)

    def half(first):
        text = ""
        for count in range(first, neighbours + 1):
            if chance.random() < 0.45:
                letters = [letter for letter in SHAPES[count] if chance.random() < 0.5]
                text += str(count) + ("".join(letters) if family == "isotropic" else "")
        return text

    b0 = "0" if seed % 2 else ""
    return f"B{b0}{half(1)}/S{half(0)}{family if family in 'HV' else ''}"


@pytest.mark.parametrize("grid", ["", ":T37,30", ":P37,30"])
@pytest.mark.parametrize("seed", thinned(range(8), 2))
@pytest.mark.parametrize("family", ["life-like", "isotropic", "H", "V"])
def test_random_rules_match_bgolly(family, seed, grid):
    rule = random_rule(family, seed)
    start = soup(24, 24, rule + grid, seed)
    for generations in (3, 44):
        result = lifecast.advance(start, generations)
        if rule.startswith("B0"):  # only QuickLife runs these, and it cannot write positions
            expected = bgolly(lifecast.encode(start), generations, "rle", "QuickLife")
            assert normalised(points_of(result)) == rle_cells(expected)
        else:
            assert points_of(result) == macrocell_cells(bgolly(lifecast.encode(start), generations))


@pytest.mark.parametrize("rule", ["B013568/S01", "B013568/S01:T40,40"])
def test_a_b0_rule_carries_on_from_an_odd_generation(rule):
    start = soup(20, 20, rule)
    resumed = lifecast.parse(lifecast.encode(lifecast.advance(start, 7)))
    assert lifecast.advance(resumed, 70).cells == lifecast.advance(start, 77).cells

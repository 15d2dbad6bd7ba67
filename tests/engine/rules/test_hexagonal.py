"""Hexagonal rules with letters, and the names of rules."""

import random

import pytest

import lifecast
from engine.rules import Rule, neighbours_of
from engine.rules.names import NAMES
from tests.support.golly import bgolly, macrocell_cells
from tests.support.patterns import points_of, soup
from tests.support.thinning import thinned

# Paul Callahan's names, after benzene: which of the six places around a cell are alive.
RINGS = {
    "0": "000000", "1": "100000", "5": "111110", "6": "111111",
    "2o": "110000", "2m": "101000", "2p": "100100",
    "3o": "111000", "3m": "110100", "3p": "101010",
    "4o": "111100", "4m": "111010", "4p": "110110",
}  # fmt: skip


@pytest.mark.parametrize("seed", range(8))
def test_letters_mean_what_gollys_own_turns_and_mirrors_make_of_their_rings(seed, tmp_path):
    chance = random.Random(seed)
    births, survivals = (chance.sample(sorted(RINGS)[first:], 6) for first in (1, 0))
    lines = [
        ",".join([centre, *ring, str(int(name in half))])
        for centre, half in [("0", births), ("1", survivals)]
        for name, ring in RINGS.items()
    ]
    head = "@RULE Rings\n@TABLE\nn_states:2\nneighborhood:hexagonal\nsymmetries:rotate6reflect"
    (tmp_path / "Rings.rule").write_text("\n".join([head, *lines, ""]))
    start = soup(20, 20, f"B{''.join(births)}/S{''.join(survivals)}H", seed)
    text = lifecast.encode(start).replace(str(start.rule).encode(), b"Rings")
    expected = macrocell_cells(bgolly(text, 25, algorithm="RuleLoader", rules=tmp_path))
    assert points_of(lifecast.advance(start, 25)) == expected


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("b2o/s2m34h", "B2o/S2m34H"),
        ("B2om4mop/S3-opH", "B2-p4/S3mH"),
        ("2m34/2o/3H", "2m34/2o/3H"),
        ("hexlife:T9,9", "B3o/S234-o6H:T9,9"),
        ("Hex Life", "B2o3m56/S2-p4oH"),
        ("Conway--", "B3/S2-ei3"),
        ("conway", "B3/S23"),
        ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ],
)
def test_spellings_and_names(spelling, name):
    assert str(Rule.parse(spelling)) == name


@pytest.mark.parametrize("start", thinned(range(8), 8))
def test_every_name_is_of_the_rule_that_it_is_listed_with(start):
    for name in [*NAMES][start::8]:
        assert Rule.parse(name) == Rule.parse(NAMES[name]), name


@pytest.mark.parametrize(
    ("rule", "lattice"),
    [
        *[(rule, "hexagonal") for rule in ("HexLife", "/2/3H", "B2/S34HHistory", "FroggyHex")],
        *[(rule, "hexagonal") for rule in ("R2,C2,S3,B4,NH", "MAPQKQIyCSQARQUgAgUEwEQCQ")],
        *[(rule, "square") for rule in ("x-rule", "B2/S3V", "Bugs", "WireWorld")],
    ],
)
def test_a_rule_knows_its_lattice(rule, lattice):
    assert neighbours_of(Rule.parse(rule)).lattice == lattice

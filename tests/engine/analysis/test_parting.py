"""How many objects some cells are, which `identify` and a search must agree on."""

import numpy as np
import pytest

import lifecast
from engine.analysis.parting import parted
from engine.rules import LIFE
from tests.support.patterns import pattern_of
from tests.support.reference import picture

CARRIERS = "OO.. O... ..O. .OO. .... .OO. .O.. ...O ..OO"
CLUSTERS = [
    ("OO.OO OO.OO", ["xs4_33", "xs4_33"]),
    ("OO.. O..O ..OO", ["xs6_39c"]),
    ("OO. O.. ..O .OO ... .OO ..O O.. OO.", ["xs6_39c", "xs6_39c"]),
    (CARRIERS, ["xs6_39c", "xs6_39c"]),
    ("OO.. OO.. .... OOOO O..O", ["xs10_32qr"]),
    ("O..O OOOO .... OOOO O..O", ["xs12_raar"]),
    ("OO.OO OO.OO ..... OO.OO OO.OO", ["xs4_33"] * 4),
    ("OO..... OO..... ....... OOOO.OO O..O.OO", ["xs10_32qr", "xs4_33"]),
    ("OO.. O... ...O ..OO", ["xp2_318c"]),
    (".O...... ..O...O. OOO....O .....OOO", ["xq4_153"] * 2),
]


def parts_of(cells):
    points = np.array([(x, y, 1) for x, y in picture(cells)])
    return sorted(part.species.label for part in parted(LIFE, points, 100))


def objects_in(pattern):
    found = lifecast.identify(pattern)
    return sorted(
        code for code, n in (found.census or {found.apgcode: 1}).items() for _ in range(n)
    )


@pytest.mark.parametrize(("cells", "codes"), CLUSTERS)
def test_a_cluster_is_parted_into_what_can_live_alone(cells, codes):
    assert parts_of(cells) == codes
    # The last two rules are Life too, run by other engines.
    for rule in ("B3/S23", "B3/S23:T30,30", "R1,C0,S2-3,B3"):
        assert objects_in(pattern_of(picture(cells), rule)) == codes, rule


def test_what_does_not_repeat_cannot_be_parted():
    assert parts_of("OOO .O.") == []


def test_objects_are_parted_under_many_states():
    assert objects_in(pattern_of(picture(CARRIERS), "23/3/3")) == ["xs6", "xs6"]
    # Each pair of heads is held up by a pair of tails, in another state.
    ships = lifecast.parse("x = 0, y = 0, rule = /2/3\n2A2.2A$2B2.2B!")
    points = np.column_stack([ships.to_points(), [1] * 4 + [2] * 4])
    parts = parted(ships.rule, points, 10)
    assert [part.points(3).tolist() for part in parts] == [
        [[x, -3, 1], [x + 1, -3, 1], [x, -2, 2], [x + 1, -2, 2]] for x in (0, 4)
    ]

"""The least and greatest rules, by running the pattern in them and in the rules just beyond."""

import re

import pytest

import lifecast
from engine.rules import lifelike
from tests.support.patterns import pattern_of, points_of
from tests.support.reference import picture, step

OBJECTS = ["xs4_33", "xs7_178c", "xp2_7", "xp15_4r4z4r4", "xq4_153", "xq4_27dee6"]


def halves(rule):
    return [set(map(int, half)) for half in re.fullmatch(r"B(\d*)/S(\d*)", rule).groups()]


def life_of(cells, period, birth=(3,), survival=(2, 3)):
    return [cells := step(cells, birth, survival) for _ in range(period)]


@pytest.mark.parametrize("code", OBJECTS)
def test_life_like_rules_within_the_range_run_the_same_and_those_beyond_do_not(code):
    cells, found = points_of(lifecast.parse(code)), lifecast.identify(lifecast.parse(code))
    least, greatest = map(halves, found.rules["life_like"])
    expected = life_of(cells, found.period)
    assert (
        life_of(cells, found.period, *least) == life_of(cells, found.period, *greatest) == expected
    )
    for half, count in [(0, n) for n in range(1, 9)] + [(1, n) for n in range(9)]:
        changed = [{3}, {2, 3}]
        changed[half] ^= {count}
        is_within = all(
            low <= one <= high for low, one, high in zip(least, changed, greatest, strict=True)
        )
        assert (life_of(cells, found.period, *changed) == expected) == is_within


@pytest.mark.parametrize("code", OBJECTS)
def test_isotropic_rules_differ_in_just_the_shapes_that_are_never_met(code):
    cells, found = points_of(lifecast.parse(code)), lifecast.identify(lifecast.parse(code))
    met = {
        sum(1 << bit for bit in range(9) if (x + bit % 3 - 1, y + bit // 3 - 1) in phase)
        for phase in life_of(cells, found.period)
        for x in range(-6, 20)
        for y in range(-6, 20)
    }
    least, greatest = (lifelike.parse(rule).table for rule in found.rules["isotropic"])
    life = lifelike.parse("B3/S23").table
    for blocks in (blocks for shapes in lifelike.SHAPES for blocks in shapes.values()):
        for alike in (blocks, {block | lifelike.CENTRE for block in blocks}):
            block = min(alike)
            assert (least[block], greatest[block]) == (
                (life[block],) * 2 if alike & met else (0, 1)
            )


def test_a_family_that_cannot_run_it_is_left_out():
    # Two neighbours give birth beside the diagonal pair, but not beside a block.
    found = lifecast.identify(pattern_of(picture("O. .O") | picture("OO.OO OO.OO", 9, 0), "B2e/S3"))
    assert (found.period, [*found.rules]) == (2, ["isotropic"])


@pytest.mark.parametrize(
    ("text", "rule"), [("OO OO", "23/3/3"), ("O", "B0/S"), ("OOO", "B3/S23:T4,4")]
)
def test_states_flashing_and_edges_leave_no_range(text, rule):
    found = lifecast.identify(pattern_of(picture(text, -1, -1), rule))
    assert (bool(found.period), found.rules) == (True, None)

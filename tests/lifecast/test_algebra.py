"""Patterns as values, against Python's own sets and dictionaries."""

import operator
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifecast
from engine.cells import matching
from lifecast import LifeError, Pattern, pattern
from tests.support.patterns import mixed_soup, pattern_of, points_of, soup, states_of
from tests.support.reference import GLIDER, picture
from tests.support.thinning import thinned

OPERATORS = [operator.or_, operator.and_, operator.sub, operator.xor]
near_a_seam = st.sampled_from([0, -64, 2**40, -(2**61)])
small_sets = st.sets(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), max_size=50)


def moved(cells, dx, dy):
    if isinstance(cells, dict):
        return {(x + dx, y + dy): state for (x, y), state in cells.items()}
    return {(x + dx, y + dy) for x, y in cells}


def plain_find(board, shape, margin):
    """Both are dictionaries of states."""
    left, top = (min(axis) for axis in zip(*shape, strict=True))
    shape, around = moved(shape, -left, -top), range(-margin, margin + 1)
    looked_at = {(x + dx, y + dy) for x, y in shape for dx, dy in product(around, around)}
    corners = {(x - dx, y - dy) for x, y in board for dx, dy in shape}
    return [
        (x, y)
        for x, y in sorted(corners, key=lambda corner: corner[::-1])
        if all(board.get((x + dx, y + dy)) == shape.get((dx, dy)) for dx, dy in looked_at)
    ]


def carpet(tile, doublings):
    """4^doublings copies, 8 cells apart."""
    for side in (8 << level for level in range(doublings)):
        tile |= tile.moved(side, 0)
        tile |= tile.moved(0, side)
    return tile


@given(small_sets, small_sets, near_a_seam)
def test_the_operators_are_those_of_sets(first, second, far):
    first, second = moved(first, far, -far), moved(second, far, -far)
    for combine in OPERATORS:
        assert points_of(combine(pattern_of(first), pattern_of(second))) == combine(first, second)
    assert pattern_of(first).same_cells(pattern_of(second)) == (first == second)


@given(small_sets, near_a_seam)
def test_moving_turning_flipping_and_cropping(cells, far):
    made, cells = pattern_of(cells).moved(far, np.int64(3)), moved(cells, far, 3)
    assert points_of(made) == cells
    assert points_of(made.turned(1)) == {(-y, x) for x, y in cells}
    assert points_of(made.turned(-1)) == {(y, -x) for x, y in cells}
    assert points_of(made.turned(6)) == {(-x, -y) for x, y in cells}
    assert points_of(made.flipped()) == {(-x, y) for x, y in cells}
    assert points_of(made.flipped("y")) == {(x, -y) for x, y in cells}
    inside = {(x, y) for x, y in cells if far - 2 <= x < far + 2 and y >= 3}
    assert points_of(made.cropped((far - 2, 3, 4, 2**70))) == inside
    assert not cells or made.at(7, -9).bounds[:2] == (7, -9)


@pytest.mark.parametrize(("width", "height"), [(6, 6), (7, 7), (6, 9)])
def test_a_bounded_board_turns_and_flips_as_its_array_does(width, height):
    board = soup(width, height, f"B3/S23:T{width},{height}")
    assert (board.flipped("x").to_array() == board.to_array()[:, ::-1]).all()
    assert (board.flipped("y").to_array() == board.to_array()[::-1]).all()
    assert (board.turned(2).to_array() == np.rot90(board.to_array(), 2)).all()
    if width == height:
        assert (board.turned().to_array() == np.rot90(board.to_array(), -1)).all()
    with pytest.raises(LifeError, match=f"outside the T{width},{height} grid"):
        board.moved(3, 0) if width == height else board.turned()


def test_states_are_kept():
    first, second = (mixed_soup(12, 12, "345/2/7", seed) for seed in (1, 2))
    ours, theirs = states_of(first), states_of(second)
    for combine in OPERATORS:
        states = ours if combine is operator.and_ else ours | theirs
        expected = {cell: states[cell] for cell in combine(set(ours), set(theirs))}
        assert states_of(combine(first, second)) == expected
    assert states_of(first.turned()) == {(-y, x): state for (x, y), state in ours.items()}
    assert not first.same_cells(Pattern.from_array(first.to_array(), "345/2/7"))


def test_marks_neither_hide_nor_remove_live_cells():
    first, second = (mixed_soup(12, 12, "LifeHistory", seed) for seed in (1, 2))
    ours, theirs = ({*map(tuple, one.to_points().tolist())} for one in (first, second))
    for combine in OPERATORS:
        assert {*map(tuple, combine(first, second).to_points().tolist())} == combine(ours, theirs)
    glider = pattern_of(GLIDER, "LifeHistory")
    assert lifecast.advance(glider, 40).find(glider) == [(10, 10)]


def test_labels_go_with_their_cells():
    labelled = pattern('#C [[ LABEL 2 0 8 "tip" ]]\nx = 3, y = 1\n3o!').at(0, 0)
    [label] = labelled.moved(10, 1).turned().annotations.labels
    assert (label.text, label.x, label.y) == ("tip", -1, 12)
    assert not labelled.cropped((0, 0, 1, 1)).annotations.labels


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
@pytest.mark.parametrize("margin", [0, 1, 2])
@pytest.mark.parametrize("seed", thinned(range(3), 3))
def test_finding_and_replacing_agree_with_looking_at_every_cell(rule, margin, seed, monkeypatch):
    monkeypatch.setattr(matching, "_WORTH_LISTING", seed % 2 * 2**20)
    monkeypatch.setattr(matching, "_POINTS_AT_ONCE", 3)
    chance = np.random.default_rng(seed)
    old = Pattern.from_array([[1, 0], [0, 3]], rule).moved(5, -2)
    new = Pattern.from_array([[2, 2, 2]], rule).moved(4, -2)
    noise = chance.integers(1, 4, (90, 90)) * (chance.random((90, 90)) < 0.12)
    board = Pattern.from_array(noise, rule, (-40, -40)) | old.at(70, 70)
    expected = plain_find(states_of(board), states_of(old), margin)
    assert board.find(old, margin) == expected != []
    after = states_of(board)
    for x, y in expected:
        after = {at: state for at, state in after.items() if at not in {(x, y), (x + 1, y + 1)}}
    for x, y in expected:
        after |= moved(states_of(new), x - 5, y + 2)
    assert states_of(board.replaced(old, new, margin)) == after


def test_replacing_any_way_round_turns_the_replacement_too():
    glider, tail = pattern_of(GLIDER), pattern_of(picture("OO", -3, -1))
    ways = [
        lambda one: one,
        lambda one: one.turned(1).moved(50, 0),
        lambda one: one.flipped().turned(3).moved(0, 50),
    ]
    board, expected = Pattern(), Pattern()
    for way in ways:
        board, expected = board | way(glider), expected | way(tail)
    assert board.find(glider) == [(0, 0)]
    assert board.find(glider, turning=True) == [way(glider).bounds[:2] for way in ways]
    assert board.replaced(glider, tail, turning=True).same_cells(expected)


def test_what_is_found_in_ash_is_what_the_census_counts():
    ash = lifecast.advance(pattern("r-pentomino"), 1103)
    counts = [len(ash.find(pattern(name), turning=True)) for name in ("block", "beehive", "loaf")]
    assert counts == [8, 4, 1]


def test_a_huge_pattern_costs_no_more_than_its_tree():
    block, tub = pattern("block").at(0, 0), pattern("tub").at(0, 0)
    blocks = carpet(block, 40)
    board = (blocks | pattern("glider").at(-99, 5)).moved(3, 1)
    assert (board ^ blocks.moved(3, 1)).population == 5
    assert board.turned().flipped().population == 4 * 4**40 + 5
    assert board.matches(block).population == 4**40
    assert board.find(pattern("glider")) == [(-96, 6)]
    assert (board.replaced(block, tub) & blocks.moved(3, 1)).population == 2 * 4**40
    assert board.find(blocks) == [(3, 1)]
    assert board.replaced(blocks, tub).population == 4 + 5
    with pytest.raises(LifeError, match="too many to list"):
        board.find(block)


def test_a_large_shape_in_very_many_places_is_refused(monkeypatch):
    monkeypatch.setattr(matching, "MAX_SIFTINGS", 20)
    blocks = carpet(pattern("block"), 12)
    with pytest.raises(LifeError, match="over 20 cells is too large"):
        blocks.matches(carpet(pattern("block"), 2))
    with pytest.raises(LifeError, match="over 20 cells is too large"):
        blocks.replaced(pattern("block"), pattern("pulsar"))


def test_the_edge_of_the_plane():
    block = pattern("block").at(0, 0)
    corner = block.at(2**62 - 1, -(2**62))
    assert corner.find(block) == [corner.bounds[:2]]
    assert corner.turned().turned(3).same_cells(corner)
    for too_far in (lambda: corner.moved(1, 0), lambda: corner.replaced(block, block.moved(9, 0))):
        with pytest.raises(LifeError, match="edge of the plane"):
            too_far()


def test_mistakes_are_named():
    glider, other = pattern("glider"), pattern("glider", "B36/S23")
    for mix in [*OPERATORS, Pattern.find, lambda one, two: one.replaced(one, two)]:
        with pytest.raises(LifeError, match="different rules, B3/S23 and B36/S23"):
            mix(glider, other)
    flashing = pattern("glider", "B03/S23")
    for cause, mistake in {
        "odd generation": lambda: flashing | lifecast.advance(flashing),
        "empty pattern": lambda: glider.find(Pattern()),
        "0 to 100": lambda: glider.find(glider, margin=101),
        '"x" or "y"': lambda: glider.flipped("up"),
        "at least 1": lambda: glider.cropped((0, 0, 0, 5)),
    }.items():
        with pytest.raises(LifeError, match=cause):
            mistake()
    for mistake in (lambda: glider | "block", lambda: glider.moved(0.5, 0)):
        with pytest.raises(TypeError):
            mistake()


def test_a_result_is_a_value():
    pair = pattern("glider") | pattern("block").moved(9, 9)
    assert {pair, pickle.loads(pickle.dumps(pair)), pair.turned(4)} == {pair}

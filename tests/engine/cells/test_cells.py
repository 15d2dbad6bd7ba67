import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cells import Cells, union
from engine.cells.quadtree.measure import measure
from engine.formats import read_pairs
from engine.geometry import Rect
from lifecast import LifeError
from tests.support.patterns import cells_of, points_of, soup

coordinates = st.integers(-80, 80) | st.integers(-(2**61), 2**61)
point_sets = st.sets(st.tuples(coordinates, coordinates), max_size=40)


@given(point_sets)
def test_cells_keep_their_points_through_storage(points):
    cells = Cells.from_bytes(cells_of(points).to_bytes())
    assert points_of(cells) == points
    assert cells.population == len(points)
    if points:
        xs, ys = zip(*points, strict=True)
        assert cells.bounds == (min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)


@given(point_sets, coordinates, coordinates)
def test_moving(points, dx, dy):
    assert points_of(cells_of(points).moved(dx, dy)) == {(x + dx, y + dy) for x, y in points}


@given(point_sets, coordinates, coordinates, coordinates, coordinates)
def test_cropping(points, x, y, width, height):
    rect = Rect(x, y, abs(width) + 1, abs(height) + 1)
    inside = {point for point in points if rect.contains(Rect(*point, 1, 1))}
    assert points_of(cells_of(points).cropped(rect)) == inside


@given(point_sets, point_sets)
def test_combining(first, second):
    assert points_of(union([cells_of(first), cells_of(second)])) == first | second
    assert points_of(cells_of(first | second).painted(cells_of(second), False)) == first - second


@given(point_sets, st.integers(0, 3), st.booleans())
def test_turning(points, turns, flip):
    expected = {(-1 - x, y) for x, y in points} if flip else points
    for _ in range(turns):
        expected = {(-1 - y, x) for x, y in expected}
    assert cells_of(points).turned(turns, flip) == cells_of(expected)


@pytest.mark.parametrize("reach", [(1, 1), (300, 300), (2**62, 3), (3, 10**6), (2**40, 2**40)])
def test_many_points_in_any_order_and_with_repeats_are_all_kept(reach):
    points = np.random.default_rng(1).integers(np.negative(reach), reach, (40_000, 2))
    kept = Cells.from_points(points).points()
    assert np.array_equal(kept[:, ::-1], np.unique(points[:, ::-1], axis=0))


def test_threads_that_measure_one_tree_at_once_all_get_it_right():
    data, expected = (cells := soup(3000, 3000).cells).to_bytes(), (cells.population, cells.bounds)
    with ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            tree = Cells.from_bytes(data).tree
            assert list(pool.map(lambda tree: measure(*tree), [tree] * 4)) == [expected] * 4


spellings = st.builds(lambda kind, number: kind(number), st.sampled_from([int, str]), coordinates)


@given(st.lists(st.tuples(spellings, spellings), max_size=9), st.sampled_from([None, 0, "\t"]))
def test_pairs_are_read_from_json_however_it_is_spaced(pairs, indent):
    text = json.dumps(pairs, indent=indent).encode()
    assert read_pairs(text, 9).tolist() == [[int(x), int(y)] for x, y in pairs]


@pytest.mark.parametrize(
    "text", ["[[1]]", "[[1,2,3]]", "[1,2]", "{}", "[[1e3,0]]", '[["+1",0]]', f"[[{2**64},0]]"]
)
def test_anything_but_pairs_of_coordinates_is_refused(text):
    with pytest.raises(LifeError, match=r"cells\[0\]"):
        read_pairs(text.encode(), 9)

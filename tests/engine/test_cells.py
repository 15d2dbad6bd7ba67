from hypothesis import given
from hypothesis import strategies as st

from engine.geometry import Rect
from engine.quadtree.cells import Cells, union
from tests.support.patterns import cells_of, points_of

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

"""Strictness, against the published counts of still lifes, which are listed here afresh."""

from collections import Counter
from itertools import product

import pytest

import lifecast
from tests.support.patterns import pattern_of, points_of
from tests.support.reference import normalised, picture, step

# By their cells, as the Life Lexicon has them. The first two are OEIS A019473 and A056613.
PUBLISHED = {
    "strict": {4: 2, 5: 1, 6: 5, 7: 4, 8: 9, 9: 10, 10: 25, 11: 46},
    "pseudo": {8: 1, 9: 1, 10: 7, 11: 16},
    "quasi": {8: 6, 9: 13, 10: 57, 11: 141},
}
ROW = 64  # a cell is the number y * ROW + x
AROUND = [y * ROW + x for y, x in product((-1, 0, 1), repeat=2) if x or y]
NEAR = [y * ROW + x for y, x in product(range(-2, 3), repeat=2) if x or y]


def still_lifes(most):
    """Every one whose cells are linked by steps of up to two, with its first cell in one place."""
    first = ROW // 2
    alive, decided, counts = {first}, set(range(-3 * ROW, first + 1)), Counter()
    counts.update(first + step for step in AROUND)

    def undecided(cell, steps):
        return [cell + step for step in steps if cell + step not in decided]

    def choices():
        """Cells of which at least one must come alive, or None if it is still already."""
        cures = [
            undecided(cell, AROUND) * (counts[cell] < 2)
            for cell in alive
            if counts[cell] not in (2, 3)
        ]
        cures += [
            undecided(cell, [0, *AROUND])
            for cell, n in counts.items()
            if n == 3 and cell not in alive
        ]
        return min(cures, key=len, default=None)

    def grow():
        if (cells := choices()) is None:
            yield {divmod(cell, ROW)[::-1] for cell in alive}
            cells = {near for cell in alive for near in undecided(cell, NEAR)}
        if len(alive) < most:
            for cell in cells:  # each then stays dead, while the others are tried
                decided.add(cell)
                alive.add(cell)
                counts.update(cell + step for step in AROUND)
                yield from grow()
                counts.subtract(cell + step for step in AROUND)
                alive.remove(cell)
            decided.difference_update(cells)

    return grow()


def one_way_round(cells):
    ways = product((1, -1), (1, -1), (1, -1))
    images = ({(x * a, y * b)[::order] for x, y in cells} for a, b, order in ways)
    return min(tuple(sorted(normalised(image))) for image in images)


@pytest.mark.parametrize("most", [10, pytest.param(11, marks=pytest.mark.long)])
def test_the_published_counts(most):
    counts = {kind: Counter() for kind in PUBLISHED}
    for cells in set(map(one_way_round, still_lifes(most))):
        counts[lifecast.identify(pattern_of(cells)).strictness][len(cells)] += 1
    assert counts == {
        kind: {size: n for size, n in sizes.items() if size <= most}
        for kind, sizes in PUBLISHED.items()
    }


TRIPLE = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!"
QUAD = "8b2o$3b2obo2bo$3bob2obo$8b2o$3bob2o3bo$b3ob2ob2o$o7bo$b3ob2obo$3bobobo!"


@pytest.mark.parametrize(("rle", "count"), [(TRIPLE, 5), (QUAD, 4)])
def test_pseudo_still_lifes_that_cannot_be_parted_in_two(rle, count):
    found = lifecast.identify(lifecast.parse(rle))
    assert (found.strictness, len(found.parts)) == ("pseudo", count)
    parts = [points_of(lifecast.parse(code)) for code in found.parts]
    assert [step(part) == part for part in parts] == [True] * count


def test_the_parts_are_where_the_census_says():
    found = lifecast.identify(pattern_of(picture("OO.OO. OO.O.O ....O.", -7, 20)))
    assert (found.strictness, sorted(found.parts)) == ("pseudo", ["xs4_33", "xs5_253"])
    assert found.places == {"xs4_33": [(-7, 20, 2, 2)], "xs5_253": [(-4, 20, 3, 3)]}


@pytest.mark.parametrize(
    ("text", "rule", "strictness"),
    [
        ("OO..OO OO..OO", "B3/S23", None),
        ("OO.OO OO.OO", "B3/S23:T20,20", "pseudo"),
        ("OO.OO OO.OO", "B5/S23", "quasi"),  # four neighbours are too few to crowd a cell
        ("OOO", "B3/S23", None),
    ],
)
def test_what_has_a_strictness(text, rule, strictness):
    assert lifecast.identify(pattern_of(picture(text), rule)).strictness == strictness

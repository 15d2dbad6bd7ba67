"""What came before, against brute force, the plain reference and the Lexicon."""

from collections import Counter

import numpy as np
import pytest

from engine.errors import LifeError, LimitError
from engine.solve import find_parent
from lifecast import Pattern
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.questions import NAME, RULES, every_future, full_squares, gardens_of_eden, rimmed
from tests.support.reference import GLIDER, run


@pytest.mark.parametrize("generations", [1, pytest.param(2, marks=pytest.mark.long)])
def test_found_and_none_are_as_brute_force_says(generations):
    results = Counter()
    for rule in RULES:
        first, *_, last = every_future(rule, generations)
        for square in full_squares():
            parents = first[(last == rimmed(square, 1 + generations)).all((1, 2))]
            answer = find_parent(Pattern.from_array(square, rule), generations, margin=1)
            assert answer.result == ("found" if len(parents) else "none"), (rule, square)
            if answer.pattern:
                area = (-1 - generations,) * 2 + first.shape[1:]
                assert (parents == answer.pattern.to_array(area)).all((1, 2)).any()
            results[answer.result] += 1
    assert min(results["found"], results["none"]) > 5


def test_a_soups_parent_becomes_it_in_place_and_leaves_nothing_else():
    target = soup(16, 16).moved(-(10**12), 77)
    assert run(points_of(find_parent(target).pattern), 1) == points_of(target)


@pytest.mark.parametrize("turns", [0, 1])
@pytest.mark.parametrize("generations", [3, pytest.param(4, marks=pytest.mark.long)])
def test_noise_turns_into_a_name(generations, turns):
    target = pattern_of(NAME).turned(turns)
    answer = find_parent(target, generations)
    assert answer.generations == generations
    assert run(points_of(answer.pattern), generations) == points_of(target)


def test_the_lexicons_gardens_of_eden_are_proved():
    larger, smaller = gardens_of_eden()
    for cells, generations in [(larger, 1), (smaller, 3)]:
        answer = find_parent(pattern_of(cells), generations)
        assert str(answer) == "There is no parent of any size: it is a Garden of Eden."


def test_a_parent_that_is_only_too_far_out_is_no_garden_of_eden():
    dot = pattern_of({(0, 0)})
    assert (
        str(find_parent(dot, margin=0)) == "There is no parent within 0 cells of the pattern's box."
    )
    assert find_parent(dot, margin=1).result == "found"


def test_a_proof_may_lie_several_generations_back():
    """Under B/S8 a square loses its rim, so two that are a cell apart were once one."""
    pair = pattern_of({(0, 0), (4, 0)}, "B/S8")
    assert find_parent(pair).pattern.population == 18
    assert find_parent(pair, 2).bounds == "ancestor 2 generations back of any size"


def test_running_out_of_time_is_unknown():
    answer = find_parent(soup(30, 30), 4, seconds=0.2)
    assert (answer.result, answer.pattern) == ("unknown", None)


def test_marks_are_not_cells():
    marked = Pattern.from_array(np.array([[0, 3, 2], [2, 0, 1], [1, 5, 1]]), "LifeHistory")
    assert run(points_of(find_parent(marked).pattern), 1) == GLIDER


def test_refusals():
    for error, cause, pattern, options in [
        (LifeError, "has B0", pattern_of(GLIDER, "B03/S23"), {}),
        (LifeError, "at least 1", pattern_of(GLIDER), {"generations": 0}),
        (LimitError, "at most 12", pattern_of(GLIDER), {"generations": 13}),
        (LimitError, "at most 50", pattern_of(GLIDER), {"margin": 51}),
        (LimitError, "100,000", pattern_of({(0, 0), (300, 300)}), {}),
        (LimitError, "100,000", pattern_of({(0, 0), (2**61, 0)}), {}),
        (LimitError, "25,000", pattern_of({(0, 0), (150, 150)}, "B2-a/S12"), {}),
        (LimitError, "edge of the plane", pattern_of({(2**62, 0)}), {}),
    ]:
        with pytest.raises(error, match=cause):
            find_parent(pattern, **options)
